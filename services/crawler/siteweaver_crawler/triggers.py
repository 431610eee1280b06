"""Lists what can be tried in a state, as the crawl actions of the paper's table 7."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from siteweaver.pages.addresses import canonical
from siteweaver.pages.forms import form_of, is_search_box, is_select, takes_text
from siteweaver.pages.layout import is_furniture
from siteweaver.pages.lists import are_numbered, item_lists
from siteweaver.pages.outline import Branch, outline
from siteweaver.v1.page_pb2 import Node, Page, Target
from siteweaver_crawler.compare import Mark, mark_of

_FILE = re.compile(
    r"\.(pdf|zip|gz|tgz|bz2|xz|7z|bundle|exe|dmg|csv|xlsx?|docx?|pptx?|rss|atom|xml|json|txt|ics|patch|diff|png|jpe?g|gif|svg|webp|mp[34])$",
    re.IGNORECASE,
)
_FEED = re.compile(r"(feed|format|export)=(atom|rss|json|xml|csv|xlsx)", re.IGNORECASE)
_REARRANGES = re.compile(
    r"(toggle|collapse|hide|expand) (the )?(side|section|bread|theme)|(dark|light) (mode|theme)", re.IGNORECASE
)
_LONGEST_MENU = 60
_MOST_SAMPLES = 8


class Way(StrEnum):
    """How a trigger is set off."""

    FOLLOW = "follow"
    """A click on a link to another address."""
    CLICK = "click"
    HOVER = "hover"
    FILL = "fill"
    SELECT = "select"
    SUBMIT = "submit"
    SCROLL = "scroll"


@dataclass(frozen=True, slots=True)
class Trigger:
    """One thing to try in one state."""

    source: str
    id: str
    way: Way
    target: Target
    furniture: bool = False
    """It is in a header, menu, sidebar or footer."""
    repeated: bool = False
    """It is one of a run of like controls that differ only in their data."""
    leads: bool = False
    """It opens an item of a list."""
    minor: bool = False
    """It is a tool of an editing form, a footer's, or a link in running text."""
    searches: bool = False
    opens: bool = False
    """It says that it opens a menu, a panel or a tab."""


def _way(branch: Branch, page: Page) -> Way | None:
    node, form = branch.node, form_of(branch)
    if node.href and not node.href.startswith("javascript:"):
        is_file = "download" in node.markup or _FILE.search(canonical(node.href).path) or _FEED.search(node.href)
        if is_file or not node.href.startswith("http"):
            return None
        if canonical(node.href) != canonical(page.url):
            return Way.FOLLOW
        # A link to this very page does something only by script.
        return Way.CLICK if "#" in node.href else None
    if is_search_box(node):
        return Way.FILL
    if is_select(node):
        return Way.SELECT if len(node.options) > 1 and (not form or form.reads or not form.submits) else None
    if takes_text(node):
        return Way.FILL if node.markup.get("type") != "password" and (not form or not form.submits) else None
    if node.markup.get("type") in ("file", "reset", "color"):
        return None
    if form and node in form.submits:
        # Enter in a search box, or a choice in a select, submits a form that has nothing else.
        covered = form.fields and all(is_search_box(f) or (is_select(f) and form.reads) for f in form.fields)
        has_password = any(field.markup.get("type") == "password" for field in form.fields)
        return None if covered or has_password else Way.SUBMIT
    return Way.CLICK


def _is_repeated(page: Page, nodes: list[Node], *, in_records: bool) -> bool:
    if len(nodes) == 1 or len(nodes) > _LONGEST_MENU or in_records:
        return len(nodes) > 1
    if hrefs := [node.href for node in nodes if node.href]:
        # Links that stay on this path and change one parameter are the values of a filter.
        here = canonical(page.url)
        changes = [{key for key, _ in canonical(href).query - here.query} for href in hrefs]
        refine = (
            all(canonical(href).path == here.path for href in hrefs)
            and len(set().union(*changes) & {"action", "do", "page", "view", "tab"}) == 0
        )
        return are_numbered(hrefs) or refine
    return nodes[0].role in ("radio", "option", "checkbox", "menuitemradio")


def triggers(state: str, page: Page, revealed: frozenset[Mark] | None) -> Iterator[Trigger]:
    """Everything to try on a surveyed page. In a menu or dialog, that is only what it `revealed`."""
    root = outline(page.nodes)
    lists = item_lists(root)
    leads = {id(item.link) for one in lists for item in one.items if one.items[1:] or item.entry.role == "row"}
    records = {item.entry for one in lists if one.has_details and len(one.items) > 1 for item in one.items}
    prose = {node.line for node in page.nodes if node.role == "text" and len(node.name.split()) > 2}
    by_slot: dict[str, list[Branch]] = defaultdict(list)
    for branch in root.walk():
        node = branch.node
        if node.control and "disabled" not in node.states and (revealed is None or mark_of(node) in revealed):
            by_slot[node.slot].append(branch)
    offered = set()
    for branches in by_slot.values():
        entries = {
            next((up for up in (b, *b.ancestors()) if up in records or up.role == "row"), None) for b in branches
        }
        repeated = _is_repeated(page, [b.node for b in branches], in_records=None not in entries and len(entries) > 1)
        for branch in _sample(branches) if repeated else branches:
            node, way = branch.node, _way(branch, page)
            hovers = "hides" in node.markup and "collapsed" not in node.states and "popup" not in node.markup
            for one in filter(None, [Way.HOVER if hovers else None, way]):
                if (key := f"{one} {node.slot} {node.name} {node.href}") not in offered:
                    offered.add(key)
                    yield Trigger(
                        state,
                        key,
                        one,
                        Target(role=node.role, name=node.name, href=node.href, slot=node.slot),
                        furniture=is_furniture(branch),
                        repeated=repeated,
                        leads=id(node) in leads,
                        minor=_is_minor(branch, one) or (node.line in prose and id(node) not in leads),
                        searches=is_search_box(node),
                        opens="collapsed" in node.states or "popup" in node.markup or node.role in ("tab", "combobox"),
                    )
    if page.below and revealed is None:
        yield Trigger(state, "scroll", Way.SCROLL, Target(), minor=True)


def _is_minor(branch: Branch, way: Way) -> bool:
    form = form_of(branch)
    in_editor = form is not None and not form.reads and way is Way.CLICK and not branch.within("row")
    in_footer = any(up.role == "contentinfo" or up.node.name.lower() == "footer" for up in branch.ancestors())
    rearranges = way is Way.CLICK and _REARRANGES.search(branch.node.name) is not None
    return (
        in_editor or in_footer or rearranges or not re.search(r"[^\W\d]", branch.node.name) and not branch.within("row")
    )


def _sample(branches: list[Branch]) -> list[Branch]:
    """A few of a run of like controls: those that stand out by their address, then some from all over the list."""

    def kind(branch: Branch) -> object:
        address = canonical(branch.node.href)
        return len(address.segments), frozenset(key for key, _ in address.query), branch.role

    unusual = {kind(branch): branch for branch in reversed(branches)}.values()
    chosen = {*unusual, *branches[:2], *branches[:: max(1, len(branches) // 4)]}
    if len({re.sub(r"\d+", "", branch.node.name) for branch in branches}) <= _MOST_SAMPLES:
        chosen.update({re.sub(r"\d+", "", branch.node.name): branch for branch in reversed(branches)}.values())
    return [branch for branch in branches if branch in chosen][: 2 * _MOST_SAMPLES]
