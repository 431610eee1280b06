"""The list of a run's tasks, one pair, and its review."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends, Response

from siteweaver.errors import BadInputError, NotFoundError
from siteweaver.reviews import Review
from siteweaver.v1.catalogue_pb2 import TaskEntry
from siteweaver.v1.data_pb2 import Task, Trajectory
from siteweaver.v1.executor_pb2 import ExecuteResponse
from siteweaver.v1.verifier_pb2 import VerifyResponse
from siteweaver_coordinator.console import film
from siteweaver_coordinator.console.listing import Filters, Listing, Paged
from siteweaver_coordinator.console.pages.asking import TheConsole, View
from siteweaver_coordinator.console.rendering import page as render
from siteweaver_coordinator.entries import final_task
from siteweaver_coordinator.items import task_key

_ROWS_A_PAGE = 50

router = APIRouter()
Chosen = Annotated[Filters, Depends()]


@router.get("/pairs")
async def every_pair(view: View, filters: Chosen, page: int = 1) -> Response:
    listing = await Listing.read(view)
    matching = listing.matching(filters)
    paged = Paged.of(listing.shown(matching, filters.show), page, _ROWS_A_PAGE)
    chosen, counts = filters.model_dump(exclude_defaults=True), listing.counts(matching)
    return render("pairs", view=view, listing=listing, counts=counts, paged=paged, filters=filters, chosen=chosen)


@router.get("/pairs/{id_}")
async def one_pair(view: View, id_: str, filters: Chosen) -> Response:
    listing = await Listing.read(view)
    entry, store = _found(listing, id_), view.store.at(listing.results)
    verdict = await store.result(task_key("verify", Task(id=id_)), VerifyResponse) or VerifyResponse()
    first = (await store.result(task_key("execute", Task(id=id_)), ExecuteResponse) or ExecuteResponse()).trajectory
    trajectory: Trajectory = verdict.pair.trajectory if verdict.HasField("pair") else first
    ids = [task.id for task in listing.shown(listing.matching(filters), filters.show, also=id_)]
    ids = ids if id_ in ids else [id_]
    place = ids.index(id_)
    return render(
        "pair",
        view=view,
        entry=entry,
        standing=listing.standing(entry),
        pair=verdict.pair,
        trajectory=trajectory,
        frames=await film.frames(store, trajectory),
        story=list(film.story(final_task(verdict).history)),
        changed_steps=film.changed_steps(first, trajectory) if first.steps else [],
        chosen=filters.model_dump(exclude_defaults=True),
        place=place,
        total=len(ids),
        list_page=place // _ROWS_A_PAGE + 1,
        before=ids[place - 1] if place else None,
        after=next(iter(ids[place + 1 :]), None),
    )


@router.post("/pairs/{id_}/review", status_code=204)
async def review(console: TheConsole, view: View, id_: str, review: Annotated[Review | None, Body(embed=True)]) -> None:
    if _found(await Listing.read(view), id_).HasField("drop"):
        raise BadInputError("This task has no pair that is known to hold, so it cannot be reviewed.")
    await console.reviewing.review(view.name, id_, review)


def _found(listing: Listing, id_: str) -> TaskEntry:
    if (entry := listing.find(id_)) is None:
        raise NotFoundError("The run has no such task.")
    return entry
