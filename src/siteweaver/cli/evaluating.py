"""The commands that run a student on the site: `eval` and `act`."""

import json
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from siteweaver import actions, scores
from siteweaver.adapters import CONFIG_FILE, adapter_folder
from siteweaver.cli.progress import showing_progress
from siteweaver.cli.refusals import holds_nothing
from siteweaver.cli.signals import complete
from siteweaver.cli.terminal import note, one_line, say, say_json
from siteweaver.demo_site import site_of
from siteweaver.errors import BadInputError, BusyError
from siteweaver.formats import rows
from siteweaver.formats.webarena import read_exams
from siteweaver.place import Place
from siteweaver.run_folder import claimed
from siteweaver.runtime.run_store import blob_path
from siteweaver.runtime.services import ServiceFactory
from siteweaver.settings import load_teachers, student_at
from siteweaver.v1.coordinator_pb2 import ActRequest, ActResponse, EvaluateRunRequest
from siteweaver.v1.data_pb2 import Trajectory
from siteweaver.v1.evaluation_pb2 import Evaluation
from siteweaver.v1.map_pb2 import Split
from siteweaver.v1.run_pb2 import RunSpec
from siteweaver.v1.teacher_gateway_pb2 import Teachers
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


def evaluate(place: Place, options: Options, as_json: bool) -> None:
    with claimed(folder := place.folder, create=False):
        spec = _spec(place)
        request = _request(spec, options)
        gateway = _gateway(place, spec, options)
        with nullcontext() if options.ui_test else site_of(spec):
            evaluation = complete(_evaluated(place, gateway, request))
    if as_json:
        say_json(rows.evaluation_row(evaluation))
        return
    lines = scores.table(evaluation)
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    say("\n".join("  ".join(map(str.ljust, line, widths, strict=True)).rstrip() for line in lines))
    say(f"\nIn brackets are 95% intervals. The failures are in {folder / 'eval' / evaluation.on}-failures.jsonl.")


def _request(spec: RunSpec, options: Options) -> EvaluateRunRequest:
    if options.tasks and options.ui_test:
        raise BadInputError("--tasks and --ui-test are two evaluations. Give one at a time.")
    request = EvaluateRunRequest(
        workers=options.workers,
        model=options.model or "",
        ui_test=options.ui_test,
        max_tasks=options.max_tasks or 0,
        skip_base=options.skip_base,
        budget_usd=options.budget,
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
    return request


async def _evaluated(place: Place, gateway: ServiceFactory | None, request: EvaluateRunRequest) -> Evaluation:
    async with place.run(gateway=gateway) as run:
        request.run = run.name
        with showing_progress() as show:
            async for news in run.client.coordinator.EvaluateRun(request):
                if news.note:
                    note(news.note)
                else:
                    show(Progress(stage="eval", done=news.done, total=news.total))
        await place.bring_up_to_date(run)
    return news.evaluation


def _gateway(place: Place, spec: RunSpec, options: Options) -> ServiceFactory | None:
    """With the student's endpoint alone: that of the option, or else of the run's site.toml."""
    if place.server:
        if options.endpoint:
            raise BadInputError("A cluster's endpoints are its operator's settings. Leave out --endpoint or --server.")
        place.will_change()
        return None
    if options.endpoint:
        config = place.folder / adapter_folder("prior" if options.ui_test else "agent") / CONFIG_FILE
        trained_from = json.loads(config.read_bytes())["base_model_name_or_path"] if config.exists() else ""
        return place.gateway(Teachers(student=student_at(options.endpoint, options.model or trained_from)))
    written = load_teachers(Path(spec.settings_file)) if Path(spec.settings_file).is_file() else None
    return place.gateway(Teachers(student=written.student)) if written and written.HasField("student") else None


def act(place: Place, task: str, options: Options, allow_writes: bool, as_json: bool) -> None:
    with claimed(place.folder, create=False):
        spec = _spec(place)
        request = ActRequest(task=task, model=options.model or "", send_writes=allow_writes)
        gateway = _gateway(place, spec, options)
        with site_of(spec):
            done = complete(_acted(place, gateway, request))
    ending = rows.ending_row(trajectory := done.trajectory)
    if as_json:
        say_json({**ending, "steps": rows.step_rows(trajectory, done.trees, blob_path)})
    else:
        for number, step in enumerate(trajectory.steps, 1):
            say(f"{number}. {one_line(step.reasoning)}\n   {one_line(actions.notation(step.action))}")
        say(_outcome(trajectory, ending))
    if ending["ending"] not in ("none", "held_write"):
        raise SystemExit(1)


async def _acted(place: Place, gateway: ServiceFactory | None, request: ActRequest) -> ActResponse:
    async with place.run(gateway=gateway) as run:
        request.run = run.name
        done = await run.client.coordinator.Act(request)
        # Its screenshots come with the next download, if the run is in progress.
        with suppress(BusyError):
            await place.bring_up_to_date(run)
        return done


def _outcome(trajectory: Trajectory, ending: rows.Row) -> str:
    if trajectory.HasField("held"):
        return (
            f"Held, not sent: {trajectory.held.method} {one_line(trajectory.held.url)}. --allow-writes would send it."
        )
    if ending["ending"] != "none":
        return f"Not done: {one_line(ending['failure'], 400)}"
    return f"Answer: {one_line(ending['answer'])}" if ending["answer"] else f"Done, at {one_line(ending['url'])}"


def _spec(place: Place) -> RunSpec:
    stored = complete(place.stored())
    if not stored.has_work:
        raise holds_nothing(place.folder)
    return stored.spec
