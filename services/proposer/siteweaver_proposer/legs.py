"""The single moves that lead on from a view, each of a kind that a task can account for.

A `menu` leg follows the site's fixed vocabulary, which a student learns. An `item` leg picks one of
many, so the task must name it. A link that is neither, such as one in running text, is not used.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache

from siteweaver.checks import contains, fold
from siteweaver.pages.addresses import canonical, differences, is_id, is_paging
from siteweaver.pages.layout import is_furniture, plain_label, shown_name
from siteweaver.pages.lists import Item, ItemList
from siteweaver.pages.outline import Branch
from siteweaver.v1.page_pb2 import Action, Node, Target
from siteweaver_proposer import english
from siteweaver_proposer.views import View, Views

_OPENS_ENTRY = re.compile(r"(view|show|open|see)( \w+)?|details|read more", re.IGNORECASE)
_AIMLESS = re.compile(
    r"\b(random|next|previous|prev|back|cancel|reset|clear|close|older|newer|first|last|skip|toggle|permanent|permalink|print\w*)\b",
    re.IGNORECASE,
)
_LONGEST_NAME = 70


class Kind(Enum):
    OPEN = auto()
    """Opens a menu, dialog or tab in place."""
    MENU = auto()
    ITEM = auto()
    SEARCH = auto()


@dataclass(frozen=True, eq=False)
class Leg:
    """A move, and how a task would speak of it."""

    kind: Kind
    action: Action
    label: str
    steps: int
    """With the scrolling before it."""
    to: View
    """Where it leads or, for an item that was not visited, where one like it did."""
    noun: str = ""
    """What kind of thing an item is."""
    exact: bool = True
    """`to` is the very page."""

    @property
    def href(self) -> str:
        return self.action.target.href


def click(node: Node) -> Action:
    """The action that clicks a control."""
    return Action(name="click", target=Target(role=node.role, name=node.name, href=node.href, slot=node.slot))


class Legs:
    """Finds the legs of each view of a map."""

    def __init__(self, views: Views) -> None:
        self._views = views
        self._lists = {view: [*view.lists, *self._side_lists(view)] for view in views.by_id.values()}
        self._samples: dict[str, list[tuple[Item, View]]] = defaultdict(list)
        self._destinations: dict[tuple[str, str], set[str]] = defaultdict(set)
        for view, lists in self._lists.items():
            for one in lists:
                for item in one.items:
                    self._destinations[fold(item.name), one.slot].add(canonical(item.link.href).path)
                    target = views.behind(view, item.link)
                    if (
                        target
                        and not _refines(view, target)
                        and all(target is not t for _, t in self._samples[one.slot])
                    ):
                        self._samples[one.slot].append((item, target))
        self._families = {one.slot for lists in self._lists.values() for one in lists if self._is_family(one)}
        self._item_templates = {view.template for slot in self._families for _, view in self._samples[slot]}
        self.of = cache(self._of)

    def _side_lists(self, view: View) -> Iterator[ItemList]:
        """An entry may have a second link that opens it: "Details", or "Show the children of Events"."""
        for one in view.lists:
            by_slot = defaultdict(list)
            for item in one.items if one.has_details else ():
                for link in (leaf.node for leaf in item.entry.leaves() if leaf.role == "link"):
                    opens = _OPENS_ENTRY.fullmatch(link.name) or (
                        contains(link.name, item.name) and "label" in link.markup
                    )
                    if opens and canonical(link.href) != canonical(item.link.href):
                        by_slot[link.slot].append(replace(item, link=link))
            yield from (ItemList(items, in_furniture=False) for items in by_slot.values())

    def _is_family(self, one: ItemList) -> bool:
        """Whether a list's entries are records of one kind, and not the entries of a menu."""
        templates = [view.template for _, view in self._samples[one.slot]]
        if not templates or (len(one.items) == 1 and one.items[0].entry.role != "row"):
            return False
        if one.is_numbered:
            return True
        named = all(_is_about(view, item.name) for item, view in self._samples[one.slot])
        alike = len(set(templates)) == 1 or 2 * len(set(templates)) <= len(templates)
        return not one.in_furniture and named and alike and (len(templates) > 1 or one.has_details)

    def is_unique(self, leg: Leg) -> bool:
        """Whether no other item in any list of this kind has the leg's name."""
        return len(self._destinations[fold(leg.label), leg.action.target.slot]) <= 1

    def _of(self, view: View) -> list[Leg]:
        families = [one for one in self._lists[view] if one.slot in self._families]
        records = {item.entry for one in self._lists[view] if one.has_details and one.items[1:] for item in one.items}
        prose = {node.line for node in view.page.nodes if node.role == "text" and re.search(r"\w", node.name)}
        legs = [leg for one in families for leg in self._item_legs(view, one)]
        for branch in view.own:
            node = branch.node
            in_record = branch.within("row") or records.intersection([branch, *branch.ancestors()])
            if node.control and node.slot not in self._families and node.line not in prose and not in_record:
                legs += filter(None, [self._fixed_leg(view, branch)])
        return legs

    def _item_legs(self, view: View, one: ItemList) -> Iterator[Leg]:
        noun = _noun(view, one)
        for item in one.items:
            visited = self._views.behind(view, item.link)
            like = [t for known, t in self._samples[one.slot] if _same_shape(known.link.href, item.link.href)]
            readable = (
                len(item.name) <= _LONGEST_NAME
                and not item.name.endswith(("…", "..."))
                and not _AIMLESS.fullmatch(item.name)
            )
            # Nobody asks for a record by its hash or by a time of day.
            readable = readable and not re.fullmatch(r"(?=.*[a-f])[0-9a-f]{7,}|.*\d\d:\d\d.*|\d{1,2}", item.name)
            if readable and (visited or like) and visited is not view:
                steps = 1 + view.scrolls_to(item.link)
                to = visited or like[len(item.name) % len(like)]
                yield Leg(Kind.ITEM, click(item.link), item.name, steps, to, noun, exact=visited is not None)

    def _fixed_leg(self, view: View, branch: Branch) -> Leg | None:
        node, label = branch.node, plain_label(shown_name(branch.node))
        hovered = (t for t in view.exits if t.action.name == "hover" and t.action.target.name == node.name)
        hover = next((t for t in hovered if t.action.target.slot == node.slot), None)
        to = self._views.by_id[hover.target] if hover else self._views.behind(view, node)
        steps = 1 + view.scrolls_to(node)
        if to is None or to is view or to is self._views.start or node.role in ("checkbox", "radio"):
            return None
        if to.under:
            action = Action(name="hover" if hover else "click", target=click(node).target)
            return Leg(Kind.OPEN, action, label, steps, to) if to.under is view and label else None
        is_label = re.search(r"[^\W\d]{2}", label) and len(label.split()) <= 5 and not _AIMLESS.search(label)
        # A link to a record's page, outside any list of records, is a cross-reference.
        is_reference = to.template in self._item_templates and _is_about(to, label) and not is_furniture(branch)
        if not is_label or is_reference or (_refines(view, to) and not branch.within("navigation", "tablist")):
            return None
        if any(is_paging(key) for key, _ in canonical(to.url).query - canonical(view.url).query):
            return None
        return Leg(Kind.MENU, click(node), label, steps, to)


