"""Searching, filtering and paging a run's tasks."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

from pydantic import BaseModel

from siteweaver.formats.rows import split_name
from siteweaver.reviews import reviewed
from siteweaver.v1.catalogue_pb2 import TaskEntry
from siteweaver_coordinator.console.run_view import RunView
from siteweaver_coordinator.ledger import REJECTED

SHOWN = {
    "kept": ("unreviewed", "accepted"),
    "unreviewed": ("unreviewed",),
    "accepted": ("accepted",),
    "rejected": ("rejected",),
    "dropped": ("dropped",),
    "all": ("unreviewed", "accepted", "rejected", "dropped"),
}
"""The standings that each choice of `show` takes in."""


class Filters(BaseModel):
    """Whatever is empty does not filter."""

    show: str = "kept"
    q: str = ""
    kind: str = ""
    split: str = ""
    source: str = ""
    reason: str = ""
    edited: bool = False


@dataclass(frozen=True)
class Paged[T]:
    items: Sequence[T]
    number: int
    """From 1."""
    pages: int
    total: int

    @classmethod
    def of(cls, items: Sequence[T], number: int, size: int) -> Self:
        pages = max(-(-len(items) // size), 1)
        number = min(max(number, 1), pages)
        return cls(items[(number - 1) * size : number * size], number, pages, len(items))


@dataclass(frozen=True)
class Listing:
    """A run's tasks, with the reviews as they are now."""

    results: str
    tasks: Sequence[TaskEntry]
    accepted: set[str]
    rejected: set[str]

    @classmethod
    async def read(cls, view: RunView) -> Self:
        catalogue = await view.catalogue()
        accepted, rejected = await reviewed(view.store, "accepted"), await reviewed(view.store, "rejected")
        return cls(catalogue.results, catalogue.tasks, accepted, rejected)

    def find(self, id_: str) -> TaskEntry | None:
        return next((task for task in self.tasks if task.id == id_), None)

    def standing(self, task: TaskEntry) -> str:
        if task.HasField("drop"):
            return "rejected" if task.drop.reason == REJECTED.reason else "dropped"
        return "rejected" if task.id in self.rejected else "accepted" if task.id in self.accepted else "unreviewed"

    def counts(self, tasks: Sequence[TaskEntry]) -> dict[str, int]:
        """For each choice of `show`."""
        standings = Counter(map(self.standing, tasks))
        return {show: sum(standings[one] for one in among) for show, among in SHOWN.items()}

    def reasons(self) -> list[tuple[str, int]]:
        """Why tasks were dropped, the commonest first."""
        return Counter(task.drop.reason for task in self.tasks if self.standing(task) == "dropped").most_common()

    def choices(self) -> dict[str, list[str]]:
        """The values that each filter can take in this run."""
        return {
            "kind": sorted({task.kind for task in self.tasks} - {""}),
            "split": [split_name(one) for one in sorted({task.split for task in self.tasks}) if one],
            "source": sorted({task.source for task in self.tasks} - {""}),
            "reason": [reason for reason, _ in self.reasons()],
        }

    def matching(self, filters: Filters) -> Sequence[TaskEntry]:
        """Whatever their standing."""
        words = filters.q.casefold().split()

        def has_words(task: TaskEntry) -> bool:
            text = f"{task.task} {task.answer} {task.id} {task.drop.detail}".casefold()
            return all(word in text for word in words)

        tests: list[tuple[object, Callable[[TaskEntry], bool]]] = [
            (filters.kind, lambda task: task.kind == filters.kind),
            (filters.source, lambda task: task.source == filters.source),
            (filters.reason, lambda task: task.drop.reason == filters.reason),
            (filters.edited, lambda task: task.edited),
            (filters.split, lambda task: split_name(task.split) == filters.split),
            (words, has_words),
        ]
        found = self.tasks
        for is_set, test in tests:
            found = list(filter(test, found)) if is_set else found
        return found

    def shown(self, tasks: Sequence[TaskEntry], show: str, also: str = "") -> list[TaskEntry]:
        """`also` keeps a pair in its place once a review has taken it out of the list."""
        among = SHOWN.get(show, SHOWN["kept"])
        return [task for task in tasks if self.standing(task) in among or task.id == also]
