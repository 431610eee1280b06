"""Whether a student could have produced each step from the input that it will be given."""

import re
from collections.abc import Iterable, Sequence

from siteweaver import actions
from siteweaver.checks import contains, states
from siteweaver.likeness import words
from siteweaver.v1.data_pb2 import Step
from siteweaver.v1.page_pb2 import Page

_SHORTEST_TELLING = 4
_MONTHS = (
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
)


def text_in_view(page: Page) -> str:
    """All that a page's tree says, unquoted."""
    pieces = (
        ("" if "joined" in node.markup else "\n")
        + " ".join(filter(None, [node.name, node.value, node.markup.get("shown", ""), *node.options]))
        for node in page.nodes
        if node.in_view
    )
    return page.title + "\n" + "".join(pieces)


def unseen_quote(text: str, known: str) -> str:
    """The first thing that a text quotes and that is not known."""
    return next((quote for quote in re.findall("“([^“”]*)”", text) if not contains(known, quote)), "")


def ungrounded(task: str, steps: Sequence[Step], pages: Sequence[Page], first: int = 1) -> str:
    """What a step uses that neither the task nor the pages so far have shown. Empty if there is nothing.

    Steps before the number `first` are taken as they are.
    """
    known = task
    for number, (step, page) in enumerate(zip(steps, pages, strict=True), 1):
        known += f"\n{page.url}\n{text_in_view(page)}"
        known += f"\n{step.action.value}" * _is_date_of(task, step.action.value)
        if number >= first and (fault := _fault(task, step, page, known) or _foreseen(step, steps[number:], known)):
            return f"step {number}: {fault}"
    return ""


def _fault(task: str, step: Step, page: Page, known: str) -> str:
    action = step.action
    if action.name in actions.ON_ELEMENT and f"[{action.element}] {action.target.role}" not in page.text:
        return "its target is not in the tree"
    if not contains(task, step.choice):
        return f"it picks “{step.choice}”, which the task does not name"
    if action.name in ("type", "goto") and not contains(known, action.value):
        return f"“{action.value}” comes from neither the task nor a page"
    if action.name == "none" and not states(text_in_view(page), action.value):
        return f"the answer “{action.value}” is not in view in those words"
    if quote := unseen_quote(step.reasoning, known):
        return f"the reasoning names “{quote}”, which has not been seen"
    return ""


def _is_date_of(task: str, typed: str) -> bool:
    """A field may want 2026-02-01 for the task's "1 February 2026"."""
    if not (date := re.fullmatch(r"(\d{1,4})[-/.](\d{1,2})[-/.](\d{1,4})", typed)):
        return False
    first, second, third = map(int, date.groups())
    numbers, said = {int(number) for number in re.findall(r"\d{1,4}", task)}, words(task)
    months = {number for number, month in enumerate(_MONTHS, 1) if said & {month, month[:3]}}
    readings = [(second, third, first)] if len(date[1]) == 4 else [(first, second, third), (second, first, third)]
    return any(month in (months or numbers) and {day, year} <= numbers for month, day, year in readings)


def _foreseen(step: Step, later: Iterable[Step], known: str) -> str:
    """Reasoning that was written afterwards may give away a later label or the answer, without quoting it."""
    names = (one.action.value if one.action.name == "none" else one.action.target.name for one in later)
    for name in names:
        if len(name) >= _SHORTEST_TELLING and name in step.reasoning[1:] and not contains(known, name):
            return f"the reasoning names “{name}”, which has not been seen"
    return ""
