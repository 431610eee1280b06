"""The paper's test of interface knowledge (appendix F): multiple choice, on interactions that no training sample shows.

The paper has a teacher write the questions. Here they come from the replayed pages, so each key is true.
"""

import asyncio
import random
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from siteweaver.observations import load_page
from siteweaver.pages import images, tree
from siteweaver.pages.addresses import canonical
from siteweaver.pages.layout import subject
from siteweaver.pages.outline import outline
from siteweaver.runtime import RunStore
from siteweaver.runtime.run_store import blob_path
from siteweaver.student import Student
from siteweaver.v1 import evaluation_pb2
from siteweaver.v1.data_pb2 import Step
from siteweaver.v1.map_pb2 import SPLIT_TRAIN, Split
from siteweaver.v1.page_pb2 import Action, Node, Page
from siteweaver_coordinator.exams import Mark
from siteweaver_coordinator.ledger import Ledger

_MOST = 200
_LETTERS = "ABCD"
_REGIONS = {"banner": "the header", "complementary": "a sidebar", "contentinfo": "the footer"}
_CONTENT = "the main content"
_OPERATIONS = {"click": "a click", "type": "typing or choosing", "scroll": "scrolling", "hover": "pointing"}


@dataclass(frozen=True)
class _Interaction:
    step: Step
    following: Step
    before: Page
    after: Page

    @property
    def control(self) -> Node | None:
        return next((node for node in self.before.nodes if node.id == self.step.action.element > 0), None)


@dataclass(frozen=True)
class Question:
    id: str
    category: str
    images: list[str]
    prompt: str
    key: str


def _function(one: _Interaction) -> str:
    moves = one.control and canonical(one.before.url) != canonical(one.after.url)
    return f"It leads to {tree.quote(subject(one.after, outline(one.after.nodes)))}" if moves else ""


def _region(one: _Interaction) -> str:
    branch = next((branch for branch in outline(one.before.nodes).walk() if branch.node == one.control), None)
    region = branch and branch.within(*_REGIONS, "main")
    return _REGIONS.get(region.role, _CONTENT) if region else ""


def _effect(one: _Interaction) -> str:
    old = {node.name for node in one.before.nodes}
    new = [node.name for node in one.after.nodes if node.in_view and node.name not in old and 3 < len(node.name) < 60]
    return tree.quote(new[len(new) // 2]) if new and one.control else ""


def _operation(one: _Interaction) -> str:
    return _OPERATIONS.get(one.step.action.name, "")


_CATEGORIES: dict[str, tuple[str, Callable[[_Interaction], str], Collection[str]]] = {
    "widget_function": ("What does the marked element do?", _function, ()),
    "layout_semantics": ("Which part of the page holds the marked element?", _region, (*_REGIONS.values(), _CONTENT)),
    "interaction_effect": ("Which text comes into view when the marked element is used?", _effect, ()),
    "interaction_type": ("What led from the first screenshot to the second?", _operation, _OPERATIONS.values()),
}


async def questions(ledger: Ledger, splits: Collection[Split.ValueType]) -> list[Question]:
    """The categories take the interactions in turn, so each is asked about once."""
    unused = await _interactions(ledger, splits)
    pools = {name: fixed or set(filter(None, map(key_of, unused))) for name, (_, key_of, fixed) in _CATEGORIES.items()}
    asked: list[Question] = []
    for turn in range(len(_CATEGORIES) * min(len(unused), _MOST)):
        name = list(_CATEGORIES)[turn % len(_CATEGORIES)]
        text, key_of, fixed = _CATEGORIES[name]
        if len(asked) < _MOST and (one := next((one for one in unused if key_of(one)), None)):
            key, chance = key_of(one), random.Random(turn)
            # A wrong option must not be true as well.
            wrong = sorted(other for other in pools[name] if other != key and (fixed or other not in one.after.text))
            if len(wrong) >= len(_LETTERS) - 1:
                unused.remove(one)
                options = chance.sample([key, *chance.sample(wrong, len(_LETTERS) - 1)], len(_LETTERS))
                asked.append(await _question(ledger.store, str(len(asked)), name, text, one, options, key))
    return asked


async def _interactions(ledger: Ledger, splits: Collection[Split.ValueType]) -> list[_Interaction]:
    def identity(url: str, action: Action) -> tuple[object, ...]:
        return canonical(url), action.name, action.target.name, action.value

    taught = (one for one in ledger.site_map.transitions if one.split == SPLIT_TRAIN)
    seen = {identity(one.before.url, one.action) for one in taught}
    found = []
    async for pair in ledger.pairs():
        for step, following in pairwise(pair.trajectory.steps) if pair.task.split in splits else ():
            if (key := identity(step.observation.url, step.action)) not in seen:
                seen.add(key)
                before, after = [await load_page(ledger.store, one.observation) for one in (step, following)]
                found.append(_Interaction(step, following, before, after))
    return found


async def _question(
    store: RunStore, number: str, category: str, text: str, one: _Interaction, options: Sequence[str], key: str
) -> Question:
    pictures = [one.step.observation.screenshot, one.following.observation.screenshot]
    if category != "interaction_type" and (control := one.control):
        marked = await asyncio.to_thread(images.mark, await store.get_blob(pictures[0]), [control])
        pictures = [await store.put_blob(marked, ".jpg")]
    choices = "\n".join(f"{letter}. {option}" for letter, option in zip(_LETTERS, options, strict=True))
    prompt = f"{text}\n{choices}\nAnswer with the letter alone."
    return Question(number, category, pictures, prompt, _LETTERS[options.index(key)])


async def answer(question: Question, student: Student, record: evaluation_pb2.Student) -> Mark:
    reply = await student.complete(question.images, question.prompt, 8)
    is_right = re.findall(rf"\b[{_LETTERS}]\b", reply)[:1] == [question.key]
    shown = {"images": list(map(blob_path, question.images)), "prompt": question.prompt}
    return Mark(
        question.id, question.category, record, None if is_right else shown | {"key": question.key, "reply": reply}
    )
