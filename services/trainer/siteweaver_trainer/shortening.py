"""Fits a prompt to a model by shortening its trees. Cutting tokens instead could cut an image, or the question."""

import re
from bisect import bisect_left
from collections.abc import Callable

from siteweaver.pages.tree import TOO_MUCH, quote

# A tree starts with its title and has no empty line, since page text is quoted.
_TREE = re.compile(r'^title ".*(?:\n.+)*', re.MULTILINE)
_ID = re.compile(r"\[\d+]")


def shortened(prompt: str, fits: Callable[[str], bool]) -> str | None:
    """The prompt with as many of each tree's first rows as fit. None if it is too long with none of them."""
    if fits(prompt):
        return prompt
    longest = max((tree.count("\n") for tree in _TREE.findall(prompt)), default=0)
    too_many = bisect_left(range(longest), True, key=lambda rows: not fits(_first_rows(prompt, rows)))
    return _first_rows(prompt, too_many - 1) if too_many else None


def loses_target(prompt: str, short: str, answer: str) -> bool:
    """Whether the answer names a control that shortening took away."""
    return any(target in prompt and target not in short for target in _ID.findall(answer))


def _first_rows(prompt: str, rows: int) -> str:
    def cut(tree: re.Match[str]) -> str:
        title, *rest = tree[0].split("\n")
        return tree[0] if len(rest) <= rows else "\n".join([title, *rest[:rows], f"note {quote(TOO_MUCH)}"])

    return _TREE.sub(cut, prompt)
