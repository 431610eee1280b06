"""The pipeline. Each step asks only for what the ledger lacks, so the same code starts, resumes and extends a run."""

from dataclasses import dataclass

from siteweaver.errors import SiteweaverError
from siteweaver.runtime import Context
from siteweaver.v1.crawler_pb2 import CrawlRequest, CrawlResponse
from siteweaver.v1.data_pb2 import Task
from siteweaver.v1.executor_pb2 import ExecuteRequest, ExecuteResponse
from siteweaver.v1.proposer_pb2 import DescribeRequest, DescribeResponse, ProposeRequest, ProposeResponse
from siteweaver.v1.run_pb2 import RunSpec
from siteweaver.v1.verifier_pb2 import VerifyRequest, VerifyResponse
from siteweaver_coordinator.dispatch import Dispatcher, SetAsideError
from siteweaver_coordinator.lanes import in_lanes, together
from siteweaver_coordinator.ledger import Ledger, crawl_key, task_key


@dataclass
class Plan:
    """Keeps at most `workers` items of a kind in the queues, so one run cannot crowd out another."""

    context: Context
    run: str
    spec: RunSpec
    workers: int
    ledger: Ledger
    dispatcher: Dispatcher
    _tasks_done: int = 0
    _tasks_wanted: int = 0

    async def carry_out(self) -> None:
        try:
            await self._crawl()
            if not self.spec.map_only:
                await together(self._make_pairs(), self._describe_map())
        except SetAsideError as error:
            self.ledger.set_aside[error.key] = error.reason
            raise SiteweaverError(
                f"The {error.key.partition('/')[0]} stage kept failing: {error.reason}\n"
                "The run folder's errors.log has the traceback. The same command tries again."
            ) from error

    async def _crawl(self) -> None:
        limit = self.spec.max_states
        if self.ledger.map_limit < limit:
            await self.context.progress(self.run, "map", len(self.ledger.site_map.states), limit)
            request = CrawlRequest(
                run=self.run, site=self.spec.site, max_states=limit, depth_first=self.spec.depth_first
            )
            request.use_teacher = self.spec.use_teacher
            response = await self.dispatcher.result("crawler", "Crawl", crawl_key(limit), request, CrawlResponse)
            await self.ledger.note_map(limit, response)
        states, transitions = len(self.ledger.site_map.states), len(self.ledger.site_map.transitions)
        await self.context.progress(self.run, "map", states, states, f"{transitions} transitions")

    async def _describe_map(self) -> None:
        missing = [key for key in self.ledger.subjects if key not in self.ledger.sample_counts]
        await in_lanes(self.workers, missing, self._describe)

    async def _describe(self, key: str) -> None:
        request = DescribeRequest(run=self.run)
        request.MergeFrom(self.ledger.subjects[key])
        try:
            response = await self.dispatcher.result("proposer", "Describe", key, request, DescribeResponse)
        except SetAsideError as error:
            self.ledger.set_aside[key] = error.reason
            response = DescribeResponse()
        self.ledger.note_samples(key, response)
        await self.context.progress(self.run, "describe", len(self.ledger.sample_counts), len(self.ledger.subjects))

    async def _make_pairs(self) -> None:
        await self._propose()
        wanted = self.ledger.wanted_tasks(self.spec.max_tasks)
        missing = [task for task in wanted if not self.ledger.has_verdict(task)]
        self._tasks_wanted, self._tasks_done = len(wanted), len(wanted) - len(missing)
        await self._show_tasks()
        # A lane verifies its trajectory before it executes another, so a stopped run has whole pairs.
        await in_lanes(self.workers, missing, self._execute_and_verify)

    async def _propose(self) -> None:
        count = self.spec.max_tasks - len(self.ledger.tasks)
        if count > 0 and (key := self.ledger.next_proposal_key(self.spec.max_tasks)):
            existing = self.ledger.tasks.values()
            request = ProposeRequest(run=self.run, map=self.ledger.map_key, count=count, existing=existing)
            response = await self.dispatcher.result("proposer", "Propose", key, request, ProposeResponse)
            self.ledger.note_tasks(key, response)

    async def _execute_and_verify(self, task: Task) -> None:
        result, site = self.dispatcher.result, self.spec.site
        try:
            execute = ExecuteRequest(run=self.run, site=site, task=task)
            executed = await result("executor", "Execute", task_key("execute", task), execute, ExecuteResponse)
            self.ledger.note_trajectory(task, executed)
            verify = VerifyRequest(run=self.run, site=site, task=task, trajectory=executed.trajectory)
            verified = await result("verifier", "Verify", task_key("verify", task), verify, VerifyResponse)
            self.ledger.note_verdict(task, verified)
        except SetAsideError as error:
            self.ledger.set_aside[error.key] = error.reason
        self._tasks_done += 1
        await self._show_tasks()

    async def _show_tasks(self) -> None:
        detail = f"{len(self.ledger.kept)} kept"
        await self.context.progress(self.run, "tasks", self._tasks_done, self._tasks_wanted, detail)
