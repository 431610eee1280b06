"""Writes what is in view as the compact tree that agents read.

Everything that comes from the page is inside quotes, so page text cannot pose as a row.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from siteweaver.pages.outline import CELLS, Branch, outline
from siteweaver.v1.page_pb2 import Node, Page

MOST_CHARACTERS = 30_000
TOO_MUCH = "The page has more in view than can be listed."
_MOST_OPTIONS = 40
_SILENT = (
    "list",
    "listitem",
    "term",
    "definition",
    "article",
    "group",
    "form",
    "caption",
    "status",
    "tabpanel",
    *CELLS,
)
"""Containers that tell an agent nothing unless they have a name."""


def quote(text: str) -> str:
    """Text from a page, as it stands in a tree."""
    return json.dumps(text, ensure_ascii=False)


def label(node: Node) -> str:
    """A node as it stands in a tree, without its value and states: `[3] link "Orders"`."""
    number = f"[{node.id}] " if node.id else ""
    if node.role == "text":
        return quote(node.name)
    return f"{number}{node.role} {quote(node.name)}" if node.name else f"{number}{node.role}"


def _leaf(node: Node) -> str:
    parts = [label(node)]
    shown = node.markup.get("shown", "")
    if shown and shown.casefold() not in node.name.casefold():
        parts.append(f"text={quote(shown)}")
    if node.value:
        parts.append(f"value={quote(node.value)}")
    if (placeholder := node.markup.get("placeholder", "")) not in node.name:
        parts.append(f"placeholder={quote(placeholder)}")
    if node.options:
        more = len(node.options) - _MOST_OPTIONS
        parts.append(
            f"options={'|'.join(map(quote, node.options[:_MOST_OPTIONS]))}" + (f" and {more} more" if more > 0 else "")
        )
    return " ".join([*parts, *node.states])


def _lines(branch: Branch) -> list[str]:
    node = branch.node
    if branch.role == "row":
        cells = (" ".join(line.strip() for line in _lines(child)) for child in branch.children)
        return ["| " + " | ".join(cells) + " |"]
    inner = list(_flow(branch.children))
    if branch.role == "heading" and [child.node.name for child in branch.children] == [node.name]:
        return [f"heading {inner[0]}"]
    if branch.role == "document" or (branch.role in _SILENT and not node.name):
        nests = any(child.role == "list" for child in branch.children) or any(line[0] in " |" for line in inner)
        one_line = branch.role in ("listitem", "definition") and not nests
        return [" ".join(inner)] if one_line and inner else inner
    return [_leaf(node), *(f"  {line}" for line in inner)]


def _sentence(texts: Iterable[Node]) -> str:
    """Pieces of text that differ in weight. One may begin in the middle of a word."""
    return "".join(("" if "joined" in node.markup else " ") + node.name for node in texts).lstrip()


def _inline(nodes: list[Node]) -> str:
    runs = groupby(nodes, lambda node: node.role == "text")
    return " ".join(quote(_sentence(run)) if is_text else " ".join(map(_leaf, run)) for is_text, run in runs)


def _flow(branches: list[Branch]) -> Iterator[str]:
    """Text and controls that share a block share a line, and so do a term and its definition."""

    def block(branch: Branch) -> object:
        inline = not branch.children and (branch.role in ("text", "img") or branch.node.control)
        return branch.node.line if inline else branch

    term = ""
    for key, group in groupby(branches, block):
        lines = _lines(key) if isinstance(key, Branch) else [_inline([one.node for one in group])]
        if term and lines:
            lines[:1] = [f"{term}: {lines[0]}"] if getattr(key, "role", "") == "definition" else [term, lines[0]]
            term = ""
        if getattr(key, "role", "") == "term" and len(lines) == 1:
            term = lines.pop()
        yield from lines
    if term:
        yield term


def render(page: Page, tab_titles: Sequence[str] = (), current_tab: int = 0) -> str:
    """The page's title, tabs, notes and scroll position, then its nodes in view."""
    head = [f"title {quote(page.title)}"]
    head += [f"tab {i} {quote(title)}{' current' * (i == current_tab)}" for i, title in enumerate(tab_titles)]
    head += [f"note {quote(note)}" for note in page.notes]
    room = [f"{pixels} px {where}" for pixels, where in ((page.above, "above"), (page.below, "below")) if pixels]
    head += [f"scroll: {', '.join(room)}"] if room else []
    text = "\n".join(head + _lines(outline(node for node in page.nodes if node.in_view)))
    if len(text) > MOST_CHARACTERS:
        return text[:MOST_CHARACTERS].rpartition("\n")[0] + f"\nnote {quote(TOO_MUCH)}"
    return text
