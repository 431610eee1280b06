"""Reads a page, through its frames, into nodes with ids, and photographs it."""

import asyncio
import json
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from playwright.async_api import Error, Frame

from siteweaver.browser import script
from siteweaver.browser.secrets import Secrets
from siteweaver.browser.window import Window
from siteweaver.pages import tree
from siteweaver.v1.page_pb2 import Box, Page

_DEEPEST_FRAME = 4
_MOST_FRAMES = 12
_LINES_OF_A_DOCUMENT = 10**6
_EVERYTHING = {"left": 0.0, "top": 0.0, "right": 1e6, "bottom": 1e6}

Row = dict[str, Any]


@dataclass(eq=False)
class Document:
    """A frame as it was observed."""

    window: Window
    frame: Frame
    holder: Place | None = None
    """Its iframe element."""
    origin: tuple[float, float] = (0, 0)
    """Where its top left corner is in the tab's viewport."""
    scale: float = 1
    children: dict[int, Document] = field(default_factory=dict)
    """The documents of its frames, by the row of each."""
    scrollers: dict[str, list[dict[str, int]]] = field(default_factory=dict)
    """What could scroll `up` and `down`, the best first."""

    async def call(self, command: str, argument: object = None) -> Any:
        """Run one of the page script's commands in it."""
        return await self.window.call(self.frame, command, argument)

    def holders(self) -> list[Place]:
        """The iframe elements around it, innermost first."""
        return [self.holder, *self.holder.document.holders()] if self.holder else []

    def room(self, direction: str) -> tuple[int, int] | None:
        """How far the container that `scroll` moves can go, and its height."""
        for choice in self.scrollers.get(direction, ()):
            if "row" not in choice:
                return min(choice["room"], 10**9), choice["height"]
            if choice["row"] in self.children and (room := self.children[choice["row"]].room(direction)):
                return room
        return None


@dataclass(frozen=True)
class Place:
    """Where the page's script keeps the element of a node."""

    document: Document
    row: int
    role: str

    async def call(self, command: str, **arguments: object) -> Any:
        """Run one of the page script's commands on the element."""
        return await self.document.call(command, {"row": self.row, "role": self.role, **arguments})


@dataclass
class Capture:
    """A page, and the means to act on it."""

    page: Page = field(default_factory=Page)
    places: list[Place] = field(default_factory=list)
    """One for each node."""
    documents: list[Document] = field(default_factory=list)
    blanks: list[Box] = field(default_factory=list)
    """Parts of the screenshot that show something masked or secret."""


async def read(window: Window, secrets: Secrets, mask: str, *, whole: bool, learning: Awaitable[None]) -> Capture:
    """List what is in view, or with `whole` all of the page. Only controls in view get ids.

    `learning` brings `secrets` up to date, while the page's script is at work.
    """
    reader = _Reader(secrets, mask, whole=whole)
    main = Document(window, window.page.main_frame)
    text, _ = await asyncio.gather(reader.ask(main, _EVERYTHING), learning)
    found = await reader.add(main, text, depth=0)
    page = reader.capture.page
    page.url, page.title, page.status = secrets.redact(found["url"]), secrets.redact(found["title"]), found["status"]
    for text in reader.masked:
        page.title = page.title.replace(text, "[masked]")
    above, below = main.room("up"), main.room("down")
    page.above, page.below = above[0] if above else 0, below[0] if below else 0
    page.view_height = (below or above or (0, found["height"]))[1]
    usable = (node for node in page.nodes if node.control and node.in_view and "disabled" not in node.states)
    for number, node in enumerate(usable, 1):
        node.id = number
    return reader.capture


