"""Whole jobs through separate processes, as users start them."""

import itertools
import json
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import httpx
import pytest
import yaml

from siteweaver import demo
from siteweaver.errors import BudgetError, BusyError, NotFoundError
from siteweaver.formats.rows import read_rows
from siteweaver.v1.run_pb2 import RUN_STATUS_RUNNING, RUN_STATUS_STOPPED
from tests.commands import wait_until
from tests.teacher_gateway.scripted import KEY
from tests.updating.nursery import Nursery

EXAMPLES = Path(__file__).parents[2] / "examples"
A_TASKS_WAY = {"coordinator", "proposer", "executor", "verifier"}


def pairs(folder):
    """Without the screenshots' names: two browsers need not draw the same bytes."""
    rows = list(read_rows(folder / "trajectories.jsonl"))
    for step in (step for row in rows for step in row["steps"]):
        assert (folder / step.pop("screenshot")).is_file()
    return rows


def whole_traces(collector, run):
    """The traces of a run that reach from a proposal to a replay."""
    traces = defaultdict(list)
    for span in collector.spans:
        traces[span.trace].append(span)
    ours = (spans for spans in traces.values() if any(one.attributes.get("siteweaver.run") == run for one in spans))
    return [
        spans
        for spans in ours
        if {one.service for one in spans} >= A_TASKS_WAY
        and all(any(name in one.name for one in spans) for name in ("process Propose", "ExecutorService/Replay"))
    ]


def reject_in_the_console(cluster, run, pair):
    """Signs in to the coordinator's own console, and looks at the pair first."""
    address, page = f"http://{cluster.address('console')}", f"/runs/{run}/pairs/{pair['id']}"
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as http:
        assert http.get(page).status_code == 401
        assert http.post("/sign-in", data={"token": cluster.token}).status_code == 303
        assert f'href="/runs/{run}/"' in http.get("/").text
        screenshot = f"/runs/{run}/images/{Path(pair['steps'][0]['screenshot']).name}"
        assert screenshot in http.get(page).text
        assert http.get(screenshot).content.startswith(b"\xff\xd8")
        assert http.get(f"/runs/{run}/map").status_code == 200
        http.post(f"{page}/review", json={"review": "rejected"}, headers={"origin": address}).raise_for_status()


def test_from_the_same_map_a_cluster_keeps_the_same_pairs_as_one_process(world):
    run = world.client.start(world.site, name="same", max_states=12, map_only=True, use_teacher=False)
    run.wait()
    shutil.copytree(run.download(world.folder / "there"), world.folder / "here")
    world.shop.run("run", "site.toml", "--out", "here", "--max-tasks", "6")
    world.client.start(world.site, name="same", max_tasks=6, use_teacher=False).wait()
    run.download(world.folder / "there")

    assert len(pairs(world.folder / "here")) >= 5
    assert pairs(world.folder / "there") == pairs(world.folder / "here")
    assert (world.folder / "there/prior.jsonl").read_bytes() == (world.folder / "here/prior.jsonl").read_bytes()
    assert world.report("there") == world.report("here")
    assert "pairs passed" in world.command("replay", "there")
    world.shop.run("export", "there", "--format", "trl", "--to", "trl")
    with world.shop.start("run", "site.toml", "--out", "here", "--server", world.cluster.address()) as refused:
        assert "done on this machine" in refused.communicate()[0]
    wait_until(lambda: whole_traces(world.collector, "same"))

    first, *others = read_rows(world.folder / "there/trajectories.jsonl")
    reject_in_the_console(world.cluster, "same", first)
    assert list(read_rows(run.download(world.folder / "reviewed") / "trajectories.jsonl")) == others


def test_a_taught_run_is_traced_and_measured_and_leaks_no_secret(world):
    output = world.command(
        "run", "site.toml", "--out", "taught", "--name", "taught", "--max-states", "8", "--max-tasks", "3"
    )
    report = world.report("taught")
    assert (report["proposed_by"], report["teacher_calls"]) == ({"teacher": 3}, len(world.teacher.asked))
    assert report["kept"] >= 2
    assert world.command("status", "taught").strip() in output

    def traced_to_the_model():
        traces = whole_traces(world.collector, "taught")
        return [spans for spans in traces if any(one.name == "chat small" for one in spans)]

    wanted = {"siteweaver.queue.depth", "siteweaver.browser.steps", "siteweaver.pairs", "siteweaver.teacher.cost"}
    wait_until(lambda: len(traced_to_the_model()) >= 2 and wanted < world.collector.metrics.keys())
    for spans in traced_to_the_model():
        assert len([one for one in spans if "siteweaver.task" in one.attributes]) <= 1
        call = next(one.attributes for one in spans if one.name == "chat small")
        assert (call["gen_ai.request.model"], call["gen_ai.usage.input_tokens"] > 0) == ("small", True)

    logs = [world.cluster.log(name).read_bytes() for name in world.cluster.services]
    lines = [json.loads(line) for log in logs for line in log.splitlines()]
    assert any(line.get("run") == "taught" and line.get("trace_id") for line in lines)
    files = [path.read_bytes() for path in (world.folder / "taught").rglob("*") if path.is_file()]
    secrets = [demo.PASSWORD, KEY, world.cluster.token, *world.shop.cookies]
    assert not [one for one in secrets for data in (*logs, *files, world.collector.received) if one.encode() in data]