def _refines(view: View, target: View) -> bool:
    """Whether a view is only a filtered or sorted form of another."""
    same_path = canonical(view.url).path == canonical(target.url).path
    return same_path and (target.template == view.template or target.subject == view.subject) and not target.under


def _is_about(view: View, name: str) -> bool:
    last = re.split(r"[/(]", name.rstrip(")"))[-1]
    return contains(f"{view.subject} {view.page.title}", last)


def _same_shape(one: str, other: str) -> bool:
    """Two addresses that differ only in data. `/issues/3` and `/pulls/4` also differ in a word."""
    parts = differences(one, other)
    if parts is None:
        return False
    return (
        len(parts) <= 1
        or not is_id(parts[-1][0])
        or all(is_id(a) for a, _ in parts[-2:])
        or canonical(one).segments[-2] == canonical(other).segments[-2]
    )


def _noun(view: View, one: ItemList) -> str:
    """What a list's entries are called, from the page's heading or from their addresses."""
    segments = [part.replace("-", " ").replace("_", " ") for part in canonical(one.items[0].link.href).segments[:-1]]
    in_address = next((part for part in reversed(segments[-3:]) if english.is_plural(part)), "")
    heading = re.sub(r"^(all|my|your|our) ", "", plain_label(view.subject), flags=re.IGNORECASE)
    is_main = view.listing is not None and view.listing.slot == one.slot
    agrees = not in_address or in_address[:4].lower() in heading.lower()
    if is_main and english.is_plural(heading) and agrees:
        return english.singular(heading)
    return english.singular(in_address) if in_address else ""
