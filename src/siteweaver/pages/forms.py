"""The forms of a page, and which of their fields are search boxes."""

import re
from dataclasses import dataclass

from siteweaver.pages.outline import Branch
from siteweaver.v1.page_pb2 import Node

_SEARCH_NAME = re.compile(r"q|s|query|search.*|keywords?|term", re.IGNORECASE)
_SEARCH_LABEL = re.compile(r"search|find|such|recherch|busca|cerca|zoek|поиск|検索|搜索|검색", re.IGNORECASE)


@dataclass(frozen=True)
class Form:
    """A form's usable controls."""

    node: Node
    fields: list[Node]
    """Those that take text or a choice."""
    submits: list[Node]

    @property
    def reads(self) -> bool:
        """Whether it is submitted by GET."""
        return self.node.markup.get("method") == "get"


def is_select(node: Node) -> bool:
    """Whether `type` picks one of its options."""
    return node.markup.get("tag") == "select"


def other_options(select: Node) -> list[str]:
    """What a select could be changed to. Its first option is often "any", so that comes last."""
    return [one for one in select.options[1:] + select.options[:1] if one and one != select.value]


def takes_text(node: Node) -> bool:
    """Whether `type` writes into it."""
    typed = node.role in ("textbox", "searchbox", "spinbutton") or (
        node.role == "combobox" and node.markup.get("tag") == "input"
    )
    return typed and not {"readonly", "disabled"} & set(node.states)


def is_search_box(node: Node) -> bool:
    """Whether it is a field for search words."""
    named = _SEARCH_NAME.fullmatch(node.markup.get("name", "")) or _SEARCH_LABEL.search(node.name)
    return takes_text(node) and node.markup.get("tag") == "input" and (node.role == "searchbox" or bool(named))


def form_of(branch: Branch) -> Form | None:
    """The form that a control belongs to."""
    form = next((one for one in branch.ancestors() if one.node.markup.get("tag") == "form"), None)
    if not form:
        return None
    controls = [one.node for one in form.walk() if one.node.control and "disabled" not in one.node.states]
    return Form(
        form.node,
        fields=[node for node in controls if takes_text(node) or is_select(node)],
        submits=[node for node in controls if node.markup.get("type") in ("submit", "image")],
    )
