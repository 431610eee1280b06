"""The triggers that are still to be tried, the most promising first, and the registry of those that were.

The paper's registry knows a control by its label or its XPath. Here a link is known by its label with the
shape of its address, and any other control by its label within its template, so neither collides across pages.
"""

import heapq
import itertools
import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from siteweaver.pages.addresses import PAGE_KEYS, canonical, is_id, is_paging
from siteweaver.pages.layout import plain_label
from siteweaver.v1.map_pb2 import State
from siteweaver_crawler.shapes import Shapes
from siteweaver_crawler.triggers import Trigger, Way

_SAMPLES = 2
"""How many times like controls may lead to nothing new before the rest are left."""
_MOST_PER_SHAPE = 3
_MOST_PER_TEMPLATE = 8
_MOST_ADVANCES = 5
_LATEST_SEARCH = 28
_PAGING = 8.0
_NEARBY = 1.0
"""How much less promising a trigger may be, and still be taken first because the tab is there."""
_REFINES = re.compile(r"(show )?(sort|order|filter|label|tag|categor|status|type)", re.IGNORECASE)
_FORM = re.compile(r"(new|add|create|edit|change|upload|import|write)\b", re.IGNORECASE)


@dataclass
class _Run:
    """How a run of like controls has fared, on all the pages of its template."""

    first_page: str = ""
    tries: int = 0
    stale: int = 0
    """The tries that led to no new design."""
    led_to: str = ""
    second_search: Trigger | None = None
    """What to try if its search shows no page of results."""


