import asyncio
import json

import pytest

from siteweaver import AsyncClient
from siteweaver.errors import BadInputError, UnavailableError
from siteweaver.formats.rows import DROPS_FILE, MAP_FILE, PAIRS_FILE, PRIOR_FILE, read_rows
from siteweaver.runtime import FolderStore, embedded
from siteweaver.v1 import coordinator_pb2 as api
from siteweaver.v1.coordinator_pb2_grpc import CoordinatorServiceStub
from siteweaver.v1.run_pb2 import RUN_STATUS_FAILED, RUN_STATUS_FINISHED, RUN_STATUS_STOPPED, RunSpec
from siteweaver.v1.site_pb2 import Site
from siteweaver_coordinator import jobs
from siteweaver_coordinator.service import Coordinator
from tests.coordinator import stages

URL = "http://shop.test/"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Carries out a spec with fresh services, as a new process would, and stops the run if a stage hangs."""

    async def carry_out(trouble="", workers=2, site=None, **limits):
        stages.calls.clear()
        monkeypatch.setenv("TROUBLE", trouble)
        async with embedded(FolderStore(tmp_path), {**stages.STAGES, "coordinator": Coordinator}, 8) as runtime:
            client = CoordinatorServiceStub(runtime.context.channel("coordinator"))
            spec = RunSpec(site=site or Site(url=URL), **limits)
            await client.StartRun(api.StartRunRequest(spec=spec, workers=workers))
            async for news in client.WatchRun(api.WatchRunRequest()):
                if any(progress.stage == "hanging" for progress in news.progress):
                    await client.StopRun(api.StopRunRequest())
            return news.report

    return carry_out


def called(*methods):
    return [subject for method, subject in stages.calls if method in methods]


def ids(path):
    return [row["id"] for row in read_rows(path)]


async def test_a_run_writes_the_public_files(run, tmp_path):
    await run("Verify:t2:verdict", max_states=2, max_tasks=3)
    report = json.loads((tmp_path / "report.json").read_text())
    counts = {"states": 2, "transitions": 2, "prior_samples": 4, "proposed": 3, "kept": 2, "browser_steps": 112}
    assert report == report | counts | {"status": "finished", "dropped": {"ungrounded": 1}, "cost_usd": 0}
    assert report["held"][0]["allow"] == "POST */q"
    assert report["unexplored"] == {"budget": [{"name": "More", "url": "", "detail": ""}]}

    question, write = map(json.loads, (tmp_path / "trajectories.jsonl").read_text().splitlines())
    assert question == question | {"id": "t0", "split": "test", "answer": "€5", "ending": "none", "start_url": URL}
    assert write["ending"] == "held_write"
    click, ending = question["steps"]
    assert click["tree"] == '[1] link "Kettle"\u2028s0'
    assert (tmp_path / ending["screenshot"]).read_bytes() == b"t0"
    assert set(ending["action"]) >= {"name", "element", "selector", "frames", "value", "enter"}

    site_map = json.loads((tmp_path / "map.json").read_text())
    assert (tmp_path / site_map["states"][1]["screenshot"]).read_bytes() == b"s1"
    held, plain = site_map["transitions"]
    assert (held["held"]["method"], plain["held"], plain["action"]) == ("POST", None, click["action"])
    assert ids(tmp_path / "prior.jsonl") == ["s0", "s1", "e0", "e1"]


async def test_repeating_a_run_keeps_its_limits_does_no_work_and_writes_the_same_files(run, tmp_path):
    await run(max_states=2, max_tasks=9)
    before = {path: path.read_bytes() for path in tmp_path.glob("*.json*")}
    assert (await run()).status == RUN_STATUS_FINISHED
    assert stages.calls == []
    assert {path: path.read_bytes() for path in tmp_path.glob("*.json*")} == before


async def test_only_the_public_files_that_are_lost_edited_or_behind_are_written_again(run, tmp_path):
    await run(max_states=2, max_tasks=2)
    site_map, prior, pairs, drops = (tmp_path / name for name in (MAP_FILE, PRIOR_FILE, PAIRS_FILE, DROPS_FILE))
    before, written = site_map.read_bytes(), prior.stat().st_ino
    site_map.write_bytes(before.replace(b"s1", b"s7"))
    drops.unlink()
    await run(max_tasks=3)
    assert (site_map.read_bytes(), drops.read_bytes(), prior.stat().st_ino) == (before, b"", written)
    assert ids(pairs) == ["t0", "t1", "t2"]


async def test_a_run_reuses_the_map_of_a_crawl(run):
    await run(max_states=3, map_only=True)
    assert stages.calls == [("Crawl", "3")]
    assert (await run(max_tasks=2)).kept == 2
    assert called("Crawl") == []


async def test_raising_the_limits_does_only_what_is_new(run, tmp_path):
    await run(max_states=1, max_tasks=5)
    await run(max_states=3)
    assert sorted(called("Describe")) == ["e1", "e2", "s1", "s2"]
    assert (called("Propose"), sorted(called("Execute"))) == (["3"], ["t2", "t3", "t4"])
    await run(max_tasks=6)
    assert called("Crawl", "Describe", "Execute") == ["t5"]
    assert ids(tmp_path / "trajectories.jsonl") == [f"t{n}" for n in range(6)]
    assert ids(tmp_path / "prior.jsonl") == ["s0", "s1", "s2", "e0", "e1", "e2"]


@pytest.mark.parametrize("workers", [1, 3])
async def test_verifying_goes_ahead_of_executing_within_the_workers(run, workers):
    await run(workers=workers, max_tasks=12)
    unverified = peak = 0
    for method, _ in stages.calls:
        unverified += {"Execute": 1, "Verify": -1}.get(method, 0)
        peak = max(peak, unverified)
    assert 1 <= peak <= workers


async def test_a_stopped_run_has_its_finished_pairs_and_goes_on_from_them(run, tmp_path):
    assert (await run("Verify:t2:hang", workers=1, max_tasks=6)).status == RUN_STATUS_STOPPED
    assert ids(tmp_path / "trajectories.jsonl") == ["t0", "t1"]
    report = await run(workers=1, max_tasks=4)
    assert (called("Execute"), called("Verify")) == (["t3"], ["t2", "t3"])
    assert (report.proposed, report.kept) == (4, 4)


async def test_an_error_two_hops_away_stops_the_run_and_stores_no_verdict(run):
    report = await run("Replay:t1:login", workers=1, max_tasks=3)
    assert (report.status, report.kept, dict(report.dropped)) == (RUN_STATUS_FAILED, 1, {})
    assert (report.failure.kind, report.failure.message) == ("LoginError", "The password is wrong.")
    assert (await run()).kept == 3


@pytest.mark.parametrize("method", ["Execute", "Verify", "Replay"])
async def test_a_task_that_keeps_failing_is_dropped_and_tried_again_next_time(run, method):
    report = await run(f"{method}:t1:bug", max_tasks=3)
    assert (report.status, report.kept, dict(report.dropped)) == (RUN_STATUS_FINISHED, 2, {"error": 1})
    assert called(method).count("t1") == 3
    report = await run()
    assert (report.kept, dict(report.dropped), dict(report.set_aside)) == (3, {}, {})


async def test_a_description_that_keeps_failing_costs_only_its_samples(run):
    report = await run("Describe:s1:bug", max_states=2, max_tasks=1)
    assert (report.status, report.prior_samples) == (RUN_STATUS_FINISHED, 3)
    assert list(report.set_aside.values()) == ["RuntimeError: a bug"]


async def test_a_failed_crawl_fails_the_run_and_binds_it_to_no_site(run):
    report = await run("Crawl:2:bug", max_states=2)
    assert report.status == RUN_STATUS_FAILED
    assert "RuntimeError: a bug" in report.failure.message
    assert (await run(site=Site(url="http://other.test/"), max_tasks=1)).states == 10


@pytest.mark.parametrize(
    ("site", "cause"),
    [(Site(url="http://other.test/"), "not of http://other"), (Site(url=URL, mask=[".mail"]), "mask")],
)
async def test_stored_work_is_not_mixed_with_that_of_other_settings(run, site, cause):
    await run(max_states=1, map_only=True)
    with pytest.raises(BadInputError, match=cause):
        await run(site=site)
    assert (await run(site=Site(url=URL, owned=True))).kept == 2


async def test_a_report_that_waits_for_a_silent_bus_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("TROUBLE", "Execute:t0:hang")
    monkeypatch.setattr(jobs, "_REPORT_WAIT_S", 0.05)
    services = embedded(FolderStore(tmp_path), {**stages.STAGES, "coordinator": Coordinator})
    async with services as runtime, AsyncClient(runtime.address, runtime.token) as client:
        run = await client.start(URL, max_states=1, max_tasks=1, use_teacher=False)
        await anext(event async for event in run.watch() if any(one.stage == "hanging" for one in event.progress))
        with monkeypatch.context() as silent, pytest.raises(UnavailableError, match="NATS may be down"):
            silent.setattr(runtime.context.bus, "get", lambda _key: asyncio.Future())
            await run.report()
        assert (await run.cancel()).status == RUN_STATUS_STOPPED


async def test_a_small_run_is_not_kept_waiting_by_a_large_one_that_began_first(tmp_path, monkeypatch):
    monkeypatch.setattr(stages, "TASKS_PER_STATE", 500)
    services = embedded(FolderStore(tmp_path), {**stages.STAGES, "coordinator": Coordinator}, 1)
    async with services as runtime, AsyncClient(runtime.address, runtime.token) as client:
        large = await client.start(URL, max_tasks=5000, workers=4, use_teacher=False)
        await anext(event async for event in large.watch() if any(one.stage == "tasks" for one in event.progress))
        small = await client.start(URL, max_states=1, max_tasks=1, workers=4, use_teacher=False)
        assert (await small.wait()).kept == 1
        assert (await large.cancel()).status == RUN_STATUS_STOPPED
