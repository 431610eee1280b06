"""Which transition each of a teacher's proposals starts from (appendix C of the paper), and which proposals stand."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from siteweaver.likeness import Wordings
from siteweaver.v1.data_pb2 import Anchor, Task

_MOST_SHOWN = 6


def expansion_order(anchors: Sequence[Anchor]) -> list[Anchor]:
    """Shallow states first, and among those the best connected."""
    return sorted(anchors, key=lambda anchor: (anchor.depth, -anchor.degree))


class Proposals:
    """What has come of each anchor. It must be given the proposals in the order in which they were asked for."""

    def __init__(self) -> None:
        self.count = 0
        self.replaced: Counter[str] = Counter()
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
        """Whether a proposal becomes a task. An anchor that gave none is not used again."""
        self.count += 1
        self._uses[task.anchor] += 1
        if task.text and not self._wordings.has_like(task.text):
            return True
        self.replaced["duplicate" if task.text else "unusable"] += 1
        self._barren.add(task.anchor)
        return False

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
