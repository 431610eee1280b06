"""A replay proves that the actions run. This asks whether they do the task.

The judge is M2, and not the model that acted. It sees neither the reasoning nor the answer, and gives its own.
"""

from collections.abc import Sequence

from siteweaver.checks import fold, same_answer, states
from siteweaver.teacher.client import Answer, Prompt, Teacher, Verbatim
from siteweaver.teacher.showing import deeds, excerpt, shortened, view
from siteweaver.v1.data_pb2 import Task, Trajectory
from siteweaver.v1.page_pb2 import Page
from siteweaver_verifier.checking import outcome_of

_MOST_CHARACTERS = 12_000
_LONGEST_VALUE = 300


class Judgement(Answer):
    finding: str
    done: bool
    answer: str


_PROMPT = Prompt(__package__, "judge.jinja", Judgement)


async def objection(judge: Teacher, task: Task, trajectory: Trajectory, pages: Sequence[Page]) -> str:
    """Why the pair is not confirmed. Empty if it is."""
    last, outcome = pages[-1], outcome_of(trajectory, pages[-1])
    submitted = outcome.request.values if outcome.request else {}
    values = {
        "task": task.text,
        "deeds": deeds([step for step in trajectory.steps if step.action.name != "none"]),
        "request": outcome.request,
        "values": {name: value[:_LONGEST_VALUE] for name, value in sorted(submitted.items()) if value},
        "held": trajectory.HasField("held"),
        "url": last.url[:300],
        "page": _evidence(last, pages[0], outcome.answer),
    }
    judgement = await judge.ask(_PROMPT, values)
    if judgement is None:
        return "the judge gave no usable answer"
    if not judgement.done:
        return judgement.finding or "the judge finds it not done"
    if outcome.answer and not _agree(outcome.answer, judgement.answer, task.text, last):
        return f"the judge reads the answer as “{judgement.answer}”, not “{outcome.answer}”"
    return ""


def _evidence(last: Page, start: Page, answer: str) -> Verbatim:
    """What the agent has had in view on the last page: the view, and what it scrolled past."""
    seen = excerpt(last, start, lambda node: node.in_view or (last.above > 0 and node.box.y < 0))
    seen = shortened(seen, _MOST_CHARACTERS)
    return Verbatim(seen + "\n(more is below)" * (last.below > 0)) if states(seen, answer) else view(last)


def _agree(given: str, judged: str, task: str, page: Page) -> bool:
    """Two readers may copy more or less of one text: "4.6", and "4.6 out of 5"."""
    if same_answer(given, judged, task):
        return True
    short, long = sorted(map(fold, (given, judged)), key=len)
    texts = [fold(node.name) for node in page.nodes if node.in_view]
    is_one_text = any(states(text, long) for text in texts) and short not in texts
    return bool(short) and is_one_text and states(long, short)
