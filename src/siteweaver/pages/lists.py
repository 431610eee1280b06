"""Finds the lists of a page, whether they are tables, cards or bare links, and the item that each entry names."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from siteweaver.pages.addresses import canonical, differences, is_id
from siteweaver.pages.layout import is_furniture, lines, shown_name
from siteweaver.pages.outline import Branch
from siteweaver.v1.page_pb2 import Node

_ENTRIES = ("listitem", "row", "article")
_LATEST_LEAD = 5


@dataclass(frozen=True, eq=False)
class Item:
    """One entry of a list."""

    name: str
    link: Node
    """The control that opens it."""
    entry: Branch

    @property
    def has_details(self) -> bool:
        """Whether the entry shows more than its name."""
        own = _own_leaves(self.entry)
        return "heading" in self.link.markup or any(leaf.node.name not in (self.name, self.link.name) for leaf in own)


@dataclass(frozen=True, eq=False)
class ItemList:
    """Entries whose links share a slot."""

    items: list[Item]
    in_furniture: bool

    @property
    def slot(self) -> str:
        """The slot of the links."""
        return self.items[0].link.slot

    @property
    def is_numbered(self) -> bool:
        """Whether the addresses differ by a record's id."""
        return are_numbered([item.link.href for item in self.items])

    @property
    def has_details(self) -> bool:
        """Whether most entries show more than a name, as records do and menus do not."""
        return not self.in_furniture and 2 * sum(item.has_details for item in self.items) > len(self.items)


def are_numbered(hrefs: list[str]) -> bool:
    """Whether most of these addresses differ from the one before by an id. A lone one must hold an id."""
    if len(hrefs) == 1:
        return any(map(is_id, canonical(hrefs[0]).segments[-2:]))

    def by_id(one: str, other: str) -> bool:
        parts = differences(one, other)
        if parts is None:
            # Nested categories differ in depth.
            parts = [(a, b) for a in canonical(one).segments[-1:] for b in canonical(other).segments[-1:]]
        return any(is_id(a) and is_id(b) for a, b in parts)

    return 2 * sum(map(by_id, hrefs, hrefs[1:], strict=False)) > len(hrefs) - 1


def _own_leaves(entry: Branch) -> list[Branch]:
    """An entry's leaves and the links in its headings, less those of the lists nested in it."""
    if entry.role in ("text", "img") or (entry.node.control and not entry.children):
        return [entry]
    own = [entry] if entry.node.control else []
    return own + [
        leaf for child in entry.children if child.role not in ("list", "table") for leaf in _own_leaves(child)
    ]


def _lead(entry: Branch) -> Branch | None:
    """The link that names an entry."""
    own = _own_leaves(entry)
    links = [leaf for leaf in own if leaf.role in ("link", "clickable") and re.search(r"\w", leaf.node.name)]
    links = [leaf for leaf in links if leaf.node.href and links[0].node.markup.get("tag") != "tr"] or links
    # A block with fields, or with much before its first link, is a part of the layout and no entry.
    if (
        not links
        or own.index(links[0]) > _LATEST_LEAD
        or any(leaf.role == "textbox" for leaf in own[: own.index(links[0])])
    ):
        return None
    headed = next((link for link in links if link.parent and link.parent.role == "heading"), None)
    first = headed or links[0]
    # In "owner / project", the second link is the item.
    for link in links[links.index(first) + 1 :]:
        deeper = first.node.href and canonical(link.node.href).path.startswith(canonical(first.node.href).path + "/")
        between = [leaf.node.name for leaf in own[own.index(first) + 1 : own.index(link)]]
        if deeper and between == ["/"]:
            return link
    # Behind an image link, the link with the words is the better target.
    same = (link for link in links if link.node.href == first.node.href and "label" not in link.node.markup)
    return headed or (next(same, first) if "label" in first.node.markup else first)


def _name(link: Node, entry: Branch) -> str:
    """A row that is clickable as a whole is called by its first cell."""
    cells = [leaf.node.name for leaf in entry.leaves() if leaf.role == "text"]
    return cells[0] if link.markup.get("tag") == "tr" and cells else shown_name(link)


def item_lists(root: Branch) -> list[ItemList]:
    """The page's lists, in document order. An entry whose name is not its own is left out."""
    entries: dict[Branch, Branch] = {}
    for branch in root.walk():
        if (
            branch.role in _ENTRIES
            and not any(c.role == "columnheader" for c in branch.children)
            and (lead := _lead(branch))
        ):
            # Of nested entries around one link, the outer may be mere layout, and the inner a part of the card.
            outer = entries.get(lead)
            if not outer or sum(one.node.slot == lead.node.slot for one in outer.walk()) > 1:
                entries[lead] = branch
    alone = {id(line[0]) for line in lines(root.leaves()) if all(node.role != "text" for node in line)}
    by_slot: dict[str, list[tuple[Branch, Branch]]] = defaultdict(list)
    for branch in root.walk():
        is_card = branch.role == "clickable" and "heading" in branch.node.markup
        bare = (is_card or branch.role == "link") and id(branch.node) in alone and not branch.within(*_ENTRIES)
        if branch in entries or bare:
            by_slot[branch.node.slot].append((branch, entries.get(branch, branch)))
    found = []
    for members in by_slot.values():
        items = [Item(_name(link.node, entry), link.node, entry) for link, entry in members]
        names = Counter(item.name.casefold() for item in items)
        distinct = [item for item in items if names[item.name.casefold()] == 1]
        lone_link = len(members) == 1 and members[0][0] is members[0][1]
        if 2 * len(distinct) > len(items) and not lone_link:
            found.append(ItemList(distinct, is_furniture(members[0][0])))
    return found


def main_list(root: Branch) -> ItemList | None:
    """The list that a listing page is there to show."""
    listed = [one for one in item_lists(root) if not one.in_furniture]
    return max(listed, key=lambda one: sum(item.entry.node.box.height for item in one.items), default=None)


def record_entries(root: Branch) -> set[Branch]:
    """The table rows and repeated cards of a page, whose links are about their own entry and not about the page."""
    cards = [b for b in root.walk() if b.role in _ENTRIES and not is_furniture(b)]
    cards = [card for card in cards if len(own := _own_leaves(card)) > 1 and any(leaf.role == "text" for leaf in own)]
    times = Counter(card.node.slot for card in cards)
    return {card for card in cards if times[card.node.slot] > 1} | {b for b in root.walk() if b.role == "row"}
