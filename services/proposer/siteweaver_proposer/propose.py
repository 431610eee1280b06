"""Task proposal."""

import asyncio
from collections.abc import Sequence
from typing import Protocol

from siteweaver.v1.data_pb2 import Task
from siteweaver.v1.map_pb2 import SiteMap
from siteweaver.v1.page_pb2 import Page
from siteweaver_proposer.candidates import Candidates
from siteweaver_proposer.legs import Legs
from siteweaver_proposer.places import places
from siteweaver_proposer.selection import select
from siteweaver_proposer.views import Views


class TaskWriter(Protocol):
    """The judgement of what a person would ask of a site."""

    async def propose(self, site_map: SiteMap, pages: list[Page], count: int, existing: Sequence[Task]) -> list[Task]:
        """Up to `count` tasks unlike the `existing` ones. `pages` has the page of each state."""


class RulesTaskWriter:
    """Finds the places that the map leads to, writes every task that each allows, and picks a varied set."""

    async def propose(self, site_map: SiteMap, pages: list[Page], count: int, existing: Sequence[Task]) -> list[Task]:
        def work() -> list[Task]:
            views = Views(site_map, pages)
            legs = Legs(views)
            writer = Candidates(views, legs)
            return select((one for place in places(views, legs) for one in writer.at(place)), count, existing)

        return await asyncio.to_thread(work)
