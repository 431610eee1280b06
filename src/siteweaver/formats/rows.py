"""Records as the JSON of a run's public files. Every key is always present, so that loaders see one schema."""

import itertools
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from google.protobuf.message import Message

from siteweaver.checks import is_finished
from siteweaver.errors import BadInputError
from siteweaver.jobs import reported_status
from siteweaver.recipes import DEFAULT
from siteweaver.scores import interval, right
from siteweaver.teacher.account import cost_usd
from siteweaver.v1.data_pb2 import Check, Drop, Pair, PriorSample, Step, Task, Trajectory
from siteweaver.v1.evaluation_pb2 import Evaluation, Score
from siteweaver.v1.map_pb2 import SiteMap, Split
from siteweaver.v1.page_pb2 import Action, HeldRequest, Page, Target
from siteweaver.v1.run_pb2 import Report
from siteweaver.v1.teacher_gateway_pb2 import Spending
from siteweaver.v1.update_pb2 import UpdateReport

REPORT_FILE = "report.json"
MAP_FILE = "map.json"
PRIOR_FILE = "prior.jsonl"
PAIRS_FILE = "trajectories.jsonl"
DROPS_FILE = "dropped.jsonl"
REPLAY_FILE = "replay.json"

_PIECES_AT_ONCE = 10_000

Row = dict[str, Any]
BlobPath = Callable[[str], str]
"""From a blob's key to its path in the run folder."""


def encoded(row: Row, indent: int | None = None) -> bytes:
    return _bytes_of(json.dumps(row, ensure_ascii=False, indent=indent) + "\n")


def encoded_in_pieces(row: Row) -> Iterator[bytes]:
    """Indented, for a row whose text would take many times its own memory."""
    pieces = itertools.chain(json.JSONEncoder(ensure_ascii=False, indent=2).iterencode(row), "\n")
    while some := list(itertools.islice(pieces, _PIECES_AT_ONCE)):
        yield _bytes_of("".join(some))


def _bytes_of(text: str) -> bytes:
    # JSON allows these inside a string, but `str.splitlines` would cut the row there.
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text.encode()


def read_rows(path: Path) -> Iterator[Row]:
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    yield json.loads(line)
            except ValueError as error:
                raise BadInputError(f"{path}, line {number}, is not JSON. Run the run's command again.") from error


def report_row(report: Report) -> Row:
    unexplored = defaultdict(list)
    for left in report.unexplored:
        unexplored[left.reason].append({"name": left.name, "url": left.url, "detail": left.detail})
    return {
        "status": reported_status(report),
        "failure": report.failure.message,
        "url": report.url,
        "recipe": report.recipe or DEFAULT,
        "states": report.states,
        "transitions": report.transitions,
        "prior_samples": report.prior_samples,
        "proposed": report.proposed,
        "kept": report.kept,
        "unreplayed": report.unreplayed,
        "unfinished": report.unfinished,
        "dropped": dict(sorted(report.dropped.items())),
        "proposed_by": dict(sorted(report.proposed_by.items())),
        "replaced": dict(sorted(report.replaced.items())),
        "refinements": report.refinements,
        "repairs": report.repairs,
        "browser_steps": report.browser_steps,
        "teacher_calls": sum(spent.calls for spent in report.spending),
        "cost_usd": cost_usd(report.spending),
        "teacher_used_for": sorted({spent.stage for spent in report.spending}),
        "teacher_fallbacks": sum(spent.unanswered for spent in report.spending),
        "spending": [spending_row(spent) for spent in sorted(report.spending, key=lambda s: (s.stage, s.model))],
        "eval": evaluation_row(report.evaluation) if report.HasField("evaluation") else None,
        "update": _update_row(report.update) if report.HasField("update") else None,
        "set_aside": dict(sorted(report.set_aside.items())),
        "held": [_held_row(held) for held in report.held],
        "unexplored": dict(sorted(unexplored.items())),
    }


def _update_row(update: UpdateReport) -> Row:
    def whole(message: Message) -> Row:
        return {field.name: getattr(message, field.name) for field in message.DESCRIPTOR.fields}

    return {
        "version": update.version,
        "unchanged": update.unchanged,
        "rerecorded": update.rerecorded,
        "changes": list(map(whole, update.changes)),
        "promotion": whole(update.promotion) if update.HasField("promotion") else None,
    }


def map_row(site_map: SiteMap, path: BlobPath) -> Row:
    states = [
        {
            "id": state.id,
            "url": state.observation.url,
            "title": state.observation.title,
            "screenshot": path(state.observation.screenshot),
            "template": state.template,
            "depth": state.depth,
            "addressable": state.addressable,
            "split": split_name(state.split),
        }
        for state in site_map.states
    ]
    transitions = [
        {
            "id": transition.id,
            "source": transition.source,
            "target": transition.target,
            "action": action_row(transition.action),
            "fills": [action_row(fill) for fill in transition.fills],
            "held": _held_row(transition.held) if transition.HasField("held") else None,
            "sent": _held_row(transition.sent) if transition.HasField("sent") else None,
        }
        for transition in site_map.transitions
    ]
    return {"judged_by": list(site_map.judged_by), "states": states, "transitions": transitions}


