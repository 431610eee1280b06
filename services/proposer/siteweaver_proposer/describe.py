"""Says what a page shows and what a transition does, for the prior samples."""

import re
import zlib
from dataclasses import dataclass
from typing import Protocol

from siteweaver.pages import facts
from siteweaver.pages.addresses import canonical
from siteweaver.pages.forms import is_search_box, is_select, takes_text
from siteweaver.pages.layout import content, shown_name, subject
from siteweaver.pages.lists import main_list
from siteweaver.pages.outline import Branch, outline
from siteweaver.v1.map_pb2 import Transition
from siteweaver.v1.page_pb2 import Node, Page
from siteweaver_proposer.rules import wording
from siteweaver_proposer.rules.english import listed, quoted, sentence

_MOST_NAMED = 6
_REGIONS = {"banner": "header", "navigation": "navigation", "complementary": "sidebar", "contentinfo": "footer"}
_ROLES = {
    "combobox": "drop-down",
    "searchbox": "search box",
    "textbox": "text field",
    "clickable": "control",
    "menuitem": "menu entry",
    "spinbutton": "number field",
    "radio": "option",
}


@dataclass(frozen=True)
class PageAccount:
    """What one look at a state gives. The question is empty when the page has no fact to ask for."""

    source: str
    description: str
    question: str
    answer: str


@dataclass(frozen=True)
class TransitionAccount:
    """What one look at a transition gives. `change` does not mention the action."""

    source: str
    element: str
    change: str


class Describer(Protocol):
    """The judgement of what is worth saying about a state or a transition."""

    async def page(self, page: Page, screenshot: str) -> PageAccount: ...

    async def transition(self, transition: Transition, before: Page, after: Page, marked: str) -> TransitionAccount:
        """`marked` is the blob of the screenshot before, with the control marked."""


class RulesDescriber:
    """Describes from the tree alone, and only what is in view."""

    async def page(self, page: Page, screenshot: str) -> PageAccount:
        root = _in_view(page)
        topic = subject(page, root)
        regions = [
            _region(branch, page) for branch in root.walk() if branch.role in _REGIONS and not branch.within(*_REGIONS)
        ]
        more = "The page goes on below the view." if page.below else ""
        parts = [
            f"This page is titled {quoted(page.title)}." if page.title else "",
            *_content(page, root),
            *regions[:5],
            more,
        ]
        description = " ".join(filter(None, parts))
        # A row's facts belong to that row's item, which may be held out of training.
        own = [
            f
            for f in facts.facts(page)
            if f.node.in_view and not f.row and (f.label == facts.PRICE or f.label in page.text)
        ]
        if own:
            fact = own[zlib.crc32(page.url.encode()) % len(own)]
            return PageAccount(
                "rules",
                description,
                sentence(
                    wording.ask(
                        fact,
                        quoted(topic) if fact.label == facts.PRICE else "",
                        "" if fact.label == facts.PRICE else " on this page",
                    )
                ),
                fact.value,
            )
        heading = next((b for b in content(root) if b.role == "heading" and b.node.markup.get("level") == "1"), None)
        return PageAccount("rules", description, "What is the main heading of this page?" if heading else "", topic)

    async def transition(self, transition: Transition, before: Page, after: Page, marked: str) -> TransitionAccount:
        action = transition.action
        control = next((node for node in before.nodes if action.element and node.id == action.element), None)
        effect, change = _effect(transition, before, after)
        if control is None:
            return TransitionAccount("rules", "", change)
        if action.name == "type":
            use = "Choosing one of its options" if is_select(control) else "Typing into it and pressing Enter"
        else:
            use = "Pointing at it" if action.name == "hover" else "Clicking it"
        use = f"Filling in the form and {use.lower()}" if transition.fills else use
        return TransitionAccount("rules", f"The marked element is {_control(control)}. {use} {effect}.", change)


def _in_view(page: Page) -> Branch:
    return outline(node for node in page.nodes if node.in_view)


def _has_dialog(page: Page) -> bool:
    return any(node.role in ("dialog", "alertdialog") and node.in_view for node in page.nodes)


def _control(node: Node) -> str:
    role = "search box" if is_search_box(node) else _ROLES.get(node.role, node.role)
    return f"the {quoted(shown_name(node))} {role}" if node.name else f"an unlabelled {role}"