class _Reader:
    """Gathers the rows of a page's documents into one capture."""

    def __init__(self, secrets: Secrets, mask: str, *, whole: bool) -> None:
        self.capture = Capture()
        self.masked: set[str] = set()
        self._secrets = secrets
        self._options = {"whole": whole, "mask": mask}

    async def ask(self, document: Document, clip: dict[str, float]) -> str:
        """What a document's script sees inside a rectangle, as JSON."""
        return str(await document.call("observe", {**self._options, "clip": clip}))

    async def add(self, document: Document, text: str, depth: int) -> dict[str, Any]:
        """Add a document's nodes, with those of its frames in their places. Returns what its script said."""
        found: dict[str, Any] = json.loads(text)
        await _hide_covered(found["rows"], document)
        self.capture.documents.append(document)
        document.scrollers = found["scroll"]
        if found["cut"]:
            document.window.note(tree.TOO_MUCH)
        if found["oversized"]:
            document.window.note("The page is too large, and only its beginning was read.")
        self.capture.blanks += [_box(one["box"], document) for one in found["masks"]]
        self.masked.update(one["text"] for one in found["masks"] if len(one["text"]) > 3)
        has_secrets = self._secrets.occur_in(text)
        first_line = len(self.capture.documents) * _LINES_OF_A_DOCUMENT
        for index, row in enumerate(found["rows"]):
            inner = row.pop("frame", None)
            row.update(box=_box(row["box"], document), depth=row["depth"] + depth, line=row["line"] + first_line)
            if has_secrets and _redact(row, self._secrets):
                self.capture.blanks.append(row["box"])
            self.capture.page.nodes.add(**row)
            self.capture.places.append(place := Place(document, index, row["role"]))
            if inner and len(document.holders()) < _DEEPEST_FRAME and len(self.capture.documents) < _MOST_FRAMES:
                # A frame that goes while it is read is left out. The page around it is still good.
                with suppress(Error):
                    await self._read_frame(place, inner, row["depth"] + 1)
        return found

    async def _read_frame(self, holder: Place, placement: dict[str, Any], depth: int) -> None:
        parent = holder.document
        element = await script.element(parent.frame, "element", holder.row)
        frame = element and await element.content_frame()
        if frame and parent.window.can_ask(frame):
            left, top, scale = placement["left"], placement["top"], placement["scale"]
            origin = (parent.origin[0] + parent.scale * left, parent.origin[1] + parent.scale * top)
            clip = {e: (at - (left if e in ("left", "right") else top)) / scale for e, at in placement["clip"].items()}
            document = Document(parent.window, frame, holder, origin, parent.scale * scale)
            parent.children[holder.row] = document
            await self.add(document, await self.ask(document, clip), depth)


async def _hide_covered(rows: list[Row], document: Document) -> None:
    """A frame cannot tell what lies over it, so the documents around it are asked."""
    shown = [row for row in rows if row["in_view"] and (row.get("control") or row["role"] in ("text", "img"))]
    for holder in document.holders() if shown else ():
        inner = holder.document.children[holder.row]
        boxes = [_in_frame(_box(row["box"], document), inner) for row in shown]
        for row, uncovered in zip(shown, await holder.call("uncoveredIn", boxes=boxes), strict=True):
            row["in_view"] &= uncovered


def _box(box: list[int], document: Document) -> Box:
    """A box of a document, as a box of the viewport."""
    x, y, width, height = (round(max(-1e9, min(side * document.scale, 1e9))) for side in box)
    return Box(x=x + round(document.origin[0]), y=y + round(document.origin[1]), width=width, height=height)


def _in_frame(box: Box, document: Document) -> list[float]:
    sides = (box.x - document.origin[0], box.y - document.origin[1], box.width, box.height)
    return [side / document.scale for side in sides]


def _redact(row: Row, secrets: Secrets) -> bool:
    """Take the secrets out of a row. True if one was drawn on the page."""
    drawn = (row["name"], row.get("value"))
    for key in ("name", "value", "href"):
        if row.get(key):
            row[key] = secrets.redact(row[key])
    row["options"] = [secrets.redact(option) for option in row.get("options", ())]
    row["markup"] = {key: secrets.redact(value) for key, value in row.get("markup", {}).items()}
    return bool(row["in_view"]) and drawn != (row["name"], row.get("value"))
