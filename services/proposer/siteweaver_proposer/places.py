"""Every page that a task can be set on, with the way to it from the start address."""

import heapq
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import quote, unquote

from siteweaver.checks import contains
from siteweaver.pages.addresses import canonical, differences
from siteweaver.v1.map_pb2 import Transition
from siteweaver.v1.page_pb2 import Action
from siteweaver_proposer.legs import Kind, Leg, Legs
from siteweaver_proposer.views import View, Views

_MOST_ITEMS = 3
"""A task names every item on its way, and more than this would not read as a request."""
_MOST_STEPS = 9
_MOST_SIBLINGS = 24


@dataclass(frozen=True, eq=False)
class Place:
    """A page and the way to it."""

    view: View
    legs: tuple[Leg, ...] = ()

    @property
    def exact(self) -> bool:
        """Whether `view` is this very page. If not, it is a page like it, and only its design can be relied on."""
        return all(leg.exact for leg in self.legs)

    @property
    def steps(self) -> int:
        return sum(leg.steps for leg in self.legs)

    @property
    def items(self) -> list[Leg]:
        return [leg for leg in self.legs if leg.kind is Kind.ITEM]

    @property
    def tail(self) -> tuple[Leg, ...]:
        """The legs after the last item."""
        return self.legs[self.legs.index(self.items[-1]) + 1 :] if self.items else self.legs

    def then(self, leg: Leg) -> "Place":
        return Place(leg.to, (*self.legs, leg))


def places(views: Views, legs: Legs) -> Iterator[Place]:
    """Each mapped page by its shortest way, then the unvisited items of its lists, and those again by search."""
    mapped = _shortest_ways(views, legs)
    search = _site_search(views)
    searched = set()
    for place in mapped.values():
        if not place.items or _is_distinct(place, legs):
            yield place
        items = [leg for leg in legs.of(place.view) if leg.kind is Kind.ITEM and _may_follow(place, leg)]
        for item in items[:: -(-len(items) // _MOST_SIBLINGS) or 1]:
            if (arrived := place.then(item)).steps <= _MOST_STEPS and _is_distinct(arrived, legs):
                known = mapped.get(item.to)
                if not (item.exact and known and known.steps < arrived.steps):
                    yield from _within(arrived, item, views, legs)
            findable = search and item.to.template in search[1] and legs.is_unique(item)
            if search and findable and (item.label, item.href) not in searched:
                searched.add((item.label, item.href))
                typing = Action(name="type", value=item.label, enter=True, target=search[0].action.target)
                found = Leg(Kind.SEARCH, typing, item.label, 1, views.by_id[search[0].target])
                item_found = replace(item, steps=0 if found.to.template == item.to.template else 1)
                yield from _within(Place(item.to, (found, item_found)), item_found, views, legs)


def _shortest_ways(views: Views, legs: Legs) -> dict[View, Place]:
    found: dict[View, Place] = {}
    order = itertools.count()
    queue = [(0.0, next(order), Place(views.start))]
    while queue:
        cost, _, place = heapq.heappop(queue)
        if place.view not in found:
            found[place.view] = place
            for leg in legs.of(place.view):
                if (
                    leg.exact
                    and leg.to not in found
                    and _may_follow(place, leg)
                    and place.steps + leg.steps <= _MOST_STEPS
                ):
                    # A way that picks an item makes the task longer to say, so menus win a tie.
                    heapq.heappush(
                        queue, (cost + leg.steps + 0.6 * (leg.kind is Kind.ITEM), next(order), place.then(leg))
                    )
    return found


def _may_follow(place: Place, leg: Leg) -> bool:
    """Once a way has picked an item, it must stay with it. Otherwise the task would name it for no reason."""
    if not place.items:
        return True
    item = place.items[-1]
    if leg.kind is Kind.ITEM:
        sideways = leg.to.template == item.to.template and not place.view.listing
        in_furniture = any(one.in_furniture and one.slot == leg.action.target.slot for one in place.view.lists)
        return len(place.items) < _MOST_ITEMS and not sideways and not in_furniture and leg.label != item.label
    return leg.kind is Kind.OPEN or not leg.href or _concerns(leg.to.url, item.to.url)


def _concerns(url: str, item_url: str) -> bool:
    address = canonical(item_url)
    own = [value for _, value in address.query] or address.segments[-1:]
    parts = {*canonical(url).segments, *(value for _, value in canonical(url).query)}
    return canonical(url).path.startswith(address.path + "/") and not address.query or bool(parts.intersection(own))


def _is_distinct(place: Place, legs: Legs) -> bool:
    """Whether the names of the items on the way pick out one thing."""
    return legs.is_unique(place.items[0])


def _within(place: Place, item: Leg, views: Views, legs: Legs, depth: int = 2) -> Iterator[Place]:
    """An item's page, and the tabs and dialogs that belong to it."""
    yield place
    for leg in legs.of(place.view) if depth else ():
        belongs = (
            leg.kind is not Kind.ITEM and _may_follow(place, leg) and all(leg.to is not one.to for one in place.legs)
        )
        if belongs and (item.exact or _is_usual(leg, place.view, views)):
            onward = leg if item.exact else _transposed(leg, item)
            if onward.kind is Kind.OPEN:
                yield from _within(place.then(onward), item, views, legs, depth - 1)
            else:
                yield place.then(onward)


def _is_usual(leg: Leg, view: View, views: Views) -> bool:
    """Whether every mapped page of a template has this control, so that an unvisited one will too."""
    pages = (other.page for other in views.of_template[view.template])
    counted = re.match(r"\d", leg.action.target.name) and len(views.of_template[view.template]) == 1
    return not counted and all(any(n.control and contains(n.name, leg.label) for n in page.nodes) for page in pages)


def _transposed(leg: Leg, item: Leg) -> Leg:
    """A leg that was mapped on one item, for another."""
    action = Action()
    action.CopyFrom(leg.action)
    for old, new in differences(item.to.url, item.href) or ():
        part = rf"(?<=[/=])({re.escape(old)}|{re.escape(quote(old))})(?=[/&?#]|$)"
        action.target.href = re.sub(part, quote(unquote(new)), action.target.href)
    return replace(leg, action=action, exact=False)


def _site_search(views: Views) -> tuple[Transition, set[str]] | None:
    """The start page's search, and the templates whose items it was seen to find by name."""
    for transition in views.start.exits:
        words, results = transition.action.value, views.by_id[transition.target]
        if transition.action.enter and canonical(results.url).path != canonical(views.start.url).path:
            links = (node for node in results.page.nodes if node.href and contains(node.name, words))
            found = [results] if results.subject == words else filter(None, (views.at(node.href) for node in links))
            if templates := {view.template for view in found if contains(f"{view.subject} {view.page.title}", words)}:
                return transition, templates - {results.template} or templates
    return None
