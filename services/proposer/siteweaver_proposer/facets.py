"""The ways in which a listing can be filtered and sorted, from its links, menus and selects."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from siteweaver.pages.addresses import canonical, is_paging, settings
from siteweaver.pages.forms import form_of, is_select
from siteweaver.pages.layout import plain_label, shown_name
from siteweaver.pages.outline import Branch
from siteweaver.v1.map_pb2 import Transition
from siteweaver.v1.page_pb2 import Action, Node, Target
from siteweaver_proposer.legs import Kind, Leg, Legs
from siteweaver_proposer.views import View, Views

_SORT = re.compile(r"sort|order", re.IGNORECASE)
_NOT_A_FILTER = re.compile(
    r"action|do|tab|view|lang\w*|locale|layout|style|format|feed|export|\w*mode|print\w*|theme|title|diff|\w*id|q|dir|from|until|redirect",
    re.IGNORECASE,
)
_NO_CHOICE = re.compile(
    r"(all|any|none|no|default|choose|select|clear|reset|relevanc[ey]|featured)\b.*|\W*", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class Choice:
    """One value of one filter, or one order."""

    facet: str
    """What the site calls the filter."""
    key: str
    """Its parameter. Two choices of one key exclude each other."""
    value: str
    action: Action
    opener: Leg | None = None
    submit: Action | None = None
    scrolls: int = 0

    @property
    def sorts(self) -> bool:
        return bool(_SORT.search(self.key) or re.match("sort|order by", self.facet, re.IGNORECASE))

    @property
    def steps(self) -> int:
        return 1 + self.scrolls + (self.opener.steps if self.opener else 0) + (self.submit is not None)


def _target(node: Node) -> Target:
    # A filter's address changes with every other filter, so the control is known by its name.
    return Target(role=node.role, name=node.name, slot=node.slot)


def choices(view: View, views: Views, legs: Legs) -> list[Choice]:
    """What a listing offers. An order that was seen in the menu of one listing holds for all of its template."""
    tried = {t.action.target.slot: t for t in views.transitions if _stays(t)}
    tried |= {t.fills[-1].target.slot: t for t in views.transitions if t.fills and _stays(t)}
    found = [*_link_choices(view, None, tried), *_select_choices(view, tried)]
    for sibling in views.of_template[view.template]:
        for opener in (leg for leg in legs.of(sibling) if leg.kind is Kind.OPEN):
            offered = [*_link_choices(opener.to, opener, tried), *_select_choices(opener.to, tried, opener)]
            found += [choice for choice in offered if sibling is view or choice.sorts]
    distinct = {(choice.key, choice.value): choice for choice in reversed(found)}
    return [
        choice
        for choice in reversed(distinct.values())
        if not _NO_CHOICE.fullmatch(choice.value) and len(choice.value) <= 40
    ]


def _stays(transition: Transition) -> bool:
    """Whether a transition changed the parameters of a page and nothing else."""
    before, after = transition.before.url, transition.after.url
    return canonical(before).path == canonical(after).path and bool(settings(after) - settings(before))


def _link_choices(view: View, opener: Leg | None, tried: dict[str, Transition]) -> Iterator[Choice]:
    here = canonical(view.url)
    records = {
        item.entry
        for one in view.lists
        if one.has_details
        for item in one.items
        if canonical(item.link.href).path != here.path
    }
    controls = [b for b in view.own if b.node.control and not records.intersection(b.ancestors())]
    links = {
        b: settings(b.node.href) - settings(view.url)
        for b in controls
        if b.node.href and canonical(b.node.href).path == here.path
    }
    # Links spell out the listing's defaults beside the one thing that they change.
    usual = Counter(pair for changed in links.values() for pair in changed)
    by_key: dict[str, list[tuple[Branch, str]]] = defaultdict(list)
    for branch, changed in links.items():
        own = [pair for pair in changed if usual[pair] <= max(1, len(links) // 3) and not is_paging(pair[0])]
        if len(own) == 1 and not _NOT_A_FILTER.fullmatch(own[0][0]):
            by_key[own[0][0]].append((branch, own[0][1]))
    for branch in controls:
        transition = tried.get(branch.node.slot)
        if (
            opener
            and transition
            and not branch.node.href
            and transition.action.name == "click"
            and not transition.fills
        ):
            by_key[opener.label.lower()].append((branch, ""))
    for key, options in by_key.items():
        for branch, value in options:
            node = branch.node
            if "active" in node.markup or {"current", "checked", "selected"} & set(node.states):
                continue
            label = plain_label(shown_name(node))
            if branch.within("columnheader") and re.search(r"^-|desc", value):
                label += ", descending"
            facet = (
                "sort" if branch.within("columnheader") else opener.label if opener else _caption(branch, view) or key
            )
            yield Choice(
                facet,
                key if value else facet,
                label,
                Action(name="click", target=_target(node)),
                opener,
                None,
                view.scrolls_to(node),
            )


def _caption(branch: Branch, view: View) -> str:
    """The name of the group that a control is in, or the term or small heading just before it."""
    for holder in branch.ancestors():
        if holder.role in ("group", "navigation", "radiogroup") and holder.node.name:
            return re.sub(r"(?i)^filter(s| by)? ?| filters?$", "", holder.node.name)
        if holder.role in ("definition", "list") and holder.parent:
            before = holder.parent.children[: holder.parent.children.index(holder)]
            caption = next((one for one in reversed(before) if one.role != holder.role), None)
            if (
                caption
                and caption.role in ("term", "heading")
                and caption.leaves()
                and caption.leaves()[0].node.name != view.subject
            ):
                return plain_label(caption.leaves()[0].node.name)
    return ""


def _select_choices(view: View, tried: dict[str, Transition], opener: Leg | None = None) -> Iterator[Choice]:
    for branch in view.own:
        node, form = branch.node, form_of(branch)
        transition = tried.get(node.slot)
        key = node.markup.get("name", node.name)
        if not is_select(node) or is_paging(key) or not (transition or (form and form.reads and form.submits)):
            continue
        needs_submit = bool(transition.fills) if transition else True
        submit = (
            Action(name="click", target=_target(form.submits[0])) if form and form.submits and needs_submit else None
        )
        for option in node.options:
            if option != node.value:
                typing = Action(name="type", value=option, target=_target(node))
                yield Choice(
                    plain_label(node.name), key, plain_label(option), typing, opener, submit, view.scrolls_to(node)
                )
