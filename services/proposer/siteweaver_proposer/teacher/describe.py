"""M1's account of a state or a transition, in one call each. Rules give it when M1 does not."""

from siteweaver.checks import contains, states
from siteweaver.grounding import text_in_view, unseen_quote
from siteweaver.pages.lists import main_list
from siteweaver.pages.outline import outline
from siteweaver.reasoning import tidied
from siteweaver.splits import item_key, split_of
from siteweaver.teacher.client import Answer, Prompt, Teacher, Verbatim
from siteweaver.teacher.showing import deed, excerpt, shortened, view
from siteweaver.v1.map_pb2 import SPLIT_TRAIN, Transition
from siteweaver.v1.page_pb2 import Node, Page
from siteweaver_proposer.describe import Describer, PageAccount, TransitionAccount

_MOST_CHARACTERS = 2500


class PageDescription(Answer):
    description: str
    question: str
    answer: str


class TransitionDescription(Answer):
    element: str
    change: str


_PAGE = Prompt(__package__, "page.jinja", PageDescription)
_TRANSITION = Prompt(__package__, "transition.jinja", TransitionDescription)


class TeacherDescriber:
    def __init__(self, teacher: Teacher, rules: Describer, start_url: str) -> None:
        self._start_url = start_url
        self._teacher = teacher
        self._rules = rules

    async def page(self, page: Page, screenshot: str) -> PageAccount:
        said = await self._teacher.ask(
            _PAGE,
            {"url": page.url[:200], "page": view(page)},
            images=[screenshot],
            check=lambda answer: _require_seen(answer.description, page),
        )
        if said is None:
            return await self._rules.page(page, screenshot)
        question, answer = tidied(said.question), " ".join(said.answer.split())
        is_fair = states(text_in_view(page), answer) and not states(question, answer)
        if not is_fair or _names_held_out(f"{question} {answer}", page, self._start_url):
            question = ""
        return PageAccount("teacher", tidied(said.description), question, answer)

    async def transition(self, transition: Transition, before: Page, after: Page, marked: str) -> TransitionAccount:
        held = transition.held if transition.HasField("held") else None
        values = {
            "before": before,
            "after": after,
            "held": held,
            "deeds": [deed(action) for action in (*transition.fills, transition.action)],
            "gained": shortened(_only_on(after, before), _MOST_CHARACTERS),
            "lost": shortened(_only_on(before, after), _MOST_CHARACTERS // 4),
        }

        def check(answer: TransitionDescription) -> None:
            _require_seen(f"{answer.element} {answer.change}".strip(), before, after)

        images = [marked] if held else [marked, transition.after.screenshot]
        said = await self._teacher.ask(_TRANSITION, values, images=images, check=check)
        if said is None:
            return await self._rules.transition(transition, before, after, marked)
        element = tidied(said.element) if transition.action.element else ""
        return TransitionAccount("teacher", element, "" if held else tidied(said.change))


def _only_on(page: Page, other: Page) -> Verbatim:
    def look(node: Node) -> tuple[str, ...]:
        return node.slot, node.name, node.value, *node.states

    shared = {look(node) for node in other.nodes if node.in_view}
    return excerpt(page, Page(), lambda node: node.in_view and look(node) not in shared)


def _require_seen(text: str, *pages: Page) -> None:
    if not text.strip():
        raise ValueError("it says nothing")
    # American punctuation goes inside the quotation marks.
    quoting = tidied(text).replace(",”", "”").replace(".”", "”")
    if quote := unseen_quote(quoting, "\n".join(f"{page.url}\n{page.text}\n{text_in_view(page)}" for page in pages)):
        raise ValueError(f"it quotes “{quote}”, which is not the page's own text")


def _names_held_out(text: str, page: Page, start_url: str) -> bool:
    """A list's page is trained on, although some of its items are not."""
    listed = main_list(outline(page.nodes))
    named = (item for item in (listed.items if listed else ()) if contains(text, item.name))
    return any(split_of(item_key(item.link.href, start_url)) != SPLIT_TRAIN for item in named)
