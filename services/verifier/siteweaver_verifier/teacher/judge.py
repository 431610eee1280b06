"""A replay proves that the actions run. This asks whether they do the task.

The judge is M2, and not the model that acted. It sees neither the reasoning nor the answer, and gives its own.
"""

from collections.abc import Sequence

from siteweaver.checks import fold, outcome_of, same_answer, states
from siteweaver.teacher.client import Answer, Prompt, Teacher, Verbatim
from siteweaver.teacher.showing import deeds, excerpt, shortened, view
from siteweaver.v1.data_pb2 import Drop, Task, Trajectory
from siteweaver.v1.page_pb2 import Node, Page

_MOST_CHARACTERS = 12_000
_LONGEST_VALUE = 300


class Judgement(Answer):
    finding: str
    done: bool
    answer: str
    needless: list[int]


_PROMPT = Prompt(__package__, "judge.jinja", Judgement)


async def objection(judge: Teacher, task: Task, trajectory: Trajectory, pages: Sequence[Page]) -> Drop | None:
    """Why the pair is not confirmed. None if it is."""
    last, outcome = pages[-1], outcome_of(trajectory, pages[-1])
    submitted = outcome.request.values if outcome.request else {}
    values = {
        "task": task.text,
        "deeds": deeds([step for step in trajectory.steps if step.action.name != "none"], pages),
        "request": outcome.request,
        "values": {name: value[:_LONGEST_VALUE] for name, value in sorted(submitted.items()) if value},
        "held": trajectory.HasField("held"),
        "url": last.url[:300],
        "page": _evidence(last, pages[0], outcome.answer),
    }
    judgement = await judge.ask(
        _PROMPT, values, images=[trajectory.steps[-1].observation.screenshot] * task.needs_sight
    )
    if judgement is None:
        detail = "the judge gave no usable answer"
    elif not judgement.done:
        detail = judgement.finding
    elif outcome.answer and not _agree(outcome.answer, judgement.answer, task.text, last):
        detail = f"the judge reads the answer as “{judgement.answer}”, not “{outcome.answer}”"
    elif needless := [str(number) for number in judgement.needless if 0 < number < len(trajectory.steps)]:
        return Drop(reason="padding", detail=f"the judge finds no use for step {', '.join(needless)}")
    else:
        return None
    return Drop(reason="unconfirmed", detail=detail)


def _evidence(last: Page, start: Page, answer: str) -> Verbatim:
    """What the agent has had in view on the last page. With no answer to ground, the next screenful too."""
    ahead = 0 if answer else 2 * last.view_height

    def reach(node: Node) -> bool:
        is_ahead = node.box.y < ahead and node.box.y + node.box.height > last.view_height
        return node.in_view or is_ahead or (last.above > 0 and node.box.y < 0)

    seen = shortened(excerpt(last, start, reach), _MOST_CHARACTERS)
    goes_on = last.below > ahead / 2
    return Verbatim(seen + "\n(more is below)" * goes_on) if states(seen, answer) else view(last)


def _agree(given: str, judged: str, task: str, page: Page) -> bool:
    """Two readers may copy more or less of one text: "4.6", and "4.6 out of 5"."""
    if same_answer(given, judged, task):
        return True
    short, long = sorted(map(fold, (given, judged)), key=len)
    texts = [fold(node.name) for node in page.nodes if node.in_view]
    is_one_text = any(states(text, long) for text in texts) and short not in texts
    return bool(short) and is_one_text and states(long, short)
