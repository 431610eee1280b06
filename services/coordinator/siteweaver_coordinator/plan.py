"""The pipeline. Each step asks only for what the ledger lacks, so the same code starts, resumes and extends a run."""

import itertools
from dataclasses import dataclass

from siteweaver.errors import SiteweaverError
from siteweaver.runtime import Context
from siteweaver.teacher.sampling import balanced_sample
from siteweaver.v1.crawler_pb2 import CrawlRequest, CrawlResponse
from siteweaver.v1.proposer_pb2 import DescribeRequest, DescribeResponse
from siteweaver.v1.run_pb2 import RunSpec
from siteweaver_coordinator.dispatch import Dispatcher, SetAsideError
from siteweaver_coordinator.lanes import in_lanes, together
from siteweaver_coordinator.ledger import Ledger, crawl_key, subject_key
from siteweaver_coordinator.pairs import Pairs


@dataclass
class Plan:
    """Keeps at most `workers` items of a kind in the queues, so one run cannot crowd out another."""

    context: Context
    run: str
    spec: RunSpec
    workers: int
    ledger: Ledger
    dispatcher: Dispatcher

    async def carry_out(self) -> None:
        try:
            await self._crawl()
            if self.spec.map_only:
                return
            pairs = Pairs(self.context, self.run, self.spec, self.workers, self.ledger, self.dispatcher)
            if self.spec.use_teacher:
                # Pairs first, so that a small budget does not buy descriptions alone.
                if not self.spec.priors_only:
                    await pairs.make()
                await self._describe_map([subject_key(one) for one in balanced_sample(self.ledger.site_map)])
            else:
                await together(pairs.make(), self._describe_map(list(self.ledger.subjects)))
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

    async def _describe_map(self, keys: list[str]) -> None:
        missing = [key for key in keys if key not in self.ledger.sample_counts]
        done = itertools.count(len(keys) - len(missing) + 1)

        async def describe(key: str) -> None:
            request = DescribeRequest(run=self.run, use_teacher=self.spec.use_teacher)
            request.start_url = self.ledger.site_map.states[0].observation.url
            request.MergeFrom(self.ledger.subjects[key])
            try:
                response = await self.dispatcher.result("proposer", "Describe", key, request, DescribeResponse)
            except SetAsideError as error:
                self.ledger.set_aside[key] = error.reason
                response = DescribeResponse()
            self.ledger.note_samples(key, response)
            await self.context.progress(self.run, "describe", next(done), len(keys))

        await in_lanes(self.workers, missing, describe)
