"""Draws on screenshots, so that the page itself is never altered."""

from collections.abc import Iterable
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from siteweaver.v1.page_pb2 import Box, Node

JPEG_QUALITY = 80
_MARK_COLOUR = "#e0001b"
_LABEL_HEIGHT = 18


def _jpeg(image: Image.Image) -> bytes:
    buffer = BytesIO()
    image.save(buffer, "JPEG", quality=JPEG_QUALITY + 10)
    return buffer.getvalue()


def _corners(box: Box) -> tuple[int, int, int, int]:
    return box.x - 2, box.y - 2, box.x + box.width + 2, box.y + box.height + 2


def mark(screenshot: bytes, nodes: Iterable[Node]) -> bytes:
    """A set-of-mark image: each node's outline, labelled with its id."""
    image = Image.open(BytesIO(screenshot))
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(_LABEL_HEIGHT - 4)
    for node in nodes:
        left, top, _, _ = corners = _corners(node.box)
        draw.rectangle(corners, outline=_MARK_COLOUR, width=2)
        x, y = max(left, 0), max(top - _LABEL_HEIGHT, 0)
        draw.rectangle((x, y, x + draw.textlength(str(node.id), font) + 6, y + _LABEL_HEIGHT), fill=_MARK_COLOUR)
        draw.text((x + 3, y + 1), str(node.id), fill="white", font=font)
    return _jpeg(image)


def blank(screenshot: bytes, boxes: Iterable[Box]) -> bytes:
    """The screenshot with these parts painted over."""
    image = Image.open(BytesIO(screenshot))
    draw = ImageDraw.Draw(image)
    for box in boxes:
        if box.width and box.height:
            draw.rectangle(_corners(box), fill="#555555")
    return _jpeg(image)


def empty() -> bytes:
    """Stands for the screenshot of a page that could not be read."""
    return _jpeg(Image.new("RGB", (1280, 720), "white"))
