"""Finds the way past a cookie banner or a pop-up that covers a page."""

import re

from siteweaver.v1.page_pb2 import Node, Page

# In order of preference: agree to as little as will do.
_ANSWERS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(reject|decline|refuse|deny)( all)?( cookies)?|(only )?(necessary|essential)( cookies)?( only)?",
        r"no,? thanks|not now",
        r"close|dismiss|skip|[×✕x]",
        r"got it|ok(ay)?|i understand|(i )?(accept|agree|allow)( all)?( cookies)?|continue",
    )
]


def is_covered(page: Page, control: Node) -> bool:
    """Whether a control lies in the viewport and yet cannot be used."""
    return not control.in_view and control.box.y >= 0 and control.box.y + control.box.height <= page.view_height


def dismisser(page: Page) -> Node | None:
    """The button that would take a banner away, if one is in view."""
    buttons = [node for node in page.nodes if node.id and node.role in ("button", "clickable")]
    return next((node for answer in _ANSWERS for node in buttons if answer.fullmatch(node.name.strip(" .!"))), None)
