"""Every task that `rules` could set at a place: look-ups, searches, filters, navigation and writes."""

import itertools
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from siteweaver.checks import contains
from siteweaver.pages import facts
from siteweaver.pages.addresses import canonical, settings
from siteweaver.pages.forms import is_search_box
from siteweaver.pages.layout import plain_label
from siteweaver.splits import item_key, split_of
from siteweaver.v1.data_pb2 import Move, Reading, Task
from siteweaver.v1.page_pb2 import Action, Target
from siteweaver_proposer import wording
from siteweaver_proposer.english import quoted, sentence
from siteweaver_proposer.facets import Choice, choices
from siteweaver_proposer.legs import Kind, Leg, Legs
from siteweaver_proposer.places import Place
from siteweaver_proposer.views import View, Views

_MOST_CHOICES = 40
_MOST_ROWS = 12
_PRICE_ORDERS = {
    facts.CHEAPEST: (r"price.*(low\w* to|asc)|cheapest|lowest price", "cheapest"),
    facts.DEAREST: (r"price.*(high\w* to|desc)|most expensive|highest price", "most expensive"),
}
_BOOKKEEPING = re.compile(r"(?i)\bid\b|sha|hash|token|model|indexing|version|language|protection|^(create|edit|move)$")


@dataclass(frozen=True, eq=False)
class Candidate:
    """A task, and what choosing among tasks needs to know."""

    task: Task
    steps: int
    section: str
    worth: float = 0.0
    """Above zero for a task that a person is more likely to ask, below for one that may not work out."""


def variant(*parts: str) -> int:
    """An arbitrary number that is the same in every run."""
    return zlib.crc32(" ".join(parts).encode())


