"""The jobs of this coordinator: one at a time for each run, and those of named runs outlive the process."""

import asyncio
import logging
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from siteweaver.errors import BusyError, UnavailableError
from siteweaver.hosts import is_guest
from siteweaver.jobs import kind_of
from siteweaver.runtime import Context
from siteweaver.v1.coordinator_pb2 import StartRunRequest
from siteweaver.v1.run_pb2 import Report, RunSpec, RunStatus
from siteweaver.v1.teacher_gateway_pb2 import GetModelsRequest, SetBudgetRequest
from siteweaver.v1.teacher_gateway_pb2_grpc import TeacherGatewayServiceStub
from siteweaver_coordinator import saved, specs
from siteweaver_coordinator.job import Job
from siteweaver_coordinator.registry import Registry
from siteweaver_coordinator.run import make, only_train
from siteweaver_coordinator.updating import bring_up_to_date

if TYPE_CHECKING:
    from siteweaver.v1.teacher_gateway_pb2_grpc import TeacherGatewayServiceAsyncStub

_SHARE_OF_THE_MAP = 0.2
"""Of a whole run's budget. Rules finish the map, so that a small budget still buys pairs."""
_WORKERS = 16
_GUEST_WORKERS = 4
"""More would only wait for their turn at a site that is owed a modest rate."""
_MOST_WORKERS = 64
_REPORT_WAIT_S = 20

_log = logging.getLogger(__name__)


class Jobs:
    def __init__(self, context: Context) -> None:
        self.registry = Registry(context.whole_store)
        self.known: dict[str, Job] = {}
        self._context = context
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def turn(self, run: str) -> asyncio.Lock:
        """Held by whatever starts a job, or writes the public files of a run that has none."""
        return self._turns.setdefault(run, asyncio.Lock())

    def live(self, run: str) -> Job | None:
        job = self.known.get(run)
        return job if job and not job.ended.done() else None

    async def report(self, run: str) -> Report:
        job = self.live(run)
        if job and job.report:
            try:
                return await asyncio.wait_for(job.report(), _REPORT_WAIT_S)
            except TimeoutError:
                raise UnavailableError(
                    f"The run's spending could not be read in {_REPORT_WAIT_S} s. NATS may be down or its disk full, "
                    "which the coordinator's log then says, or the sums that it lost are being made again. The run "
                    "waits, and goes on by itself."
                ) from None
        report = await self._context.store(run).load(saved.REPORT, Report) or Report()
        if job:
            report.status = RunStatus.RUN_STATUS_RUNNING
        return report

    def require_idle(self, *runs: str) -> None:
        for run in filter(self.live, runs):
            raise BusyError(f"The run {run or 'here'} is in progress. Wait for it, or cancel it.")

    async def start(self, request: StartRunRequest) -> None:
        request.id = request.id or uuid.uuid4().hex
        async with self.turn(request.run):
            if (job := self.live(request.run)) and job.request.id == request.id:
                return
            self.require_idle(request.run, *request.training.more_runs)
            if request.HasField("update") and not request.HasField("spec"):
                asked = await self.registry.asked(request.run)
                request.spec.CopyFrom(asked.spec)
                request.teacher_if_any = asked.teacher_if_any
            if request.HasField("spec"):
                await self._settle_spec(request)
            elif request.run:
                await self.registry.asked(request.run)
            if request.run:
                await self.registry.begin(request)
            await self._launch(request)

    async def take_up_again(self) -> None:
        for request in await self.registry.active():
            await self._launch(request)

    async def _settle_spec(self, request: StartRunRequest) -> None:
        """Fill in what the request leaves open, and store it."""
        store = self._context.store(request.run)
        if request.teacher_if_any:
            request.spec.use_teacher = bool((await self._gateway().GetModels(GetModelsRequest())).teacher)
        stored = await store.load(saved.SPEC, RunSpec)
        if request.HasField("update") and stored:
            specs.require_updatable(stored)
        spec = specs.merged(request.spec, stored, await saved.has_work(store))
        if not request.HasField("update"):
            shares = {} if spec.map_only else {"map": _SHARE_OF_THE_MAP}
            if spec.use_teacher or (request.HasField("training") and await self._serves_a_student()):
                await self._gateway().SetBudget(
                    SetBudgetRequest(run=request.run, budget_usd=spec.budget_usd, shares=shares)
                )
            await store.save(saved.SPEC, specs.storable(spec))
        await saved.give_another_chance(store)
        request.spec.CopyFrom(spec)
        usual = _GUEST_WORKERS if is_guest(spec.site) else _WORKERS
        request.workers = min(max(request.workers, 0) or usual, _MOST_WORKERS)

    async def _serves_a_student(self) -> bool:
        return bool((await self._gateway().GetModels(GetModelsRequest())).student)

    def _gateway(self) -> TeacherGatewayServiceAsyncStub:
        return TeacherGatewayServiceStub(self._context.channel("teacher-gateway"))

    async def _launch(self, request: StartRunRequest) -> None:
        await self._context.shared(self._until_shutdown)
        self.known[request.run] = Job(self._context, request, self._work)

    async def _work(self, job: Job) -> Report:
        _log.info("Run started", extra={"run": job.run})
        try:
            report = await {"run": make, "update": bring_up_to_date, "training": only_train}[kind_of(job.request)](job)
        except Exception as error:
            report = job.failure(error)
        if job.run:
            await self.registry.end(job.run, report)
            del self.known[job.run]
        _log.info("Run ended", extra={"run": job.run, "status": RunStatus.Name(report.status)})
        return report

    @asynccontextmanager
    async def _until_shutdown(self) -> AsyncIterator[None]:
        """A run folder's job ends with its process. The others are left for the next coordinator."""
        yield
        jobs = list(self.known.values())
        for job in jobs:
            if job.run:
                job.ended.cancel()
        await asyncio.gather(*(job.stop() for job in jobs), return_exceptions=True)
