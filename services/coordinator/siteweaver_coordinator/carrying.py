"""Begins a new version's results with what an update has left of the old ones."""

from typing import NamedTuple

from google.protobuf.message import Message

from siteweaver.checks import contains
from siteweaver.observations import load_page
from siteweaver.pages.changes import difference
from siteweaver.runtime import RunStore
from siteweaver.runtime.tasks import in_lanes
from siteweaver.teacher.sampling import designs
from siteweaver.v1.crawler_pb2 import CrawlCheckpoint, CrawlResponse, SurveyResponse
from siteweaver.v1.data_pb2 import Drop, Task
from siteweaver.v1.map_pb2 import SiteMap, State
from siteweaver.v1.proposer_pb2 import DescribeResponse, ProposeResponse
from siteweaver.v1.verifier_pb2 import Fate, VerifyResponse
from siteweaver_coordinator import saved
from siteweaver_coordinator.entries import final_task
from siteweaver_coordinator.items import Subject, crawl_key, subject_key, subjects_of, task_key
from siteweaver_coordinator.ledger import Ledger
from siteweaver_coordinator.refreshing import Fates

RETIRED = "retired"
_AT_ONCE = 16


class Afresh(NamedTuple):
    """The keys of what must be described."""

    as_in_a_run: set[str]
    by_rules: set[str]


async def carry_over(
    old: Ledger, into: RunStore, survey: SurveyResponse, fates: Fates, steps: int, *, taught: bool
) -> Afresh:
    """`steps` are all that the run has taken."""
    site_map = await into.get_message(survey.map or old.map_key, SiteMap)
    _keep_splits(old.site_map, site_map)
    site_map.browser_steps = steps
    await _record(into, crawl_key(old.map_limit), CrawlResponse(map=await into.put_message(site_map)))
    if not survey.map and (crawl := await old.store.load(old.store.versioned(saved.CRAWL), CrawlCheckpoint)):
        await into.save(into.versioned(saved.CRAWL), crawl)
    await _carry_verdicts(old, into, fates)
    return await _carry_samples(old, into, site_map, taught)


def _keep_splits(old: SiteMap, new: SiteMap) -> None:
    splits = {one.id: one.split for one in subjects_of(old)}
    for subject in subjects_of(new):
        subject.split = splits.get(subject.id, subject.split)


async def _carry_verdicts(old: Ledger, into: RunStore, fates: Fates) -> None:
    """A task that an earlier update retired is left behind, so that it can be proposed again if its page returns."""
    tasks = {
        task.id: task
        for task in old.tasks.values()
        if old.has_verdict(task) and getattr(old.drop_of(task), "reason", "") != RETIRED
    }

    async def carry(task: Task) -> None:
        fate, detail = fates.of.get(task.id, (Fate.FATE_UNSPECIFIED, ""))
        if task.id in fates.verdicts:
            verdict = await into.get_message(fates.verdicts[task.id], VerifyResponse)
        else:
            verdict = await old.store.result(task_key("verify", task), VerifyResponse) or VerifyResponse(
                dropped_task=task
            )
        if drop := Drop(reason=RETIRED, detail=detail) if fate == Fate.FATE_RETIRED else old.drop_of(task):
            verdict = VerifyResponse(drop=drop, dropped_task=final_task(verdict))
        verdict.browser_steps = 0
        tasks[task.id] = final_task(verdict)
        await _record(into, task_key("verify", task), verdict)

    await in_lanes(_AT_ONCE, list(tasks.values()), carry)
    await _record(into, Ledger(into).next_list_key("carried") or "", ProposeResponse(tasks=tasks.values()))


async def _carry_samples(old: Ledger, into: RunStore, site_map: SiteMap, taught: bool) -> Afresh:
    """Rules describe whatever has changed. A teacher is paid for words that no longer hold, and for new designs."""
    earlier, design = {one.id: one for one in subjects_of(old.site_map)}, designs(site_map)
    afresh: set[str] = set()
    covered: set[str] = set()

    async def carry(subject: Subject) -> None:
        key, was = subject_key(subject), earlier.get(subject.id)
        if was and subject_key(was) in old.samples_of:
            described = await old.store.result(subject_key(was), DescribeResponse) or DescribeResponse()
            covered.add(design(subject))
            if subject == was or (taught and await _still_holds(into, described, was, subject)):
                await _record(into, key, described)
            else:
                afresh.add(key)

    await in_lanes(_AT_ONCE, subjects_of(site_map), carry)
    new = [one for one in subjects_of(site_map) if one.id not in earlier]
    if not taught:
        return Afresh(afresh.union(map(subject_key, new)), set())
    had, sampled_anew = set(map(designs(old.site_map), earlier.values())), _sampled_anew(old.site_map, site_map)
    novel = {one.id for one in new if design(one) not in had and one.id not in sampled_anew}
    afresh.update(subject_key(one) for one in new if one.id in novel)
    return Afresh(afresh, {subject_key(one) for one in new if one.id not in novel and design(one) not in covered})


def _sampled_anew(old: SiteMap, new: SiteMap) -> set[str]:
    """New pages of a known design, and all that was found through them, which the site most likely had before."""
    known_designs, template = {one.template for one in old.states}, {one.id: one.template for one in new.states}
    met = {state.id for state in old.states}
    found: set[str] = set()
    for one in new.transitions:
        if one.source in found or (one.target not in met and template[one.target] in known_designs):
            found.update([one.id], {one.target} - met)
        met.add(one.target)
    return found


async def _still_holds(store: RunStore, described: DescribeResponse, was: Subject, now: Subject) -> bool:
    """Whether a teacher's samples name nothing that has left the page. They then keep the page as it was."""
    if any(sample.source != "teacher" for sample in described.samples):
        return False
    seen = (one.observation if isinstance(one, State) else one.after for one in (was, now))
    before, after = [await load_page(store, observation) for observation in seen]
    words = "\n".join(sample.completion for sample in described.samples)
    return not any(contains(words, piece.name) for piece in difference(before, after).gone if piece.name.strip())


async def _record(into: RunStore, key: str, result: Message) -> None:
    await into.record_result(key, await into.put_message(result))
