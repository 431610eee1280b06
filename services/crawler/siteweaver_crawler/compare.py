"""State comparison: first by address, then by what an action brought onto the page."""

import re
from collections import defaultdict

from siteweaver.v1.page_pb2 import Node, Page

Mark = tuple[str, str]
"""A node's slot and its name without digits. Rows are compared as sets, so an inserted one shifts nothing."""


def mark_of(node: Node) -> Mark:
    """What stays the same about a node while clocks and counters run."""
    return node.slot, re.sub(r"\d+", "", node.name)[:80]


def _marks(page: Page) -> set[Mark]:
    return {mark_of(node) for node in page.nodes if node.control or node.role in ("heading", "text")}


class Comparer:
    """Knows which slots change by themselves, such as advertisements and tokens, and leaves them out."""

    def __init__(self) -> None:
        self._restless: set[str] = set()

    def learn(self, one: Page, again: Page) -> None:
        """Compare two loads of one address. A slot most of whose content differs is restless."""
        names: dict[str, list[bool]] = defaultdict(list)
        first, second = _marks(one), _marks(again)
        for mark in first | second:
            names[mark[0]].append(mark in first and mark in second)
        self._restless |= {slot for slot, stayed in names.items() if 2 * sum(stayed) < len(stayed)}

    def revealed(self, base: Page, page: Page) -> frozenset[Mark]:
        """What a page has that the freshly loaded one lacks. Empty when the two are one state."""
        new = {mark for mark in _marks(page) - _marks(base) if mark[0] not in self._restless}
        # A button that relabels itself, a sidebar that folds and a tooltip of a word or two are no new function.
        places = {(node.slot, node.box.x, node.box.y) for node in base.nodes if node.control}
        names = {name for _, name in _marks(base)} if len(page.nodes) <= len(base.nodes) else set()
        weighty = (
            node
            for node in page.nodes
            if mark_of(node) in new
            and (node.slot, node.box.x, node.box.y) not in places
            and mark_of(node)[1] not in names
            and (node.role != "text" or len(node.name.split()) > 3)
        )
        return frozenset(new) if any(weighty) or len({name for _, name in new} - names) > 3 else frozenset()
