"""The map while it grows: adds states and transitions, and keeps the frontier in step with them."""

from collections.abc import Hashable

from siteweaver.browser import Seen, Session
from siteweaver.observations import load_page, store_observation
from siteweaver.pages.addresses import Address, canonical
from siteweaver.pages.lists import item_lists
from siteweaver.pages.outline import outline
from siteweaver.runtime import RunStore
from siteweaver.splits import item_key, split_of
from siteweaver.v1.crawler_pb2 import Attempt, CrawlCheckpoint
from siteweaver.v1.map_pb2 import SiteMap, State, Transition, Unexplored
from siteweaver.v1.page_pb2 import HeldRequest, Page
from siteweaver_crawler.compare import Comparer, Mark
from siteweaver_crawler.filling import Filler
from siteweaver_crawler.frontier import Frontier
from siteweaver_crawler.templates import Templates
from siteweaver_crawler.triggers import Trigger, Way, triggers

_MOST_REPORTED = 200
"""Of each reason for leaving something, and of held requests."""
_REASONS = {"write": "held", "logout": "held", "account": "held", "private": "scope"}


class Graph:
    """The states and transitions found so far. Pages stay in the store, so memory does not grow with them."""

    def __init__(self, session: Session, store: RunStore, filler: Filler) -> None:
        self.checkpoint = CrawlCheckpoint()
        self.frontier = Frontier()
        self.comparer = Comparer()
        self.states: dict[str, State] = {}
        self.arrival: dict[str, Transition] = {}
        """The transition by which each state was first reached."""
        self._session = session
        self._store = store
        self._filler = filler
        self._templates = Templates()
        self._pages: dict[Address, State] = {}
        self._overlays: dict[tuple[Address, frozenset[Mark]], State] = {}
        self._founders: dict[str, str] = {}
        self._overlay_templates: dict[Hashable, str] = {}
        self._reported: set[Hashable] = set()

    @property
    def map(self) -> SiteMap:
        """The map so far."""
        return self.checkpoint.map

    async def resume(self, saved: CrawlCheckpoint) -> None:
        """Rebuild all that the crawl had learnt, by going through its attempts in order."""
        self.checkpoint.CopyFrom(saved)
        self._reported = {_held_key(held) for held in self.map.held}
        self._reported |= {(one.reason, one.name, one.url) for one in self.map.unexplored}
        stored = {state.id: state for state in self.map.states}
        for transition in self.map.transitions:
            if transition.target not in (transition.source, self.map.states[0].id):
                self.arrival.setdefault(transition.target, transition)
        offered: dict[tuple[str, str], Trigger] = {}

        async def enrol(state: State) -> None:
            page = await load_page(self._store, state.observation)
            found = self._enrol(state, page, await self._revealed(page))
            offered.update({(trigger.source, trigger.id): trigger for trigger in found})

        await enrol(self.map.states[0])
        for attempt in self.checkpoint.attempts:
            is_new = bool(attempt.target) and attempt.target not in self.states
            if is_new:
                await enrol(stored[attempt.target])
            if trigger := offered.get((attempt.source, attempt.trigger)):
                self.frontier.begin(trigger)
                self._tell_frontier(trigger, self.states.get(attempt.target), is_new=is_new)

    async def _revealed(self, page: Page) -> frozenset[Mark] | None:
        """What a page shows beyond the state that has its address. None if no state has."""
        base = self._pages.get(canonical(page.url))
        return self.comparer.revealed(await load_page(self._store, base.observation), page) if base else None

    async def start(self, seen: Seen) -> None:
        """Add the start state."""
        observation = await store_observation(self._store, seen.page, seen.screenshot)
        state = self.map.states.add(id="s0", observation=observation, template="t0", addressable=True)
        state.split = split_of(item_key(seen.url))
        self._enrol(state, seen.page, None)

    async def add(self, trigger: Trigger, transition: Transition, page: Page, *, room: int) -> State | None:
        """Add a transition, and the state that it leads to if that is new and fewer than `room` exist."""
        address = canonical(page.url)
        source = self.states[trigger.source]
        arrived = address != canonical(source.observation.url)
        # Arriving at a known address gives that state, however its data has moved on.
        revealed = frozenset() if arrived and address in self._pages else await self._revealed(page)
        # Nothing is awaited from here on, so two tabs cannot add one state twice.
        state = self._overlays.get((address, revealed)) if revealed else self._pages.get(address)
        is_new = state is None
        if state is source:
            self.finish(trigger)
            return source
        if state is None and len(self.states) >= room:
            return None
        if state is None:
            state = self.map.states.add(
                id=f"s{len(self.states)}",
                observation=transition.after,
                template=self._template(page, revealed) or f"t{len(self._founders)}",
                depth=source.depth + 1,
                addressable=not revealed and "REDACTED" not in page.url,
                split=split_of(item_key(page.url)),
            )
        self.link(trigger, transition, state)
        if is_new:
            self.arrival[state.id] = self.map.transitions[-1]
            self._enrol(state, page, revealed or None)
        self.checkpoint.attempts.append(Attempt(source=trigger.source, trigger=trigger.id, target=state.id))
        self._tell_frontier(trigger, state, is_new=is_new)
        return state

    def link(self, trigger: Trigger, transition: Transition, target: State) -> None:
        """Add a transition between two known states."""
        transition.id, transition.source, transition.target = f"e{len(self.map.transitions)}", trigger.source, target.id
        self.map.transitions.append(transition)

    def finish(self, trigger: Trigger) -> None:
        """Register a trigger that led to no other state."""
        self.checkpoint.attempts.append(Attempt(source=trigger.source, trigger=trigger.id))
        self._tell_frontier(trigger, None, is_new=False)

    def _tell_frontier(self, trigger: Trigger, state: State | None, *, is_new: bool) -> None:
        self.frontier.finish(
            trigger, state, novel=bool(is_new and state and self._founders[state.template] == state.id)
        )

    def _template(self, page: Page, revealed: frozenset[Mark] | None) -> str | None:
        return self._overlay_templates.get(_overlay_key(page, revealed)) if revealed else self._templates.match(page)

    def _enrol(self, state: State, page: Page, revealed: frozenset[Mark] | None) -> list[Trigger]:
        self.states[state.id] = state
        self._founders.setdefault(state.template, state.id)
        if revealed is None:
            self._pages[canonical(page.url)] = state
            self._templates.learn(state.template, page)
            self._filler.notice(page, state.template)
        else:
            self._overlays[canonical(page.url), revealed] = state
            self._overlay_templates.setdefault(_overlay_key(page, revealed), state.template)
        allowed = [trigger for trigger in triggers(state.id, page, revealed) if self._is_allowed(trigger)]
        arrival = self.arrival.get(state.id)
        lists = [one for one in item_lists(outline(page.nodes)) if one.has_details or one.is_numbered]
        records = [[item.link.href for item in one.items] for one in lists]
        self.frontier.add(state, arrival.source if arrival else "", allowed, records)
        return allowed

    def _is_allowed(self, trigger: Trigger) -> bool:
        """A link that the guard would hold for leaving the site, logging out or robots.txt is not worth a step."""
        sign = self._session.guard.verdict(trigger.target.href) if trigger.way is Way.FOLLOW else None
        if sign and sign.reason != "write":
            self.leave(trigger, sign.reason, sign.detail)
        return not sign or sign.reason == "write"

    def leave(self, trigger: Trigger, reason: str, detail: str) -> None:
        """Report something as unexplored."""
        left = self._unexplored(trigger, _REASONS.get(reason, reason), detail)
        key = (left.reason, left.name, left.url)
        if key not in self._reported and sum(one.reason == left.reason for one in self.map.unexplored) < _MOST_REPORTED:
            self._reported.add(key)
            self.map.unexplored.append(left)

    def _unexplored(self, trigger: Trigger, reason: str, detail: str = "") -> Unexplored:
        url = trigger.target.href or self.states[trigger.source].observation.url
        return Unexplored(reason=reason, name=trigger.target.name or trigger.way, url=url, detail=detail)

    def report_held(self, requests: list[HeldRequest]) -> None:
        """List each kind of held request once."""
        for held in requests:
            if _held_key(held) not in self._reported and len(self.map.held) < _MOST_REPORTED:
                self._reported.add(_held_key(held))
                self.map.held.append(held)

    def finished_map(self) -> SiteMap:
        """The map, with what a larger budget would have gone on to."""
        finished = SiteMap()
        finished.CopyFrom(self.map)
        for trigger, _ in zip(self.frontier.pending(), range(_MOST_REPORTED), strict=False):
            finished.unexplored.append(self._unexplored(trigger, "budget"))
        return finished


def _overlay_key(page: Page, revealed: frozenset[Mark]) -> Hashable:
    """Two menus or dialogs are one design if they have the same slots, and their first control the same name."""
    first = next((n.name for n in page.nodes if n.control and any(n.slot == slot for slot, _ in revealed)), "")
    return frozenset(slot for slot, _ in revealed), first


def _held_key(held: HeldRequest) -> Hashable:
    return held.reason, held.allow or canonical(held.url).origin + canonical(held.url).path
