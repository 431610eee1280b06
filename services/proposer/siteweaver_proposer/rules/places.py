"""Every page that a task can be set on, with the way to it from the start address."""

import heapq
import itertools
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from urllib.parse import quote, unquote

from siteweaver.checks import contains
from siteweaver.pages.addresses import canonical, differences
from siteweaver.splits import item_key
from siteweaver.v1.page_pb2 import Action, Page
from siteweaver_proposer.rules.legs import Kind, Leg, Legs
from siteweaver_proposer.rules.searches import searches
from siteweaver_proposer.rules.views import View, Views

_MOST_ITEMS = 2
"""A task names every item on its way, and more than this would not read as a request."""
_MOST_STEPS = 9
_MOST_SIBLINGS = 24
_FEW = 4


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

    def then(self, leg: Leg) -> Place:
        return Place(leg.to, (*self.legs, leg))


def places(legs: Legs) -> Iterator[Place]:
    """Each mapped page by its shortest way, and each listed item, visited or not, as a person would reach it."""
    ways: dict[Hashable, list[Place]] = defaultdict(list)
    for place in shortest_ways(legs).values():
        if not place.items:
            yield place
        items = [leg for leg in legs.of(place.view) if leg.kind is Kind.ITEM and _may_follow(place, leg, legs)]
        for item in [
            *_thinned([leg for leg in items if not leg.beside]),
            *_thinned([leg for leg in items if leg.beside]),
        ]:
            if (arrived := place.then(item)).steps <= _MOST_STEPS and legs.is_unique(arrived.items[0]):
                ways[canonical(item.href) if item.href else item.label].append(arrived)
    search = next((one for one in searches(legs.views.start, legs.views) if one.finds(legs.views)), None)
    findable = search.finds(legs.views) if search else set()
    for found in ways.values():
        # A product is looked for in the catalogue, although an old order may link to it as well.
        best = min(found, key=lambda one: (len(one.legs), -legs.size(one.legs[-1]), one.steps))
        item = best.legs[-1]
        by_search = search and item.to.template in findable and legs.is_unique(item) and best.steps > 1
        if search and by_search:
            yield from _within(
                Place(item.to, (search.leg(item.label), replace(item, steps=int(not search.jumps)))), legs
            )
        if not by_search or (len(best.legs) <= 2 and legs.size(item) > _FEW):
            yield from _within(best, legs)


def _thinned(items: list[Leg]) -> list[Leg]:
    return items[:: -(-len(items) // _MOST_SIBLINGS) or 1]


def shortest_ways(legs: Legs) -> dict[View, Place]:
    """Each view that menus and named items lead to."""
    found: dict[View, Place] = {}
    order = itertools.count()
    queue = [(0.0, next(order), Place(legs.views.start))]
    while queue:
        cost, _, place = heapq.heappop(queue)
        if place.view not in found:
            found[place.view] = place
            for leg in legs.of(place.view):
                if (
                    leg.exact
                    and leg.to not in found
                    and _may_follow(place, leg, legs)
                    and place.steps + leg.steps <= _MOST_STEPS
                ):
                    # A way that picks an item makes the task longer to say, so menus win a tie.
                    heapq.heappush(
                        queue, (cost + leg.steps + 0.6 * (leg.kind is Kind.ITEM), next(order), place.then(leg))
                    )
    return found


def _may_follow(place: Place, leg: Leg, legs: Legs) -> bool:
    """Once a way has picked an item, it must stay with it. Otherwise the task would name it for no reason."""
    if not place.items:
        return leg.kind is not Kind.MENU or not _is_page_tool(place, leg, legs.views.start.page)
    item = place.items[-1]
    if leg.kind is Kind.ITEM:
        sideways = leg.to.template == item.to.template and not place.view.listing
        # A repository's tab lists its issues, which are its own, and its collaborators, who are not.
        if place.tail and leg.href and not _concerns(leg.href, item.to.url):
            return False
        return len(place.items) < _MOST_ITEMS and not sideways and not leg.beside and leg.label != item.label
    return leg.kind is Kind.OPEN or _concerns(leg.to.url, item.to.url)


def _is_page_tool(place: Place, leg: Leg, start_page: Page) -> bool:
    """Whether a link is about the page that it is on, as a wiki's "History" is.

    Without an item to name, a task could not say which page's is meant.
    """
    here, there = canonical(place.view.url), canonical(leg.href)
    is_below = there.path == here.path or there.path.startswith(here.path.rstrip("/") + "/")
    start = start_page.nodes
    varies = any(n.slot == leg.action.target.slot for n in start) and all(canonical(n.href) != there for n in start)
    return not is_below and (_concerns(leg.href, place.view.url) or (varies and not place.view.under))


def _concerns(url: str, item_url: str) -> bool:
    """Whether an address is about an item: it lies under it, or carries its name or id."""
    item, address = canonical(item_url), canonical(url)
    own = [value for _, value in item.query] or item.segments[-1:]
    is_under = (
        not item.query and (address.path + "/").startswith(item_key(item_url) + "/") and address.path != item.path
    )
    return is_under or bool({*address.segments, *(value for _, value in address.query)}.intersection(own))


def _within(place: Place, legs: Legs) -> Iterator[Place]:
    """An item's page, and the tabs, dialogs and forms that belong to it, up to two moves away."""
    yield place
    item = place.legs[-1]
    # What was opened on one page of a template is there on the others too.
    samples = [item.to, *(one for one in legs.views.of_template[item.to.template] if one is not item.to)]
    level = [(place, sample, sample) for sample in samples]
    labels = {item.label}
    for _ in range(2):
        reached = []
        for start, view, sample in level:
            exact = start.exact and sample is item.to
            for leg in legs.of(view):
                concerns = leg.kind is Kind.OPEN or _concerns(leg.href or leg.to.url, sample.url)
                is_new = leg.kind is not Kind.ITEM and leg.label not in labels and leg.to.template != item.to.template
                if is_new and concerns and (exact or _is_usual(leg, view, legs.views)):
                    labels.add(leg.label)
                    yield (onward := start.then(leg if exact else _transposed(leg, sample.url, item.href)))
                    if leg.kind is Kind.OPEN or onward.exact:
                        reached.append((onward, leg.to, sample))
        level = reached


def _is_usual(leg: Leg, view: View, views: Views) -> bool:
    """Whether every mapped page of a template has this control, so that an unvisited one will too."""
    pages = (other.page for other in views.of_template[view.template])
    counted = re.match(r"\d", leg.action.target.name) and len(views.of_template[view.template]) == 1
    return not counted and all(any(n.control and contains(n.name, leg.label) for n in page.nodes) for page in pages)


def _transposed(leg: Leg, mapped_url: str, url: str) -> Leg:
    """A leg that was mapped on one item, for another."""
    action = Action()
    action.CopyFrom(leg.action)
    # A page may add parameters to its address as it loads, which the link to it lacks.
    by_path = differences(mapped_url.partition("?")[0], url.partition("?")[0])
    for old, new in differences(mapped_url, url) or by_path or ():
        part = rf"(?<=[/=])({re.escape(old)}|{re.escape(quote(old))})(?=[/&?#]|$)"
        action.target.href = re.sub(part, quote(unquote(new)), action.target.href)
    return replace(leg, action=action, exact=False)
