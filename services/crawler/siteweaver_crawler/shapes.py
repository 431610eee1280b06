"""Learns which parts of a site's addresses are data, to tell from a link what kind of page it leads to."""

import itertools
from collections import Counter
from collections.abc import Hashable

from siteweaver.pages.addresses import Address, canonical, differences, is_id, settings


class Shapes:
    """Counts the mapped pages by the shape of their address."""

    def __init__(self) -> None:
        self._variables: set[tuple[int, str]] = set()
        self._values: set[str] = set()
        self._mapped: dict[Address, str] = {}
        self._counts: Counter[Hashable] | None = None

    def learn(self, hrefs: list[str]) -> None:
        """The parts in which the items of one list differ are data, wherever they turn up."""
        known = len(self._variables)
        for one, other in itertools.pairwise(hrefs):
            if differences(one, other):
                pairs = zip(canonical(one).segments, canonical(other).segments, strict=True)
                self._variables |= {(i, part) for i, pair in enumerate(pairs) if len(set(pair)) > 1 for part in pair}
        if len(self._variables) > known:
            self._values = {part for _, part in self._variables}
            self._counts = None

    def add(self, url: str) -> None:
        """Count a mapped page."""
        if canonical(url) not in self._mapped:
            self._mapped[canonical(url)] = url
            if self._counts is not None:
                self._counts[self.of(url)] += 1

    def is_mapped(self, url: str) -> bool:
        """Whether this very address is."""
        return canonical(url) in self._mapped

    def mapped_like(self, url: str) -> int:
        """How many mapped pages have this address's shape."""
        if self._counts is None:
            self._counts = Counter(map(self.of, self._mapped.values()))
        return self._counts[self.of(url)]

    def of(self, url: str) -> Hashable:
        """An address with `*` for its data."""
        segments = canonical(url).segments
        path = ["*" if is_id(part) or (i, part) in self._variables else part for i, part in enumerate(segments)]
        # A page about an item may carry the item's name at the end of its path.
        path[-1:] = ["*" if part in self._values and len(path) > 2 and "*" not in path else part for part in path[-1:]]
        query = frozenset(
            (key, "*" if is_id(value) or value in self._values else value) for key, value in settings(url)
        )
        return *path, query
