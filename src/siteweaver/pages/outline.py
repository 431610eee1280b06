"""A page's flat list of nodes as a tree."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from siteweaver.v1.page_pb2 import Node

CELLS = ("cell", "gridcell", "columnheader", "rowheader")


@dataclass(eq=False)
class Branch:
    """A node with its place among the others."""

    node: Node
    parent: Branch | None = field(default=None, repr=False)
    children: list[Branch] = field(default_factory=list, repr=False)

    @property
    def role(self) -> str:
        """The node's role."""
        return self.node.role

    def walk(self) -> Iterator[Branch]:
        """This branch and all below it, in document order."""
        stack = [self]
        while stack:
            yield (branch := stack.pop())
            stack.extend(reversed(branch.children))

    def ancestors(self) -> Iterator[Branch]:
        """The enclosing branches, nearest first."""
        branch = self.parent
        while branch:
            yield branch
            branch = branch.parent

    def within(self, *roles: str) -> Branch | None:
        """The nearest enclosing branch with one of these roles."""
        return next((branch for branch in self.ancestors() if branch.role in roles), None)

    def leaves(self) -> list[Branch]:
        """The text, controls and images in it. A heading counts as one."""
        if self.role in ("text", "heading", "img") or self.node.control:
            return [self]
        return [leaf for child in self.children for leaf in child.leaves()]


def outline(nodes: Iterable[Node]) -> Branch:
    """The root of the tree that the nodes' depths describe."""
    path = [Branch(Node(role="document", depth=-1))]
    for node in nodes:
        while path[-1].node.depth >= node.depth:
            path.pop()
        branch = Branch(node, path[-1])
        path[-1].children.append(branch)
        path.append(branch)
    return path[0]
