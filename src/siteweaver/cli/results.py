"""The commands that use a stored run: `status` and `replay`."""

from pathlib import Path

from siteweaver.cli.signals import complete
from siteweaver.cli.summary import summary
from siteweaver.cli.terminal import one_line, say, say_json
from siteweaver.comparison.replays import save_replay
from siteweaver.demo_site import site_of
from siteweaver.errors import BadInputError
from siteweaver.formats.rows import report_row
from siteweaver.jobs import status_name
from siteweaver.place import Place
from siteweaver.run_folder import claimed, in_use, require_run
from siteweaver.v1 import coordinator_pb2 as api
from siteweaver.v1.work_pb2 import Progress


def status(place: Place, as_json: bool) -> None:
    require_run(folder := place.folder)
    busy = bool(place.server) or in_use(folder)
    stored = complete(place.stored())
    if as_json:
        say_json(report_row(stored.report) | {"status": status_name(stored.report, busy)})
    elif stored.HasField("spec"):
        say(summary(stored.report, stored.spec, folder, busy, place.server))
    else:
        say(f"{folder} holds nothing yet.")


def replay(place: Place, workers: int, allow_writes: bool, as_json: bool) -> None:
    from siteweaver.settings import load_spec

    request = api.ReplayRunRequest(workers=workers)
    with claimed(place.folder, create=False):
        spec = complete(place.stored()).spec
        request.writes.enabled = allow_writes
        if allow_writes and spec.site.writes.enabled and not place.server:
            now = load_spec(Path(spec.settings_file), allow_writes=True).site
            if now.url != spec.site.url:
                raise BadInputError(f"{spec.settings_file} now names {now.url}, so it cannot reset {spec.site.url}.")
            request.writes.CopyFrom(now.writes)
        with site_of(spec):
            verdicts = complete(_replayed(place, request))
        save_replay(place.folder, {verdict.id: verdict.failure for verdict in verdicts})
    failed = sorted((verdict for verdict in verdicts if verdict.failure), key=lambda verdict: verdict.id)
    passed = len(verdicts) - len(failed)
    if as_json:
        failures = [{"id": verdict.id, "task": verdict.task, "failure": verdict.failure} for verdict in failed]
        say_json({"replayed": len(verdicts), "passed": passed, "failed": failures})
    else:
        for verdict in failed:
            say(f"FAILED {verdict.id}: {one_line(verdict.task)}\n  {one_line(verdict.failure, 400)}")
        say(f"{passed} of {len(verdicts)} pairs passed.")
    if failed:
        raise SystemExit(1)


async def _replayed(place: Place, request: api.ReplayRunRequest) -> list[api.ReplayRunResponse]:
    from siteweaver.cli.progress import showing_progress

    verdicts = []
    async with place.run() as run:
        request.run = run.name
        with showing_progress() as show:
            async for verdict in run.client.coordinator.ReplayRun(request):
                verdicts.append(verdict)
                show(Progress(stage="replay", done=len(verdicts), total=verdict.total))
    return verdicts
