"""The part of a map that a teacher is paid to describe: some of every design, and not a thousand of one."""

from siteweaver.balance import interleaved
from siteweaver.v1.map_pb2 import SiteMap, State, Transition

_STATES_OF_A_DESIGN = 4
_TRANSITIONS_OF_A_KIND = 2


def balanced_sample(site_map: SiteMap) -> list[State | Transition]:
    """States and transitions in turn, so that every beginning of the list has all five formats."""
    design = {state.id: state.template for state in site_map.states}

    def kind(transition: Transition) -> str:
        action = transition.action
        return f"{design[transition.source]} {action.name} {action.target.slot} {design[transition.target]}"

    pages_first = sorted(site_map.states, key=lambda state: not state.addressable)
    states = interleaved(pages_first, lambda state: state.template, _STATES_OF_A_DESIGN)
    transitions = interleaved(site_map.transitions, kind, _TRANSITIONS_OF_A_KIND)
    return interleaved([*states, *transitions], lambda subject: type(subject).__name__)
