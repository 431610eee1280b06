"""Work in progress for a run: its events, its watchers and its stop."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from typing import Any

from siteweaver.errors import BudgetError, SiteweaverError
from siteweaver.runtime import Context
from siteweaver.runtime.context import events_subject
from siteweaver.runtime.failures import log_fault, to_error, to_failure
from siteweaver.runtime.stopping import set_stopped
from siteweaver.runtime.tasks import beside, first_of
from siteweaver.v1.catalogue_pb2 import Catalogue
from siteweaver.v1.coordinator_pb2 import StartRunRequest, WatchRunResponse
from siteweaver.v1.run_pb2 import Report, RunStatus
from siteweaver.v1.work_pb2 import Event, Progress
from siteweaver_coordinator import saved
from siteweaver_coordinator.dispatch import Dispatcher, SetAsideError

_WATCH_EVERY_S = 0.1


class Job:
    """Starts when it is made. `ended` gives its last report."""

    def __init__(
        self, context: Context, request: StartRunRequest, work: Callable[[Job], Coroutine[Any, Any, Report]]
    ) -> None:
        self.context = context
        self.request = request
        self.run = request.run
        self._id = f"{request.run}/{request.id}"
        self.dispatcher = Dispatcher(context, request.run, self._id)
        self.report: Callable[[], Awaitable[Report]] | None = None
        """Gives the report as it is now, once the work can."""
        self.catalogue: Callable[[], Catalogue] | None = None
        """Likewise, for a job that adds to the current version."""
        self._progress: dict[str, Progress] = {}
        self._notes: dict[str, None] = {}
        self._stopping = asyncio.Event()
        self.ended = asyncio.create_task(work(self))

    def show(self, stage: str, done: int, total: int, detail: str = "") -> None:
        self._progress[stage] = Progress(stage=stage, done=done, total=total, detail=detail)

    def note(self, text: str) -> None:
        self._notes[text] = None

    def news(self) -> WatchRunResponse:
        return WatchRunResponse(progress=self._progress.values(), notes=self._notes)

    async def stop(self) -> Report:
        self._stopping.set()
        return await asyncio.shield(self.ended)

    async def watch(self) -> AsyncIterator[WatchRunResponse]:
        """Samples the progress, so that a slow watcher never holds up the run or piles up events."""
        shown = None
        while not self.ended.done():
            if shown != (now := self.news()):
                yield (shown := now)
            await asyncio.wait([self.ended], timeout=_WATCH_EVERY_S)
        yield WatchRunResponse(progress=self._progress.values(), notes=self._notes, report=self.ended.result())

    async def attempt(self, plan: Callable[[], Awaitable[None]]) -> Report:
        """Carry out a plan until it ends, fails or is stopped. The report has only a status and a failure."""
        bus = self.context.bus

        async def finished() -> Report:
            await plan()
            return Report(status=RunStatus.RUN_STATUS_FINISHED)

        async def stopped() -> Report:
            await self._stopping.wait()
            return Report(status=RunStatus.RUN_STATUS_STOPPED)

        await set_stopped(bus, self._id, False)
        try:
            async with bus.subscribe(events_subject(self.run)) as events, beside(self._keep_news_saved()):
                outcome = await first_of(finished(), stopped(), self._listen(events))
        except Exception as error:
            outcome = self.failure(error)
        await set_stopped(bus, self._id, True)
        return outcome

    def failure(self, error: Exception) -> Report:
        if isinstance(error, SetAsideError):
            error = error.as_fatal()
        if not isinstance(error, SiteweaverError):
            error = SiteweaverError(log_fault(error, "plan", self.request.spec))
        status = RunStatus.RUN_STATUS_STOPPED if isinstance(error, BudgetError) else RunStatus.RUN_STATUS_FAILED
        return Report(status=status, failure=to_failure(error))

    async def _keep_news_saved(self) -> None:
        """For the console of a run folder, which is another process. It is there only while the job is."""
        if self.run:
            return
        store = self.context.store(self.run)
        try:
            await saved.keep_saved(store, saved.PROGRESS, self.news)
        finally:
            await store.forget(saved.PROGRESS)

    async def _listen(self, events: AsyncIterator[bytes]) -> Report:
        while True:
            event = Event.FromString(await anext(events))
            if event.job not in ("", self._id):
                continue
            match event.WhichOneof("news"):
                case "progress":
                    self._progress[event.progress.stage] = event.progress
                case "note":
                    self.note(event.note)
                case "settled":
                    self.dispatcher.announce(event.settled)
                case "failure":
                    raise to_error(event.failure)
