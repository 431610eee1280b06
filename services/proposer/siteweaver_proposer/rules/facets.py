"""The ways in which a listing can be filtered and sorted, from its links, menus and selects."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from siteweaver.pages.addresses import bare, canonical, is_paging, picks_page, settings
from siteweaver.pages.forms import form_of, is_select
from siteweaver.pages.layout import caption, plain_label, shown_name
from siteweaver.pages.lists import record_entries
from siteweaver.pages.outline import Branch
from siteweaver.v1.map_pb2 import Transition
from siteweaver.v1.page_pb2 import Action, Node, Target
from siteweaver_proposer.rules.legs import Kind, Leg, Legs
from siteweaver_proposer.rules.views import View

_SORT = re.compile(r"(?i)sort|^order(ing|_?by| by)?$|^o$")
_OTHER_FORMS = {"feed", "export", "format", "diff"}
_NOT_A_FILTER = re.compile(
    r"(?i)view|lang\w*|locale|layout|style|\w*mode|print\w*|theme|title|oldid|q|dir|from|until|group(ing|_?by)"
)
_NO_CHOICE = re.compile(
    r"(?i)(all|any|none|no|default|choose|select|clear|reset|search|relevanc[ey]|featured|sort menu)\b.*|\W*|.{41,}"
    r"|[-–—].*[-–—]|don.t care|not selected"
)
_EMPTY = re.compile(r"^0 | \(?0\)?$")


@dataclass(frozen=True, eq=False)
class Choice:
    """One value of one filter, or one order."""

    facet: str
    """What the site calls the filter."""
    key: str
    """Its parameter. Two choices of one key exclude each other."""
    value: str
    parameter: str
    """What the address has once it is chosen: `key=value`, or just the key where the value is not known."""
    action: Action
    scrolls: int
    opener: Leg | None = None
    submit: Action | None = None
    by_column: bool = False
    on_record: bool = False
    """It is a tag on one of the entries, so another filter may take it off the page."""

    @property
    def sorts(self) -> bool:
        return self.by_column or _is_order(self.key, self.facet)


def _is_order(key: str, label: str) -> bool:
    return bool(_SORT.search(bare(key)) or _SORT.search(label))


def _target(node: Node) -> Target:
    # A filter's address changes with every other filter, so the control is known by its name.
    return Target(role=node.role, name=node.name, slot=node.slot)


def choices(view: View, legs: Legs) -> list[Choice]:
    """What a listing offers. An order that was seen in the menu of one listing holds for all of its template."""
    refining = [one for one in legs.views.transitions if _stays(one)]
    tried = {(one.fills[-1] if one.fills else one.action).target.slot: one for one in refining}
    found = [*_link_choices(view, None, tried), *_select_choices(view, None, tried)]
    for sibling in legs.views.of_template[view.template]:
        for opener in (leg for leg in legs.of(sibling) if leg.kind is Kind.OPEN):
            offered = [*_link_choices(opener.to, opener, tried), *_select_choices(opener.to, opener, tried)]
            found += [choice for choice in offered if sibling is view or choice.sorts]
    # Changing what the page's own address has chosen would undo the way to it.
    fixed = {key for key, _ in settings(view.url)}
    # A category that has a heading of its own is a place, and no filter.
    places = {
        leg.action.target.slot
        for leg in legs.of(view)
        if leg.kind is Kind.MENU and leg.to.template == view.template and leg.to.subject != view.subject
    }
    found = [choice for choice in found if choice.action.target.slot not in places]
    distinct: dict[tuple[str, str], Choice] = {}
    for choice in found:
        if choice.key not in fixed and not _NO_CHOICE.fullmatch(choice.value):
            distinct.setdefault((choice.key, choice.value), choice)
    return list(distinct.values())


def _stays(transition: Transition) -> bool:
    """Whether a transition changed the parameters of a page and nothing else."""
    before, after = transition.before.url, transition.after.url
    return canonical(before).path == canonical(after).path and bool(settings(after) - settings(before))


def _link_choices(view: View, opener: Leg | None, tried: dict[str, Transition]) -> Iterator[Choice]:
    records = {entry for entry in record_entries(view.root) if not _is_option(entry, view)}
    # A record's own tag may be a filter too.
    in_records = {b for b in view.own if records.intersection(b.ancestors())}
    controls = [b for b in view.own if b.node.control and (b not in in_records or _stays_on(view, b.node))]
    links = {b: settings(b.node.href) - settings(view.url) for b in controls if _stays_on(view, b.node)}
    links = {b: changed for b, changed in links.items() if not any(_leaves_the_list(key) for key, _ in changed)}
    # Links spell out the listing's defaults beside the one thing that they change.
    distinct = set(links.values())
    usual = Counter(pair for changed in distinct for pair in changed)
    signed = any(value.startswith("-") for _, value in usual)
    for branch in controls:
        node, label = branch.node, caption(shown_name(branch.node))
        own = [
            pair
            for pair in links.get(branch, ())
            if usual[pair] <= max(1, len(distinct) // 3) and not is_paging(pair[0])
        ]
        transition = tried.get(node.slot) if node.role != "textbox" else None
        if len(own) == 1 and not _NOT_A_FILTER.fullmatch(bare(own[0][0])):
            key, value = own[0]
        elif (
            not node.href
            and branch not in in_records
            and transition
            and transition.action.name == "click"
            and not transition.fills
            and not _applies_a_form(branch)
        ):
            key, value = _changed_key(transition, opener.label if opener else "sort"), ""
        else:
            continue
        if "active" in node.markup or {"current", "checked", "selected"} & set(node.states) or _EMPTY.search(node.name):
            continue
        # "2 Closed" counts the closed ones, as its parameter is a plain word. "4 stars" and "Size 10" are values.
        label = plain_label(label) if re.fullmatch(r"[A-Za-z_]{3,}", value) else label
        by_column = branch.within("columnheader") is not None
        if by_column and (signed or "sc" in value[-2:]):
            label += ", descending" if re.search(r"^-|desc$", value) else ", ascending"
        facet = opener.label if opener else key if branch in in_records else _caption(branch, view) or key
        action = Action(name="click", target=_target(node))
        yield Choice(
            facet,
            key,
            label,
            f"{key}={value}" if value else key,
            action,
            view.scrolls_to(node),
            opener,
            None,
            by_column,
            branch in in_records,
        )


def _applies_a_form(branch: Branch) -> bool:
    """Such a button spells out what its form's fields hold, and chooses nothing itself."""
    form = form_of(branch)
    return form is not None and bool(form.fields) and form.submits == [branch.node]


