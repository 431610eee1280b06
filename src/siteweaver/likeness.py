"""Tells when two tasks are worded nearly alike."""

import math
import re
import sys
from collections import defaultdict

_ALIKE = 0.72
"""Two tasks that share more of their words than this are alike."""


def words(text: str) -> frozenset[str]:
    """Scripts that are written without spaces count by the character."""
    return frozenset(re.findall(r"[\u0e00-\u0e7f\u3040-\u9fff]|[^\W\u0e00-\u0e7f\u3040-\u9fff]+", text.casefold()))


def stems(text: str, shortest: int = 3) -> frozenset[str]:
    """Its words without a plural's ending, less the short ones, which say little, unless it has no others.

    Outside ASCII a word may be one character, so all of those count.
    """
    every = words(text)
    return frozenset(word.removesuffix("s") for word in every if len(word) >= shortest or not word.isascii()) or every


class Wordings:
    """The tasks so far, indexed by their words."""

    def __init__(self) -> None:
        self._with_word: dict[str, list[tuple[str, ...]]] = defaultdict(list)

    def add(self, text: str) -> None:
        # A set of fresh strings would take ten times the memory.
        for word in (own := tuple(map(sys.intern, words(text)))):
            self._with_word[word].append(own)

    def has_like(self, text: str) -> bool:
        own = words(text)
        # One that is alike lacks few of these words, so it has one of any few more. The rarest are the least work.
        rarest = sorted((self._with_word.get(word, []) for word in own), key=len)
        others = {other for having in rarest[: len(own) - math.floor(_ALIKE * len(own))] for other in having}
        return any((shared := len(own.intersection(one))) > _ALIKE * (len(own) + len(one) - shared) for one in others)
