"""Whether a pair needs each of its steps."""

from collections.abc import Sequence
from itertools import pairwise

from siteweaver.pages.addresses import canonical
from siteweaver.pages.outline import outline
from siteweaver.v1.data_pb2 import Trajectory
from siteweaver.v1.page_pb2 import Page


def padding(trajectory: Trajectory, pages: Sequence[Page]) -> str:
    """A step that the pair could do without. Empty if each is needed."""
    steps = trajectory.steps
    answer = steps[-1].action.value if steps[-1].action.name == "none" else ""
    sights = [(page.url, page.text) for page in pages]
    for i, (step, following) in enumerate(pairwise(steps)):
        page, target = pages[i], following.action.target
        submits = trajectory.HasField("sent") and i == len(steps) - 2
        if sights[i] == sights[i + 1] and not submits:
            return f"step {i + 1} changes nothing"
        if (first := sights.index(sights[i + 1])) < i and not submits:
            return f"steps {first + 1} to {i + 1} come back to where they began"
        same_link = (
            n for n in page.nodes if n.id and n.name == target.name and canonical(n.href) == canonical(target.href)
        )
        if target.href and step.action.name != "type" and any(same_link):
            return f"step {i + 1} leads to a link that was in view before it"
        if answer and i == len(steps) - 2 and _entry_shows(page, step.action.element, answer):
            return f"step {i + 1} opens an entry that showed the answer already"
    return ""


def _entry_shows(page: Page, element: int, answer: str) -> bool:
    clicked = next((branch for branch in outline(page.nodes).walk() if element and branch.node.id == element), None)
    entry = clicked and clicked.within("listitem", "row")
    return entry is not None and any(leaf.node.in_view and leaf.node.name == answer for leaf in entry.leaves())
