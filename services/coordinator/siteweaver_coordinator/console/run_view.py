"""One run as the console reads it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from siteweaver.jobs import status_name
from siteweaver.run_folder import in_use
from siteweaver.runtime import Context, RunStore
from siteweaver.v1.catalogue_pb2 import Catalogue
from siteweaver.v1.coordinator_pb2 import WatchRunResponse
from siteweaver.v1.crawler_pb2 import CrawlCheckpoint
from siteweaver.v1.map_pb2 import SiteMap
from siteweaver.v1.run_pb2 import Report, RunSpec
from siteweaver.viewport import viewport_of
from siteweaver_coordinator import saved
from siteweaver_coordinator.job import Job
from siteweaver_coordinator.jobs import Jobs
from siteweaver_coordinator.ledger import Ledger
from siteweaver_coordinator.registry import unknown


@dataclass(frozen=True)
class RunView:
    """A job of this process is asked directly. One of another process, as beside `show`, saves what it has."""

    name: str
    store: RunStore
    spec: RunSpec
    report: Report
    news: WatchRunResponse | None
    """Of the job in progress."""
    _job: Job | None

    @classmethod
    async def open(cls, context: Context, jobs: Jobs, run: str, folder: Path | None) -> Self:
        store, job = context.store(run), jobs.live(run)
        if (spec := await store.load(saved.SPEC, RunSpec)) is None:
            raise unknown(run)
        news = job.news() if job else await store.load(saved.PROGRESS, WatchRunResponse)
        # A killed process leaves its progress behind.
        is_going = job is not None or (news is not None and folder is not None and in_use(folder))
        return cls(run, store, spec, await jobs.report(run), news if is_going else None, job)

    @property
    def base(self) -> str:
        """Begins the address of each of its pages."""
        return f"/runs/{self.name}" if self.name else ""

    @property
    def site(self) -> str:
        return urlsplit(self.spec.site.url).netloc

    @property
    def status(self) -> str:
        return status_of(self.report, self.news is not None)

    @property
    def viewport(self) -> tuple[int, int]:
        return viewport_of(self.spec.site)

    async def catalogue(self) -> Catalogue:
        if self._job and self._job.catalogue:
            return self._job.catalogue()
        return await self.store.load(saved.CATALOGUE, Catalogue) or (await Ledger.read(self.store)).catalogue()

    async def site_map(self) -> SiteMap:
        """Until the first crawl has finished, as far as it has come."""
        catalogue = await self.catalogue()
        if catalogue.map:
            return await self.store.get_message(catalogue.map, SiteMap)
        name = self.store.at(catalogue.results).versioned(saved.CRAWL)
        return (await self.store.load(name, CrawlCheckpoint) or CrawlCheckpoint()).map


def status_of(report: Report, is_going: bool) -> str:
    """Training and updates go on beside the report of a run that has ended."""
    return "running" if is_going else status_name(report, in_progress=False)
