"""The crawl: take the most promising trigger, restore its state, set it off, and compare what follows."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from siteweaver.browser import Seen, Session
from siteweaver.errors import SiteError
from siteweaver.runtime import RunStore
from siteweaver.v1.crawler_pb2 import CrawlCheckpoint
from siteweaver.v1.map_pb2 import SiteMap, State
from siteweaver_crawler.explorer import Explorer, StuckError
from siteweaver_crawler.filling import Filler
from siteweaver_crawler.graph import Graph
from siteweaver_crawler.probe import broken_advice
from siteweaver_crawler.triggers import Trigger, Way

_TABS = 2
_CHECKPOINT = "crawl"

Progress = Callable[[int, str], Awaitable[None]]


class Crawl:
    """One site's crawl, in several tabs, from its checkpoint if it has one."""

    def __init__(self, session: Session, store: RunStore, filler: Filler, max_states: int, progress: Progress) -> None:
        self._session = session
        self._store = store
        self._filler = filler
        self._max_states = max_states
        self._progress = progress
        self._graph = Graph(session, store, filler)
        self._busy = 0
        self._turn = asyncio.Condition()
        self._saving = asyncio.Lock()
        self._save_after = 0.0

    async def run(self) -> SiteMap:
        """Explore until the frontier is empty or the map is full."""
        if saved := await self._store.load(_CHECKPOINT, CrawlCheckpoint):
            await self._graph.resume(saved)
        else:
            await self._begin()
        tabs = [asyncio.create_task(self._explore()) for _ in range(_TABS)]
        try:
            await asyncio.gather(*tabs)
        finally:
            for tab in tabs:
                tab.cancel()
            await asyncio.gather(*tabs, return_exceptions=True)
            await self._save()
        return self._graph.finished_map()

    async def _begin(self) -> None:
        async with self._session.tab() as tab:
            first = await tab.open(self._session.site.url, whole=True, screenshot=False)
            seen = await tab.open(self._session.site.url, whole=True, clean=True)
        self._graph.comparer.learn(first.page, seen.page)
        self._graph.report_held(seen.held)
        self._graph.map.browser_steps += tab.steps
        if seen.page.broken:
            raise SiteError(broken_advice([seen]))
        await self._graph.start(seen)

    async def _explore(self) -> None:
        async with self._session.tab() as tab:
            explorer = Explorer(tab, self._session.site.url, self._graph, self._store, self._filler)
            while trigger := await self._next():
                steps = tab.steps
                try:
                    explorer.at = await self._try(explorer, trigger)
                except StuckError as stuck:
                    self._graph.leave(trigger, "error", str(stuck))
                    self._graph.finish(trigger)
                self._graph.map.browser_steps += tab.steps - steps
                async with self._turn:
                    self._busy -= 1
                    self._turn.notify_all()
                await self._progress(len(self._graph.states), self._graph.map.states[-1].observation.title)
                if time.monotonic() > self._save_after:
                    await self._save()

    async def _next(self) -> Trigger | None:
        """An empty frontier ends the crawl only when no other tab can still add to it."""
        async with self._turn:
            while len(self._graph.states) < self._max_states:
                if trigger := self._graph.frontier.pop():
                    self._busy += 1
                    return trigger
                if not self._busy:
                    break
                await self._turn.wait()
        return None

    async def _try(self, explorer: Explorer, trigger: Trigger) -> State | None:
        """Add what a trigger gives to the map. Returns the state that the tab is left in, if it is known."""
        graph, source = self._graph, self._graph.states[trigger.source]
        transition, seen = await explorer.set_off(trigger)
        if held := seen.request:
            graph.leave(trigger, held.reason, held.sign)
            if held.reason == "write":
                transition.held.CopyFrom(held)
                graph.link(trigger, transition, source)
            graph.finish(trigger)
            return None
        if problem := _problem(seen):
            raise StuckError(problem)
        reached = await graph.add(trigger, transition, seen.page, room=self._max_states)
        # A tick or typed text stays on a page that looks the same, and would colour the next trigger.
        unchanged = trigger.way is Way.HOVER or trigger.target.role in ("link", "button", "clickable")
        return reached if seen.tabs == 1 and (reached is not source or (unchanged and not transition.fills)) else None

    async def _save(self) -> None:
        async with self._saving:
            began = time.monotonic()
            await self._store.save(_CHECKPOINT, self._graph.checkpoint)
            # A large map takes longer to save, and is saved less often.
            self._save_after = time.monotonic() + max(1.0, 50 * (time.monotonic() - began))


def _problem(seen: Seen) -> str:
    """Why a page is not a state of the site."""
    if seen.page.broken:
        return "a held request left the page incomplete"
    if not 200 <= seen.page.status < 400 or not seen.url.startswith("http"):
        return " ".join(seen.page.notes) or "the page did not load"
    return ""
