"""Follows a route from the map on the live pages."""

from collections.abc import Sequence
from dataclasses import dataclass

from siteweaver.checks import contains
from siteweaver.pages.addresses import canonical
from siteweaver.pages.banners import dismisser, is_covered
from siteweaver.pages.layout import plain_label, shown_name
from siteweaver.pages.targets import candidates, target_of
from siteweaver.reasoning import doing
from siteweaver.v1.data_pb2 import Move
from siteweaver.v1.page_pb2 import Action, Node, Page

_MOST_SCROLLS = 5


@dataclass(frozen=True)
class Decision:
    """An action and the reasoning that leads to it."""

    reasoning: str
    action: Action
    choice: str = ""
    """What the map picked, for an action on its route."""


class Walker:
    """It scrolls only to what it needs, and takes any shortcut in view."""

    def __init__(self, task: str, route: Sequence[Move]) -> None:
        self._task = task
        self._route = list(route)
        self._scrolls = 0

    def decide(self, page: Page) -> Decision | None:
        """The next action, given a survey of the page. None on arrival, and `stop` if the way is lost."""
        self._skip_ahead(page)
        return self._advance(page, self._route[0]) if self._route else None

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
            return stop(f"“{move.action.target.name}” is not on the page")
        node = next((one for one in found if one.id), None)
        if node is None and is_covered(page, found[0]) and (button := dismisser(page)):
            action = Action(name="click", element=button.id, target=target_of(page, button))
            return Decision(f"A banner is in the way, so I {doing(action, button)}.", action)
        if node is None:
            return self.scroll_to(page, found[0], self._sought(found[0]))
        self._scrolls = 0
        del self._route[0]
        action = Action(name=move.action.name, element=node.id, value=move.action.value, enter=move.action.enter)
        action.target.CopyFrom(target_of(page, node))
        return Decision(f"{move.purpose[:1].upper()}{move.purpose[1:]}, I {doing(action, node)}.", action, move.choice)

    def _sought(self, node: Node) -> str:
        """Only what the task names can be looked for by name."""
        name = plain_label(shown_name(node))
        return f"“{name}”" if name and contains(self._task, name) else "What I need next"

    def scroll_to(self, page: Page, node: Node, sought: str) -> Decision:
        """One scroll towards a node."""
        direction = "up" if node.box.y + node.box.height / 2 < page.view_height / 2 else "down"
        self._scrolls += 1
        if self._scrolls > _MOST_SCROLLS or not (page.above if direction == "up" else page.below):
            return stop("scrolling does not bring what the task needs into view")
        return Decision(f"{sought} is not in view, so I scroll {direction}.", Action(name="scroll", value=direction))


def _controls(page: Page, move: Move) -> list[Node]:
    """The controls that would make a move. A link may be styled and counted otherwise than where it was mapped."""
    target = move.action.target
    if not target.href:
        return candidates(page, target)
    name, destination = plain_label(target.name), canonical(target.href)
    links = [node for node in page.nodes if node.control and node.href and canonical(node.href) == destination]
    return [node for node in links if plain_label(node.name) == name] or [n for n in links if contains(n.name, name)]


def stop(reason: str) -> Decision:
    """Giving a task up."""
    return Decision(f"I cannot go on: {reason}.", Action(name="stop", value=reason))