def sample_row(sample: PriorSample, path: BlobPath) -> Row:
    return {
        "id": sample.id,
        "kind": sample.kind,
        "split": split_name(sample.split),
        "source": sample.source,
        "anchor": sample.anchor,
        "images": [path(image) for image in sample.images],
        "prompt": sample.prompt,
        "completion": sample.completion,
    }


def step_rows(trajectory: Trajectory, trees: Sequence[str], path: BlobPath) -> list[Row]:
    """`trees` has the text of each step's page."""
    return [
        {
            "url": step.observation.url,
            "screenshot": path(step.observation.screenshot),
            "tree": tree,
            "reasoning": step.reasoning,
            "action": action_row(step.action),
        }
        for step, tree in zip(trajectory.steps, trees, strict=True)
    ]


def ending_row(trajectory: Trajectory) -> Row:
    """How a trajectory ended: `none`, `held_write` or `failed`."""
    last = trajectory.steps[-1] if trajectory.steps else Step()
    is_held, is_done = trajectory.HasField("held"), last.action.name == "none"
    why = f"it gave up: {last.action.value}" if last.action.name == "stop" else "it used every step"
    return {
        "ending": "held_write" if is_held else "none" if is_done else "failed",
        "failure": "" if is_held or is_done else trajectory.failure or why,
        "answer": last.action.value * is_done,
        "url": last.observation.url,
    }


def evaluation_row(evaluation: Evaluation) -> Row:
    def rates(score: Score) -> Row:
        row: Row = {"tasks": score.tasks}
        for name, count in right(score).items():
            row[name] = None if count is None else count / score.tasks
            row[f"{name}_interval"] = None if count is None else interval(count, score.tasks)
        return row

    whole, *groups = evaluation.scores
    return {
        "model": evaluation.model,
        "on": evaluation.on,
        **rates(whole),
        "groups": {g.group: rates(g) for g in groups},
    }


def pair_row(pair: Pair, trees: Sequence[str], path: BlobPath) -> Row:
    return {
        "id": pair.task.id,
        "task": pair.task.text,
        "kind": pair.task.kind,
        "source": pair.task.source,
        "split": split_name(pair.task.split),
        "item": pair.task.item,
        "start_url": pair.start_url,
        "answer": pair.check.answer,
        "check": _check_row(pair.check) if is_finished(pair.trajectory) else None,
        "ending": ending_row(pair.trajectory)["ending"],
        "replayed": not pair.unreplayed,
        "score": pair.score or None,
        "steps": step_rows(pair.trajectory, trees, path),
        **_history_row(pair.task),
    }


def drop_row(task: Task, drop: Drop) -> Row:
    named = {"id": task.id, "task": task.text, "kind": task.kind, "source": task.source}
    return {**named, "reason": drop.reason, "detail": drop.detail, **_history_row(task)}


def _history_row(task: Task) -> Row:
    history = [
        {
            "event": one.event,
            "task": one.task,
            "reason": one.reason,
            "detail": one.detail,
            "mode": one.mode,
            "edits": list(one.edits),
            **_cost_row(one.spent),
        }
        for one in task.history
    ]
    return {"anchor": task.anchor, "history": history, "cost_usd": cost_usd(one.spent for one in task.history)}


def action_row(action: Action) -> Row:
    return {
        "name": action.name,
        "element": action.element or None,
        "selector": action.selector,
        "frames": list(action.frames),
        "value": action.value,
        "enter": action.enter,
        "role": action.target.role,
        "label": action.target.name,
    }


def box_row(page: Page, action: Action) -> list[int] | None:
    """Where an action's control is in the page's screenshot: left, top, width and height."""
    boxes = (node.box for node in page.nodes if node.id == action.element > 0)
    return next(([box.x, box.y, box.width, box.height] for box in boxes), None)


def row_action(row: Row) -> Action:
    """The inverse of `action_row`."""
    fields = {name: row[name] for name in ("name", "element", "selector", "frames", "value", "enter")}
    return Action(**fields, target=Target(role=row["role"], name=row["label"]))


def _check_row(check: Check) -> Row:
    request = check.request
    asked = {"method": request.method, "url": request.url, "values": dict(sorted(request.values.items()))}
    return {
        "answer": check.answer,
        "url": check.url,
        "parameters": list(check.parameters),
        "content": list(check.content),
        "request": asked if check.HasField("request") else None,
    }


def _held_row(held: HeldRequest) -> Row:
    return {
        "method": held.method,
        "url": held.url,
        "values": dict(sorted(held.values.items())),
        "reason": held.reason,
        "sign": held.sign,
        "background": held.background,
        "allow": held.allow,
    }


def spending_row(spent: Spending) -> Row:
    failures = {"fallbacks": spent.unanswered, "problem": spent.problem}
    return {"stage": spent.stage, "model": spent.model, **_cost_row(spent), **failures}


def _cost_row(spent: Spending) -> Row:
    tokens = {"input_tokens": spent.input_tokens, "output_tokens": spent.output_tokens}
    return {"calls": spent.calls, **tokens, "cost_usd": cost_usd([spent])}


def split_name(split: Split.ValueType) -> str:
    return Split.Name(split).removeprefix("SPLIT_").lower()
