"""What a run is likely to cost, from the questions that a rehearsal on a small map has asked."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from siteweaver.teacher.pricing import Tokens, likely_tokens, priced
from siteweaver.v1.teacher_gateway_pb2 import AskRequest, Spending, Teachers

THINKING_TOKENS = 500
"""What a model that thinks is taken to add to each answer."""


class _Calls(NamedTuple):
    """A rehearsal proposes no task, so the calls after one are known only by their usual number and size."""

    stage: str
    per_task: float
    trees: float
    other_input: int
    output: int


_AFTER_A_PROPOSAL = (
    _Calls("execute", 2.6, 0.65, 280, 50),
    _Calls("refine", 0.1, 1, 1700, 130),
    _Calls("repair", 0.15, 1, 700, 150),
    _Calls("judge", 1, 0.7, 300, 55),
)
_PROPOSALS_PER_TASK = 1.2
_OUTPUT = {"map": 30, "propose": 35, "describe": 170}
_BY_M2 = ("refine", "repair", "judge")


def forecast(
    questions: Sequence[AskRequest], teachers: Teachers, *, growth: float, tasks: int, tree: float, thinking: int = 0
) -> Iterator[Spending]:
    """By stage. The run's map is `growth` times the rehearsal's, and a page's tree has `tree` tokens."""

    def stage(name: str, calls: float, tokens_in: float, tokens_out: int) -> Spending:
        settings = teachers.m2 if name in _BY_M2 and teachers.HasField("m2") else teachers.m1
        tokens_out = min(tokens_out + thinking, settings.max_output_tokens)
        spending = priced(settings, name, Tokens(round(calls * tokens_in), round(calls * tokens_out)))
        spending.calls = round(calls)
        return spending

    for name, tokens_out in _OUTPUT.items():
        if sizes := [likely_tokens(question) for question in questions if question.stage == name]:
            calls = tasks * _PROPOSALS_PER_TASK if name == "propose" else len(sizes) * growth
            yield stage(name, calls, fmean(sizes), tokens_out)
        for one in _AFTER_A_PROPOSAL if name == "propose" else ():
            yield stage(one.stage, tasks * one.per_task, one.trees * tree + one.other_input, one.output)