class Frontier:
    """A best-first queue. What is learnt mostly makes a trigger less promising, so ranks are renewed lazily."""

    def __init__(self, *, depth_first: bool) -> None:
        self._depth_first = depth_first
        self._heap: list[tuple[float, int, Trigger]] = []
        self._of_state: dict[str, list[Trigger]] = defaultdict(list)
        self._put_off: list[Trigger] = []
        self._order = itertools.count()
        self._states: dict[str, State] = {}
        self._serials: dict[str, int] = {}
        self._sections: dict[str, str] = {}
        self._shapes = Shapes()
        self._asides: set[str] = set()
        self._unfolded: set[str] = set()
        self._cousins: Counter[Hashable] = Counter()
        self._offered: set[Hashable] = set()
        self._site_wide: set[str] = set()
        self._tried: set[tuple[str, str]] = set()
        self._twins: Counter[Hashable] = Counter()
        self._labels: Counter[Hashable] = Counter()
        self._runs: dict[Hashable, _Run] = defaultdict(_Run)
        self._per_template: Counter[str] = Counter()
        self._per_section: Counter[str] = Counter()
        self._hosts: dict[str, str] = {}
        """For each state, the template of the page that it is, or is a menu or a filtered form of."""
        self._per_host: Counter[str] = Counter()
        self._openers: dict[str, Hashable] = {}
        self._fruitful: Counter[Hashable] = Counter()
        """By label, the menus that held a link to an address of a new shape."""
        self._loading: dict[tuple[str, str], Hashable] = {}

    def register(self, state: State, parent: str, records: list[list[str]], *, unfolded: bool) -> None:
        """Take in a new state, and the addresses in each of its lists of records. It may be its parent, `unfolded`."""
        self._states[state.id] = state
        self._serials[state.id] = len(self._states)
        self._sections[state.id] = section = self._sections[parent] if state.depth > 1 else state.id
        self._per_section[section] += 1
        self._per_template[state.template] += 1
        stays = unfolded or (
            parent and _document(self._states[parent].observation.url) == _document(state.observation.url)
        )
        self._unfolded |= {state.id} if unfolded else set()
        self._hosts[state.id] = host = self._hosts[parent] if stays else state.template
        self._per_host[host] += bool(stays)
        self._shapes.add(state.observation.url, state.template)
        for hrefs in records:
            self._shapes.learn(hrefs)

    def offer(self, triggers: list[Trigger]) -> list[Trigger]:
        """Queue a state's triggers, and return those that no state has offered before."""
        if not self._offered:
            self._site_wide = {trigger.target.slot for trigger in triggers if trigger.furniture or trigger.searches}
            self._put_off = [trigger for trigger in triggers if trigger.searches and not trigger.partly]
        fresh = []
        for trigger in triggers:
            link = (trigger.target.name, canonical(trigger.target.href))
            key = (
                link if trigger.way is Way.FOLLOW else (self._kind(trigger), trigger.source if trigger.advances else "")
            )
            if trigger.partly:
                self._runs[self._run_key(trigger)].second_search = trigger
                fresh.append(trigger)
            elif key not in self._offered and trigger in self._put_off:
                self._offered.add(key)
                fresh.append(trigger)
            elif key not in self._offered and self._push(trigger):
                self._offered.add(key)
                fresh.append(trigger)
                self._of_state[trigger.source].append(trigger)
        if fresh and (label := self._openers.pop(fresh[0].source, None)) and any(map(self._leads_away, fresh)):
            self._fruitful[label] += 1
            self._renew()
        return fresh

    def _leads_away(self, trigger: Trigger) -> bool:
        href, here = trigger.target.href, self._states[trigger.source].observation.url
        is_link = trigger.way is Way.FOLLOW and _document(href) != _document(here)
        return is_link and not self._shapes.mapped_with_shape(href)

    def _renew(self) -> None:
        """Rank everything again, after news that makes some triggers more promising."""
        ranked = ((self._rank(trigger), order, trigger) for _, order, trigger in self._heap)
        self._heap = [(rank, order, trigger) for rank, order, trigger in ranked if rank is not None]
        heapq.heapify(self._heap)

    def start_searching(self) -> None:
        """Let the start page's search be tried. It waits until there is a record's name to search for."""
        while self._put_off:
            self._push(self._put_off.pop())

    def _push(self, trigger: Trigger) -> bool:
        if (rank := self._rank(trigger)) is not None:
            heapq.heappush(self._heap, (rank, next(self._order), trigger))
        return rank is not None

    def pop(self, at: State | None) -> Trigger | None:
        """The most promising trigger, which counts as tried from now on. One in the state `at` needs no restoring."""
        while self._heap and (rank := self._rank(self._heap[0][2])) != self._heap[0][0]:
            _, order, trigger = heapq.heappop(self._heap)
            if rank is not None:
                heapq.heappush(self._heap, (rank, order, trigger))
        if self._put_off and (not self._heap or len(self._states) >= _LATEST_SEARCH):
            self.start_searching()
            return self.pop(at)
        if not self._heap:
            return None
        best, _, trigger = self._heap[0]
        here = self._of_state[at.id] if at and not self._depth_first else []
        near = [
            (rank, i) for i, one in enumerate(here) if (rank := self._rank(one)) is not None and rank < best + _NEARBY
        ]
        trigger = here[min(near)[1]] if near else trigger
        self.begin(trigger)
        return trigger

    def pending(self) -> Iterator[Trigger]:
        """The triggers that a larger budget would still try."""
        return (
            trigger
            for trigger in [*self._put_off, *(entry[2] for entry in sorted(self._heap))]
            if self._rank(trigger) is not None
        )

    def begin(self, trigger: Trigger) -> None:
        """Register a trigger as tried."""
        run = self._runs[self._run_key(trigger)]
        run.tries, run.first_page = run.tries + 1, run.first_page or trigger.source
        self._tried.add((trigger.source, trigger.id))
        self._twins[self._kind(trigger)] += 1
        self._labels[_label(trigger)] += trigger.way is not Way.FOLLOW
        if trigger.way is Way.FOLLOW and not self._shapes.is_mapped(trigger.target.href):
            self._loading[trigger.source, trigger.id] = self._shapes.of(trigger.target.href)
            self._cousins[self._family(trigger)] += 1

    def finish(self, trigger: Trigger, reached: State | None, *, novel: bool) -> None:
        """Register what a trigger gave. It is `novel` if it led to the first state of a template."""
        run, source = self._runs[self._run_key(trigger)], self._states[trigger.source]
        self._loading.pop((trigger.source, trigger.id), None)
        if reached is None:
            # A link that was held or broken says nothing about the links beside it.
            run.stale += trigger.way is not Way.FOLLOW or trigger.repeated
            return
        url, novel = reached.observation.url, novel and reached.id not in self._unfolded
        same_path = canonical(url).path == canonical(source.observation.url).path
        # A select may be a menu in disguise, with a page of its own behind each option.
        run.stale += not novel and not (trigger.value and not same_path and self._shapes.mapped_like(url) == 1)
        run.led_to = reached.template
        if run.second_search and not same_path and not canonical(url).query:
            self._push(run.second_search)
        if trigger.way is Way.CLICK and canonical(url) == canonical(source.observation.url):
            self._openers[reached.id] = _label(trigger)
        # A searched, filtered or rearranged form of a page offers little that the page itself did not.
        refined = same_path and (reached.template == source.template or source.id in self._asides)
        refined |= reached.id in self._unfolded
        aside = refined or reached.behind_write or trigger.searches or (trigger.minor and trigger.way is Way.CLICK)
        if aside and reached.depth > source.depth:
            self._asides.add(reached.id)

    def _run_key(self, trigger: Trigger) -> Hashable:
        shared = trigger.target.slot in self._site_wide or trigger.advances
        template = "" if shared else self._states[trigger.source].template
        return template, trigger.run, trigger.way, trigger.target.name if trigger.value else ""

    def _kind(self, trigger: Trigger) -> Hashable:
        """Equal for two triggers that do the same thing, if perhaps to different items."""
        label = plain_label(trigger.target.name)
        if trigger.way is Way.FOLLOW:
            return re.sub(r"\d+", "", label), self._shapes.of(trigger.target.href)
        # The tabs "Step 1" and "Step 2" differ. The buttons of the rows "Order 1" and "Order 2" do not.
        return (
            self._run_key(trigger),
            re.sub(r"\d+", "", label) if trigger.repeated else trigger.target.name,
            trigger.value,
            trigger.partly,
        )

    def _family(self, link: Trigger) -> Hashable:
        """Equal for links of one label into one folder, such as the "History" of two files."""
        return plain_label(link.target.name), self._shapes.folder_of(link.target.href)

    def _rank(self, trigger: Trigger) -> float | None:
        """Lower is sooner. None for a trigger that duplicates what has been tried."""
        state, run = self._states[trigger.source], self._runs.get(self._run_key(trigger), _Run())
        twins, follows = self._twins[self._kind(trigger)], trigger.way is Way.FOLLOW
        second_route = follows and self._shapes.is_mapped(trigger.target.href)
        alike = self._alike(trigger.target.href) if follows and not second_route else 0
        if (trigger.source, trigger.id) in self._tried or self._is_spent(trigger, run, twins, alike):
            return None
        if self._depth_first:
            # The newest state first and, as in the paper, its forms, then its other controls, then a scroll.
            return -self._serials[state.id] + {Way.SUBMIT: 0.0, Way.FILL: 0.0, Way.SCROLL: 0.6}.get(trigger.way, 0.3)
        if second_route:
            return 40.0 + state.depth
        prospect = _prospect(trigger, state)
        is_main = state.depth == 0 and (trigger.furniture or trigger.searches) and prospect < _PAGING
        if is_main and not (trigger.repeated or trigger.minor or alike) and run.stale < 4:
            return -10.0 + 0.01 * run.tries
        section = math.log2(self._per_section[self._sections[state.id]])
        place = 0.3 * state.depth + 0.3 * section + 3 * (state.id in self._asides) + 4 * trigger.minor
        if (
            not follows
            or state.id in self._unfolded
            or _document(trigger.target.href) == _document(state.observation.url)
        ):
            # The tenth menu or filter of one page adds less than the first of another.
            place += 1.5 * max(0, math.log2(1 + self._per_host[self._hosts[state.id]]) - 1.5)
        if not follows:
            # A "Sort" menu on a fifth kind of list may well be new, but less so than a page never seen.
            label = _label(trigger)
            familiar = 2 * math.log2((1 + self._labels[label]) / (1 + self._fruitful[label]))
            return place + prospect + familiar + 4 * twins + 0.35 * min(run.tries, 10) + 1.5 * min(run.stale, 4)
        repeats = max(3.5 * max(twins, alike), 2 * self._cousins[self._family(trigger)])
        repeats += 9 * self._shapes.sameness_under(trigger.target.href)
        repeats += 2.5 * max(0, self._shapes.mapped_with_shape(trigger.target.href) - 1)
        # A directory stays worth following for as long as a good share of its entries are new designs.
        staleness = 1.5 if trigger.repeated else 0.6 * run.stale / max(run.tries, 1)
        return place + prospect + repeats + 0.17 * min(run.tries, 10) + staleness * min(run.stale, 4)

    def _alike(self, href: str) -> int:
        """The pages like the one at this address that are mapped, or are being loaded by another tab."""
        shape = self._shapes.of(href)
        return self._shapes.mapped_like(href) + sum(one == shape for one in self._loading.values())

    def _is_spent(self, trigger: Trigger, run: _Run, twins: int, alike: int) -> bool:
        """This is what makes a crawl finite: each kind of control, run and address shape has its share of tries."""
        if trigger.advances:
            return twins >= _MOST_ADVANCES
        is_numbered = any(map(is_id, canonical(trigger.target.href).segments))
        if twins >= _SAMPLES or alike >= (_SAMPLES if is_numbered else _MOST_PER_SHAPE):
            return True
        crowded = self._per_template[run.led_to] >= _MOST_PER_TEMPLATE
        if trigger.repeated:
            return (run.stale >= _SAMPLES and 2 * run.stale > run.tries) or (crowded and run.stale > 0)
        if trigger.crowd and run.tries >= _SAMPLES + 2 and run.tries - run.stale <= 1 + run.tries // 15:
            return True
        # On the page that first showed it, a plain list may be a menu, all of whose entries differ.
        is_menu = run.first_page in ("", trigger.source)
        return not is_menu and run.stale > _SAMPLES and (crowded or 3 * run.stale > 2 * run.tries)


