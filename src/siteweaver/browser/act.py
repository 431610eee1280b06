"""Acts on an observed node with real mouse and keyboard input."""

import re

from playwright.async_api import Error, Page

from siteweaver.browser import script
from siteweaver.browser.observe import Capture, Place

_KEY_NAMES = {
    "ctrl": "Control", "cmd": "ControlOrMeta", "command": "ControlOrMeta", "option": "Alt", "esc": "Escape",
    "return": "Enter", "del": "Delete", "up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight",
    "arrowup": "ArrowUp", "arrowdown": "ArrowDown", "arrowleft": "ArrowLeft", "arrowright": "ArrowRight",
    "pageup": "PageUp", "pagedown": "PageDown",
}  # fmt: skip


class ActionError(Exception):
    """An action could not be done. The message is for the agent."""


async def _point(place: Place, *, hover: bool = False) -> tuple[float, float]:
    try:
        found = await script.call(
            place.document.frame, "locate", {"row": place.row, "role": place.role, "hover": hover}
        )
    except Error:
        found = {"problem": "is no longer on the page"}
    if "problem" in found:
        raise ActionError(f"The element {found['problem']}.")
    x, y = found["point"]
    holder = place.document.holder
    while holder:
        # The frame may have moved, or been covered, since it was observed.
        outer = await script.call(holder.document.frame, "throughFrame", {"row": holder.row, "point": [x, y]})
        if not outer:
            raise ActionError("The element is covered or out of view.")
        (x, y), holder = outer, holder.document.holder
    return x, y


async def hover(page: Page, place: Place) -> None:
    """Move the pointer onto a node."""
    await page.mouse.move(*await _point(place, hover=True))


async def click(page: Page, place: Place) -> None:
    """Click a node, and nothing else."""
    point = await _point(place)
    for _ in range(3):
        await page.mouse.move(*point)
        # Hovering can move a node or cover it, so look again before pressing.
        point, previous = await _point(place), point
        if abs(point[0] - previous[0]) + abs(point[1] - previous[1]) < 2:
            break
    else:
        await page.mouse.move(*point)
    await page.mouse.down()
    await page.mouse.up()


async def type_text(page: Page, place: Place, text: str) -> None:
    """Replace what a field holds, or pick the option of a `<select>` with that label."""
    await _point(place)
    ready = await script.call(place.document.frame, "prepareTyping", {"row": place.row, "text": text})
    if "problem" in ready:
        raise ActionError(f"The element {ready['problem']}.")
    if ready["done"]:
        return
    # The last character is a real key, for the widgets that listen to keys and not to input.
    by_key = text[-1:] if text[-1:].isascii() and text[-1:].isprintable() else ""
    if rest := text.removesuffix(by_key):
        await page.keyboard.insert_text(rest)
    if by_key or not text:
        await page.keyboard.press(by_key or "Delete")


async def press(page: Page, keys: str) -> None:
    """Press a key or a chord such as `Ctrl+A`."""
    parts = [part.strip() or part for part in re.split(r"(?<=.)\+(?=.)", keys)]
    chord = "+".join(
        _KEY_NAMES.get(part.lower(), part.capitalize() if part.islower() and part[1:] else part) for part in parts
    )
    await script.call(page.main_frame, "beginAction")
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
    """Scroll the page or, at its end, a frame that is in view."""
    if direction not in ("up", "down"):
        raise ActionError("Scroll `up` or `down`.")
    for document in capture.documents:
        if not document.frame.is_detached() and await script.call(document.frame, "scrollOnce", direction == "down"):
            return
    raise ActionError(f"The page does not scroll further {direction}.")
