"""Which transition each of a teacher's proposals starts from (appendix C of the paper), and which proposals stand."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Sequence

from siteweaver.likeness import Wordings
from siteweaver.v1.data_pb2 import Anchor, Task

PILOT = 10
_MOST_SHOWN = 6


def expansion_order(anchors: Sequence[Anchor]) -> list[Anchor]:
    """Shallow states first, and among those the best connected."""
    return sorted(anchors, key=lambda anchor: (anchor.depth, -anchor.degree))


class Proposals:
    """What has come of each anchor. It must be given the proposals in the order in which they were asked for."""

    def __init__(self) -> None:
        self.count = 0
        self.replaced: Counter[str] = Counter()
        self.pilot: dict[str, list[str]] = {"teacher": [], "student": []}
        """The ids of each proposer's first tasks, with an empty one for each proposal that was replaced."""
        self.students_replaced = 0
        self._wordings = Wordings()
        self._uses: Counter[str] = Counter()
        self._barren: set[str] = set()
        self._by_anchor: defaultdict[str, list[str]] = defaultdict(list)
        self._by_design: defaultdict[str, list[str]] = defaultdict(list)

    def know(self, task: Task) -> None:
        """A task from anywhere, which no later proposal may repeat."""
        self._wordings.add(task.text)
        self._by_anchor[task.anchor].append(task.text)
        self._by_design[task.pattern.partition(" ")[2]].append(task.text)

    def accept(self, task: Task) -> bool:
        """Whether a proposal becomes a task. An anchor that gave M1 none is not used again."""
        self.count += 1
        self._uses[task.anchor] += 1
        stands = bool(task.text) and not self._wordings.has_like(task.text)
        if len(pilot := self.pilot[task.source]) < PILOT:
            pilot.append(task.id * stands)
        if not stands:
            self.replaced["duplicate" if task.text else "unusable"] += 1
            if task.source == "student":
                self.students_replaced += 1
            else:
                self._barren.add(task.anchor)
        return stands

    def is_students_turn(self, number: int, kept: Container[str], is_settled: Callable[[str], bool]) -> bool:
        """M1 and M_ui take turns in a pilot. After it, M_ui proposes only if as many of its proposals were kept."""
        theirs, ours = self.pilot["student"], self.pilot["teacher"]
        if len(theirs) < PILOT:
            return number % 2 == 1
        if len(ours) < PILOT or not all(map(is_settled, filter(None, theirs + ours))):
            return False
        return sum(task in kept for task in theirs) >= max(sum(task in kept for task in ours), 1)

    def earlier(self, anchor: Anchor) -> list[str]:
        """The tasks that a new one must differ from: its anchor's, then the latest on pages of the same design."""
        like = [*self._by_anchor[anchor.id][::-1], *self._by_design[anchor.template][-3:]]
        return list(dict.fromkeys(like))[:_MOST_SHOWN]

    def schedule(self, anchors: Sequence[Anchor]) -> Iterator[tuple[Anchor, int]]:
        """Each anchor with its round. The first round is in the given order, and later ones expand."""
        for round_ in itertools.count():
            if self._barren.issuperset(anchor.id for anchor in anchors):
                return
            for anchor in expansion_order(anchors) if round_ else anchors:
                if anchor.id not in self._barren and self._uses[anchor.id] <= round_:
                    yield anchor, round_