class Candidates:
    """Writes the candidates of a map's places."""

    def __init__(self, views: Views, legs: Legs) -> None:
        self._views = views
        self._legs = legs
        self._choices: dict[View, list[Choice]] = {}
        self._on_cards: dict[View, set[str]] = {}
        for view in views.by_id.values():
            for item in (item for one in view.lists if one.has_details for item in one.items):
                if target := views.behind(view, item.link):
                    shown = " ".join(leaf.node.name for leaf in item.entry.leaves())
                    self._on_cards.setdefault(target, set()).update(
                        f.label for f in target.facts if contains(shown, f.value)
                    )

    def at(self, place: Place) -> Iterator[Candidate]:
        """All the tasks of one place."""
        yield from self._navigation(place)
        yield from self._lookups(place)
        yield from self._writes(place)
        if place.exact and not place.view.under:
            yield from self._row_lookups(place)
            yield from self._refinements(place)
            yield from self._searches(place)

    def _make(
        self, kind: str, pattern: str, text: str, place: Place, more: list[Move] | None = None, *, extra_steps: int = 0,
        reading: Reading | None = None, about: str = "", worth: float = 0.0,
    ) -> Candidate:  # fmt: skip
        item = item_key(about or (place.items[-1].href if place.items else "") or place.view.url)
        task = Task(
            text=sentence(text),
            source="rules",
            split=split_of(item),
            kind=kind,
            item=item,
            pattern=f"{kind} {place.view.template} {pattern}".strip(),
            route=[*_moves(place), *(more or [])],
            reading=reading,
            expected=[re.split(r"[/(]", leg.label.rstrip(")"))[-1] for leg in place.items[-1:]],
        )
        section = place.legs[0].label if place.legs and place.legs[0].kind is not Kind.ITEM else ""
        section = "search" if place.legs and place.legs[0].kind is Kind.SEARCH else section
        steps = place.steps + extra_steps + (kind != "write")
        return Candidate(task, steps, section or (place.legs[0].to.template if place.legs else ""), worth)

    def _navigation(self, place: Place) -> Iterator[Candidate]:
        view = place.view
        # An open menu is on the way to somewhere. A dialog or a tab with something to read is a destination.
        reads = sum(len(b.node.name) for b in view.own if b.role == "text") > 60 and any(
            b.role in ("dialog", "tabpanel") for b in view.own
        )
        if place.legs and (not view.under or reads):
            text = wording.navigation(place, variant(*(leg.label for leg in place.legs)))
            yield self._make("navigation", "", text, place, worth=0.0 if place.tail else -1.0)

    def _lookups(self, place: Place) -> Iterator[Candidate]:
        view = place.view
        siblings = [one for one in self._views.of_template[view.template] if one is not view]
        # What the item's entry in a list shows is asked there, since opening the item would be padding.
        on_cards = set().union(*(self._on_cards.get(one, ()) for one in [view, *siblings]))
        for fact in view.facts:
            if fact.row or fact.label in on_cards or fact.label in (facts.FIRST, facts.TOTAL, *_PRICE_ORDERS):
                continue
            others = [
                next((f.value for f in one.facts if f.label == fact.label and not f.row), None) for one in siblings
            ]
            constant = len(others) > 0 and all(value == fact.value for value in others)
            if constant or not place.legs or (not place.exact and None in others) or not _is_worth_asking(fact):
                continue
            text = wording.question(fact, place)
            if not contains(text, fact.value):
                steps = view.scrolls_to(fact.node)
                yield self._make(
                    "lookup",
                    fact.label,
                    text,
                    place,
                    extra_steps=steps,
                    reading=fact.reading,
                    worth=1.0 if place.items else 0.0,
                )

    def _row_lookups(self, place: Place) -> Iterator[Candidate]:
        view = place.view
        items = {leg.label: leg for leg in self._legs.of(view) if leg.kind is Kind.ITEM}
        links = {item.name: item.link.href for one in view.lists for item in one.items}
        rows = list(dict.fromkeys(fact.row for fact in view.facts if fact.row))
        rows = rows[:: -(-len(rows) // _MOST_ROWS) or 1]
        values = {label: {f.value for f in view.facts if f.label == label} for label in {f.label for f in view.facts}}
        for fact in view.facts:
            item = items.get(fact.row)
            if (
                fact.row not in rows
                or not _is_worth_asking(fact)
                or (item and not place.items and not self._legs.is_unique(item))
            ):
                continue
            text = wording.question(fact, place, item.noun if item else self._noun(view))
            if not contains(text, fact.value) and not re.search(r"\d\d:\d\d", fact.row):
                yield self._make(
                    "lookup", f"row {fact.label}", text, place, extra_steps=view.scrolls_to(fact.node), reading=fact.reading,
                    about=links.get(fact.row, ""), worth=0.5 if len(values[fact.label]) > 1 else -1.5,
                )  # fmt: skip

    def _noun(self, view: View) -> str:
        slot = view.listing.slot if view.listing else None
        return next(
            (leg.noun for leg in self._legs.of(view) if leg.kind is Kind.ITEM and leg.action.target.slot == slot), ""
        )

    def _refinements(self, place: Place) -> Iterator[Candidate]:
        view = place.view
        if not view.listing and not any(fact.row for fact in view.facts):
            return
        if view not in self._choices:
            self._choices[view] = choices(view, self._views, self._legs)
        # Only orders carry over to a listing that was not seen.
        offered = [one for one in self._choices[view] if place.exact or one.sorts]
        offered.sort(key=lambda one: variant(view.url, one.value))
        pairs = [
            (a, b)
            for a, b in itertools.permutations(offered[:8], 2)
            if a.key != b.key and not a.sorts and (b.sorts or a.key < b.key)
        ]
        noun = self._noun(view)
        for chosen in [*((one,) for one in offered[:_MOST_CHOICES]), *pairs[:_MOST_CHOICES]]:
            moves, keys = _choice_moves(chosen), " ".join(one.key for one in chosen)
            steps = len(moves) + max(one.scrolls for one in chosen)
            text = wording.refinement(place, noun, chosen, variant(view.url, *(one.value for one in chosen)))
            yield self._make(
                "filter" if place.exact else "search", keys, text, place, moves, extra_steps=steps, worth=0.5
            )
            for label, text, worth in self._list_questions(place, noun, chosen):
                yield self._make(
                    "lookup",
                    f"{label} {keys}",
                    text,
                    place,
                    moves,
                    extra_steps=steps,
                    reading=Reading(label=label),
                    worth=worth,
                )

    def _list_questions(self, place: Place, noun: str, chosen: tuple[Choice, ...]) -> Iterator[tuple[str, str, float]]:
        stated = {fact.label for fact in place.view.facts}
        entries, last = wording.listing(place, noun, chosen), chosen[-1]
        # Each filter makes a list shorter, and one of fewer than three entries has no first worth asking for.
        risk = -1.5 * (len(chosen) > 1 or not place.exact)
        if not last.sorts and facts.TOTAL in stated:
            yield facts.TOTAL, f"How many {entries.removeprefix('the ')} are there?", risk
        if last.sorts and facts.FIRST in stated:
            by_price = [
                (label, word)
                for label, (order, word) in _PRICE_ORDERS.items()
                if re.search(order, last.value, re.IGNORECASE)
            ]
            for label, word in by_price:
                yield label, f"Which is the {word} of {entries}?", 2 + 2 * risk
            if not by_price:
                yield (
                    facts.FIRST,
                    f"Which of {entries} is at the top when they are listed {wording.order(last).removeprefix('sorted ')}?",
                    2 * risk - 0.5,
                )

    def _searches(self, place: Place) -> Iterator[Candidate]:
        view = place.view
        for box in (node for node in view.page.nodes if is_search_box(node)):
            on_start = any(node.slot == box.slot for node in self._views.start.page.nodes)
            tried = next(
                (t for t in self._views.transitions if t.action.enter and t.action.target.slot == box.slot), None
            )
            if not tried or (on_start and place.legs) or not settings(tried.after.url) - settings(tried.before.url):
                continue
            results = self._views.by_id[tried.target]
            same_path = canonical(tried.after.url).path == canonical(tried.before.url).path
            source = view if same_path or place.legs else results
            for words in _search_words(source if source.listing and place.legs else view):
                typing = Action(
                    name="type", value=words, enter=True, target=Target(role=box.role, name=box.name, slot=box.slot)
                )
                found = place.then(Leg(Kind.SEARCH, typing, words, 1 + view.scrolls_to(box), results, exact=False))
                yield self._make("search", "", wording.search(place, words, variant(words)), found, about=view.url)
                yield from (replace(one, worth=one.worth - 0.5) for one in self._refinements(found))

    def _writes(self, place: Place) -> Iterator[Candidate]:
        view = place.view
        held = (t for one in self._views.of_template[view.template] for t in one.exits if t.HasField("held"))
        for transition in {t.action.target.name: t for t in held}.values():
            target = transition.action.target
            buttons = [
                b for b in view.own if b.node.control and (b.node.name, b.node.role) == (target.name, target.role)
            ]
            # A button that is in every entry of a list belongs to the entry.
            if len(buttons) != 1 or buttons[0].within("row") or transition.action.name != "click":
                continue
            entries = [(plain_label(fill.target.name), fill.value) for fill in transition.fills]
            on_own_page = not entries and place.tail and place.tail[-1].kind is Kind.MENU
            if not on_own_page and (text := wording.write(place, plain_label(target.name), entries)):
                fills = [Action(name="type", value=fill.value, target=fill.target) for fill in transition.fills]
                submit = Action(
                    name="click", target=Target(role=target.role, name=target.name, slot=buttons[0].node.slot)
                )
                moves = [Move(action=fill, purpose="to fill in the form", essential=True) for fill in fills]
                moves.append(Move(action=submit, purpose="to submit it" if fills else "to do as asked", essential=True))
                steps = len(moves) + view.scrolls_to(buttons[0].node)
                yield self._make("write", target.name, text, place, moves, extra_steps=steps)


def _is_worth_asking(fact: facts.Fact) -> bool:
    return not _BOOKKEEPING.search(fact.label) and len(fact.value.split()) <= 8


def _search_words(view: View) -> list[str]:
    """Words from the names of a view's entries. One that a few of them share makes the best search."""
    names = [item.name for one in view.lists if not one.in_furniture and one.items[1:] for item in one.items]
    names = [item.name for item in view.listing.items] if view.listing else names
    counts = Counter(word for name in names for word in dict.fromkeys(re.findall(r"[^\W\d_]{4,}", name.lower())[-2:]))
    return [
        word for word, count in counts.most_common() if count < max(len(names) / 2, 2) and word not in ("from", "with")
    ][:4]


def _moves(place: Place) -> list[Move]:
    moves = []
    for leg, following in itertools.zip_longest(place.legs, place.legs[1:]):
        purposes = {
            Kind.OPEN: "to see its entries" if following else "to bring it up",
            Kind.MENU: "to get to the right section" if following else "to reach the page that the task is about",
            Kind.ITEM: "since the task names it",
            Kind.SEARCH: f"to find {quoted(leg.label)}",
        }
        is_goal = leg.kind is Kind.SEARCH and not following
        moves.append(Move(action=leg.action, purpose=purposes[leg.kind], essential=is_goal))
    return moves


def _choice_moves(chosen: tuple[Choice, ...]) -> list[Move]:
    moves = []
    for choice, following in itertools.zip_longest(chosen, chosen[1:]):
        if choice.opener:
            opening = Action(name=choice.opener.action.name, target=choice.opener.action.target)
            moves.append(Move(action=opening, purpose="to see the choices"))
        purpose = "to put the list in the order that I need" if choice.sorts else "to narrow the list as the task says"
        moves.append(Move(action=choice.action, purpose=purpose, essential=True))
        if choice.submit and not (following and following.submit == choice.submit):
            moves.append(Move(action=choice.submit, purpose="to apply my choice"))
    return moves
