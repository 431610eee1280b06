"""The commands that make data: `demo`, `crawl` and `run`."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from siteweaver.cli.connection import INTERRUPTED, complete, gateway_to, stored_run
from siteweaver.cli.demo_site import demo_site
from siteweaver.cli.following import follow
from siteweaver.cli.run_folder import claimed
from siteweaver.cli.summary import summary
from siteweaver.cli.terminal import note, say, say_json
from siteweaver.errors import BadInputError
from siteweaver.formats.rows import report_row
from siteweaver.runtime.failures import to_error
from siteweaver.settings import load_spec, load_teachers
from siteweaver.v1.run_pb2 import RunSpec, RunStatus
from siteweaver.v1.teacher_gateway_pb2 import Teachers


@dataclass(frozen=True)
class Options:
    out: Path
    max_states: int | None
    max_tasks: int | None
    budget: float | None
    workers: int | None
    json: bool

    def limit(self, spec: RunSpec) -> None:
        spec.max_states = self.max_states or spec.max_states
        spec.max_tasks = self.max_tasks or spec.max_tasks
        if self.budget is not None:
            spec.budget_usd = self.budget

    def lanes(self, teachers: Teachers | None) -> int:
        """A task of a teacher's mostly waits, so more of them fit on one machine."""
        return self.workers or (4 if teachers else 2)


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
    estimate(spec, load_teachers(target), options.lanes(None), options.json)


def _make(asked: RunSpec | None, options: Options, teachers: Teachers | None = None) -> None:
    """No spec means the demo."""
    with claimed(options.out, create=True), ExitStack() as stack:
        stored = complete(stored_run(options.out))
        earlier_demo = stored.spec if stored.spec.demo and stored.has_work else None
        if asked is None or (earlier_demo and asked.site.url == earlier_demo.site.url):
            spec = stack.enter_context(demo_site(earlier_demo))
            if asked is not None:
                spec.map_only, spec.use_teacher = asked.map_only, asked.use_teacher
                spec.MergeFrom(RunSpec(steering=asked.steering, own_tasks=asked.own_tasks))
                if asked.HasField("budget_usd"):
                    spec.budget_usd = asked.budget_usd
        else:
            spec = asked
        options.limit(spec)
        report = complete(follow(spec, options.out, options.lanes(teachers), gateway_to(teachers)))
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
