"""A run in progress: it follows the plan, listens for events, and always ends by writing the public files."""

import asyncio
from collections.abc import AsyncIterator

from siteweaver.errors import BudgetError, SiteweaverError, TeacherError
from siteweaver.runtime import Context
from siteweaver.runtime.context import events_subject
from siteweaver.runtime.failures import log_fault, to_error, to_failure
from siteweaver.teacher.account import read_account
from siteweaver.v1.coordinator_pb2 import WatchRunResponse
from siteweaver.v1.run_pb2 import Report, RunSpec, RunStatus
from siteweaver.v1.work_pb2 import Event, Progress
from siteweaver_coordinator.dispatch import Dispatcher
from siteweaver_coordinator.ledger import Ledger
from siteweaver_coordinator.plan import Plan
from siteweaver_coordinator.public_files import publish
from siteweaver_coordinator.saved import REPORT

_SAVE_REPORT_EVERY_S = 1
_WATCH_EVERY_S = 0.1


class Run:
    """Starts when it is made. `ended` gives its last report."""

    def __init__(self, context: Context, run: str, spec: RunSpec, workers: int, ledger: Ledger) -> None:
        self._dispatcher = Dispatcher(context, run)
        self._plan = Plan(context, run, spec, workers, ledger, self._dispatcher)
        self._subscription = context.bus.subscribe(events_subject(run))
        self._context, self._run = context, run
        self._spec = spec
        self._ledger = ledger
        self._progress: dict[str, Progress] = {}
        self._stopping = asyncio.Event()
        self.ended = asyncio.create_task(self._live())

    async def stop(self) -> Report:
        self._stopping.set()
        return await asyncio.shield(self.ended)

    async def watch(self) -> AsyncIterator[WatchRunResponse]:
        """Samples the progress, so that a slow watcher never holds up the run or piles up events."""
        shown: list[Progress] = []
        while not self.ended.done():
            if shown != (now := list(self._progress.values())):
                yield WatchRunResponse(progress=(shown := now))
            await asyncio.wait([self.ended], timeout=_WATCH_EVERY_S)
        yield WatchRunResponse(progress=self._progress.values(), report=self.ended.result())

    async def _live(self) -> Report:
        try:
            report = await self._report(await self._work())
        except Exception as error:
            known = (
                error if isinstance(error, SiteweaverError) else SiteweaverError(log_fault(error, "plan", self._spec))
            )
            if isinstance(known, TeacherError):
                await self._ledger.note_unfinished_map()
            at_cap = isinstance(known, BudgetError)
            report = await self._report(RunStatus.RUN_STATUS_STOPPED if at_cap else RunStatus.RUN_STATUS_FAILED)
            report.failure.CopyFrom(to_failure(known))
        await publish(self._ledger, report)
        return report

    async def _work(self) -> RunStatus.ValueType:
        await self._save_report()
        async with self._subscription as events:
            plan = asyncio.create_task(self._plan.carry_out())
            others = (self._listen(events), self._keep_report_saved(), self._stopping.wait())
            tasks = [plan, *map(asyncio.create_task, others)]
            try:
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
        for task in done:
            task.result()
        return RunStatus.RUN_STATUS_FINISHED if plan in done else RunStatus.RUN_STATUS_STOPPED

    async def _listen(self, events: AsyncIterator[bytes]) -> None:
        async for data in events:
            event = Event.FromString(data)
            match event.WhichOneof("news"):
                case "progress":
                    self._progress[event.progress.stage] = event.progress
                case "settled":
                    self._dispatcher.wake(event.settled)
                case "failure":
                    raise to_error(event.failure)

    async def _keep_report_saved(self) -> None:
        while True:
            await asyncio.sleep(_SAVE_REPORT_EVERY_S)
            await self._save_report()

    async def _save_report(self) -> None:
        await self._ledger.store.save(REPORT, await self._report(RunStatus.RUN_STATUS_RUNNING))

    async def _report(self, status: RunStatus.ValueType) -> Report:
        report = self._ledger.report(self._spec, status)
        report.spending.extend((await read_account(self._context, self._run)).spending)
        return report