def _changed_key(transition: Transition, hint: str) -> str:
    """The parameter that a choice set. Others may have been spelled out along with it."""
    keys = sorted(key for key, _ in settings(transition.after.url) - settings(transition.before.url))
    return next((key for key in keys if hint.lower() in key.lower()), keys[0])


def _stays_on(view: View, link: Node) -> bool:
    return bool(link.href) and canonical(link.href).path == canonical(view.url).path


def _is_option(entry: Branch, view: View) -> bool:
    """A header row, or a filter's value with its count, looks like a record but leads nowhere else."""
    return all(_stays_on(view, leaf.node) for leaf in entry.leaves() if leaf.node.href)


def _caption(branch: Branch, view: View) -> str:
    """The name of the group that a control is in, or the term or small heading just before it."""
    for holder in branch.ancestors():
        if holder.role in ("group", "navigation", "radiogroup") and holder.node.name:
            return re.sub(r"(?i)^filter(s| by)? ?| filters?$", "", holder.node.name)
        if holder.role in ("definition", "list") and holder.parent:
            before = holder.parent.children[: holder.parent.children.index(holder)]
            heading = next((one for one in reversed(before) if one.role != holder.role), None)
            names = (
                [leaf.node.name for leaf in heading.leaves()] if heading and heading.role in ("term", "heading") else []
            )
            if names and names[0] != view.subject:
                return plain_label(names[0])
    return ""


def _leaves_the_list(key: str) -> bool:
    """Beside a list, `view` mostly chooses between a grid and rows, and `section` narrows it."""
    return bare(key) in _OTHER_FORMS or (picks_page(key) and bare(key) not in ("view", "section"))


def _select_choices(view: View, opener: Leg | None, tried: dict[str, Transition]) -> Iterator[Choice]:
    selects = [one for one in view.own if is_select(one.node)]
    orders = [one.node for one in selects if _is_order(one.node.markup.get("name", ""), one.node.name)]
    for branch in selects:
        node, form, transition = branch.node, form_of(branch), tried.get(branch.node.slot)
        # Another select with the first order's options breaks its ties or groups the rows. It filters nothing.
        if orders and node is not orders[0] and node.options == orders[0].options:
            continue
        key = node.markup.get("name", node.name)
        button = form.submits[0] if form and form.reads and form.submits else None
        if is_paging(key) or _NOT_A_FILTER.fullmatch(bare(key)) or not (transition or button):
            continue
        submits_itself = transition is not None and not transition.fills
        submit = Action(name="click", target=_target(button)) if button and not submits_itself else None
        for option in (one for one in node.options if one != node.value and not _EMPTY.search(one)):
            typing = Action(name="type", value=option, target=_target(node))
            yield Choice(
                plain_label(node.name),
                key,
                caption(option),
                key if not transition or (form and form.reads) else _changed_key(transition, key),
                typing,
                view.scrolls_to(node),
                opener,
                submit,
            )
