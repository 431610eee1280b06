"""The coordinator's RPCs."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import grpc

from siteweaver.errors import BadInputError
from siteweaver.runtime import Context
from siteweaver.teacher.account import read_account
from siteweaver.v1 import coordinator_pb2 as api
from siteweaver.v1.run_pb2 import Report, RunSpec, RunStatus
from siteweaver.v1.teacher_gateway_pb2 import SetBudgetRequest
from siteweaver.v1.teacher_gateway_pb2_grpc import TeacherGatewayServiceStub
from siteweaver.v1.verifier_pb2 import RecheckRequest
from siteweaver.v1.verifier_pb2_grpc import VerifierServiceStub
from siteweaver_coordinator import saved, specs
from siteweaver_coordinator.evaluation import evaluate
from siteweaver_coordinator.lanes import as_done
from siteweaver_coordinator.ledger import Ledger
from siteweaver_coordinator.public_files import publish, publish_report
from siteweaver_coordinator.run import Run

_SHARE_OF_THE_MAP = 0.2
"""Of a whole run's budget. Rules finish the map, so that a small budget still buys pairs."""


class Coordinator:
    """Implements `CoordinatorService`."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._runs: dict[str, Run] = {}
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def StartRun(self, request: api.StartRunRequest, _context: object = None) -> api.StartRunResponse:
        await self._context.shared(self._stopping_runs_at_shutdown)
        store = self._context.store(request.run)
        async with self._turns[request.run]:
            if self._live(request.run):
                raise BadInputError("The run is in progress already.")
            spec = specs.merged(request.spec, await store.load(saved.SPEC, RunSpec), await saved.has_work(store))
            if spec.use_teacher:
                gateway = TeacherGatewayServiceStub(self._context.channel("teacher-gateway"))
                shares = {} if spec.map_only else {"map": _SHARE_OF_THE_MAP}
                await gateway.SetBudget(SetBudgetRequest(run=request.run, budget_usd=spec.budget_usd, shares=shares))
            await store.save(saved.SPEC, specs.storable(spec))
            await saved.give_another_chance(store)
            ledger = await Ledger.read(store)
            self._runs[request.run] = Run(self._context, request.run, spec, max(request.workers, 1), ledger)
        return api.StartRunResponse()

    async def WatchRun(
        self, request: api.WatchRunRequest, _context: object = None
    ) -> AsyncIterator[api.WatchRunResponse]:
        if request.run not in self._runs:
            raise BadInputError("The run has not been started.")
        async for response in self._runs[request.run].watch():
            yield response

    async def StopRun(self, request: api.StopRunRequest, _context: object = None) -> api.StopRunResponse:
        store = self._context.store(request.run)
        async with self._turns[request.run]:
            if run := self._live(request.run):
                return api.StopRunResponse(report=await run.stop())
            report = await store.load(saved.REPORT, Report)
            if report is None or report.status == RunStatus.RUN_STATUS_RUNNING:
                # Its process was killed, so the public files lack what was stored since they were last written.
                ledger = await Ledger.read(store)
                report = ledger.report(await self._spec(request.run), RunStatus.RUN_STATUS_STOPPED)
                report.spending.extend((await read_account(self._context, request.run)).spending)
                await publish(ledger, report)
        return api.StopRunResponse(report=report)

    async def GetRun(self, request: api.GetRunRequest, _context: object = None) -> api.GetRunResponse:
        store = self._context.store(request.run)
        return api.GetRunResponse(
            spec=await store.load(saved.SPEC, RunSpec),
            report=await store.load(saved.REPORT, Report),
            has_work=await saved.has_work(store),
        )

    async def ReplayRun(
        self, request: api.ReplayRunRequest, _context: object = None
    ) -> AsyncIterator[api.ReplayRunResponse]:
        site = (await self._spec(request.run)).site
        if site.writes.enabled != request.writes.enabled:
            how = "with" if site.writes.enabled else "without"
            raise BadInputError(f"This run was made {how} --allow-writes. Replay it {how} that option too.")
        site.writes.MergeFrom(specs.reset_of(request.writes))
        ledger = await Ledger.read(self._context.store(request.run))
        if not ledger.kept:
            raise BadInputError("This run has no kept pairs to replay. `siteweaver run` makes them.")
        # Direct calls, not work items: a verdict on the site as it is now must never come from the store.
        requests = (RecheckRequest(run=request.run, site=site, pair=pair) async for pair in ledger.pairs())
        async for verdict in as_done(request.workers, (self._recheck(one, len(ledger.kept)) async for one in requests)):
            yield verdict

    async def EvaluateRun(
        self, request: api.EvaluateRunRequest, _context: object = None
    ) -> AsyncIterator[api.EvaluateRunResponse]:
        site, store = (await self._spec(request.run)).site, self._context.store(request.run)
        site.writes.enabled = False
        ledger = await Ledger.read(store)
        async for news in evaluate(self._context, request, site, ledger):
            if news.HasField("evaluation") and request.students[1:] and not (request.exams or request.ui_test):
                await store.save(saved.EVALUATION, news.evaluation)
                report = (await self.StopRun(api.StopRunRequest(run=request.run))).report
                await publish_report(store, report)
            yield news

    async def _recheck(self, request: RecheckRequest, total: int) -> api.ReplayRunResponse:
        try:
            failure = (await VerifierServiceStub(self._context.channel("verifier")).Recheck(request)).failure
        except grpc.aio.AioRpcError as error:
            failure = f"could not be replayed: {error.details()}"
        task = request.pair.task
        return api.ReplayRunResponse(id=task.id, task=task.text, failure=failure, total=total)

    def _live(self, run: str) -> Run | None:
        known = self._runs.get(run)
        return known if known and not known.ended.done() else None

    async def _spec(self, run: str) -> RunSpec:
        spec = await self._context.store(run).load(saved.SPEC, RunSpec)
        if spec is None:
            raise BadInputError("This run holds nothing yet. Start it with `siteweaver run`.")
        return spec

    @asynccontextmanager
    async def _stopping_runs_at_shutdown(self) -> AsyncIterator[None]:
        yield
        await asyncio.gather(*(run.stop() for run in self._runs.values()), return_exceptions=True)
