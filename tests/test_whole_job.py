"""The command, as a user runs it, on the demo shop."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys
from collections import Counter

import psutil
import pytest

from benchmarks import plain_replay
from siteweaver import demo
from tests.commands import COMMAND, wait_until
from tests.shop import PRIOR_KINDS, Shop

RUN = ("run", "site.toml", "--out", "out", "--max-states", "40", "--max-tasks", "24")


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """A finished run, which was interrupted while mapping and killed while making pairs."""
    with contextlib.ExitStack() as stack:
        shop = Shop(tmp_path_factory.mktemp("job"))
        shop.serve(stack)
        shop.browsers, environment = [], os.environ | {"SHOP_PASSWORD": demo.PASSWORD}
        for sign, stop in (("store/saved/crawl", signal.SIGINT), ("store/results/verify", signal.SIGKILL)):
            process = subprocess.Popen([COMMAND, *RUN], cwd=shop.folder, env=environment, stderr=subprocess.DEVNULL)
            wait_until(lambda: (shop.out / sign).exists() or process.poll() is not None)  # noqa: B023
            shop.browsers += psutil.Process(process.pid).children(recursive=True)
            process.send_signal(stop)
            process.communicate()
        shop.output = shop.run(*RUN)
        yield shop


def test_a_stopped_or_killed_run_leaves_no_browser(shop):
    assert len(shop.browsers) > 2
    wait_until(lambda: not any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in shop.browsers))


def test_the_run_ends_with_nothing_lost_or_doubled(shop):
    report, site_map = (json.loads((shop.out / name).read_text()) for name in ("report.json", "map.json"))
    tasks = [row["task"] for row in shop.rows("trajectories.jsonl") + shop.rows("dropped.jsonl")]
    samples = shop.rows("prior.jsonl")

    assert len(tasks) == len(set(tasks)) == report["proposed"] == 24
    assert len({state["id"] for state in site_map["states"]}) == report["states"] == 40
    assert len({sample["id"] for sample in samples}) == report["prior_samples"]
    assert {sample["kind"] for sample in samples} == PRIOR_KINDS
    assert all((shop.out / image).is_file() for sample in samples for image in sample["images"])


def test_the_pairs_are_worth_training_on(shop):
    pairs = shop.rows("trajectories.jsonl")
    kinds = Counter(pair["kind"] for pair in pairs)

    assert len(pairs) >= 18
    assert sum(len(pair["steps"]) for pair in pairs) >= 4 * len(pairs)
    assert 3 * sum(bool(pair["answer"]) for pair in pairs) >= len(pairs)
    assert set(kinds) == {"lookup", "search", "filter", "navigation", "write"}
    assert not [pair["task"] for pair in pairs if re.search(r"(?i)\b(click|scroll|press)\b", pair["task"])]
    for step in (step for pair in pairs for step in pair["steps"] if step["action"]["element"]):
        assert f"[{step['action']['element']}]" in step["tree"]
        assert f"[{step['action']['element']}]" in step["reasoning"]


def test_plain_playwright_reaches_the_same_pages_and_answers(shop, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", demo.PASSWORD)
    script = subprocess.run(
        [sys.executable, plain_replay.__file__, "out/trajectories.jsonl", "site.toml"],
        cwd=shop.folder,
        capture_output=True,
        text=True,
    )
    assert script.returncode == 0, script.stdout + script.stderr


def test_the_site_is_unchanged_and_no_secret_is_stored(shop):
    secrets = [secret.encode() for secret in (demo.PASSWORD, *shop.cookies)]
    stored = [shop.output.encode(), *(path.read_bytes() for path in shop.out.rglob("*") if path.is_file())]

    assert shop.app.state.shop == shop.original
    assert len(secrets) > 1
    assert not [secret for secret in secrets for data in stored if secret in data]


def test_with_writes_allowed_they_are_sent_and_undone_before_anyone_else_looks(tmp_path):
    with contextlib.ExitStack() as stack:
        shop = Shop(tmp_path)
        shop.serve(stack)
        shop.keep_to_a_corner()
        shop.run("run", "site.toml", "--out", "out", "--max-tasks", "6", "--allow-writes")
        shop.run("replay", "out", "--allow-writes")

    writes = [pair for pair in shop.rows("trajectories.jsonl") if pair["kind"] == "write"]
    assert 0 < len(writes) < len(shop.rows("trajectories.jsonl"))
    assert {(pair["ending"], pair["steps"][-1]["action"]["name"]) for pair in writes} == {("none", "none")}
    assert all(pair["check"]["request"]["method"] == "POST" for pair in writes)
    assert any(shop.changes_at_reset)
    assert (shop.app.state.shop, shop.dirty_readers) == (shop.original, 0)
