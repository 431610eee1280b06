"""Lays a map out as a tree of templates, each a card with a grid of its states.

A template hangs under the one from which it was first reached. Its children stand in columns to its right, under a
line that runs above them all, so no line crosses a card or another line. The rest of the transitions are drawn only
for a chosen state. The same map gives the same drawing, in time that grows with its size alone.
"""

import math
from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from siteweaver.formats.rows import Row
from siteweaver.v1.map_pb2 import SiteMap, State
from siteweaver_coordinator.console.rendering import short_address
from siteweaver_coordinator.console.titles import LONGEST_LABEL, short_titles

_SHOT_WIDTH = 176
_PADDING, _HEADING, _CAPTION = 12, 34, 26
_GAP_ACROSS, _GAP_DOWN = 44, 22
_WIDE = 1.45
"""The shape that a branch aims for, as its width to its height."""
_COLUMN_HEIGHTS = (0.7, 0.85, 1, 1.2, 1.5, 2)
"""Those tried, as shares of the height at which a branch would have that shape."""


@dataclass(eq=False)
class _Card:
    states: list[State] = field(default_factory=list)
    way_in: str = ""
    """The name of the control by which it was first reached."""
    children: list[_Card] = field(default_factory=list)
    columns: int = 1
    size: tuple[int, int] = (0, 0)
    branch: tuple[int, int] = (0, 0)
    """The size of it with all that hangs under it."""
    weight: int = 0
    """The states in that branch."""
    x: int = 0
    """From its parent's corner, until the branch is placed."""
    y: int = 0


def drawing(site_map: SiteMap, viewport: tuple[int, int]) -> Row:
    shot = _SHOT_WIDTH, round(_SHOT_WIDTH * min(viewport[1] / viewport[0], 2))
    cell = shot[0] + _PADDING, shot[1] + _CAPTION
    cards, titles = _tree(site_map), short_titles(site_map)
    for card in reversed(cards):
        _measure(card, cell, is_start=card is cards[0])
    places = {card: place for place, card in enumerate(cards)}
    parents = {child: places[card] for card in cards for child in card.children}
    groups, states = [], []
    for place, card in enumerate(cards):
        for child in card.children:
            child.x, child.y = child.x + card.x, child.y + card.y
        box = {"x": card.x, "y": card.y, "size": card.size, "branch": card.branch, "weight": card.weight}
        groups.append({"label": _label(card, titles), "count": len(card.states), "parent": parents.get(card), **box})
        for number, state in enumerate(card.states):
            row, column = divmod(number, card.columns)
            seen, corner = state.observation, (card.x + _PADDING, card.y + _HEADING)
            at = {"x": corner[0] + column * cell[0], "y": corner[1] + row * cell[1], "group": place}
            named = {"id": state.id, "title": titles[state.id], "path": short_address(seen.url)}
            states.append({**named, "image": seen.screenshot, **at})
    moves = sorted({(one.source, one.target) for one in site_map.transitions if one.source != one.target})
    return {"groups": groups, "states": states, "moves": moves, "shot": shot, "heading": _HEADING}


def _tree(site_map: SiteMap) -> list[_Card]:
    """Each card comes after its parent."""
    cards: dict[str, _Card] = {}
    card_of = {state.id: cards.setdefault(state.template or state.id, _Card()) for state in site_map.states}
    for state in site_map.states:
        card_of[state.id].states.append(state)
    ways: dict[_Card, list[tuple[_Card, str]]] = {card: [] for card in cards.values()}
    for one in site_map.transitions:
        if one.source in card_of and one.target in card_of:
            ways[card_of[one.source]].append((card_of[one.target], one.action.target.name))
    order: list[_Card] = []
    placed: set[_Card] = set()
    # The first is the start's. Any other that is left has lost its way in, and hangs under the start.
    for root in (card for card in cards.values() if card not in placed):
        if order:
            order[0].children.append(root)
        placed.add(root)
        for card in (reached := [root]):
            for child, control in ways[card]:
                if child not in placed:
                    placed.add(child)
                    child.way_in = control
                    card.children.append(child)
                    reached.append(child)
        order += reached
    return order


def _measure(card: _Card, cell: tuple[int, int], *, is_start: bool) -> None:
    card.columns = min(math.ceil(math.sqrt(len(card.states) * _WIDE * cell[1] / cell[0])), len(card.states))
    rows = math.ceil(len(card.states) / card.columns)
    card.size = card.branch = card.columns * cell[0] + _PADDING, rows * cell[1] + _HEADING
    card.weight = len(card.states) + sum(child.weight for child in card.children)
    if card.children:
        card.children.sort(key=lambda child: (-child.branch[0], -child.branch[1]))
        area = sum((child.branch[0] + _GAP_ACROSS) * (child.branch[1] + _GAP_DOWN) for child in card.children)
        heights = [share * math.sqrt(area / _WIDE) for share in _COLUMN_HEIGHTS]
        _stack(card, min(heights, key=lambda height: _waste(*_stack(card, height), is_whole=is_start)))


def _stack(card: _Card, height: float) -> tuple[int, int]:
    """Put its children in columns of about that height. Gives the size of the branch."""
    height = max(height, card.size[1], *(child.branch[1] for child in card.children))
    columns: list[list[_Card]] = []
    used: list[int] = []
    for child in card.children:
        fits = next((n for n in range(len(used)) if used[n] + child.branch[1] <= height), len(used))
        if fits == len(used):
            columns.append([])
            used.append(0)
        columns[fits].append(child)
        child.y, used[fits] = used[fits], used[fits] + child.branch[1] + _GAP_DOWN
    # With several columns, the line to the later ones passes above the first.
    right, top = card.size[0], _HEADING * (len(columns) > 1)
    for column in columns:
        for child in column:
            child.x, child.y = right + _GAP_ACROSS, child.y + top
        right += _GAP_ACROSS + column[0].branch[0]
    card.branch = right, max(card.size[1], top + max(used) - _GAP_DOWN)
    return card.branch


def _waste(width: int, height: int, *, is_whole: bool) -> float:
    """The whole is judged by the view that it needs. A branch is judged by its area, and a little by its shape."""
    misshapen = abs(math.log(width / height / _WIDE))
    return width * height * math.exp(misshapen if is_whole else 0.4 * misshapen)


def _label(card: _Card, titles: dict[str, str]) -> str:
    """One page goes by the control that leads to it. Several go by their title, or by what their addresses share."""
    paths = [unquote(urlsplit(state.observation.url).path).split("/") for state in card.states]
    title, count = Counter(titles[state.id] for state in card.states).most_common(1)[0]
    if all(path == paths[0] for path in paths):
        return (card.way_in or title)[:LONGEST_LABEL]
    shared = "/".join(parts[0] if len(set(parts)) == 1 else "*" for parts in zip(*paths, strict=False))
    if count > len(paths) / 2 or not shared.strip("/*") or shared.count("*") > 1:
        return title
    return (shared + "/…" * (len(set(map(len, paths))) > 1))[:LONGEST_LABEL]
