"""Acts on an observed node with real mouse and keyboard input."""

import re
from contextlib import suppress

from playwright.async_api import Error

from siteweaver.browser.observe import Capture, Document, Place
from siteweaver.browser.window import Window

_CLICK_TRIES = 3
_KEY_NAMES = {
    "ctrl": "Control", "cmd": "ControlOrMeta", "command": "ControlOrMeta", "option": "Alt",
    "esc": "Escape", "return": "Enter", "del": "Delete", "pageup": "PageUp", "pagedown": "PageDown",
    "up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight",
    "arrowup": "ArrowUp", "arrowdown": "ArrowDown", "arrowleft": "ArrowLeft", "arrowright": "ArrowRight",
}  # fmt: skip


class ActionError(Exception):
    """An action could not be done. The message is for the agent."""


class TakesNoTextError(ActionError):
    """The element is a list to choose from, which opens at a click."""


async def _point(place: Place, purpose: str) -> tuple[float, float]:
    try:
        found = await place.call("locate", purpose=purpose)
    except Error:
        found = {"problem": "is no longer on the page"}
    if "problem" in found:
        raise ActionError(f"The element {found['problem']}.")
    point = found["point"]
    for holder in place.document.holders():
        # The frame may have moved, or been covered, since it was observed.
        if not (point := await holder.call("throughFrame", point=point, purpose=purpose)):
            raise ActionError("The element is covered or out of view.")
    place.document.window.pointed_at = True
    return point[0], point[1]


async def hover(place: Place) -> None:
    """Move the pointer onto a node."""
    await place.document.window.page.mouse.move(*await _point(place, "hover"))


async def click(place: Place) -> None:
    """Click a node, and nothing else. The page's script stops a click that is about to land elsewhere."""
    documents = [place.document, *(holder.document for holder in place.document.holders())]
    for _ in range(_CLICK_TRIES):
        await place.document.window.page.mouse.click(*await _point(place, "click"))
        if not any([await _missed(document) for document in documents]):
            return
    raise ActionError("The element keeps moving away from the pointer.")


async def _missed(document: Document) -> bool:
    # A document that has been replaced took the click.
    with suppress(Error):
        return bool(await document.call("missed"))
    return False


async def type_text(place: Place, text: str) -> None:
    """Replace what a field holds, or pick the option of a `<select>` with that label."""
    await _point(place, "type")
    ready = await place.call("prepareTyping", text=text)
    if "problem" in ready:
        raise (TakesNoTextError if ready.get("opens") else ActionError)(f"The element {ready['problem']}.")
    if ready["how"] == "done":
        return
    if ready["how"] == "line":
        # A line break typed into a one-line field would submit its form.
        text = re.sub(r"[\r\n]+", " ", text.strip("\r\n"))
    window = place.document.window
    # The last character is a real key, for the widgets that listen to keys and not to input.
    by_key = text[-1:] if text[-1:].isprintable() else ""
    if rest := text.removesuffix(by_key):
        await window.page.keyboard.insert_text(rest)
    if not by_key.isascii():
        await window.cdp.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": by_key, "text": by_key})
        await window.cdp.send("Input.dispatchKeyEvent", {"type": "keyUp", "key": by_key})
    elif by_key or not text:
        await window.page.keyboard.press(by_key or "Delete")


async def press(window: Window, keys: str) -> None:
    """Press a key or a chord such as `Ctrl+A`."""
    parts = [part.strip() or part for part in re.split(r"(?<=.)\+(?=.)", keys)]
    chord = "+".join(
        _KEY_NAMES.get(part.lower(), part.capitalize() if part.islower() and part[1:] else part) for part in parts
    )
    page = window.page
    await window.call(page.main_frame, "beginAction")
    try:
        await page.keyboard.press(chord)
    except Error as error:
        if "Unknown key" not in error.message:
            raise
        for held_down in chord.split("+")[:-1]:
            if held_down in ("Control", "ControlOrMeta", "Alt", "Shift", "Meta"):
                await page.keyboard.up(held_down)
        raise ActionError(f"{keys} is not a key.") from None


async def scroll(capture: Capture, direction: str) -> None:
    """Scroll the container that the page's script chooses, which may be in a frame."""
    if direction not in ("up", "down"):
        raise ActionError("Scroll `up` or `down`.")
    if not capture.documents or not await _scrolled(capture.documents[0], down=direction == "down"):
        raise ActionError(f"The page does not scroll further {direction}.")


async def _scrolled(document: Document, *, down: bool) -> bool:
    spent: list[int] = []
    while (outcome := await document.call("scrollOnce", {"down": down, "spent": spent}))["row"] is not None:
        inner = document.children.get(outcome["row"])
        if inner and document.window.can_ask(inner.frame) and await _scrolled(inner, down=down):
            return True
        spent.append(outcome["row"])
    return bool(outcome["moved"])
