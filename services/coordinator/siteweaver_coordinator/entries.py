"""What the ledger and the console's lists need to know of a task, without its trajectory."""

from collections import Counter

from siteweaver.checks import is_finished
from siteweaver.history import is_edited
from siteweaver.runtime.run_store import digest, serialized
from siteweaver.teacher.account import cost_usd
from siteweaver.v1.catalogue_pb2 import TaskEntry
from siteweaver.v1.data_pb2 import Task
from siteweaver.v1.verifier_pb2 import VerifyResponse


def final_task(verdict: VerifyResponse) -> Task:
    return verdict.pair.task if verdict.HasField("pair") else verdict.dropped_task


def task_entry(task: Task) -> TaskEntry:
    entry = TaskEntry(id=task.id, task=task.text, kind=task.kind, source=task.source, split=task.split)
    entry.cost_usd = cost_usd(one.spent for one in task.history)
    entry.edited = is_edited(task)
    return entry


def verdict_entry(proposed: Task, verdict: VerifyResponse, executed_steps: int) -> TaskEntry:
    entry, pair = task_entry(final_task(verdict)), verdict.pair
    events = Counter(one.event for one in final_task(verdict).history)
    entry.id, entry.verdict = proposed.id, digest(serialized(verdict))
    entry.browser_steps = executed_steps + verdict.browser_steps
    entry.refinements, entry.repairs = events["refined"], events["repaired"]
    if not verdict.HasField("pair"):
        entry.drop.CopyFrom(verdict.drop)
        return entry
    entry.answer, entry.steps = pair.check.answer, len(pair.trajectory.steps)
    if pair.unreplayed:
        entry.unreplayed, entry.unfinished = True, not is_finished(pair.trajectory)
    elif proposed.anchor:
        entry.goal = digest(serialized(pair.check) + pair.task.item.encode())
    return entry
