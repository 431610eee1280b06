"""The edits that M2 makes to a task and its trajectory, in refinement and in reconstruction alike."""

import re
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from siteweaver import history
from siteweaver.grounding import ungrounded
from siteweaver.history import moment
from siteweaver.likeness import words
from siteweaver.reasoning import reasoning, thought_of, tidied
from siteweaver.teacher.client import Answer, Prompt, Teacher
from siteweaver.teacher.showing import deeds, view
from siteweaver.v1.data_pb2 import Drop, Step, Task
from siteweaver.v1.page_pb2 import Page

Kind = Literal["lookup", "search", "filter", "navigation", "write"]

_LONGEST_TASK = 400
_PROCEDURE = re.compile(r"\[\d+]|\b(click|scroll|hover)(ing)? (on|the|down|up|over|to)\b|\bclick “", re.IGNORECASE)


def task_text(written: str) -> str:
    """A model's wording of a task, tidied. Raises a `ValueError` if no person would ask so."""
    text = tidied(written)
    if text and not words(text):
        raise ValueError("the task has no words")
    if len(text) > _LONGEST_TASK:
        raise ValueError(f"the task has over {_LONGEST_TASK} characters")
    if _PROCEDURE.search(text):
        raise ValueError("the task says how to use the page, and should only say what is wanted")
    if re.search(r"\[masked]|REDACTED", text):
        raise ValueError("the task names something that is hidden")
    return text


class Rethought(Answer):
    step: int
    thought: str


class Amendment(Answer):
    """An answer that stands for an edit. An empty `task` gives up."""

    diagnosis: str
    task: str

    @abstractmethod
    def as_edit(self, task: Task, steps: int) -> Edit: ...


class Edit(Amendment):
    """`keep` says both Delete and Reorder."""

    kind: Kind
    keep: list[int]
    thoughts: list[Rethought]

    def as_edit(self, task: Task, steps: int) -> Edit:
        return self


@dataclass(frozen=True)
class Edited:
    """A task and steps after an edit. The steps still hold the observations from before it."""

    task: Task
    steps: list[Step]
    edits: list[str]

    @property
    def mode(self) -> str:
        return "task-only" if set(self.edits) <= {"Update(task)"} else "joint"


@dataclass(frozen=True)
class Editor[E: Amendment]:
    """One of the prompts that ask for an edit."""

    prompt: Prompt[E]
    event: str
    """What a task's history calls its edits."""
    complete: Callable[[E, Edited, Sequence[Page]], None] = lambda *_: None
    """Adds the edits that only this prompt offers."""

    async def edit(
        self,
        m2: Teacher,
        task: Task,
        steps: Sequence[Step],
        pages: Sequence[Page],
        fault: Drop,
        images: Sequence[str] = (),
    ) -> Edited | None:
        """`pages` has each step's page, and one more if the last step led on. None if M2 gives the task up."""

        def applied(answer: E) -> Edited | None:
            if not answer.task.strip():
                return None
            edited = apply(answer.as_edit(task, len(steps)), task, steps, pages)
            self.complete(answer, edited, pages)
            if not edited.edits:
                raise ValueError("it changes nothing. Edit the task or the steps, or give up")
            return edited

        shown = {
            "fixed": task.source == "user",
            "earlier": [text for text in dict.fromkeys(one.task for one in task.history) if text != task.text],
            "steps": [
                (deed, thought_of(step.reasoning)) for deed, step in zip(deeds(steps, pages), steps, strict=True)
            ],
        }
        values = shown | {"task": task, "fault": fault, "url": pages[-1].url[:200], "page": view(pages[-1])}
        about = [task.id, moment(task), task.text, shown, fault.reason]
        answer = await m2.ask(self.prompt, values, images=images, about=about, check=applied)
        if answer is None or (edited := applied(answer)) is None:
            history.record(task, "given_up", m2.bill(), detail=answer.diagnosis if answer else "M2 gave no usable edit")
            return None
        reason = getattr(answer, "trouble", fault.reason)
        history.record(
            edited.task,
            self.event,
            m2.bill(),
            reason=reason,
            detail=answer.diagnosis,
            mode=edited.mode,
            edits=edited.edits,
        )
        return edited


def apply(edit: Edit, task: Task, steps: Sequence[Step], pages: Sequence[Page]) -> Edited:
    """Raises a `ValueError` that tells the teacher what is wrong with its edit."""
    numbers = range(1, len(steps) + 1)
    if len(set(edit.keep)) < len(edit.keep) or not set(edit.keep) <= set(numbers):
        raise ValueError(f"keep must hold step numbers from 1 to {len(steps)}, each at most once")
    revised = Task()
    revised.CopyFrom(task)
    revised.text, revised.kind = task.text if task.source == "user" else task_text(edit.task), edit.kind
    kept = {number: Step() for number in edit.keep}
    for number, step in kept.items():
        step.CopyFrom(steps[number - 1])
    thoughts = {one.step: one.thought for one in edit.thoughts if one.step in kept and one.thought.strip()}
    for number, thought in thoughts.items():
        kept[number].reasoning = reasoning(thought, kept[number].action, pages[number - 1])
    if fault := ungrounded(revised.text, list(kept.values()), [pages[number - 1] for number in kept]):
        raise ValueError(f"of the steps that you keep, {fault}")
    edits = [
        *(["Update(task)"] if (revised.text, revised.kind) != (task.text, task.kind) else []),
        *(f"Delete({number})" for number in numbers if number not in kept),
        *_swaps(edit.keep),
        *(f"Update(reasoning {n})" for n in sorted(kept) if kept[n].reasoning != steps[n - 1].reasoning),
    ]
    return Edited(revised, list(kept.values()), edits)


def _swaps(wanted: Sequence[int]) -> list[str]:
    """The exchanges that bring the kept steps into this order."""
    order, swaps = sorted(wanted), []
    for place, number in enumerate(wanted):
        if (there := order[place]) != number:
            swaps.append(f"Reorder({there}, {number})")
            order[order.index(number)], order[place] = there, number
    return swaps
