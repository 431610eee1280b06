"""Tasks that go somewhere, and tasks that end on a write."""

import re
from collections.abc import Iterator

from siteweaver.pages.addresses import canonical
from siteweaver.pages.forms import is_select
from siteweaver.pages.layout import plain_label
from siteweaver.splits import item_key
from siteweaver.v1.data_pb2 import Move
from siteweaver.v1.map_pb2 import Transition
from siteweaver.v1.page_pb2 import Action, Target
from siteweaver_proposer.rules import wording
from siteweaver_proposer.rules.candidates import Candidate, variant
from siteweaver_proposer.rules.english import is_noun
from siteweaver_proposer.rules.legs import Kind
from siteweaver_proposer.rules.places import Place
from siteweaver_proposer.rules.views import View, Views

_LEAST_TO_READ = 60


def navigation(place: Place) -> Iterator[Candidate]:
    """An open menu is on the way to somewhere. A page is a destination, and so is a dialog with something to read."""
    view = place.view
    reads = sum(len(b.node.name) for b in view.own if b.role == "text") > _LEAST_TO_READ
    reads = reads and bool(place.legs) and is_noun(place.legs[-1].label)
    if place.legs and (not view.under or (reads and any(b.role in ("dialog", "tabpanel") for b in view.own))):
        text = wording.navigation(place, variant(*(leg.label for leg in place.legs)))
        yield Candidate("navigation", text, place, worth=0.0 if place.tail else -1.0)


def writes(place: Place, views: Views) -> Iterator[Candidate]:
    """The held writes of a template, for each whose button says what it does."""
    held = (t for one in views.of_template[place.view.template] for t in one.exits if t.HasField("held"))
    for transition in {one.action.target.name: one for one in held if one.action.name == "click"}.values():
        target = transition.action.target
        buttons = [
            b for b in place.view.own if b.node.control and (b.node.name, b.node.role) == (target.name, target.role)
        ]
        # A button that is in every entry of a list belongs to the entry, and one on every tab to the item's own page.
        on_a_tab = not transition.fills and bool(place.tail) and place.tail[-1].kind is Kind.MENU
        if len(buttons) != 1 or buttons[0].within("row") or on_a_tab or not _fills_matter(transition, place.view):
            continue
        if place.items and not _is_aimed_at(transition, place, views):
            continue
        entries = [(plain_label(fill.target.name), fill.value) for fill in transition.fills]
        if text := wording.write(place, plain_label(target.name), entries):
            fills = [Action(name="type", value=fill.value, target=fill.target) for fill in transition.fills]
            submit = Action(name="click", target=Target(role=target.role, name=target.name, slot=buttons[0].node.slot))
            moves = [Move(action=fill, purpose="to fill in the form", essential=True) for fill in fills]
            moves.append(Move(action=submit, purpose="to submit it" if fills else "to do as asked", essential=True))
            scrolls = place.view.scrolls_to(buttons[0].node)
            # With no closing step it is shorter than the other kinds, and no less worth having.
            yield Candidate("write", text, place, target.name, moves, scrolls, worth=2.0)


def _fills_matter(transition: Transition, view: View) -> bool:
    """Whether a form's fields would make a request. One optional field, or a few selects, would not."""
    fields = [
        node
        for node in view.page.nodes
        for fill in transition.fills
        if node.slot == fill.target.slot and node.name == fill.target.name
    ]
    is_typed = not transition.fills or not all(map(is_select, fields))
    return is_typed and all("required" in node.states or node.markup.get("tag") == "textarea" for node in fields)


def _is_aimed_at(transition: Transition, place: Place, views: Views) -> bool:
    """Whether a write names the item whose page it was on. "Star" on an issue's page stars its repository."""
    page = canonical(item_key(views.by_id[transition.source].url))
    names = [*page.segments[-1 - len(place.tail) :], *(value for _, value in page.query)]
    own = {form for name in names for form in (name, name.replace("_", " "), *re.findall(r"(?<=[_-])\d+$", name))}
    request = canonical(transition.held.url)
    return bool(own & {*request.segments, *(value for _, value in request.query), *transition.held.values.values()})
