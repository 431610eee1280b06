"""An index in memory of the work items that a run's store has settled."""

from collections import Counter
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from sys import intern
from typing import Self

from google.protobuf.message import Message

from siteweaver import reviews
from siteweaver.errors import SiteweaverError
from siteweaver.runtime import RunStore
from siteweaver.runtime.run_store import digest, serialized
from siteweaver.runtime.tasks import read_each
from siteweaver.runtime.worker import SET_ASIDE
from siteweaver.teacher import TAUGHT
from siteweaver.v1.catalogue_pb2 import Catalogue, TaskEntry
from siteweaver.v1.crawler_pb2 import CrawlCheckpoint, CrawlResponse
from siteweaver.v1.data_pb2 import Drop, Pair, PriorSample, Task
from siteweaver.v1.executor_pb2 import ExecuteResponse
from siteweaver.v1.map_pb2 import SiteMap, Split
from siteweaver.v1.proposer_pb2 import DescribeResponse, ProposeAtResponse, ProposeResponse
from siteweaver.v1.run_pb2 import Example, Report, RunSpec, RunStatus
from siteweaver.v1.verifier_pb2 import VerifyResponse
from siteweaver.v1.work_pb2 import Failure
from siteweaver_coordinator import saved
from siteweaver_coordinator.anchoring import Proposals
from siteweaver_coordinator.entries import final_task, task_entry, verdict_entry
from siteweaver_coordinator.items import Subject, proposal_key, subject_key, subjects_of, task_key
from siteweaver_coordinator.versions import current, history

REJECTED = Drop(reason="user_rejected", detail="it was rejected in the console")
_EXAMPLES = 5


