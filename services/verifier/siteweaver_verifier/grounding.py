"""Whether a student could have produced each step from the input that it will be given, and needs each."""

import re
from collections.abc import Sequence
from itertools import pairwise

from siteweaver import actions
from siteweaver.checks import contains
from siteweaver.pages.addresses import canonical
from siteweaver.pages.outline import outline
from siteweaver.v1.data_pb2 import Step, Task, Trajectory
from siteweaver.v1.page_pb2 import Page


def text_in_view(page: Page) -> str:
    """All that a page's tree says, unquoted."""
    shown = (node for node in page.nodes if node.in_view)
    return "\n".join([page.title, *(" ".join([n.name, n.value, n.markup.get("shown", ""), *n.options]) for n in shown)])


def ungrounded(task: Task, steps: Sequence[Step], pages: Sequence[Page]) -> str:
    """What a step uses that neither the task nor the pages so far have shown. Empty if there is nothing."""
    known = task.text
    for number, (step, page) in enumerate(zip(steps, pages, strict=True), 1):
        action, in_view = step.action, text_in_view(page)
        known += f"\n{page.url}\n{in_view}"
        if action.name in actions.ON_ELEMENT and f"[{action.element}] {action.target.role}" not in page.text:
            return f"step {number}: its target is not in the tree"
        if action.name in ("type", "goto") and not contains(known, action.value):
            return f"step {number}: “{action.value}” comes from neither the task nor a page"
        if action.name == "none" and not contains(in_view, action.value):
            return f"step {number}: the answer is not in view"
        if unseen := [quote for quote in re.findall("“([^“”]*)”", step.reasoning) if not contains(known, quote)]:
            return f"step {number}: the reasoning names “{unseen[0]}”, which has not been seen"
    return ""


def padding(trajectory: Trajectory, pages: Sequence[Page]) -> str:
    """A step that the pair could do without. Empty if each is needed."""
    steps = trajectory.steps
    answer = steps[-1].action.value if steps[-1].action.name == "none" else ""
    for i, (step, following) in enumerate(pairwise(steps)):
        page, target = pages[i], following.action.target
        submits = trajectory.HasField("sent") and i == len(steps) - 2
        if (page.url, page.text) == (pages[i + 1].url, pages[i + 1].text) and not submits:
            return f"step {i + 1} changes nothing"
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
