"""Groups a page's controls into runs: those that may do one thing, each to its own data."""

from collections import defaultdict
from itertools import groupby

from siteweaver.pages.addresses import canonical
from siteweaver.pages.outline import Branch
from siteweaver.v1.page_pb2 import Node

DAYS, COLUMNS = "days", "columns"
"""Runs that are known to repeat one function, although each table column gives them another slot."""
_SHORTEST_MONTH = 28
_WIDEST_PICKER_DAY = 64
_HEAD_ROWS = 2.5


def runs(controls: list[Branch]) -> dict[str, list[Branch]]:
    """The controls by their slot, or by `DAYS` or `COLUMNS`. Those that only turn a date picker's page are left out."""
    months = _months(controls)
    days = {branch for month in months for branch in month}
    found: dict[str, list[Branch]] = defaultdict(list)
    for branch in controls:
        node = branch.node
        if branch in days:
            found[DAYS].append(branch)
        elif branch.within("columnheader") and canonical(node.href).query:
            found[COLUMNS].append(branch)
        elif not any(_heads(node, month) for month in months):
            found[node.slot].append(branch)
    return found


def _day(node: Node) -> int:
    text = node.markup.get("shown") or node.name
    is_scripted = not node.href or _is_dummy(node)
    return int(text) if is_scripted and text.isdecimal() and len(text) <= 2 else 0


def _months(controls: list[Branch]) -> list[list[Branch]]:
    """Each unbroken series of buttons that has the days of a month."""
    series = (list(group) for is_day, group in groupby(controls, lambda branch: _day(branch.node) > 0) if is_day)
    return [one for one in series if {_day(branch.node) for branch in one} >= set(range(1, _SHORTEST_MONTH + 1))]


def _heads(node: Node, month: list[Branch]) -> bool:
    """Whether a button lies just above the days of a small calendar, as its arrows and its month's name do."""
    boxes = [branch.node.box for branch in month]
    left, right = min(box.x for box in boxes), max(box.x + box.width for box in boxes)
    top, day = min(box.y for box in boxes), boxes[0]
    middle = node.box.x + node.box.width / 2
    is_above = left <= middle <= right and top - _HEAD_ROWS * day.height <= node.box.y < top
    return is_above and day.width <= _WIDEST_PICKER_DAY and (node.role in ("button", "clickable") or _is_dummy(node))


def _is_dummy(link: Node) -> bool:
    return link.href.endswith("#") or link.href.startswith("javascript:")
