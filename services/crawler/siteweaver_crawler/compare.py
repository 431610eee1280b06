"""Progressive state comparison: by address, then by the tree, and by eye only where the tree leaves a doubt."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Protocol

from siteweaver.v1.page_pb2 import Node, Observation, Page

Mark = tuple[str, str]
"""A node's slot and its name without digits. Rows are compared as sets, so an inserted one shifts nothing."""

_TOOLTIP_WORDS = 3


def mark_of(node: Node) -> Mark:
    """What stays the same about a node while clocks and counters run."""
    # "Step 2" and "Step 3 of 4" are different headings, and no counters.
    is_numbered = node.role == "heading" and re.fullmatch(r"[^\W\d][^\d:(]* \d\d?( \w+ \d\d?)?", node.name)
    return node.slot, node.name[:80] if is_numbered else re.sub(r"\d+", "", node.name)[:80]


def marks_of(page: Page) -> frozenset[Mark]:
    """The marks of a page's controls, headings and text."""
    return frozenset(mark_of(node) for node in page.nodes if node.control or node.role in ("heading", "text"))


@dataclass(frozen=True)
class Difference:
    """What a page has that the freshly loaded page at its address lacks."""

    marks: frozenset[Mark]
    nodes: list[Node]
    is_function: bool
    """It has new controls or headings, so it is surely another state."""


class Eyes(Protocol):
    """The last comparison, for a page that has gained text or relabelled something and no more."""

    async def differ(self, base: Observation, other: Observation, difference: Difference) -> bool:
        """Whether the two are functionally distinct states."""


class RulesEyes:
    """A sentence is content. A word or two is a tooltip or a label."""

    async def differ(self, base: Observation, other: Observation, difference: Difference) -> bool:
        texts = [node.name for node in difference.nodes if node.role == "text"]
        return len(texts) > _TOOLTIP_WORDS or any(len(text.split()) > _TOOLTIP_WORDS for text in texts)


class Comparer:
    """Knows which slots change by themselves, such as advertisements and tokens, and leaves them out."""

    def __init__(self) -> None:
        self.restless: set[str] = set()

    def learn(self, one: Page, again: Page) -> None:
        """Compare two loads of one address. A slot most of whose content differs is restless."""
        names: dict[str, list[bool]] = defaultdict(list)
        first, second = marks_of(one), marks_of(again)
        for mark in first | second:
            names[mark[0]].append(mark in first and mark in second)
        self.restless |= {slot for slot, stayed in names.items() if 2 * sum(stayed) < len(stayed)}

    def difference(self, base: Page, page: Page) -> Difference:
        """Compare a page with the one that loading its address gives."""
        marks = frozenset(mark for mark in marks_of(page) - marks_of(base) if mark[0] not in self.restless)
        nodes = [node for node in page.nodes if mark_of(node) in marks]
        # A button that relabels itself is no new function, and nor is a sidebar that folds into icons.
        buttons = {place for node in base.nodes if node.control and not node.href for place in _places(node, base)}
        known = {node.href or node.name for node in base.nodes if node.control}
        shrank = len(page.nodes) <= len(base.nodes)

        def is_new(node: Node) -> bool:
            moved = shrank and node.control and (node.href or node.name) in known
            return node.role != "text" and buttons.isdisjoint(_places(node, page)) and not moved

        return Difference(marks, nodes, any(map(is_new, nodes)))

    def same(self, one: Page, other: Page) -> bool:
        """Whether neither has anything that the other lacks."""
        return all(slot in self.restless for slot, _ in marks_of(one) ^ marks_of(other))


def _places(node: Node, page: Page) -> list[tuple[str, int, int]]:
    """Where a node is in the view and on the page, since it may be pinned to either."""
    return [(node.slot, node.box.x, node.box.y + scrolled) for scrolled in (0, page.above)]
