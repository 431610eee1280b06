"""Pages and steps as a teacher is shown them. Each is as short as its judgement allows."""

from collections.abc import Callable, Iterator, Sequence

from siteweaver.actions import ON_ELEMENT
from siteweaver.formats.messages import recalled
from siteweaver.pages import tree
from siteweaver.pages.addresses import canonical
from siteweaver.pages.outline import CELLS, Branch, outline
from siteweaver.teacher.client import Verbatim
from siteweaver.v1.data_pb2 import Step
from siteweaver.v1.page_pb2 import Action, Node, Page

_LONGEST_NAME = 80


def view(page: Page) -> Verbatim:
    """The tree that a student gets."""
    return Verbatim(page.text)


def excerpt(page: Page, start: Page, reach: Callable[[Node], bool]) -> Verbatim:
    """The nodes within reach, for reading: no ids, no footer, and none of the menus that the start page has as well."""
    everywhere = {_identity(node) for node in start.nodes if node.control}
    if canonical(page.url) == canonical(start.url):
        everywhere.clear()

    def kept(branch: Branch) -> Iterator[Node]:
        if (node := branch.node).role == "contentinfo":
            return
        inner = [node for child in branch.children for node in kept(child)]
        says_something = not branch.children or node.control or node.role in ("heading", *CELLS)
        if inner or (says_something and reach(node) and _identity(node) not in everywhere):
            yield from (node, *inner)

    shown = Page(title=page.title, notes=page.notes)
    shown.nodes.extend(node for branch in outline(page.nodes).children for node in kept(branch))
    for node in shown.nodes:
        node.id, node.in_view = 0, True
    return Verbatim(tree.render(shown))


def _identity(node: Node) -> tuple[str, ...]:
    return node.slot, node.name, node.href, node.value, *node.states


def shortened(text: Verbatim, most: int) -> Verbatim:
    """Whole lines from the beginning."""
    return text if len(text) <= most else Verbatim(text[:most].rpartition("\n")[0] + "\n(the page goes on)")


def deed(action: Action) -> Verbatim:
    """An action, with its control's name in place of an id."""
    if action.name in ON_ELEMENT:
        return Verbatim(recalled(action, tree.quote))
    return Verbatim(f"{action.name} {tree.quote(action.value)}" if action.value else action.name)


def deed_on(page: Page, action: Action) -> Verbatim:
    """Of a list's many "Edit" buttons, this also says whose it is."""
    named = (node for node in page.nodes if (node.role, node.name) == (action.target.role, action.target.name))
    has_twin = any(node.id != action.element and (not node.href or node.href != action.target.href) for node in named)
    clicked = (branch for branch in outline(page.nodes).walk() if has_twin and branch.node.id == action.element > 0)
    entry = next((branch.within("listitem", "row", "article") for branch in clicked), None)
    leaves = [leaf.node for leaf in entry.leaves() if leaf.node.name not in ("", action.target.name)] if entry else []
    lead = sorted(leaves, key=lambda node: node.role not in ("heading", "link"))[:1]
    return Verbatim(deed(action) + "".join(f" in {tree.quote(node.name[:_LONGEST_NAME])}" for node in lead))


def deeds(steps: Sequence[Step], pages: Sequence[Page]) -> list[Verbatim]:
    """Each step's action, after the title of its page wherever that has changed."""
    titles = [step.observation.title for step in steps]
    return [
        Verbatim(f"on {tree.quote(title[:_LONGEST_NAME])}: " * (title != before) + deed_on(page, step.action))
        for step, page, title, before in zip(steps, pages, titles, [None, *titles], strict=False)
    ]
