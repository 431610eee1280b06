"""The coordinator's RPCs."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager

import grpc

from siteweaver.console import ConsoleSettings
from siteweaver.errors import BadInputError
from siteweaver.jobs import kind_of
from siteweaver.observations import load_page
from siteweaver.runtime import Context
from siteweaver.runtime.tasks import as_done, in_lanes
from siteweaver.teacher.account import read_account
from siteweaver.v1 import coordinator_pb2 as api
from siteweaver.v1.executor_pb2 import AttemptRequest
from siteweaver.v1.executor_pb2_grpc import ExecutorServiceStub
from siteweaver.v1.run_pb2 import RunSpec, RunStatus
from siteweaver.v1.verifier_pb2 import RecheckRequest
from siteweaver.v1.verifier_pb2_grpc import VerifierServiceStub
from siteweaver_coordinator import saved, specs, versions
from siteweaver_coordinator.download import pieces
from siteweaver_coordinator.evaluation import evaluate
from siteweaver_coordinator.jobs import Jobs
from siteweaver_coordinator.ledger import Ledger
from siteweaver_coordinator.pruning import prune, using_blobs
from siteweaver_coordinator.public_files import publish, publish_report
from siteweaver_coordinator.registry import unknown
from siteweaver_coordinator.run import report_of, settled_report
from siteweaver_coordinator.students import students

_READS_AT_ONCE = 16


class Coordinator:
    """Implements `CoordinatorService`."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._jobs = Jobs(context)

    async def resume(self) -> None:
        """Called when a cluster's coordinator starts."""
        await self._jobs.take_up_again()

    def console(self, settings: ConsoleSettings) -> AbstractAsyncContextManager[int]:
        # Here, so that a command which shows no console does not wait for FastAPI to load.
        from siteweaver_coordinator.console.server import serving

        return serving(self._context, self._jobs, settings)

    async def StartRun(self, request: api.StartRunRequest, _context: object = None) -> api.StartRunResponse:
        await self._jobs.start(request)
        return api.StartRunResponse()

    async def ResumeRun(self, request: api.ResumeRunRequest, _context: object = None) -> api.ResumeRunResponse:
        again = await self._jobs.registry.asked(request.run)
        again.id = request.id
        if (await versions.history(self._context.store(request.run))).HasField("pending"):
            raise BadInputError("The run's last update has not finished. `update` goes on with it.")
        again.spec.MergeFrom(RunSpec(max_states=request.max_states, max_tasks=request.max_tasks))
        if request.HasField("budget_usd"):
            again.spec.budget_usd = request.budget_usd
        await self._jobs.start(again)
        return api.ResumeRunResponse()

    async def WatchRun(
        self, request: api.WatchRunRequest, _context: object = None
    ) -> AsyncIterator[api.WatchRunResponse]:
        if job := self._jobs.known.get(request.run):
            async for response in job.watch():
                yield response
        else:
            yield api.WatchRunResponse(report=await self._jobs.registry.outcome(request.run))

    async def StopRun(self, request: api.StopRunRequest, _context: object = None) -> api.StopRunResponse:
        async with self._jobs.turn(request.run):
            job = self._jobs.live(request.run)
            if (report := await (job.stop() if job else settled_report(self._context, request.run))) is None:
                raise unknown(request.run)
        return api.StopRunResponse(report=report)

    async def GetRun(self, request: api.GetRunRequest, _context: object = None) -> api.GetRunResponse:
        store = self._context.store(request.run)
        spec = await (self._spec(request.run) if request.run else store.load(saved.SPEC, RunSpec))
        response = api.GetRunResponse(spec=spec, report=await self._jobs.report(request.run))
        if request.with_spending:
            response.spending.extend((await read_account(self._context, request.run)).spending)
        response.has_work = await saved.has_work(store)
        response.job = kind_of(job.request) if (job := self._jobs.live(request.run)) else ""
        return response

    async def ListRuns(self, request: api.ListRunsRequest, _context: object = None) -> api.ListRunsResponse:
        response = api.ListRunsResponse()

        async def add(run: str) -> None:
            response.runs[run].CopyFrom(await self._jobs.report(run))
            for long in ("held", "unexplored", "set_aside", "examples"):
                response.runs[run].ClearField(long)

        await in_lanes(_READS_AT_ONCE, await self._jobs.registry.names(), add)
        return response

    async def DownloadRun(
        self, request: api.DownloadRunRequest, _context: object = None
    ) -> AsyncIterator[api.DownloadRunResponse]:
        await self._jobs.registry.asked(request.run)
        # So that the run cannot start again, and change the files, halfway.
        async with self._jobs.turn(request.run):
            self._jobs.require_idle(request.run)
            await settled_report(self._context, request.run)
            async for piece in pieces(self._context.whole_store, request):
                yield piece

    async def ListVersions(self, request: api.ListVersionsRequest, _context: object = None) -> api.ListVersionsResponse:
        await self._spec(request.run)
        return api.ListVersionsResponse(history=await versions.history(self._context.store(request.run)))

    async def RollBack(self, request: api.RollBackRequest, _context: object = None) -> api.RollBackResponse:
        spec, store = await self._spec(request.run), self._context.store(request.run)
        async with self._jobs.turn(request.run):
            self._jobs.require_idle(request.run)
            await versions.switch(store, request.version)
            ledger = await Ledger.read(store)
            report = await report_of(self._context, request.run, ledger, spec, RunStatus.RUN_STATUS_FINISHED)
            await publish(ledger, report)
        return api.RollBackResponse(report=report)

    async def Prune(self, request: api.PruneRequest, _context: object = None) -> api.PruneResponse:
        await self._spec(request.run)
        async with self._jobs.turn(request.run):
            self._jobs.require_idle(request.run)
            return await prune(self._context, request.run, request.keep)

    async def ReplayRun(
        self, request: api.ReplayRunRequest, _context: object = None
    ) -> AsyncIterator[api.ReplayRunResponse]:
        site = (await self._spec(request.run)).site
        if site.writes.enabled != request.writes.enabled:
            how = "with" if site.writes.enabled else "without"
            raise BadInputError(f"This run was made {how} --allow-writes. Replay it {how} that option too.")
        writes = (await self._jobs.registry.asked(request.run)).spec.site.writes if request.run else request.writes
        site.writes.MergeFrom(specs.reset_of(writes))
        ledger = await Ledger.read(self._context.store(request.run))
        if not ledger.kept:
            raise BadInputError("This run has no kept pairs to replay. `siteweaver run` makes them.")
        # Direct calls, not work items: a verdict on the site as it is now must never come from the store.
        requests = (RecheckRequest(run=request.run, site=site, pair=pair) async for pair in ledger.pairs())
        rechecks = (self._recheck(one, len(ledger.kept)) async for one in requests)
        async with using_blobs(self._context, request.run):
            async for verdict in as_done(request.workers, rechecks):
                yield verdict

    async def EvaluateRun(
        self, request: api.EvaluateRunRequest, _context: object = None
    ) -> AsyncIterator[api.EvaluateRunResponse]:
        spec, store = await self._spec(request.run), self._context.store(request.run)
        self._jobs.require_idle(request.run)
        async with using_blobs(self._context, request.run):
            async for news in evaluate(self._context, request, spec, await Ledger.read(store)):
                if not news.HasField("evaluation"):
                    yield news
        async with self._jobs.turn(request.run):
            if not self._jobs.live(request.run) and (report := await settled_report(self._context, request.run)):
                await publish_report(store, report)
        yield news

    async def Act(self, request: api.ActRequest, _context: object = None) -> api.ActResponse:
        if not request.task.strip():
            raise BadInputError("The task is empty. Say what the agent should do, in quotes.")
        spec, store = await self._spec(request.run), self._context.store(request.run)
        cap = None if self._jobs.live(request.run) else spec.budget_usd
        chosen = await students(self._context, request.run, "agent", request.model, cap)
        if not (chosen.adapted or chosen.base.model):
            raise BadInputError("The run has no agent yet. `siteweaver train` makes one.")
        asked = AttemptRequest(
            run=request.run, site=spec.site, task=request.task, student=chosen.adapted or chosen.base
        )
        asked.send_writes = asked.site.writes.enabled = request.send_writes
        async with using_blobs(self._context, request.run):
            trajectory = (await ExecutorServiceStub(self._context.channel("executor")).Attempt(asked)).trajectory
            trees = [(await load_page(store, step.observation)).text for step in trajectory.steps]
        return api.ActResponse(trajectory=trajectory, trees=trees)

    async def _recheck(self, request: RecheckRequest, total: int) -> api.ReplayRunResponse:
        try:
            failure = (await VerifierServiceStub(self._context.channel("verifier")).Recheck(request)).failure
        except grpc.aio.AioRpcError as error:
            failure = f"could not be replayed: {error.details()}"
        task = request.pair.task
        return api.ReplayRunResponse(id=task.id, task=task.text, failure=failure, total=total)

    async def _spec(self, run: str) -> RunSpec:
        if (spec := await self._context.store(run).load(saved.SPEC, RunSpec)) is None:
            raise unknown(run)
        return spec
