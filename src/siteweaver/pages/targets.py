"""Finds a control again on another load of its page."""

import re

from siteweaver.pages.addresses import canonical
from siteweaver.v1.page_pb2 import Node, Page, Target


def _uncounted(name: str) -> str:
    return re.sub(r"\d+", "0", name)


def candidates(page: Page, target: Target) -> list[Node]:
    """The controls that best fit a target, in document order. One with another name or destination never fits."""
    found = [node for node in page.nodes if node.control and node.role == target.role]
    if target.href:
        destination = canonical(target.href)
        alike = [node for node in found if _uncounted(node.name) == _uncounted(target.name)]
        found = [node for node in alike if node.href and canonical(node.href) == destination]
    else:
        # A counter in a label moves ("Issues 7"), but "Page 2" is not "Page 3".
        counted = [
            node for node in found if _uncounted(node.name) == _uncounted(target.name) and node.slot == target.slot
        ]
        found = [node for node in found if node.name == target.name] or (counted if len(counted) == 1 else [])
    return [node for node in found if node.slot == target.slot] or found


def target_of(page: Page, control: Node) -> Target:
    """What identifies a control. Its ordinal counts the like controls in view before it."""
    target = Target(role=control.role, name=control.name, href=control.href, slot=control.slot)
    twins = [node for node in candidates(page, target) if node.in_view == control.in_view]
    target.ordinal = twins.index(control) if control in twins else 0
    return target


def find_in_view(page: Page, target: Target) -> Node | None:
    """The control that can be acted on now, if it is there."""
    twins = [node for node in candidates(page, target) if node.id]
    if target.href and twins:
        # Links with one name and one destination are interchangeable.
        return twins[min(target.ordinal, len(twins) - 1)]
    return twins[target.ordinal] if target.ordinal < len(twins) else None
