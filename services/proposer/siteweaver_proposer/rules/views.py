"""The map's states with their pages read: lists, facts, and the links that a state adds."""

import math
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

from siteweaver.pages import facts
from siteweaver.pages.addresses import Address, canonical, is_id
from siteweaver.pages.layout import subject
from siteweaver.pages.lists import ItemList, item_lists, main_list
from siteweaver.pages.outline import Branch, outline
from siteweaver.splits import Items
from siteweaver.v1.map_pb2 import SiteMap, State, Transition
from siteweaver.v1.page_pb2 import Node, Page

_SCROLL_SHARE = 0.8


@dataclass(eq=False)
class View:
    """A state, and what can be read off its page."""

    state: State
    page: Page
    start_url: str
    item: str
    """The key of the item that it is a page of."""
    under: View | None = None
    """For a menu, dialog or tab, the state in which it was opened."""
    exits: list[Transition] = field(default_factory=list)

    @property
    def url(self) -> str:
        return self.page.url

    @property
    def template(self) -> str:
        return self.state.template

    @cached_property
    def root(self) -> Branch:
        return outline(self.page.nodes)

    @cached_property
    def subject(self) -> str:
        return subject(self.page, self.root)

    @cached_property
    def own(self) -> list[Branch]:
        """Its branches, less those of the state under it."""
        old = {(node.slot, node.name) for node in self.under.page.nodes} if self.under else set()
        return [branch for branch in self.root.walk() if (branch.node.slot, branch.node.name) not in old]

    @cached_property
    def lists(self) -> list[ItemList]:
        own = {id(branch.node) for branch in self.own}
        return [one for one in item_lists(self.root) if id(one.items[0].link) in own]

    @cached_property
    def listing(self) -> ItemList | None:
        """Its main list, if that has several entries."""
        found = main_list(self.root)
        return found if found and len(found.items) > 1 else None

    @cached_property
    def facts(self) -> list[facts.Fact]:
        own = {id(branch.node) for branch in self.own}
        return [fact for fact in facts.facts(self.page) if id(fact.node) in own]

    def scrolls_to(self, node: Node) -> int:
        """How many times an agent that has just arrived must scroll to see a node."""
        height = self.page.view_height or 720
        bottom = node.box.y + min(node.box.height, 24) + (0 if self.under else self.page.above)
        return max(0, math.ceil((bottom - height) / (_SCROLL_SHARE * height)))


class Views:
    """All of a map's views, and the ways to look one up."""

    def __init__(self, site_map: SiteMap, pages: list[Page]) -> None:
        # A task starts on the site as it is, so what lies behind a write is no place for one.
        states = (pair for pair in zip(site_map.states, pages, strict=True) if not pair[0].behind_write)
        items = Items(pages[0].url, pages)
        self.by_id = {state.id: View(state, page, pages[0].url, items.key(page.url)) for state, page in states}
        self.start = self.by_id[site_map.states[0].id]
        transitions = map(_as_held, site_map.transitions)
        self.transitions = [one for one in transitions if one.source in self.by_id and one.target in self.by_id]
        self.of_template: dict[str, list[View]] = defaultdict(list)
        self._numbered: dict[Hashable, list[View]] = defaultdict(list)
        self._at: dict[Address, View] = {}
        for view in self.by_id.values():
            self.of_template[view.template].append(view)
            if view.state.addressable:
                self._at.setdefault(canonical(view.url), view)
                self._numbered[_without_ids(view.url)].append(view)
        for transition in self.transitions:
            source, target = self.by_id[transition.source], self.by_id[transition.target]
            source.exits.append(transition)
            if not target.state.addressable and target is not source:
                target.under = target.under or source
            elif (href := transition.action.target.href) and target is not source:
                # A link may be redirected.
                self._at.setdefault(canonical(href), target)

    def at(self, href: str) -> View | None:
        """The view that a link leads to, if it was mapped."""
        return self._at.get(canonical(href)) if href else None

    def numbered_like(self, href: str) -> list[View]:
        """The pages whose addresses differ from this one in their ids alone."""
        return [
            view for view in self._numbered.get(_without_ids(href), [])[:4] if canonical(view.url) != canonical(href)
        ]

    def behind(self, view: View, control: Node) -> View | None:
        """The view that a control of a view leads to, by its address or by a recorded transition."""
        for transition in view.exits:
            target = transition.action.target
            if (target.slot, target.name, target.href) == (control.slot, control.name, control.href):
                is_plain = (
                    transition.action.name == "click" and not transition.fills and transition.target != view.state.id
                )
                if is_plain:
                    return self.by_id[transition.target]
        return self.at(control.href)


def _without_ids(url: str) -> Hashable:
    address = canonical(url)
    query = frozenset((key, "" if is_id(value) else value) for key, value in address.query)
    return address.origin, tuple("" if is_id(part) else part for part in address.segments), query


def _as_held(transition: Transition) -> Transition:
    if not transition.HasField("sent"):
        return transition
    held = Transition(held=transition.sent)
    held.MergeFrom(transition)
    held.target = held.source
    return held
