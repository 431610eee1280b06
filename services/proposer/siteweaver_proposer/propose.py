"""Task proposal."""

import asyncio
from collections.abc import Iterator, Sequence
from typing import Protocol

from siteweaver.v1.data_pb2 import Task
from siteweaver.v1.map_pb2 import SiteMap
from siteweaver.v1.page_pb2 import Page
from siteweaver_proposer.rules import errands
from siteweaver_proposer.rules.candidates import Candidate
from siteweaver_proposer.rules.legs import Legs
from siteweaver_proposer.rules.listings import Listings
from siteweaver_proposer.rules.places import places
from siteweaver_proposer.rules.questions import Questions
from siteweaver_proposer.rules.selection import select
from siteweaver_proposer.rules.views import Views


class TaskWriter(Protocol):
    """The judgement of what a person would ask of a site."""

    async def propose(self, site_map: SiteMap, pages: list[Page], count: int, existing: Sequence[Task]) -> list[Task]:
        """Up to `count` tasks unlike the `existing` ones. `pages` has the page of each state."""


class RulesTaskWriter:
    """Finds the places that the map leads to, writes every task that each allows, and picks a varied set."""

    async def propose(self, site_map: SiteMap, pages: list[Page], count: int, existing: Sequence[Task]) -> list[Task]:
        return await asyncio.to_thread(select, candidates(Views(site_map, pages)), count, existing)


def candidates(views: Views) -> Iterator[Candidate]:
    """Every task that `rules` could set on a map."""
    legs = Legs(views)
    questions, listings = Questions(legs), Listings(legs)
    for place in places(legs):
        yield from questions.at(place)
        yield from listings.at(place)
        yield from errands.navigation(place)
        yield from errands.writes(place, views)