def test_a_run_is_cancelled_listed_and_resumed_by_any_client(world, server):
    server.pages["*"] = lambda asked: f"<title>{asked.path}</title><h1>{asked.path}</h1><a href='/next'>Next</a>"
    world.cluster.stop("crawler")
    run = world.client.start(server.url, max_states=2, map_only=True, budget_usd=0)
    wait_until(lambda: world.queue_depth("crawler") == 1)
    with world.connect("coordinator") as other:
        assert other.list()[run.name].status == RUN_STATUS_RUNNING
        for refused in (run.resume, lambda: run.download(world.folder / "early")):
            with pytest.raises(BusyError):
                refused()
        assert other.run(run.name).cancel().status == run.wait().status == RUN_STATUS_STOPPED
        with pytest.raises(NotFoundError, match="no run named missing"):
            other.run("missing").wait()
    world.cluster.up()
    wait_until(lambda: world.queue_depth("crawler") == 0)
    assert not server.asked

    run.resume(max_states=1)
    assert run.wait().states == 1


def test_a_run_that_reaches_its_budget_says_so_in_its_type_and_goes_on_with_more(world):
    run = world.client.start(world.site, max_states=4, max_tasks=1, budget_usd=0.0001)
    with pytest.raises(BudgetError):
        run.wait()
    run.resume(budget_usd=1)
    assert run.wait().proposed == 1


def test_writes_are_reset_through_the_url_which_no_download_holds(world, server):
    form = (
        "<form method=post action=/notes><label>Note <textarea name=note></textarea></label><button>Add note</button>"
    )
    server.pages |= {"/": f"<title>Notes</title><h1>Notes</h1>{form}", "/notes": "<h1>Added</h1>", "/reset": "Done"}
    (world.folder / "writes.toml").write_text(f'url = "{server.url}"\n[writes]\nreset_url = "/reset?key=s3cret"')
    run = world.client.start(world.folder / "writes.toml", map_only=True, allow_writes=True, use_teacher=False)
    run.wait()
    assert [asked.target for asked in server.writes] == ["/notes", "/reset?key=s3cret"]
    files = (path for path in run.download(world.folder / "written").rglob("*") if path.is_file())
    assert not [path for path in files if b"s3cret" in path.read_bytes()]


def test_the_cronjobs_command_updates_a_run_and_two_updates_of_one_site_never_overlap(world):
    cronjob = yaml.safe_load((EXAMPLES.parent / "k8s/update/cronjob.yaml").read_text())
    (container,) = cronjob["spec"]["jobTemplate"]["spec"]["template"]["spec"]["containers"]
    local = {"/tmp/run": "cron", "coordinator:50051": world.cluster.address(), "$(RUN)": "nightly"}
    with Nursery() as site:
        runs = [
            world.client.start(site.url, name=name, max_states=4, max_tasks=2, use_teacher=False)
            for name in ("nightly", "other")
        ]
        states = [run.wait().states for run in runs]
        site.sections["delivery"] = "Delivery"
        assert "page added" in world.shop.run(*(local.get(word, word) for word in container["args"][1:]))
        assert not (world.folder / "cron/store").exists()

        for run in runs:
            run.update(max_tasks=1)
        with pytest.raises(BusyError):
            runs[0].update()
        assert [bool(run.wait().update.changes) for run in runs] == [False, True]
    lines = (json.loads(line) for line in world.cluster.log("verifier").read_text().splitlines())
    refreshed = [line["run"] for line in lines if line["message"] == "Refresh done"][-4:]
    assert len(list(itertools.groupby(refreshed))) == 2
    assert (runs[0].report().states, runs[0].rollback().states) == (states[0] + 1, states[0])
    runs[0].download(world.folder / "cron")
    assert world.shop.json("versions", "cron")["versions"][0]["current"]


@pytest.mark.parametrize("example", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_an_example_does_what_it_says(world, server, example):
    server.pages["*"] = "<title>Home</title><h1>Home</h1><p>Nothing to do here."
    address = world.cluster.address("crawler" if example.startswith("probe") else "coordinator")
    done = subprocess.run(
        [sys.executable, EXAMPLES / example, address, server.url], cwd=world.folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert ("ok site" if example.startswith("probe") else "1 states") in done.stdout