def _document(url: str) -> Hashable:
    """Equal for the addresses of one page, however it is filtered or sorted."""
    address = canonical(url)
    return address.path, frozenset(pair for pair in address.query if pair[0] in PAGE_KEYS)


def _label(trigger: Trigger) -> Hashable:
    return "search" if trigger.searches else (trigger.way, plain_label(trigger.target.name)[:12])


def _prospect(trigger: Trigger, state: State) -> float:
    """How unlikely a kind of trigger is to show a new function."""
    if trigger.way is Way.CLICK:
        # In a single-page app, items and sections are often clicked and have no link.
        if trigger.leads and trigger.repeated:
            return -1.0
        if state.depth == 0 and trigger.target.role == "clickable" and not trigger.repeated:
            return -3.0
        opens = trigger.opens and not trigger.repeated
        return 2.5 if not opens else -1.0 if _REFINES.match(trigger.target.name) else 0.5
    if trigger.way is not Way.FOLLOW:
        # A held write takes none of the budget of states.
        return {Way.FILL: 0.0 if trigger.searches else 3.0, Way.HOVER: 2.0, Way.SUBMIT: -1.0}.get(trigger.way, 1.0)
    address, here = canonical(trigger.target.href), canonical(state.observation.url)
    changed = {key for key, _ in address.query - here.query}
    if address.path == here.path and not changed & PAGE_KEYS:
        return _PAGING if any(map(is_paging, changed)) else 2.5
    # Nothing is behind a form but a write.
    if _FORM.match(trigger.target.name):
        return 1.0
    # A page's own tabs and menus each lead to a function. Other links may only be cross-references.
    return -1.5 if trigger.furniture else -1.0 if trigger.leads else 0.5
