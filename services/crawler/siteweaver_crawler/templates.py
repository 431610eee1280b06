"""Learns which pages are one design filled with different data, from their structure and their addresses."""

import re
from dataclasses import dataclass

from siteweaver.pages.addresses import canonical, differences, is_id
from siteweaver.pages.layout import content
from siteweaver.pages.outline import outline
from siteweaver.v1.page_pb2 import Page

# How alike two structures must be, given how alike their addresses are.
_SAME_RECORD_TYPE = 0.45
_SAME_SHAPE = 0.62
_OTHER_SECTION = 0.76
_ANY_ADDRESS = 0.85
_SMOOTHING = 2


def structure(page: Page) -> frozenset[str]:
    """The slots of a page's content, and the words that its design supplies: field names and column headers."""
    features = set()
    for branch in content(outline(page.nodes)):
        node = branch.node
        features.add(node.slot)
        if node.control and node.role != "link":
            features.add(re.sub(r"\d+", "", node.markup.get("name", "")))
        elif node.role in ("text", "link") and branch.parent and branch.parent.role == "columnheader":
            features.add(node.name)
    return frozenset(features)


@dataclass(frozen=True)
class _Template:
    id: str
    url: str
    structure: frozenset[str]


class Templates:
    """The page designs seen so far. Each is known by its first page."""

    def __init__(self) -> None:
        self._known: list[_Template] = []

    def learn(self, template: str, page: Page) -> None:
        """Know a template by this page, unless it is known already."""
        if all(known.id != template for known in self._known):
            self._known.append(_Template(template, page.url, structure(page)))

    def match(self, page: Page) -> str | None:
        """The known template that the page is an instance of."""
        features = structure(page)
        margins = {known.id: self._likeness(known, features) - _threshold(known.url, page.url) for known in self._known}
        best = max(margins, key=lambda template: margins[template], default=None)
        return best if best and margins[best] >= 0 else None

    def _likeness(self, known: _Template, features: frozenset[str]) -> float:
        # What two pages share with the start page is furniture that no landmark marks, and proves nothing.
        furniture = self._known[0].structure if known is not self._known[0] else frozenset()
        shared = known.structure & features
        distinctive = len(shared - furniture) + _SMOOTHING
        return distinctive / (distinctive + len(known.structure ^ features))


def _threshold(one: str, other: str) -> float:
    parts = differences(one, other)
    if parts is None:
        return _SAME_SHAPE if canonical(one).path == canonical(other).path else _ANY_ADDRESS
    if all(is_id(a) and is_id(b) for a, b in parts):
        return _SAME_RECORD_TYPE
    same_section = canonical(one).segments[:1] == canonical(other).segments[:1]
    return _SAME_SHAPE if same_section else _OTHER_SECTION
