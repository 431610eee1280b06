"""Does a task of `rules`: follows its route, and reads its answer."""

import re

from siteweaver.checks import contains
from siteweaver.pages import facts
from siteweaver.pages.addresses import canonical
from siteweaver.v1.data_pb2 import Task
from siteweaver.v1.page_pb2 import Action, Page
from siteweaver_executor.walker import Decision, Walker, stop

SUBMITTED = Decision("That submitted the change, so the task is done.", Action(name="none"))
"""Only a write that was sent has a page after it."""


class RulesAgent:
    """One agent does one task."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._walker = Walker(task.text, task.route)

    def decide(self, page: Page) -> Decision:
        """The next action, given a survey of the page that the last one led to."""
        if decision := self._walker.decide(page):
            return decision
        if self._task.kind == "write":
            return SUBMITTED
        if problem := self._unmet(page):
            return stop(problem)
        if self._task.HasField("reading"):
            return self._answer(page)
        return Decision(conclusion(page), Action(name="none"))

    def _unmet(self, page: Page) -> str:
        """The route was a forecast. This says where the live site has not borne it out."""
        shown = " ".join([page.title, *(f"{node.name} {node.value}" for node in page.nodes)])
        if missing := [text for text in self._task.expected if not contains(shown, text)]:
            return f"the page does not mention “{missing[0]}”"
        in_effect = {form for key, value in canonical(page.url).query for form in (key, f"{key}={value}")}
        if lost := [parameter for parameter in self._task.parameters if parameter not in in_effect]:
            return f"the filter {lost[0]} is not in effect"
        return ""

    def _answer(self, page: Page) -> Decision:
        fact = facts.read(page, self._task.reading)
        if fact is None:
            return stop("the page does not state the answer exactly once")
        if not fact.node.in_view:
            return self._walker.scroll_to(page, fact.node, "The answer")
        return Decision(explanation(fact, page), Action(name="none", value=fact.value))


def conclusion(page: Page) -> str:
    """The reasoning that ends a task with no question."""
    title = re.split(r" [|·–—-] ", page.title)[0].strip()
    return f"The page “{title}” now shows what was asked for." if title else "The page now shows what was asked for."


def explanation(fact: facts.Fact, page: Page) -> str:
    """The reasoning that ends a question. It quotes a label only while that is in view."""
    about = f" for “{fact.row}”" if fact.row and contains(page.text, fact.row) else ""
    fixed = {
        facts.PRICE: f"The price shown{about} is {fact.value}.",
        facts.TOTAL: f"The page gives the total as {fact.value}.",
        facts.FIRST: f"The list begins with “{fact.value}”.",
        facts.CHEAPEST: f"The lowest price comes first, and that is “{fact.value}”.",
        facts.DEAREST: f"The highest price comes first, and that is “{fact.value}”.",
    }
    if fact.label in fixed:
        return fixed[fact.label]
    if fact.label.startswith(facts.DONE_BY):
        return f"The entry{about} says that it was {fact.label.removeprefix(facts.DONE_BY)} by “{fact.value}”."
    if fact.label.startswith(facts.COUNT_OF):
        return f"The page shows “{fact.node.name}”."
    label = f"“{fact.label}”" if contains(page.text, fact.label) else "it"
    return f"The page gives {label}{about} as “{fact.value}”."
