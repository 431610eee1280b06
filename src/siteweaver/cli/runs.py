"""The commands that make data: `demo`, `crawl` and `run`."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from siteweaver.cli import evaluating
from siteweaver.cli.connection import INTERRUPTED, complete, gateway_to, stored_run
from siteweaver.cli.demo_site import demo_site
from siteweaver.cli.following import follow
from siteweaver.cli.run_folder import claimed
from siteweaver.cli.students import students
from siteweaver.cli.summary import summary
from siteweaver.cli.terminal import note, say, say_json
from siteweaver.cli.training import train_stages
from siteweaver.errors import BadInputError, TooFewError
from siteweaver.extras import missing_for_training, require_training
from siteweaver.formats.rows import report_row
from siteweaver.runtime.failures import to_error
from siteweaver.settings import load_spec, load_teachers
from siteweaver.v1.run_pb2 import Report, RunSpec, RunStatus
from siteweaver.v1.teacher_gateway_pb2 import Teachers
from siteweaver.v1.trainer_pb2 import TrainingSettings


@dataclass(frozen=True)
class Options:
    out: Path
    max_states: int | None
    max_tasks: int | None
    budget: float | None
    workers: int | None
    json: bool
    train: bool = False
    model: str | None = None

    def limit(self, spec: RunSpec) -> None:
        spec.max_states = self.max_states or spec.max_states
        spec.max_tasks = self.max_tasks or spec.max_tasks
        if self.budget is not None:
            spec.budget_usd = self.budget


def demo(options: Options, allow_writes: bool) -> None:
    if allow_writes:
        raise BadInputError("--allow-writes needs a reset in a site.toml, and the demo has none.")
    _make(None, options)


def run(target: str, options: Options, allow_writes: bool, map_only: bool) -> None:
    spec = load_spec(target, allow_writes)
    spec.map_only = map_only
    _make(spec, options, load_teachers(target))


def estimate(target: str, options: Options, allow_writes: bool) -> None:
    from siteweaver.cli.estimate import estimate

    options.limit(spec := load_spec(target, allow_writes))
    estimate(spec, load_teachers(target), options.workers or 2, options.json)


def _make(asked: RunSpec | None, options: Options, teachers: Teachers | None = None) -> None:
    """No spec means the demo."""
    if options.train:
        require_training()
    elif options.model:
        raise BadInputError("--model names the student that --train adapts. Teachers are set in site.toml.")
    with claimed(options.out, create=True), ExitStack() as stack:
        stored = complete(stored_run(options.out))
        earlier_demo = stored.spec if stored.spec.demo and stored.has_work else None
        if asked is None or (earlier_demo and asked.site.url == earlier_demo.site.url):
            spec = stack.enter_context(demo_site(earlier_demo))
            if asked is not None:
                spec.map_only, spec.use_teacher = asked.map_only, asked.use_teacher
                spec.MergeFrom(RunSpec(steering=asked.steering, own_tasks=asked.own_tasks))
                spec.proposer_choice, spec.settings_file = asked.proposer_choice, asked.settings_file
                if asked.HasField("budget_usd"):
                    spec.budget_usd = asked.budget_usd
        else:
            spec = asked
        options.limit(spec)
        report = (_with_training if options.train else _data)(spec, options, teachers)
    if options.json:
        say_json(report_row(report))
    if report.status == RunStatus.RUN_STATUS_FAILED:
        raise to_error(report.failure)
    if not options.json:
        say("\n" + summary(report, spec, options.out))
    elif report.failure.message:
        note(report.failure.message)
    if report.status == RunStatus.RUN_STATUS_STOPPED:
        raise SystemExit(report.failure.exit_status or INTERRUPTED)


def _data(spec: RunSpec, options: Options, teachers: Teachers | None) -> Report:
    """M_ui may propose where it exists and can be run, since its tasks need a teacher to do them."""
    m_ui = None
    if spec.use_teacher and spec.proposer_choice != "teacher" and not (spec.map_only or spec.priors_only):
        found = students(options.out, spec, "prior")
        if found.adapted and (found.teachers or not missing_for_training()):
            m_ui = found
            spec.proposer.CopyFrom(found.adapted)
    # A task of a teacher's mostly waits, so more of them fit on one machine.
    workers = options.workers or (4 if spec.use_teacher else 2)
    return complete(follow(spec, options.out, workers, gateway_to(teachers), m_ui))


def _with_training(spec: RunSpec, options: Options, teachers: Teachers | None) -> Report:
    """The prior samples and M_ui, then the pairs and the agent, then its scores."""
    settings = TrainingSettings(model=options.model or "")
    for stage in ("prior", "agent"):
        spec.priors_only = stage == "prior" and spec.use_teacher
        if (report := _data(spec, options, teachers)).status != RunStatus.RUN_STATUS_FINISHED:
            return report
        complete(train_stages(options.out, [stage], settings))
    try:
        evaluating.evaluated(options.out, complete(stored_run(options.out)).spec, evaluating.Options())
    except TooFewError as error:
        note(str(error))
    return complete(stored_run(options.out)).report