class Ledger:
    """Holds the map, the tasks and a line about each result. Pages, samples and trajectories stay in the store."""

    def __init__(self, store: RunStore) -> None:
        self.store = store
        self.map_key = ""
        self.map_limit = 0
        self.site_map = SiteMap()
        self.subjects: dict[str, Subject] = {}
        """What the map has to describe, by item key."""
        self.samples_of: dict[str, list[tuple[str, Split.ValueType]]] = {}
        """The kind and the split of each, by item key."""
        self._descriptions: dict[str, str] = {}
        self.tasks: dict[str, Task] = {}
        self.drops: dict[str, Drop] = {}
        self.kept: dict[str, TaskEntry] = {}
        """Less those that a user has rejected."""
        self._entries: dict[str, TaskEntry] = {}
        self._rejected: set[str] = set()
        self.set_aside: dict[str, str] = {}
        self.anchored = Proposals()
        self._proposals: list[str] = []
        self._places: dict[str, int] = {}
        self._goals: dict[str, str] = {}
        """The first kept task that has each goal."""
        self._unverified_steps: dict[str, int] = {}

    @classmethod
    async def read(cls, store: RunStore, results: str | None = None) -> Self:
        """Index a version of what is stored, by default the current. After this, the plan notes each new result."""
        store = store.at(current(await history(store)).results if results is None else results)
        ledger = cls(store)
        await ledger.note_rejections()
        for key in (await store.result_keys("crawl"))[-1:]:
            if crawled := await store.result(key, CrawlResponse):
                await ledger.note_map(int(key.removeprefix("crawl/")), crawled)
        for key in await store.result_keys("propose"):
            # Each list of tasks was made after so many of the teacher's, and they are read in that order.
            await ledger._read_anchored(int(key.split("-")[1]))
            if proposed := await store.result(key, ProposeResponse):
                ledger.note_tasks(key, proposed)
        await ledger._read_anchored(len(await store.result_keys("anchored")))
        for name in await store.saved_names(SET_ASIDE):
            if failure := await store.load(name, Failure):
                ledger.set_aside[name.removeprefix(SET_ASIDE)] = failure.message
        # In a folder, reading every result is quick, and shows a damaged one before any work is done.
        if store.is_named:
            await ledger._read_catalogue()
        await ledger._read_results()
        return ledger

    async def _read_catalogue(self) -> None:
        """It saves two requests for each result."""
        catalogue = None
        with suppress(SiteweaverError):
            catalogue = await self.store.load(saved.CATALOGUE, Catalogue)
        if not catalogue or catalogue.results != self.store.results:
            return
        entries = [entry for entry in catalogue.tasks if entry.verdict]
        needed = {*catalogue.descriptions, *(task_key("verify", Task(id=entry.id)) for entry in entries)}
        stored = {*await self.store.result_keys("describe"), *await self.store.result_keys("verify")}
        if not needed <= stored or any(entry.id not in self.tasks for entry in entries):
            # It is ahead of the results, as in a back-up of a live run. Done again, they may turn out otherwise.
            await self.store.forget(saved.CATALOGUE)
            return
        self._descriptions = {key: catalogue.descriptions[key] for key in self.subjects.keys() & catalogue.descriptions}
        for sample in catalogue.samples:
            if sample.key in self._descriptions:
                self.samples_of.setdefault(sample.key, []).append((intern(sample.kind), sample.split))
        for entry in entries:
            self._note_entry(entry)

    async def _read_results(self) -> None:
        """Those that have not been noted."""
        async for key, described in self._results(self.subjects.keys() - self.samples_of, DescribeResponse):
            if described:
                self.note_samples(key, described)
        tasks = [task for id_, task in self.tasks.items() if id_ not in self._entries]
        async for task, executed in self._stage_results("execute", tasks, ExecuteResponse):
            if executed:
                self.note_trajectory(task, executed)
        async for task, verified in self._stage_results("verify", tasks, VerifyResponse):
            if verified:
                self.note_verdict(task, verified)

    async def _read_anchored(self, most: int) -> None:
        """Up to the first that is missing."""
        keys = map(proposal_key, range(self.anchored.count, most))
        async for _, proposed in self._results(keys, ProposeAtResponse):
            if proposed is None:
                return
            self.note_proposal(proposed.task)

    def _results[M: Message](self, keys: Iterable[str], kind: type[M]) -> AsyncIterator[tuple[str, M | None]]:
        return read_each(keys, lambda key: self.store.result(key, kind))

    def _stage_results[M: Message](
        self, stage: str, tasks: Iterable[Task], kind: type[M]
    ) -> AsyncIterator[tuple[Task, M | None]]:
        return read_each(tasks, lambda task: self.store.result(task_key(stage, task), kind))

    async def note_map(self, max_states: int, response: CrawlResponse) -> None:
        self.site_map = await self.store.get_message(response.map, SiteMap)
        self.map_key, self.map_limit = response.map, max_states
        self.subjects = {subject_key(subject): subject for subject in subjects_of(self.site_map)}
        self.samples_of = {key: samples for key, samples in self.samples_of.items() if key in self.subjects}

    async def note_unfinished_map(self) -> None:
        """Report the part of a map that has been paid for. Nothing is described or proposed from it."""
        checkpoint = await self.store.load(self.store.versioned(saved.CRAWL), CrawlCheckpoint)
        if checkpoint and len(checkpoint.map.states) > len(self.site_map.states):
            self.site_map = checkpoint.map

    def note_samples(self, key: str, response: DescribeResponse) -> None:
        self.samples_of[key] = [(intern(sample.kind), sample.split) for sample in response.samples]
        self._descriptions[key] = digest(serialized(response))

    async def note_rejections(self) -> None:
        self._rejected = await reviews.reviewed(self.store, "rejected")
        left_out = self._rejected.union(self.drops)
        self.kept = {id_: entry for id_, entry in self._entries.items() if id_ not in left_out}

    def note_tasks(self, key: str, response: ProposeResponse) -> None:
        self._proposals.append(key)
        for task in response.tasks:
            self._add(task)

    def note_proposal(self, task: Task) -> bool:
        """Whether it stands."""
        if stands := self.anchored.accept(task):
            self._add(task)
        return stands

    def _add(self, task: Task) -> None:
        if (id_ := task.id) not in self.tasks:
            self._places[id_] = len(self.tasks)
            self.tasks[id_] = task
            self.anchored.know(task)

    def note_trajectory(self, task: Task, response: ExecuteResponse) -> None:
        self._unverified_steps[task.id] = response.trajectory.browser_steps

    def note_verdict(self, task: Task, response: VerifyResponse) -> None:
        self._note_entry(verdict_entry(task, response, self._unverified_steps.pop(task.id, 0)))

    def _note_entry(self, entry: TaskEntry) -> None:
        self._entries[id_ := entry.id] = entry
        if entry.HasField("drop"):
            self.drops[id_] = entry.drop
        elif id_ not in self._rejected:
            self.kept[id_] = entry
        if entry.goal:
            # Other words, or a refinement, can lead to a pair that the run has. The one proposed first stays.
            first, *later = sorted({id_, self._goals.get(entry.goal, id_)}, key=self._places.__getitem__)
            self._goals[entry.goal] = first
            for twin in later:
                self.kept.pop(twin, None)
                self.drops[twin] = Drop(reason="duplicate", detail="an earlier pair has the same outcome")

    def next_list_key(self, what: str) -> str | None:
        """The key for a list of tasks. None if it has been asked for already. Keys sort in the order of asking."""
        if any(key.split("-", 2)[2] == what for key in self._proposals):
            return None
        return f"propose/{len(self._proposals):06}-{self.anchored.count}-{what}"

    def has_verdict(self, task: Task) -> bool:
        return task.id in self.kept or self.drop_of(task) is not None

    def wanted_tasks(self, spec: RunSpec) -> list[Task]:
        """A lower limit, a line taken out of the user's file or a teacher removed gives up tasks that are not done."""
        own = set(spec.own_tasks)
        room = spec.max_tasks - len(own)
        wanted = []
        for task in self.tasks.values():
            if task.source in TAUGHT and not spec.use_teacher and not self.has_verdict(task):
                continue
            room -= task.source != "user"
            if self.has_verdict(task) or (task.text in own if task.source == "user" else room >= 0):
                wanted.append(task)
        return wanted

    def described(self) -> dict[str, str]:
        """The digest of each response that has samples, by item key, in the order of the map."""
        return {key: self._descriptions[key] for key in self.subjects if self.samples_of.get(key)}

    def verdict_of(self, task_id: str) -> str:
        """Its digest. Empty if none is stored."""
        return self._entries[task_id].verdict if task_id in self._entries else ""

    async def samples(self) -> AsyncIterator[PriorSample]:
        async for _, described in self._results(self.described(), DescribeResponse):
            for sample in described.samples if described else ():
                yield sample

    def kept_tasks(self) -> list[Task]:
        """In the order of proposal."""
        return [task for task in self.tasks.values() if task.id in self.kept]

    async def pairs(self) -> AsyncIterator[Pair]:
        async for _, pair in read_each(self.kept_tasks(), self.pair):
            yield pair

    async def pair(self, task: Task) -> Pair:
        """Of a task that was kept."""
        return (await self.store.result(task_key("verify", task), VerifyResponse) or VerifyResponse()).pair

    def all_drops(self) -> dict[str, Drop]:
        """By the task's id, in the order of proposal."""
        return {id_: drop for id_, task in self.tasks.items() if (drop := self.drop_of(task))}

    async def dropped(self) -> AsyncIterator[tuple[Task, Drop]]:
        """Each task as it was left."""
        drops = self.all_drops()
        async for task, verified in self._stage_results("verify", (self.tasks[id_] for id_ in drops), VerifyResponse):
            yield final_task(verified) if verified else task, drops[task.id]

    def report(self, spec: RunSpec, status: RunStatus.ValueType) -> Report:
        tasks, entries = self.wanted_tasks(spec), self._entries.values()
        steps = sum(one.browser_steps for one in entries) + sum(self._unverified_steps.values())
        return Report(
            status=status,
            url=spec.site.url,
            states=len(self.site_map.states),
            transitions=len(self.site_map.transitions),
            prior_samples=sum(map(len, self.samples_of.values())),
            proposed=len(tasks),
            kept=len(self.kept),
            dropped=Counter(drop.reason for task in tasks if (drop := self.drop_of(task))),
            browser_steps=self.site_map.browser_steps + steps,
            held=self.site_map.held,
            unexplored=self.site_map.unexplored,
            set_aside=self.set_aside,
            examples=self._examples(),
            budget_usd=spec.budget_usd,
            map_judged_by=self.site_map.judged_by,
            proposed_by=Counter(task.source for task in tasks),
            replaced=self.anchored.replaced,
            refinements=sum(one.refinements for one in entries),
            repairs=sum(one.repairs for one in entries),
            recipe=spec.recipe,
            unreplayed=sum(one.unreplayed for one in self.kept.values()),
            unfinished=sum(one.unfinished for one in self.kept.values()),
            rejections=reviews.stamp(self._rejected),
        )

    def catalogue(self) -> Catalogue:
        described = self.described()
        catalogue = Catalogue(results=self.store.results, map=self.map_key, descriptions=described)
        for task in self.tasks.values():
            if self.has_verdict(task):
                catalogue.tasks.append(self._entries.get(task.id) or task_entry(task))
                if (drop := self._own_drop(task)) and drop != (entry := catalogue.tasks[-1]).drop:
                    entry.drop.CopyFrom(drop)
                    entry.verdict = ""
        for key in described:
            for place, (kind, split) in enumerate(self.samples_of[key]):
                catalogue.samples.add(key=key, place=place, kind=kind, split=split)
        return catalogue

    def drop_of(self, task: Task) -> Drop | None:
        """Why a task gave no pair. None if it gave one, or is not done."""
        is_rejected = task.id in self._rejected and task.id in self._entries
        return self._own_drop(task) or (REJECTED if is_rejected else None)

    def _own_drop(self, task: Task) -> Drop | None:
        for key in (task_key("execute", task), task_key("verify", task)) if self.set_aside else ():
            if key in self.set_aside:
                return Drop(reason="error", detail=self.set_aside[key])
        return self.drops.get(task.id)

    def _examples(self) -> list[Example]:
        """The first kept task of each kind."""
        by_kind: dict[str, TaskEntry] = {}
        for task in self.kept_tasks():
            by_kind.setdefault(task.kind, self.kept[task.id])
        return [Example(task=one.task, answer=one.answer, steps=one.steps) for one in by_kind.values()][:_EXAMPLES]
