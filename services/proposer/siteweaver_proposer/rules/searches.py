"""The search boxes that the crawl tried, and what they find."""

import re
from collections import Counter
from dataclasses import dataclass

from siteweaver.checks import contains
from siteweaver.pages.addresses import canonical
from siteweaver.pages.forms import is_search_box
from siteweaver.v1.map_pb2 import Transition
from siteweaver.v1.page_pb2 import Action, Node, Target
from siteweaver_proposer.rules.families import is_about
from siteweaver_proposer.rules.legs import Kind, Leg
from siteweaver_proposer.rules.views import View, Views

_MOST_WORDS = 4
_SMALL_WORDS = {"from", "with", "your", "that", "this", "about"}


@dataclass(frozen=True)
class Search:
    """A search box, and one search that was made in it or in its like."""

    box: Node
    scrolls: int
    tried: str
    parameter: str
    results: View
    submit: Action | None

    def leg(self, words: str) -> Leg:
        """The search for other words."""
        target = Target(role=self.box.role, name=self.box.name, slot=self.box.slot)
        typing = Action(name="type", value=words, enter=self.submit is None, target=target)
        steps = 1 + self.scrolls + (self.submit is not None)
        return Leg(Kind.SEARCH, typing, words, steps, self.results, submit=self.submit)

    def parameters(self, words: str) -> tuple[str, ...]:
        """What the address must have after a search for these words."""
        return () if self.parameter == "/" else (f"{self.parameter}={words}",)

    @property
    def jumps(self) -> bool:
        """Whether a full name leads straight to its page."""
        return self.results.subject == self.tried

    def finds(self, views: Views) -> set[str]:
        """The templates whose pages it was seen to find by name."""
        links = (node for node in self.results.page.nodes if node.href and contains(node.name, self.tried))
        found = [self.results] if self.jumps else [view for node in links if (view := views.at(node.href))]
        return {
            view.template for view in found if is_about(view, self.tried) and (self.jumps or view is not self.results)
        }


def searches(view: View, views: Views) -> list[Search]:
    """A view's search boxes whose searches have an address, by which a check can know them."""
    found = []
    for box in filter(is_search_box, view.page.nodes):
        tried = [(one, key) for one in views.transitions if (key := _parameter(one, box))]
        # Lists of different things may share one design of search box.
        own = [pair for pair in tried if views.by_id[pair[0].source].template == view.template]
        for transition, key in (own or tried)[:1]:
            button = transition.action.target
            submit = Action(name="click", target=Target(role=button.role, name=button.name, slot=button.slot))
            stays = canonical(transition.after.url).path == canonical(transition.before.url).path
            results = view if stays and not own else views.by_id[transition.target]
            words = _typing(transition).value
            found.append(Search(box, view.scrolls_to(box), words, key, results, submit if transition.fills else None))
    return found


def _typing(transition: Transition) -> Action:
    return transition.fills[-1] if transition.fills else transition.action


def _parameter(transition: Transition, box: Node) -> str:
    """The parameter that took the words, if the transition is a search in this box. `/` where they are in the path."""
    typing, after = _typing(transition), canonical(transition.after.url)
    if typing.name != "type" or typing.target.slot != box.slot or transition.HasField("held"):
        return ""
    moved = after.path != canonical(transition.before.url).path
    return next((key for key, value in sorted(after.query) if value == typing.value), "/" if moved else "")


def search_words(names: list[str]) -> list[str]:
    """Words from the names of a list's entries. One that a few of them share makes the best search."""
    endings = (re.findall(r"[^\W\d_]{4,}", name.lower())[-2:] for name in names)
    counts = Counter(word for ending in endings for word in dict.fromkeys(ending) if word not in _SMALL_WORDS)
    return [word for word, count in counts.most_common() if count < max(len(names) / 2, 2)][:_MOST_WORDS]
