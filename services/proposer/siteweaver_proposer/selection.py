"""Picks a varied set of tasks from the candidates: of every kind, over the whole site, and no two alike."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from siteweaver.runtime.run_store import digest
from siteweaver.v1.data_pb2 import Task
from siteweaver_proposer.candidates import Candidate, variant

_SHARES = {"lookup": 0.48, "filter": 0.17, "navigation": 0.16, "search": 0.11, "write": 0.08}
_MEAN_STEPS = 4.6
"""Short tasks are taken only while the mean stays above this."""
_ALIKE = 0.72
"""Two tasks that share more of their words than this are alike."""
_SHORTLIST = 6


def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text.casefold()))


def _goal(task: Task) -> tuple[str, ...]:
    """Equal for two tasks that want the same, however they are worded or reached."""
    essentials = sorted(move.action.value or move.action.target.name for move in task.route if move.essential)
    last = [move.action.target.href or move.action.target.name for move in task.route[-1:] if task.kind == "navigation"]
    return task.item, task.reading.label, task.reading.row, *essentials, *last


class _Chosen:
    """The tasks so far, and what one more would add."""

    def __init__(self) -> None:
        self.count = 0
        self._steps: list[int] = []
        self._uses: Counter[tuple[str, str]] = Counter()
        self._goals: set[tuple[str, ...]] = set()
        self._wordings: list[frozenset[str]] = []
        self._with_word: dict[str, list[int]] = defaultdict(list)

    def add(self, task: Task, candidate: Candidate | None = None) -> None:
        self.count += 1
        self._uses.update(
            [("kind", task.kind), ("pattern", task.pattern), ("item", task.item), ("page", _template(task))]
        )
        self._goals.add(_goal(task))
        for word in _words(task.text):
            self._with_word[word].append(len(self._wordings))
        self._wordings.append(_words(task.text))
        if candidate:
            self._steps.append(candidate.steps)
            self._uses["section", candidate.section] += 1

    def has_like(self, task: Task) -> bool:
        words = _words(task.text)
        shared = Counter(i for word in words for i in self._with_word[word])
        return _goal(task) in self._goals or any(n > _ALIKE * len(words | self._wordings[i]) for i, n in shared.items())

    def value(self, candidate: Candidate) -> float:
        task, uses, steps = candidate.task, self._uses, candidate.steps
        owed = _SHARES[task.kind] * (self.count + 1) - uses["kind", task.kind]
        short_of = max(0.0, _MEAN_STEPS * (len(self._steps) + 1) - sum(self._steps) - steps)
        length = (
            0.4 * min(steps, 5)
            - 0.8 * max(0, steps - 7)
            - 3 * (steps < 3)
            - 0.6 * min(short_of, 8)
            - 0.5 * (short_of > 8) * (5 - min(steps, 6))
        )
        repeats = 1.6 * uses["pattern", task.pattern] + 0.9 * uses["item", task.item]
        crowding = 6 * (uses["section", candidate.section] + uses["page", _template(task)]) / (self.count + 4)
        wordy = max(0, len(task.text.split()) - 14) * 0.25
        return candidate.worth + 1.2 * max(-4.0, min(owed, 3.0)) + length - repeats - crowding - wordy


def _template(task: Task) -> str:
    return "".join(task.pattern.split()[1:2])


def select(candidates: Iterable[Candidate], count: int, existing: Sequence[Task]) -> list[Task]:
    """Up to `count` tasks, each the most valuable given those before it. The same map gives the same tasks."""
    chosen = _Chosen()
    for task in existing:
        chosen.add(task)
    pools: dict[tuple[str, int], list[Candidate]] = defaultdict(list)
    for candidate in sorted(candidates, key=lambda one: variant(one.task.text, str(one.steps))):
        pools[candidate.task.pattern, candidate.steps].append(candidate)
    tasks: list[Task] = []
    while len(tasks) < count and pools:
        # Within a pool candidates differ only in their item, so a few stand for all.
        ranked = heapq.nlargest(
            50, ((chosen.value(one), key, i) for key, pool in pools.items() for i, one in enumerate(pool[:_SHORTLIST]))
        )
        tried = []
        for _, key, i in ranked:
            tried.append((key, candidate := pools[key][i]))
            if not chosen.has_like(candidate.task):
                candidate.task.id = digest(candidate.task.text.encode())[:12]
                chosen.add(candidate.task, candidate)
                tasks.append(candidate.task)
                break
        for key, candidate in tried:
            pools[key].remove(candidate)
            if not pools[key]:
                del pools[key]
    return tasks
