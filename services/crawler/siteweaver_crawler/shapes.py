"""Learns which parts of a site's addresses are data, to tell from a link what kind of page it leads to."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Hashable

from siteweaver.pages.addresses import PAGE_KEYS, Address, canonical, differences, is_id, settings


class Shapes:
    """Counts the mapped pages by the shape of their address."""

    def __init__(self) -> None:
        self._variables: set[tuple[int, str]] = set()
        self._values: set[str] = set()
        self._mapped: dict[Address, tuple[str, str]] = {}
        self._templates: dict[Hashable, Counter[str]] = defaultdict(Counter)
        self._by_part: dict[str, list[Address]] = defaultdict(list)
        self._shapes: dict[Address, Hashable] = {}

    def learn(self, hrefs: list[str]) -> None:
        """The parts in which the items of one list differ are data, wherever they turn up."""
        found = set()
        for one, other in itertools.pairwise(hrefs):
            if differences(one, other):
                pairs = zip(canonical(one).segments, canonical(other).segments, strict=True)
                found |= {(i, part) for i, pair in enumerate(pairs) if len(set(pair)) > 1 for part in pair}
        new = {(i, part) for i, part in found - self._variables if not is_id(part)}
        self._variables |= new
        self._values |= {part for _, part in new}
        for address in {address for _, part in new for address in self._by_part.get(part, ())}:
            self._count(address)

    def add(self, url: str, template: str) -> None:
        """Count a mapped page."""
        if (address := canonical(url)) not in self._mapped:
            self._mapped[address] = url, template
            for part in {*address.segments, *(value for _, value in address.query)}:
                self._by_part[part].append(address)
            self._count(address)

    def _count(self, address: Address) -> None:
        url, template = self._mapped[address]
        if address in self._shapes:
            self._templates[self._shapes[address]] -= Counter([template])
        self._shapes[address] = self.of(url)
        self._templates[self._shapes[address]][template] += 1

    def is_mapped(self, url: str) -> bool:
        """Whether this very address is."""
        return canonical(url) in self._mapped

    def mapped_like(self, url: str) -> int:
        """How many mapped pages of this address's shape share one design. Pages that all differ count as one."""
        return max(self._templates.get(self.of(url), {}).values(), default=0)

    def of(self, url: str) -> Hashable:
        """An address with `*` for its data."""
        segments = canonical(url).segments
        path = ["*" if is_id(part) or (i, part) in self._variables else part for i, part in enumerate(segments)]
        # A page about an item may carry the item's name at the end of its path.
        path[-1:] = ["*" if part in self._values and len(path) > 2 and "*" not in path else part for part in path[-1:]]
        # A parameter that picks the page leaves the others to say what it is about.
        if commands := frozenset(pair for pair in canonical(url).query if pair[0] in PAGE_KEYS and not is_id(pair[1])):
            return tuple(path), commands
        query = frozenset(
            (key, "*" if is_id(value) or value in self._values else value) for key, value in settings(url)
        )
        return tuple(path), query
