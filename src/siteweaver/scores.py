"""Success rates, with how far they can be trusted."""

import math

from siteweaver.v1.evaluation_pb2 import Evaluation

_Z = 1.959964


def interval(right: int, tasks: int) -> tuple[float, float]:
    """Wilson's 95% interval, which holds for few tasks and for none right."""
    middle = (right + _Z**2 / 2) / (tasks + _Z**2)
    half = _Z * math.sqrt(right * (tasks - right) / tasks + _Z**2 / 4) / (tasks + _Z**2)
    return round(max(middle - half, 0), 4), round(min(middle + half, 1), 4)


def table(evaluation: Evaluation) -> list[list[str]]:
    """A heading and a row for each group."""

    def rate(right: int, tasks: int) -> str:
        low, high = interval(right, tasks)
        return f"{right / tasks:.0%} ({low:.0%} to {high:.0%})"

    lines = [[evaluation.on, "tasks", "base", "adapted"]]
    for one in evaluation.scores:
        adapted = rate(one.adapted, one.tasks) if one.HasField("adapted") else "-"
        lines.append([one.group.replace("_", " "), str(one.tasks), rate(one.base, one.tasks), adapted])
    return lines
