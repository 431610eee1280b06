"""The search boxes that the crawl tried, and what they find."""

import re
from collections import Counter
from dataclasses import dataclass

from siteweaver.checks import contains
from siteweaver.pages.addresses import canonical
from siteweaver.pages.forms import is_search_box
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
    results: View
    submit: Action | None

    def leg(self, words: str) -> Leg:
        """The search for other words."""
        target = Target(role=self.box.role, name=self.box.name, slot=self.box.slot)
        typing = Action(name="type", value=words, enter=self.submit is None, target=target)
        steps = 1 + self.scrolls + (self.submit is not None)
        return Leg(Kind.SEARCH, typing, words, steps, self.results, submit=self.submit)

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
        for transition in views.transitions:
            typing = transition.fills[-1] if transition.fills else transition.action
            moved = canonical(transition.after.url) != canonical(transition.before.url)
            if typing.name == "type" and typing.target.slot == box.slot and moved and not transition.HasField("held"):
                button = transition.action.target
                submit = Action(name="click", target=Target(role=button.role, name=button.name, slot=button.slot))
                results = views.by_id[transition.target]
                found.append(
                    Search(box, view.scrolls_to(box), typing.value, results, submit if transition.fills else None)
                )
                break
    return found


def search_words(names: list[str]) -> list[str]:
    """Words from the names of a list's entries. One that a few of them share makes the best search."""
    endings = (re.findall(r"[^\W\d_]{4,}", name.lower())[-2:] for name in names)
    counts = Counter(word for ending in endings for word in dict.fromkeys(ending) if word not in _SMALL_WORDS)
    return [word for word, count in counts.most_common() if count < max(len(names) / 2, 2)][:_MOST_WORDS]
