"""Reconstruction: M2 mends a pair that failed a check, with the edits of refinement and Add(none)."""

from collections.abc import Sequence

from siteweaver.checks import states
from siteweaver.grounding import text_in_view
from siteweaver.reasoning import reasoning
from siteweaver.teacher.client import Prompt
from siteweaver.teacher.edits import Edit, Edited, Editor
from siteweaver.v1.data_pb2 import Step
from siteweaver.v1.page_pb2 import Action, Page


class Repair(Edit):
    add_none: bool
    closing_thought: str
    answer: str


def _add_none(repair: Repair, edited: Edited, pages: Sequence[Page]) -> None:
    names = [step.action.name for step in edited.steps]
    if "none" in (names if repair.add_none else names[:-1]):
        raise ValueError("`none` can only be the last step")
    if not repair.add_none:
        return
    answer = " ".join(repair.answer.split()) if edited.task.kind == "lookup" else ""
    if not repair.closing_thought.strip() or (edited.task.kind == "lookup" and not answer):
        raise ValueError("the closing step needs a thought, and an answer if the task is a question")
    if not any(states(text_in_view(page), answer) for page in pages):
        raise ValueError(f"no page has shown “{answer}” in those words")
    action = Action(name="none", value=answer)
    edited.steps.append(Step(reasoning=reasoning(repair.closing_thought, action, Page()), action=action))
    edited.edits.append("Add(none)")


REPAIRER = Editor(Prompt(__package__, "repair.jinja", Repair), "repaired", _add_none)
