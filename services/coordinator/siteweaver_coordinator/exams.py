"""Scores a base model and its adapter on tasks in the live site."""

from collections.abc import AsyncIterator, Collection, Sequence
from dataclasses import dataclass

from siteweaver import checks
from siteweaver.formats import rows, webarena
from siteweaver.observations import load_page
from siteweaver.runtime import Context
from siteweaver.runtime.run_store import blob_path
from siteweaver.v1.evaluation_pb2 import Exam, Score, Student
from siteweaver.v1.executor_pb2 import AttemptRequest
from siteweaver.v1.executor_pb2_grpc import ExecutorServiceStub
from siteweaver.v1.map_pb2 import SPLIT_TRAIN, Split
from siteweaver.v1.site_pb2 import Site
from siteweaver_coordinator.ledger import Ledger


@dataclass(frozen=True)
class Mark:
    """How one model did on one task or question."""

    id: str
    group: str
    student: Student
    failure: rows.Row | None
    """The line of the failures' file. None if it was right."""


async def held_out(ledger: Ledger, splits: Collection[Split.ValueType]) -> list[Exam]:
    """A task is of a new kind if no trained task asks the same of any item."""
    trained, exams = set(), []
    async for pair in ledger.pairs():
        task = pair.task
        kind = (task.pattern, task.reading.label)
        if task.split == SPLIT_TRAIN:
            trained.add(kind)
        elif task.split in splits:
            exams.append((kind, Exam(id=task.id, task=task.text, start_url=pair.start_url, check=pair.check)))
    for kind, exam in exams:
        exam.group = "new_items" if kind in trained else "new_kinds"
    return [exam for _, exam in exams]


async def sit(context: Context, run: str, site: Site, exam: Exam, student: Student) -> Mark:
    request = AttemptRequest(run=run, site=site, task=exam.task, start_url=exam.start_url, student=student)
    trajectory = (await ExecutorServiceStub(context.channel("executor")).Attempt(request)).trajectory
    pages = [await load_page(context.store(run), step.observation) for step in trajectory.steps]
    why = rows.ending_row(trajectory)["failure"]
    if not why:
        outcome = checks.outcome_of(trajectory, pages[-1])
        is_own = exam.HasField("check")
        why = checks.failure(exam.check, outcome, exam.task) if is_own else webarena.failure(exam.webarena, outcome)
        if outcome.request and not exam.check.HasField("request"):
            why = why or "it asked for a write that the task does not want"
    steps = rows.step_rows(trajectory, [page.text for page in pages], blob_path)
    return Mark(exam.id, exam.group, student, {"task": exam.task, "failure": why, "steps": steps} if why else None)


def scores(marks: Sequence[Mark]) -> list[Score]:
    """Of all, and then of each group."""

    def score(group: str, among: Sequence[Mark]) -> Score:
        base, adapted = ([m.failure is None for m in among if bool(m.student.adapter) == has] for has in (False, True))
        return Score(
            group=group,
            tasks=len(base or adapted),
            base=sum(base) if base else None,
            adapted=sum(adapted) if adapted else None,
        )

    groups = sorted({mark.group for mark in marks} - {""})
    return [score("all", marks), *(score(group, [m for m in marks if m.group == group]) for group in groups)]


async def failure_lines(marks: Sequence[Mark]) -> AsyncIterator[bytes]:
    for mark in sorted(marks, key=lambda mark: (mark.id, mark.student.adapter)):
        if mark.failure:
            model = "adapted" if mark.student.adapter else "base"
            yield rows.encoded({"id": mark.id, "model": model, "group": mark.group, **mark.failure})
