"""A teacher that gives a plausible wrong answer to a third of its questions, and the true answers of the demo shop."""

import itertools
import re
from collections import Counter
from dataclasses import dataclass

from siteweaver.v1.data_pb2 import Task
from tests.synthesis.reader import Plan, Reader, turn
from tests.synthesis.requests import QUOTED, Deed, quotes

LIES = ("a value that is not there", "another fact of the page", "a neighbour's value", "a part of the true text")
_PARAPHRASES = {"Weight": "How heavy is “{}”?", "Product code": "What do I quote to order “{}”?"}


@dataclass(frozen=True)
class Question:
    text: str
    truth: str
    plan: Plan
    row: str = ""
    lie: str = ""


def questions(shop, count, *, paraphrased=False):
    """About a product's own page, or about its card in a list. Every third is lied about, in each way in turn."""
    by_noun = Counter(product.name.split()[-1].lower() for product in shop.products)
    # A neighbour is found by searching for the noun alone.
    products = [one for one in shop.products if 2 <= by_noun[one.name.split()[-1].lower()] <= 6]
    lies = itertools.cycle(LIES)
    for number, (round_, product) in enumerate(itertools.islice(itertools.product(range(3), products), count)):
        label = ("Weight", "Product code", "Price")[(round_ + products.index(product) // 3) % 3]
        lie = next(lies) if number % 3 == 0 else ""
        search = Deed("type", "Search products", product.name.split()[-1], enter=True)
        if label == "Price":
            text, truth = f"What does “{product.name}” cost?", f"€{product.price / 100:.2f}"
            yield Question(text, truth, Plan("lookup", [search], label), product.name, lie)
            continue
        text = (_PARAPHRASES[label] if paraphrased else f"What is the {label.lower()} of “{{}}”?").format(product.name)
        plan = Plan("lookup", [search, Deed("click", product.name), Deed("click", "Specifications")], label)
        yield Question(text, f"{product.weight} g" if label == "Weight" else product.code, plan, lie=lie)


class Liar(Reader):
    """A `stubborn` one tells the same lie when it judges. Otherwise it then reads the page as it is."""

    def __init__(self, asked, *, stubborn):
        super().__init__()
        self.asked, self.stubborn = {question.text: question for question in asked}, stubborn
        self.plans = {question.text: question.plan for question in asked}

    def Turn(self, request):
        question = self.asked[request.task]
        if question.lie == LIES[2] and not question.row and len(request.deeds) == 1:
            neighbour = next(name for name in _cards(request) if name not in request.task)
            return turn(request.action(Deed("click", neighbour)))
        if question.lie == LIES[2] and not question.row and len(request.deeds) == 2:
            return turn(request.action(question.plan.deeds[-1]))
        return super().Turn(request)

    def answer(self, request, lie=None):
        question, cards = self.asked[request.task], _cards(request)
        lie = question.lie if lie is None else lie
        values = {name: said[0] for name, said in cards.items()} if question.row else request.facts
        true = values.get(question.row or question.plan.label, "")
        if lie == LIES[0]:
            return re.sub(r"\d", lambda digit: str((int(digit[0]) + 1) % 10), true, count=1)
        if lie == LIES[3]:
            return re.findall(r"\w+", true)[-1 if question.plan.label != "Product code" else 0]
        if lie == LIES[1] and question.row:
            return cards[question.row][1].removeprefix("Rated ")[:3]
        if lie == LIES[1] or (lie and question.row):
            return next(value for value in values.values() if value != true and re.search(r"\d", value))
        return true

    def Repair(self, request):
        ending = {"add_none": True, "closing_thought": "The page gives it.", "answer": self.answer(request)}
        return super().Repair(request) | {"task": request.task, "keep": [*range(1, len(request.deeds) + 1)]} | ending

    def Judgement(self, request):
        is_right_page = quotes(request.task.replace("“", '"').replace("”", '"'))[0] in request.tree
        answer = self.answer(request, None if self.stubborn else "")
        return {
            "finding": "The page gives it.",
            "done": self.stubborn or is_right_page,
            "answer": answer,
            "needless": [],
        }


def _cards(request):
    """Each listed product's price and rating."""
    cards = re.findall(rf"heading (?:\[\d+] )?link ({QUOTED} .*)", request.tree)
    return {name: said for name, *said in map(quotes, cards)}


async def trial(stage, asked, *, stubborn):
    """Counts the questions that were lied about, those that were not, and what became of each."""
    stage.teacher.script = [Liar(asked, stubborn=stubborn)]
    counts = Counter()
    for question in asked:
        verdict = await stage.verdict(Task(id=question.text, text=question.text, kind="lookup", source="teacher"))
        is_kept = verdict.HasField("pair")
        counts["lied about" if question.lie else "true"] += 1
        counts["false kept"] += is_kept and verdict.pair.check.answer != question.truth
        counts["true lost"] += not is_kept and not question.lie
        counts[f"dropped as {verdict.drop.reason}"] += not is_kept
    return counts