def _some(names: list[str]) -> str:
    names = list(dict.fromkeys(name for name in names if re.search(r"\w", name) and len(name) < 80))
    return listed([*map(quoted, names[:_MOST_NAMED]), *(["more"] if names[_MOST_NAMED:] else [])])


def _region(branch: Branch, page: Page) -> str:
    controls = [one.node for one in branch.walk() if one.node.id]
    if not (names := _some([shown_name(node) for node in controls])):
        return ""
    height = page.view_height or 720
    if all(node.box.y < height / 5 for node in controls):
        side = " at the top"
    else:
        side = " on the left" if all(node.box.x + node.box.width < 330 for node in controls) else ""
    return f"The {_REGIONS[branch.role]}{side} offers {names}."


def _content(page: Page, root: Branch, said: str = "") -> list[str]:
    body = list(content(root))
    parts = []
    if dialog := next((b for b in root.walk() if b.role in ("dialog", "alertdialog")), None):
        parts.append(f"A dialog{f' named {quoted(dialog.node.name)}' if dialog.node.name else ''} is open.")
    entries = main_list(root)
    names = [item.name for item in entries.items] if entries and entries.items[1:] else []
    if headings := _some([b.node.name for b in body if b.role == "heading" and b.node.name not in (*names, said)]):
        parts.append(f"Its headings are {headings}." if " and " in headings else f"Its heading is {headings}.")
    if columns := _some(
        [leaf.node.name for b in body if b.role == "columnheader" for leaf in b.leaves()[:1] if leaf.role != "checkbox"]
    ):
        parts.append(f"A table has the columns {columns}.")
    if _some(names):
        parts.append(f"It lists {_some(names)}.")
    if labels := _some([f.label for f in facts.facts(page) if f.node.in_view and not f.row and f.label in page.text]):
        parts.append(f"It states {labels}.")
    if fields := _some([b.node.name for b in body if b.node.id and (takes_text(b.node) or is_select(b.node))]):
        parts.append(f"It has fields for {fields}.")
    if buttons := _some([shown_name(b.node) for b in body if b.node.id and b.role == "button" and not b.within("row")]):
        parts.append(f"Its buttons include {buttons}.")
    return parts


def _effect(transition: Transition, before: Page, after: Page) -> tuple[str, str]:
    """What the control does, as a predicate, and what changed, as sentences."""
    if transition.HasField("held"):
        # The site's answer was never seen, so nothing is said about how the page changes.
        held = transition.held
        values = f", submitting {_some(list(held.values))}" if _some(list(held.values)) else ""
        return f"asks the site for a change, by a {held.method} request to {canonical(held.url).path}{values}", ""
    old, new = canonical(before.url), canonical(after.url)
    root = _in_view(after)
    topic, shows = quoted(subject(after, root) or new.path), " ".join(_content(after, root, subject(after, root)))
    if old.path != new.path or (
        old != new and subject(before, outline(before.nodes)) != subject(after, outline(after.nodes))
    ):
        tab = " in a new tab" if transition.new_tab else ""
        return f"opens the page {topic}{tab}", f"The page {topic} opens{tab}. {shows}".strip()
    if old != new:
        changed = (
            listed([f"{key}={value}" for key, value in sorted(new.query - old.query) if value][:3])
            or "fewer parameters"
        )
        return (
            "changes what the page lists or how it is shown",
            f"The page stays {topic}, and its address now has {changed}. {shows}".strip(),
        )
    if _has_dialog(before) and not _has_dialog(after):
        return "closes the dialog", f"The dialog closes, and the page {topic} can be used again."
    known = {(node.slot, node.name) for node in before.nodes if node.in_view}
    fresh = [
        node
        for node in after.nodes
        if node.in_view and (node.slot, node.name) not in known and (node.control or node.role in ("text", "heading"))
    ]
    if not (names := _some([shown_name(node) for node in fresh])):
        return "changes the page in place", ""
    kind = "a dialog" if _has_dialog(after) else "a menu" if all(n.control for n in fresh) else "more content"
    return f"brings up {kind} with {names}", f"The address stays the same, and {kind} appears with {names}."
