"""Tasks that ask for a fact: about a page's own subject, or about one of its rows."""

import re
from collections import defaultdict
from collections.abc import Iterator

from siteweaver.checks import contains
from siteweaver.pages import facts
from siteweaver_proposer.rules import wording
from siteweaver_proposer.rules.candidates import Candidate
from siteweaver_proposer.rules.english import is_noun, is_participle
from siteweaver_proposer.rules.legs import Kind, Legs
from siteweaver_proposer.rules.places import Place
from siteweaver_proposer.rules.views import View

_MOST_ROWS = 12
_OF_LISTS = (facts.FIRST, facts.TOTAL, facts.CHEAPEST, facts.DEAREST)
_BOOKKEEPING = re.compile(
    r"(?i)\b(id|sha\d*|hash|token|model|indexing|version|protection|sort key|content language|display title)\b"
    r"|^(create|edit|move|recent .*)$|\?$"
)


def _is_worth_asking(fact: facts.Fact, text: str) -> bool:
    says_nothing = (
        re.fullmatch(r"\D?0([.,]0+)?(\D?| \w+)|yes|no", fact.value, re.IGNORECASE) or len(fact.value.split()) > 8
    )
    is_echo = re.search(rf"(?<!\w){re.escape(fact.value)}(?!\w)", text, re.IGNORECASE)
    return not (says_nothing or is_echo or _BOOKKEEPING.search(fact.label))


def _fluency(fact: facts.Fact) -> float:
    """A label that does not fit into a sentence has to be quoted, which reads less like a person."""
    return 0.0 if fact.label[0] == "#" or is_noun(fact.label) or is_participle(fact.label) else -1.5


class Questions:
    """Writes the questions of a map's places."""

    def __init__(self, legs: Legs) -> None:
        self._legs = legs
        self._on_cards: dict[str, set[str]] = defaultdict(set)
        for view in legs.views.by_id.values():
            for item in (item for one in view.lists if one.has_details for item in one.items):
                if target := legs.views.behind(view, item.link):
                    shown = [leaf.node.name for leaf in item.entry.leaves()]
                    stated = (f for f in target.facts if any(_shows(text, f.value) for text in shown))
                    self._on_cards[target.template].update(fact.label for fact in stated)

    def at(self, place: Place) -> Iterator[Candidate]:
        if place.legs:
            yield from self._about_subject(place)
        if place.exact:
            yield from self._about_rows(place)

    def _about_subject(self, place: Place) -> Iterator[Candidate]:
        view = place.view
        siblings = [one for one in self._legs.views.of_template[view.template] if one is not view]
        # What a list's entry or an earlier page shows is asked there, since going further would be padding.
        earlier = {
            fact.label
            for leg in place.legs[:-1]
            if leg.kind is not Kind.SEARCH
            for fact in leg.to.facts
            if not fact.row
        }
        for fact in view.facts:
            if (fact.row and not (place.items and wording.is_event(fact))) or fact.label in (
                *_OF_LISTS,
                *earlier,
                *self._on_cards[view.template],
            ):
                continue
            if fact.label == facts.PRICE and (place.tail or not place.items):
                continue
            others = [_value(one, fact) for one in siblings]
            is_constant = bool(others) and set(others) == {fact.value}
            text = wording.question(fact, place)
            if not is_constant and (place.exact or None not in others) and _is_worth_asking(fact, text):
                # What an item's own page says of it is what people ask most.
                worth = _fluency(fact) + (0 if not place.items else 1 if place.tail else 3)
                yield Candidate(
                    "lookup", text, place, fact.label, (), view.scrolls_to(fact.node), fact.reading, worth=worth
                )

    def _about_rows(self, place: Place) -> Iterator[Candidate]:
        view = place.view
        legs = {leg.label: leg for leg in self._legs.of(view) if leg.kind is Kind.ITEM}
        links = {item.name: item.link.href for one in view.lists for item in one.items}
        rows = list(
            dict.fromkeys(fact.row for fact in view.facts if fact.row and not re.search(r"\d\d:\d\d", fact.row))
        )
        rows = rows[:: -(-len(rows) // _MOST_ROWS) or 1]
        for fact in (one for one in view.facts if one.row in rows):
            item = legs.get(fact.row)
            noun = item.noun if item else self._legs.noun(view) if fact.row in links else ""
            text = wording.question(fact, place, noun, is_item=fact.row in links)
            if _is_worth_asking(fact, text) and (place.items or not item or self._legs.is_unique(item)):
                varies = len({other.value for other in view.facts if other.label == fact.label}) > 1
                worth, scrolls = _fluency(fact) + (0.5 if varies else -1.5), view.scrolls_to(fact.node)
                about = links.get(fact.row, "") or (item.to.url if item and item.exact else "")
                yield Candidate("lookup", text, place, fact.label, (), scrolls, fact.reading, about, worth)


def _shows(text: str, value: str) -> bool:
    return text == value or (len(value) > 3 and contains(text, value))


def _value(view: View, like: facts.Fact) -> str | None:
    return next((fact.value for fact in view.facts if (fact.label, fact.row) == (like.label, like.row)), None)
