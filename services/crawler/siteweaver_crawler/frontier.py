"""The triggers that are still to be tried, the most promising first, and the registry of those that were.

The paper's registry knows a control by its label or its XPath. Here a link is known by its label with the
shape of its address, and any other control by its label within its template, so neither collides across pages.
"""

import heapq
import itertools
import math
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator

from siteweaver.pages.addresses import canonical, is_paging
from siteweaver.pages.layout import plain_label
from siteweaver.v1.map_pb2 import State
from siteweaver_crawler.shapes import Shapes
from siteweaver_crawler.triggers import Trigger, Way

_SAMPLES = 2
"""How many times like controls may lead to nothing new before the rest are left."""
_MOST_PER_LIST = 8
_MOST_PER_SHAPE = 4
_MOST_PER_TEMPLATE = 8
_REFINES = re.compile(r"(show )?(sort|order|filter|label|tag|categor|status|type)", re.IGNORECASE)
_FORM = re.compile(r"(new|add|create|edit|change|upload|import|write)\b", re.IGNORECASE)


class Frontier:
    """A best-first queue. What is learnt only ever makes a trigger less promising, so ranks are renewed lazily."""

    def __init__(self) -> None:
        self._heap: list[tuple[float, int, Trigger]] = []
        self._order = itertools.count()
        self._states: dict[str, State] = {}
        self._sections: dict[str, str] = {}
        self._shapes = Shapes()
        self._asides: set[str] = set()
        self._offered: set[Hashable] = set()
        self._start_slots: set[str] = set()
        self._tried: set[tuple[str, str]] = set()
        self._by_kind: Counter[Hashable] = Counter()
        self._by_list: Counter[Hashable] = Counter()
        self._stale: Counter[Hashable] = Counter()
        self._first_page: dict[Hashable, str] = {}
        self._per_template: Counter[str] = Counter()
        self._per_section: Counter[str] = Counter()
        self._led_to: dict[Hashable, str] = {}

    def add(self, state: State, parent: str, triggers: Iterable[Trigger], records: list[list[str]]) -> None:
        """Take in a new state's triggers, and the addresses in each of its lists of `records`.

        A link that another state offered already is a duplicate.
        """
        self._states[state.id] = state
        self._sections[state.id] = section = self._sections[parent] if state.depth > 1 else state.id
        self._per_section[section] += 1
        self._per_template[state.template] += 1
        self._shapes.add(state.observation.url)
        offered = list(triggers)
        if not parent:
            self._start_slots = {trigger.target.slot for trigger in offered if trigger.furniture or trigger.searches}
        for hrefs in records:
            self._shapes.learn(hrefs)
        for trigger in offered:
            link = (trigger.target.name, canonical(trigger.target.href))
            key = link if trigger.way is Way.FOLLOW else self._kind(trigger)
            if key not in self._offered:
                self._offered.add(key)
                self._push(trigger)

    def _push(self, trigger: Trigger) -> None:
        if (rank := self._rank(trigger)) is not None:
            heapq.heappush(self._heap, (rank, next(self._order), trigger))

    def pop(self) -> Trigger | None:
        """The most promising trigger, which counts as tried from now on."""
        while self._heap:
            known, _, trigger = heapq.heappop(self._heap)
            rank = self._rank(trigger)
            if rank is not None and (rank <= known or not self._heap or rank <= self._heap[0][0]):
                self.begin(trigger)
                return trigger
            self._push(trigger)
        return None

    def pending(self) -> Iterator[Trigger]:
        """The triggers that a larger budget would still try."""
        return (trigger for _, _, trigger in sorted(self._heap) if self._rank(trigger) is not None)

    def begin(self, trigger: Trigger) -> None:
        """Register a trigger as tried."""
        self._tried.add((trigger.source, trigger.id))
        self._by_kind[self._kind(trigger)] += 1
        self._by_list[self._list(trigger)] += 1
        self._first_page.setdefault(self._list(trigger), trigger.source)

    def finish(self, trigger: Trigger, reached: State | None, *, novel: bool) -> None:
        """Register what a trigger gave. It is `novel` if it led to the first state of a template."""
        group = self._list(trigger)
        self._stale[group] += not novel
        if reached and reached.depth > self._states[trigger.source].depth and self._is_aside(trigger, reached):
            self._asides.add(reached.id)
        if reached and trigger.way is Way.FOLLOW:
            self._led_to[group] = reached.template

    def _is_aside(self, trigger: Trigger, reached: State) -> bool:
        """A searched, filtered or rearranged form of a page offers little that the page itself did not."""
        source = self._states[trigger.source]
        same_path = canonical(reached.observation.url).path == canonical(source.observation.url).path
        refined = same_path and (reached.template == source.template or source.id in self._asides)
        return refined or trigger.searches or (trigger.minor and trigger.way is Way.CLICK)

    def _list(self, trigger: Trigger) -> Hashable:
        """The run of like controls that a trigger belongs to, on all the pages of its template."""
        slot = trigger.target.slot
        return ("" if slot in self._start_slots else self._states[trigger.source].template), slot, trigger.way

    def _kind(self, trigger: Trigger) -> Hashable:
        """Equal for two triggers that do the same thing, if perhaps to different items."""
        label = re.sub(r"\d+", "", plain_label(trigger.target.name))
        if trigger.way is not Way.FOLLOW:
            return self._list(trigger), label, trigger.target.ordinal if not trigger.repeated else 0
        return label, self._shapes.of(trigger.target.href)

    def _rank(self, trigger: Trigger) -> float | None:
        """Lower is sooner. None for a trigger that duplicates what has been tried."""
        state, group = self._states[trigger.source], self._list(trigger)
        twins, tries, stale = self._by_kind[self._kind(trigger)], self._by_list[group], self._stale[group]
        follows = trigger.way is Way.FOLLOW
        second_route = follows and self._shapes.is_mapped(trigger.target.href)
        alike = self._shapes.mapped_like(trigger.target.href) if follows and not second_route else 0
        if (trigger.source, trigger.id) in self._tried or twins >= _SAMPLES or alike >= _MOST_PER_SHAPE:
            return None
        # The page that first showed a plain list may be a menu, all of whose entries differ.
        is_menu = not trigger.repeated and (self._first_page.get(group, state.id) == state.id or not stale)
        crowded = self._per_template[self._led_to.get(group, "")] >= _MOST_PER_TEMPLATE
        if trigger.repeated and (stale >= _SAMPLES or tries >= _MOST_PER_LIST or crowded):
            return None
        if not is_menu and not trigger.repeated and (crowded or 2 * stale > tries + _SAMPLES):
            return None
        if second_route:
            return 40.0 + state.depth
        if state.depth == 0 and trigger.furniture and not (trigger.repeated or trigger.minor or alike) and stale < 4:
            return -10.0 + 0.01 * tries
        rank = 0.4 * state.depth + 0.4 * math.log2(self._per_section[self._sections[state.id]])
        rank += 4 * trigger.minor + 3 * (state.id in self._asides)
        rank += 4 * max(twins, alike) + 0.35 * tries + 1.5 * min(stale, 4)
        return rank + _prospect(trigger, state)


def _prospect(trigger: Trigger, state: State) -> float:
    """How unlikely a kind of trigger is to show a new function."""
    if trigger.way is not Way.FOLLOW:
        if trigger.way is Way.CLICK:
            opens = trigger.opens and not trigger.repeated
            return 2.5 if not opens else -1.0 if _REFINES.match(trigger.target.name) else 0.5
        return {Way.FILL: 0.0 if trigger.searches else 3.0, Way.HOVER: 2.0}.get(trigger.way, 1.0)
    address, here = canonical(trigger.target.href), canonical(state.observation.url)
    if address.path == here.path and not trigger.furniture:
        return 5.0 if any(is_paging(key) for key, _ in address.query - here.query) else 2.0
    # Nothing is behind a form but a held write.
    if _FORM.match(trigger.target.name):
        return 2.0
    # A page's own tabs and menus each lead to a function. Other links may only be cross-references.
    return -1.5 if trigger.furniture else -1.0 if trigger.leads else 0.5
