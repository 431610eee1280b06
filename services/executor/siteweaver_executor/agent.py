"""Decides the next action of a task."""

import re
from dataclasses import dataclass
from typing import Protocol

from siteweaver.checks import contains
from siteweaver.pages import facts
from siteweaver.pages.addresses import canonical
from siteweaver.pages.banners import dismisser, is_covered
from siteweaver.pages.layout import plain_label, shown_name
from siteweaver.pages.targets import candidates, target_of
from siteweaver.v1.data_pb2 import Move, Task
from siteweaver.v1.page_pb2 import Action, Node, Page

_MOST_SCROLLS = 5
_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Decision:
    """An action and the reasoning that leads to it."""

    reasoning: str
    action: Action


class Agent(Protocol):
    """The judgement of what to do next. One agent does one task."""

    async def decide(self, page: Page) -> Decision:
        """The next action, given a survey of the page that the last one led to."""


class RulesAgent:
    """Follows the task's route on the live pages. It scrolls only to what it needs, and takes any shortcut in view."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self._route = list(task.route)
        self._scrolls = 0

    async def decide(self, page: Page) -> Decision:
        self._skip_ahead(page)
        if self._route:
            return self._advance(page, self._route[0])
        if self._task.kind == "write":
            # Only a write that was sent has a page after it.
            return Decision("That submitted the change, so the task is done.", Action(name="none"))
        if problem := self._unmet(page):
            return _stop(problem)
        if self._task.HasField("reading"):
            return self._answer(page)
        return Decision(conclusion(page), Action(name="none"))

    def _skip_ahead(self, page: Page) -> None:
        """Drop the moves that only lead to a link which is in view already, or to the page that is open."""
        free = next((i for i, move in enumerate(self._route) if move.essential), len(self._route))
        for i in reversed(range(min(free + 1, len(self._route)))):
            # A link to `#` is a button, and says nothing about where it leads.
            href = "" if self._route[i].action.target.href.endswith("#") else self._route[i].action.target.href
            if href and not self._route[i].essential and canonical(href) == canonical(page.url):
                del self._route[: i + 1]
                return self._skip_ahead(page)
            if href and any(node.id for node in _controls(page, self._route[i])):
                del self._route[:i]
                break
        return None

    def _advance(self, page: Page, move: Move) -> Decision:
        found = _controls(page, move)
        if not found:
            return _stop(f"“{move.action.target.name}” is not on the page")
        node = next((one for one in found if one.id), None)
        if node is None and is_covered(page, found[0]) and (button := dismisser(page)):
            action = Action(name="click", element=button.id, target=target_of(page, button))
            return Decision(f"A banner is in the way, so I {_doing(action, button)}.", action)
        if node is None:
            return self._scroll_to(page, found[0], self._sought(found[0]))
        self._scrolls = 0
        del self._route[0]
        action = Action(name=move.action.name, element=node.id, value=move.action.value, enter=move.action.enter)
        action.target.CopyFrom(target_of(page, node))
        return Decision(f"{move.purpose[:1].upper()}{move.purpose[1:]}, I {_doing(action, node)}.", action)

    def _sought(self, node: Node) -> str:
        """Only what the task names can be looked for by name."""
        name = plain_label(shown_name(node))
        return f"“{name}”" if name and contains(self._task.text, name) else "What I need next"

    def _scroll_to(self, page: Page, node: Node, sought: str) -> Decision:
        direction = "up" if node.box.y + node.box.height / 2 < page.view_height / 2 else "down"
        self._scrolls += 1
        if self._scrolls > _MOST_SCROLLS or not (page.above if direction == "up" else page.below):
            return _stop("scrolling does not bring what the task needs into view")
        return Decision(f"{sought} is not in view, so I scroll {direction}.", Action(name="scroll", value=direction))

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
            return _stop("the page does not state the answer exactly once")
        if not fact.node.in_view:
            return self._scroll_to(page, fact.node, "The answer")
        return Decision(explanation(fact, page), Action(name="none", value=fact.value))


def _controls(page: Page, move: Move) -> list[Node]:
    """The controls that would make a move. A link may be styled and counted otherwise than where it was mapped."""
    target = move.action.target
    if not target.href:
        return candidates(page, target)
    name, destination = plain_label(target.name), canonical(target.href)
    links = [node for node in page.nodes if node.control and node.href and canonical(node.href) == destination]
    return [node for node in links if plain_label(node.name) == name] or [n for n in links if contains(n.name, name)]


def _stop(reason: str) -> Decision:
    return Decision(f"I cannot go on: {reason}.", Action(name="stop", value=reason))


def _doing(action: Action, node: Node) -> str:
    name = shown_name(node)
    control = f"“{name}” [{node.id}]" if 0 < len(name) <= _LONGEST_QUOTE else f"[{node.id}]"
    if action.name != "type":
        return f"{'click' if action.name == 'click' else 'point at'} {control}"
    if node.options and node.markup.get("tag") == "select":
        return f"choose “{action.value}” in {control}"
    return f"type “{action.value}” into {control}{' and press Enter' if action.enter else ''}"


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
