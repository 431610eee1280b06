"""Orders things so that stopping anywhere leaves a fair sample."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable


def interleaved[T](things: Iterable[T], group_of: Callable[[T], str], most: int | None = None) -> list[T]:
    """The first of every group, then the second, up to `most` of each. Groups take turns in a fixed, mixed order."""
    counts: Counter[str] = Counter()
    ranked = []
    for thing in things:
        counts[group := group_of(thing)] += 1
        if most is None or counts[group] <= most:
            ranked.append(((counts[group], zlib.crc32(group.encode())), thing))
    return [thing for _, thing in sorted(ranked, key=lambda entry: entry[0])]
