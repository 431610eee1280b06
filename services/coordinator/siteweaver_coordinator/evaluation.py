"""An evaluation from start to end: what to ask, of which models, and where the results go."""

import itertools
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial

from siteweaver.errors import TooFewError
from siteweaver.formats import rows
from siteweaver.runtime import Context
from siteweaver.student import student
from siteweaver.v1.coordinator_pb2 import EvaluateRunRequest, EvaluateRunResponse
from siteweaver.v1.evaluation_pb2 import Evaluation, Student
from siteweaver.v1.site_pb2 import Site
from siteweaver_coordinator import exams, ui_test
from siteweaver_coordinator.lanes import as_done
from siteweaver_coordinator.ledger import Ledger
from siteweaver_coordinator.public_files import document


async def evaluate(
    context: Context, request: EvaluateRunRequest, site: Site, ledger: Ledger
) -> AsyncIterator[EvaluateRunResponse]:
    """Direct calls, not work items: a score on the site as it is now must never come from the store."""
    tests: list[Callable[[Student], Awaitable[exams.Mark]]]
    on = "-".join(map(rows.split_name, request.splits))
    if request.ui_test:
        on = "ui"

        async def answer(question: ui_test.Question, record: Student) -> exams.Mark:
            return await ui_test.answer(question, student(context, request.run, record), record)

        tests = [partial(answer, one) for one in await ui_test.questions(ledger, request.splits)]
    else:
        on = "webarena" if request.exams else on
        chosen = request.exams or await exams.held_out(ledger, request.splits)
        tests = [partial(exams.sit, context, request.run, site, exam) for exam in chosen]
    if not (tests := tests[: request.max_tasks or None]):
        raise TooFewError("The run has too few held-out pairs to evaluate on. Raise --max-tasks, and run it again.")
    marks: list[exams.Mark] = []
    total = len(tests) * len(request.students)

    async def jobs() -> AsyncIterator[Awaitable[exams.Mark]]:
        for record, test in itertools.product(request.students, tests):
            yield test(record)

    async for mark in as_done(request.workers, jobs()):
        marks.append(mark)
        yield EvaluateRunResponse(done=len(marks), total=total)
    evaluation = Evaluation(model=request.students[0].model, on=on, scores=exams.scores(marks))
    await ledger.store.put_public(f"eval/{on}-failures.jsonl", exams.failure_lines(marks))
    await ledger.store.put_public(f"eval/{on}.json", document(rows.evaluation_row(evaluation)))
    yield EvaluateRunResponse(done=total, total=total, evaluation=evaluation)
