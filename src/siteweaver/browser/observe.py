"""Reads a page, through its frames, into nodes with ids, and photographs it."""

import asyncio
import base64
import json
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from playwright.async_api import Error, Frame

from siteweaver.browser import script
from siteweaver.browser.secrets import Secrets
from siteweaver.browser.window import Window
from siteweaver.pages.images import JPEG_QUALITY
from siteweaver.v1.page_pb2 import Box, Page

_DEEPEST_FRAME = 4
_MOST_FRAMES = 12
_EVERYTHING = {"left": 0, "top": 0, "right": 1e6, "bottom": 1e6}


@dataclass(frozen=True)
class Document:
    """A frame as it was observed."""

    frame: Frame
    origin: tuple[float, float] = (0, 0)
    """Where its top left corner is in the tab's viewport."""
    holder: "Place | None" = None
    """Its iframe element."""


@dataclass(frozen=True)
class Place:
    """Where the page's script keeps the element of a node."""

    document: Document
    row: int
    role: str


@dataclass
class Capture:
    """A page, and the means to act on it."""

    page: Page = field(default_factory=Page)
    places: list[Place] = field(default_factory=list)
    """One for each node."""
    documents: list[Document] = field(default_factory=list)
    blanks: list[Box] = field(default_factory=list)
    """Parts of the screenshot that show something masked or secret."""


async def read(window: Window, secrets: Secrets, mask: str, *, whole: bool) -> Capture:
    """List what is in view, or with `whole` all of the page. Only controls in view get ids."""
    capture = Capture()
    masked: set[str] = set()

    async def read_document(document: Document, clip: dict[str, float], depth: int, level: int) -> None:
        text = await script.call(document.frame, "observe", {"whole": whole, "mask": mask, "clip": clip})
        found = json.loads(text)
        capture.documents.append(document)
        page = capture.page
        if not document.holder:
            page.url, page.title, page.status = (
                secrets.redact(found["url"]),
                secrets.redact(found["title"]),
                found["status"],
            )
        if not page.above and not page.below:
            page.MergeFrom(Page(**found["scroll"]))
        if found["cut"]:
            window.note("The page has more in view than can be listed.")
        capture.blanks += [_box(one["box"], document) for one in found["masks"]]
        masked.update(one["text"] for one in found["masks"] if len(one["text"]) > 3)
        has_secrets = secrets.occur_in(text)
        for index, row in enumerate(found["rows"]):
            inner = row.pop("frame", None)
            row.update(
                box=_box(row["box"], document),
                depth=row["depth"] + depth,
                line=row["line"] + len(capture.documents) * 10**6,
            )
            if has_secrets and _redact(row, secrets):
                capture.blanks.append(row["box"])
            page.nodes.add(**row)
            place = Place(document, index, row["role"])
            capture.places.append(place)
            if inner and (row["in_view"] or whole) and level < _DEEPEST_FRAME and len(capture.documents) < _MOST_FRAMES:
                with suppress(Error):
                    await read_frame(place, inner, row["depth"] + 1, level + 1, in_view=row["in_view"])

    async def read_frame(holder: Place, inner: dict[str, Any], depth: int, level: int, *, in_view: bool) -> None:
        element = await script.element(holder.document.frame, "element", holder.row)
        frame = element and await element.content_frame()
        # A frame that has not begun to load has no script to ask, and asking would wait for one.
        if frame and frame.url and not frame.url.startswith("chrome-error:"):
            (x, y), (left, top) = inner["origin"], holder.document.origin
            clip = {
                edge: (at - (x if edge in ("left", "right") else y)) * in_view for edge, at in inner["clip"].items()
            }
            await read_document(Document(frame, (left + x, top + y), holder), clip, depth, level)

    await read_document(Document(window.page.main_frame), _EVERYTHING, 0, 0)
    for text in masked:
        capture.page.title = capture.page.title.replace(text, "[masked]")
    usable = (n for n in capture.page.nodes if n.control and n.in_view and "disabled" not in n.states)
    for number, node in enumerate(usable, 1):
        node.id = number
    return capture


def _box(box: list[int], document: Document) -> Box:
    x, y, width, height = (max(-(10**9), min(side, 10**9)) for side in box)
    return Box(x=x + round(document.origin[0]), y=y + round(document.origin[1]), width=width, height=height)


def _redact(row: dict[str, Any], secrets: Secrets) -> bool:
    """Take the secrets out of a row. True if one was drawn on the page."""
    drawn = (row["name"], row.get("value"))
    for key in ("name", "value", "href"):
        if row.get(key):
            row[key] = secrets.redact(row[key])
    row["options"] = [secrets.redact(option) for option in row.get("options", ())]
    row["markup"] = {key: secrets.redact(value) for key, value in row.get("markup", {}).items()}
    return bool(row["in_view"]) and drawn != (row["name"], row.get("value"))


async def photograph(window: Window) -> bytes:
    """A JPEG of the viewport."""
    try:
        request = window.cdp.send("Page.captureScreenshot", {"format": "jpeg", "quality": JPEG_QUALITY})
        return base64.b64decode((await asyncio.wait_for(request, 3))["data"])
    except (Error, TimeoutError):
        # Just after a load there may be no frame to capture yet. Playwright's slower way waits for one.
        return await window.page.screenshot(type="jpeg", quality=JPEG_QUALITY, caret="initial")
