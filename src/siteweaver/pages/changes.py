"""What differs between two sights of one page, apart from its clocks and whatever else moves by itself."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field

from siteweaver.pages.addresses import canonical
from siteweaver.pages.layout import is_furniture
from siteweaver.pages.outline import outline
from siteweaver.v1.page_pb2 import Page

_UNIT = r"(?:second|sec|minute|min|hour|day|week|month|year)s?"
_SPAN = rf"(?:\d+|an?|one|a few|less than an?)\s{_UNIT}"
_RELATIVE = re.compile(
    rf"(?i)\b(?:(?:about |over )?{_SPAN}(?:,? (?:and )?{_SPAN})* ago|just now|yesterday|last {_UNIT})\b"
    r"|\b\d+(?:\.\d+)? ?ms\b|^now$"
)
_CLOCK = re.compile(r"(?<![\d:])\d\d?:\d\d(?!\d)")
_HOURS = re.compile(r"\d\d?:\d\d ?(?:[–-]|to) ?\d\d?:\d\d")
_PASSING_STATUSES = (0, 408, 429)


@dataclass(frozen=True)
class Piece:
    """A control, a heading or some text. Where it stands is no part of what it is."""

    role: str
    timeless: str
    leads_to: str
    name: str = field(compare=False)
    slot: str = field(compare=False)
    is_control: bool = field(compare=False)
    in_furniture: bool = field(compare=False)


@dataclass(frozen=True)
class Difference:
    gone: tuple[Piece, ...] = ()
    new: tuple[Piece, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.gone or self.new)

    def __iter__(self) -> Iterator[Piece]:
        return iter((*self.gone, *self.new))

    def __and__(self, other: Difference) -> Difference:
        """What two looks agree on."""
        gone, new = set(other.gone), set(other.new)
        return Difference(tuple(p for p in self.gone if p in gone), tuple(p for p in self.new if p in new))

    def without(self, slots: Container[str]) -> Difference:
        return Difference(
            *(tuple(piece for piece in side if piece.slot not in slots) for side in (self.gone, self.new))
        )

    @property
    def slots(self) -> set[str]:
        return {piece.slot for piece in self}

    @property
    def is_in_content(self) -> bool:
        return any(not piece.in_furniture for piece in self)

    def paired(self) -> Iterator[tuple[Piece | None, Piece | None]]:
        """Each piece that is gone with the one that took its place, if any, and then the other new ones."""
        left = list(self.new)
        for old in self.gone:
            heirs = [one for one in left if _succeeds(old, one)]
            rivals = sum(_succeeds(one, heirs[0]) for one in self.gone) if heirs else 0
            # Among several controls, a guess could give a task another button than the one that it means.
            if heir := heirs[0] if heirs and (not old.is_control or len(heirs) == rivals == 1) else None:
                left.remove(heir)
            yield old, heir
        yield from ((None, one) for one in left)


def difference(old: Page, new: Page, *, in_view: bool = False) -> Difference:
    """Pieces are compared as sets, so a row that is inserted or moved changes no other."""
    before, after = (dict.fromkeys(_pieces(page, in_view)) for page in (old, new))
    return Difference(
        tuple(one for one in before if one not in after), tuple(one for one in after if one not in before)
    )


def lasting(old: Page, looks: Iterable[Page], *, in_view: bool = False) -> Difference:
    """What differs at every look, in the slots that hold still between the first two."""
    first, second, *more = looks
    found = difference(old, first, in_view=in_view).without(difference(first, second, in_view=in_view).slots)
    for look in (second, *more):
        found &= difference(old, look, in_view=in_view)
    return found


def is_passing(page: Page) -> bool:
    """Whether the site failed to give a page, which says nothing about whether it has one."""
    return page.status in _PASSING_STATUSES or page.status >= 500


def _pieces(page: Page, in_view: bool) -> Iterator[Piece]:
    for branch in outline(page.nodes).walk():
        node = branch.node
        if (node.control or node.role in ("heading", "text")) and (node.in_view or not in_view):
            name = " ".join(filter(None, [node.name, *node.options])) if node.options else node.name
            leads_to = canonical(node.href).path if node.href and node.role == "link" else ""
            # Text that is not a control's has its slot too: two cells may swap their values.
            leads_to = leads_to if node.control else node.slot
            yield Piece(node.role, _timeless(name), leads_to, node.name, node.slot, node.control, is_furniture(branch))


def _timeless(text: str) -> str:
    """A time of day takes its date with it. Opening hours are no clock."""
    return "(a time)" if _CLOCK.search(_HOURS.sub("", text)) else _RELATIVE.sub("(a time)", text)


def _succeeds(old: Piece, new: Piece) -> bool:
    is_link = old.is_control and old.leads_to
    return old.role == new.role and (old.leads_to == new.leads_to if is_link else old.slot == new.slot)
