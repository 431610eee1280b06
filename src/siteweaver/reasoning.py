"""A step's reasoning is a thought, and then a sentence that names the action. Only the thought is ever a model's."""

import re

from siteweaver.pages.layout import shown_name
from siteweaver.v1.page_pb2 import Action, Node, Page

_LONGEST_QUOTE = 60


def doing(action: Action, node: Node) -> str:
    """An action on a control, as a predicate: `click “Orders” [4]`."""
    name = shown_name(node)
    control = f"“{name}” [{node.id}]" if 0 < len(name) <= _LONGEST_QUOTE else f"[{node.id}]"
    if action.name != "type":
        return f"{'click' if action.name == 'click' else 'point at'} {control}"
    if node.options and node.markup.get("tag") == "select":
        return f"choose “{action.value}” in {control}"
    return f"type “{action.value}” into {control}{' and press Enter' if action.enter else ''}"


def tidied(text: str) -> str:
    """A model's prose on one line, with the quotation marks that the checks look for."""
    return re.sub(r'(?<!\w)"([^"]+)"(?!\w)', r"“\1”", " ".join(text.split()))


def reasoning(thought: str, action: Action, page: Page) -> str:
    """Ids change between runs, so the thought loses its own, and the one that is added can be rebound."""
    thought = re.sub(r"(“[^”]*”)| ?\[\d+]", lambda found: found[1] or "", tidied(thought))
    thought += "." * bool(re.search(r"[\w)]”?$", thought))
    node = next((node for node in page.nodes if node.id and node.id == action.element), None)
    return f"{thought} I {doing(action, node)}." if node else thought


def thought_of(text: str) -> str:
    """A reasoning without its closing sentence."""
    return re.sub(r"(?<=[.!?”]) I (click|point at|choose|type) .*\[\d+]( and press Enter)?\.$", "", text)
