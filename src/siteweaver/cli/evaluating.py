"""The commands that run a student on the site: `eval` and `act`."""

import re
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from siteweaver import actions, scores
from siteweaver.cli.connection import RUN, complete, connected, gateway_to, stored_run
from siteweaver.cli.demo_site import demo_site
from siteweaver.cli.progress import showing_progress
from siteweaver.cli.run_folder import claimed
from siteweaver.cli.students import Students, students
from siteweaver.cli.terminal import command, note, one_line, say, say_json
from siteweaver.errors import BadInputError
from siteweaver.formats import rows
from siteweaver.formats.webarena import read_exams
from siteweaver.runtime.run_store import blob_path
from siteweaver.v1.coordinator_pb2 import EvaluateRunRequest
from siteweaver.v1.data_pb2 import Trajectory
from siteweaver.v1.evaluation_pb2 import Evaluation
from siteweaver.v1.executor_pb2 import AttemptRequest
from siteweaver.v1.executor_pb2_grpc import ExecutorServiceStub
from siteweaver.v1.map_pb2 import Split
from siteweaver.v1.run_pb2 import RunSpec
from siteweaver.v1.work_pb2 import Progress


@dataclass(frozen=True)
class Options:
    model: str | None = None
    endpoint: str | None = None
    splits: Sequence[str] = ("test",)
    tasks: Path | None = None
    ui_test: bool = False
    max_tasks: int | None = None
    budget: float | None = None
    workers: int = 2
    skip_base: bool = False


def evaluate(folder: Path, options: Options, as_json: bool) -> None:
    with claimed(folder, create=False):
        spec = _spec(folder)
        with demo_site(spec) if spec.demo and not options.ui_test else nullcontext():
            evaluation = evaluated(folder, spec, options)
    if as_json:
        say_json(rows.evaluation_row(evaluation))
        return
    lines = scores.table(evaluation)
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    say("\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines))
    say(f"\nIn brackets are 95% intervals. The failures are in {folder / 'eval' / evaluation.on}-failures.jsonl.")


def evaluated(folder: Path, spec: RunSpec, options: Options) -> Evaluation:
    """The caller holds the folder, and has started the site if it is the demo's."""
    if options.tasks and options.ui_test:
        raise BadInputError("--tasks and --ui-test are two evaluations. Give one at a time.")
    stage = "prior" if options.ui_test else "agent"
    chosen = students(folder, spec, stage, options.model, options.endpoint)
    if not chosen.adapted:
        note(f"{folder} has no {stage} adapter for this model, so the model is scored alone.")
    request = EvaluateRunRequest(
        run=RUN, workers=options.workers, ui_test=options.ui_test, max_tasks=options.max_tasks or 0
    )
    request.students.extend(
        filter(None, (None if options.skip_base and chosen.adapted else chosen.base, chosen.adapted))
    )
    request.splits.extend(Split.Value(f"SPLIT_{name.upper()}") for name in sorted(set(options.splits)))
    if options.tasks:
        exams, skipped = read_exams(options.tasks, spec.site.url)
        left_out = ", ".join(f"{count} for needing {need}" for need, count in skipped.most_common())
        if not exams:
            raise BadInputError(f"{options.tasks} has no task that can be scored. {left_out}".strip())
        if skipped:
            note(f"Left out of {options.tasks}: {left_out}.")
        request.exams.extend(exams)
    spec.budget_usd = spec.budget_usd if options.budget is None else options.budget
    evaluation = complete(_follow(folder, spec, chosen, request))
    if chosen.adapted and not options.tasks:
        _write_scores(folder / "adapters" / stage / "README.md", evaluation)
    return evaluation


async def _follow(folder: Path, spec: RunSpec, chosen: Students, request: EvaluateRunRequest) -> Evaluation:
    async with connected(folder, gateway=gateway_to(chosen.teachers)) as (coordinator, runtime):
        await chosen.prepare(runtime.context, spec)
        with showing_progress() as show:
            async for news in coordinator.EvaluateRun(request):
                show(Progress(stage="eval", done=news.done, total=news.total))
    return news.evaluation


def _write_scores(card: Path, evaluation: Evaluation) -> None:
    head, *lines = scores.table(evaluation)
    table = "".join(f"| {' | '.join(line)} |\n" for line in (head, ["---"] * len(head), *lines))
    before = re.split(r"^## Scores$", card.read_text("utf-8") if card.exists() else "", flags=re.MULTILINE)[0]
    card.write_text(f"{before}## Scores\n\nOn held-out data, with 95% intervals.\n\n{table}", "utf-8")


def act(folder: Path, task: str, options: Options, allow_writes: bool, as_json: bool) -> None:
    if not task.strip():
        raise BadInputError("The task is empty. Say what the agent should do, in quotes.")
    with claimed(folder, create=False):
        spec = _spec(folder)
        chosen = students(folder, spec, "agent", options.model, options.endpoint)
        if not (chosen.adapted or chosen.base.model):
            raise BadInputError(f"{folder} has no agent yet. Train one with: {command('train', folder)}")
        request = AttemptRequest(run=RUN, site=spec.site, task=task, student=chosen.adapted or chosen.base)
        request.send_writes = request.site.writes.enabled = allow_writes
        with demo_site(spec) if spec.demo else nullcontext():
            trajectory = complete(_attempted(folder, spec, chosen, request))
    ending = rows.ending_row(trajectory)
    if as_json:
        say_json({**ending, "steps": rows.step_rows(trajectory, [""] * len(trajectory.steps), blob_path)})
    else:
        for number, step in enumerate(trajectory.steps, 1):
            say(f"{number}. {one_line(step.reasoning)}\n   {one_line(actions.notation(step.action))}")
        say(_outcome(trajectory, ending))
    if ending["ending"] not in ("none", "held_write"):
        raise SystemExit(1)


async def _attempted(folder: Path, spec: RunSpec, chosen: Students, request: AttemptRequest) -> Trajectory:
    async with connected(folder, gateway=gateway_to(chosen.teachers)) as (_, runtime):
        await chosen.prepare(runtime.context, spec)
        return (await ExecutorServiceStub(runtime.context.channel("executor")).Attempt(request)).trajectory


def _outcome(trajectory: Trajectory, ending: rows.Row) -> str:
    if trajectory.HasField("held"):
        return (
            f"Held, not sent: {trajectory.held.method} {one_line(trajectory.held.url)}. --allow-writes would send it."
        )
    if ending["ending"] != "none":
        return f"Not done: {one_line(ending['failure'], 400)}"
    return f"Answer: {one_line(ending['answer'])}" if ending["answer"] else f"Done, at {one_line(ending['url'])}"


def _spec(folder: Path) -> RunSpec:
    stored = complete(stored_run(folder))
    if not stored.has_work:
        raise BadInputError(f"{folder} holds nothing yet. Start it with `siteweaver run`.")
    return stored.spec
