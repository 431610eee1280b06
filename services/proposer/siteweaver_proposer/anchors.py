"""The transitions that a teacher proposes tasks from, each with the way to it that a person would take."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from siteweaver.actions import ON_ELEMENT
from siteweaver.balance import interleaved
from siteweaver.pages.addresses import canonical, is_paging
from siteweaver.pages.forms import takes_text
from siteweaver.pages.layout import plain_label
from siteweaver.v1.data_pb2 import Anchor, Move
from siteweaver.v1.map_pb2 import Transition
from siteweaver.v1.page_pb2 import Action
from siteweaver_proposer.rules.candidates import route_to
from siteweaver_proposer.rules.legs import Kind, Legs
from siteweaver_proposer.rules.places import Place, shortest_ways
from siteweaver_proposer.rules.views import View, Views

_MOST_MOVES = 8


@dataclass(frozen=True)
class _Way:
    moves: tuple[Move, ...]
    names: tuple[str, ...]

    @classmethod
    def to(cls, place: Place) -> _Way:
        moves = route_to(place)
        return cls(tuple(moves), tuple(move.choice for move in moves if move.choice))


def anchors(views: Views) -> list[Anchor]:
    """One for each state that a transition leads to, and for each held write. Designs take turns, long ways first."""
    legs = Legs(views)
    places = shortest_ways(legs)
    ways = {view: _Way.to(place) for view, place in places.items()}
    degrees = Counter(state for one in views.transitions for state in {one.source, one.target})
    found: dict[str, tuple[str, Anchor]] = {}
    # A state's first transition comes after its source's, so one pass finds a way to every state that has one.
    for transition in filter(_can_anchor, views.transitions):
        source, target = views.by_id[transition.source], views.by_id[transition.target]
        held = transition.HasField("held")
        if source not in ways or (not held and target in (source, views.start)) or _turns_a_page(source, target):
            continue
        if not held and target not in ways:
            ways[target] = _onward(ways[source], transition, legs, source)
        way = ways[target]
        if target in places and not held:
            before = places[target].legs[:-1]
            source = before[-1].to if before else views.start
        anchor = Anchor(id=transition.id, route=way.moves, names=way.names, template=target.template)
        anchor.depth, anchor.degree = source.state.depth, degrees[source.state.id]
        for observation, view in ((anchor.start, views.start), (anchor.source, source), (anchor.target, target)):
            observation.CopyFrom(view.state.observation)
        if held:
            anchor.held.CopyFrom(transition.held)
            anchor.submission.extend([*transition.fills, transition.action])
        label = plain_label(transition.action.target.name) * held
        if len(way.moves) <= _MOST_MOVES and (held or not _is_bare_menu(target)):
            found.setdefault(f"{target.state.id} {label}", (f"{target.template} {label}", anchor))
    by_length = sorted(found.values(), key=lambda entry: -min(len(entry[1].route), 3))
    return [anchor for _, anchor in interleaved(by_length, lambda entry: entry[0])]


def _can_anchor(transition: Transition) -> bool:
    """A task never ends on a beacon or an autosave, nor on logging out."""
    held = transition.held
    is_sound = not transition.HasField("held") or (held.reason == "write" and not held.background)
    return is_sound and transition.action.name in ON_ELEMENT


def _turns_a_page(source: View, target: View) -> bool:
    here, there = canonical(source.url), canonical(target.url)
    return here.path == there.path and any(is_paging(key) for key, _ in there.query - here.query)


def _is_bare_menu(view: View) -> bool:
    """A menu or a picker is only on the way to something."""
    controls = [branch for branch in view.own if branch.node.control]
    prose = [b for b in view.own if b.role == "text" and not any(one.node.control for one in b.ancestors())]
    has_field = any(takes_text(branch.node) for branch in controls)
    return view.under is not None and not has_field and 3 * len(prose) < len(controls)


def _onward(way: _Way, transition: Transition, legs: Legs, source: View) -> _Way:
    """Through a form, a filter or a link in the text. Whatever that picks is a choice."""
    target = transition.action.target
    leg = next(
        (one for one in legs.of(source) if (one.action.target.name, one.href) == (target.name, target.href)), None
    )
    if leg and not transition.fills:
        last = _Way.to(Place(source).then(leg))
        return _Way(way.moves + last.moves, way.names + last.names * (leg.kind is Kind.ITEM))
    return _Way((*way.moves, *_moves(transition)), way.names)


def _moves(transition: Transition) -> Iterator[Move]:
    for action in (*transition.fills, transition.action):
        plain = Action(name=action.name, value=action.value, enter=action.enter, target=action.target)
        choice = action.value or plain_label(action.target.name) * (action.target.role != "button")
        yield Move(action=plain, purpose="to do as the task says", essential=True, choice=choice)
