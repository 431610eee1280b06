"""The commands that keep a run up to date: `update`, `versions`, `rollback` and `prune`."""

import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from siteweaver import run_folder
from siteweaver.adapters import STAGES
from siteweaver.cli.following import follow
from siteweaver.cli.refusals import holds_nothing, require_server_for
from siteweaver.cli.runs import conclude, fit_to_this_machine
from siteweaver.cli.signals import complete
from siteweaver.cli.terminal import note, say, say_json
from siteweaver.client import AsyncRun
from siteweaver.demo_site import site_of
from siteweaver.errors import BadInputError
from siteweaver.extras import require_training
from siteweaver.formats.rows import report_row
from siteweaver.place import Place
from siteweaver.settings import load_spec, load_teachers
from siteweaver.v1 import coordinator_pb2 as api
from siteweaver.v1.run_pb2 import Report, RunSpec
from siteweaver.v1.teacher_gateway_pb2 import Teachers
from siteweaver.v1.trainer_pb2 import TrainingSettings
from siteweaver.v1.update_pb2 import Update, Versions


@dataclass(frozen=True)
class Options:
    name: str | None
    workers: int | None
    allow_writes: bool
    train: bool
    model: str | None
    download: bool
    json: bool


def update(place: Place, asked: Update, options: Options) -> None:
    request = api.StartRunRequest(update=asked, workers=options.workers or 0)
    if options.train:
        request.training.CopyFrom(api.Training(stages=STAGES, settings=TrainingSettings(model=options.model or "")))
    elif options.model:
        raise BadInputError("--model names the student that --train adapts.")
    with _claimed(place, options.name), ExitStack() as stack:
        spec, teachers = complete(place.stored()).spec, None
        if not spec.site.url:
            raise holds_nothing(place.folder)
        if spec.site.writes.enabled != options.allow_writes:
            how = "with" if spec.site.writes.enabled else "without"
            raise BadInputError(f"This run was made {how} --allow-writes. Update it {how} that option too.")
        stack.enter_context(site_of(spec))
        if not place.server:
            if options.train:
                require_training()
            teachers = _with_todays_settings(spec, options.allow_writes)
            request.spec.CopyFrom(spec)
            fit_to_this_machine(request, teachers)
        report = complete(_updated(place, request, teachers, options.download))
    conclude(report, spec, place, options.json)


def _with_todays_settings(spec: RunSpec, allow_writes: bool) -> Teachers | None:
    """The teachers and the reset are not stored with a run, and its way of logging in may have changed."""
    path = Path(spec.settings_file)
    if not path.is_file():
        if allow_writes:
            raise BadInputError(f"The site's reset is in {path}, and there is no such file.")
        if spec.use_teacher:
            raise BadInputError(f"The run's teachers are in {path}, and there is no such file.")
        return None
    now = load_spec(path, allow_writes)
    if not spec.demo:
        spec.site.CopyFrom(now.site)
    spec.use_teacher = now.use_teacher
    spec.steering.CopyFrom(now.steering)
    if not now.use_teacher:
        spec.ClearField("own_tasks")
    return load_teachers(path)


async def _updated(place: Place, request: api.StartRunRequest, teachers: Teachers | None, download: bool) -> Report:
    place.will_change()
    async with place.run(workers=request.workers, gateway=place.gateway(teachers)) as run:
        report = await follow(run, request)
        if download:
            await place.bring_up_to_date(run)
    return report


def versions(place: Place, as_json: bool) -> None:
    run_folder.require_run(place.folder)
    history = complete(_history(place))
    rows: list[dict[str, Any]] = [
        {
            "version": one.number,
            "current": one.number == history.current,
            "made_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(one.made_at)) if one.made_at else None,
            "summary": one.summary,
        }
        for one in history.versions
    ]
    if as_json:
        say_json({"versions": rows})
    else:
        say(
            "\n".join(
                f"{'*' * one['current']:1} {one['version']:>3}  {one['made_at'] or '':20}  {one['summary']}"
                for one in rows
            )
        )


def rollback(place: Place, version: int, name: str | None, as_json: bool) -> None:
    async def rolled_back(run: AsyncRun) -> tuple[Report, int]:
        return await run.rollback(version), (await run.versions()).current

    with _claimed(place, name):
        report, number = complete(_changed(place, rolled_back))
    if as_json:
        say_json({"version": number, **report_row(report)})
    else:
        say(f"Version {number} is in use, with {report.states} states and {report.kept} pairs.")


def prune(place: Place, keep: int, name: str | None, as_json: bool) -> None:
    with _claimed(place, name):
        done = complete(_changed(place, lambda run: run.prune(keep)))
    if as_json:
        say_json({"versions": list(done.versions), "blobs": done.blobs})
    else:
        which = (
            f"version{'s' * (len(done.versions) > 1)} {', '.join(map(str, done.versions))}"
            if done.versions
            else "no version"
        )
        say(f"Removed {which}, and {done.blobs} stored files that nothing needs.")


async def _history(place: Place) -> Versions:
    async with place.run("coordinator") as run:
        return await run.versions()


async def _changed[T](place: Place, change: Callable[[AsyncRun], Awaitable[T]]) -> T:
    place.will_change()
    async with place.run("coordinator") as run:
        outcome = await change(run)
        await place.bring_up_to_date(run)
    return outcome


@contextmanager
def _claimed(place: Place, name: str | None) -> Iterator[None]:
    """With a name, the folder may be new."""
    require_server_for(name, place.server)
    with run_folder.claimed(place.folder, create=bool(name)):
        if name:
            run_folder.bind(place.folder, name)
            note(f"The run is {name} at {place.server}.")
        yield
