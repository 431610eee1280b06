"""The command, as a user runs it, on the demo shop."""

import contextlib
import copy
import json
import os
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import psutil
import pytest
from fastapi import Response

from benchmarks import plain_replay
from siteweaver import demo
from siteweaver.formats.rows import read_rows

COMMAND = str(Path(sys.executable).with_name("siteweaver"))
PRIOR_KINDS = {"page_description", "page_qa", "element_description", "forward_transition", "inverse_transition"}


class Shop:
    """The demo shop, with a site.toml for it and a reset."""

    def __init__(self, folder):
        self.folder, self.out, self.app = folder, folder / "out", demo.create_app()
        self.original = copy.deepcopy(self.app.state.shop)
        self.cookies, self.changes_at_reset, self.dirty_readers = set(), [], 0
        self.app.middleware("http")(self._watch)

    async def _watch(self, request, answer):
        if request.url.path == "/reset":
            self.changes_at_reset.append(self.app.state.shop != self.original)
            vars(self.app.state.shop).update(vars(copy.deepcopy(self.original)))
            return Response()
        self.cookies.update(request.cookies.values())
        # Every episode begins at the start page, and none may begin on a changed site.
        self.dirty_readers += request.url.path == "/" and self.app.state.shop != self.original
        return await answer(request)

    def serve(self, stack):
        self.url = stack.enter_context(demo.serve(app=self.app))
        self.login = {"url": self.url + "login", "username": demo.USERNAME, "password_env": "SHOP_PASSWORD"}
        login = "".join(f'{key} = "{value}"\n' for key, value in self.login.items())
        (self.folder / "site.toml").write_text(f'url = "{self.url}"\n[login]\n{login}[writes]\nreset_url = "/reset"\n')

    def start(self, *arguments):
        return subprocess.Popen(
            [COMMAND, *arguments],
            cwd=self.folder,
            env={**os.environ, "SHOP_PASSWORD": demo.PASSWORD},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(self, *arguments):
        process = self.start(*arguments)
        output = process.communicate(timeout=900)[0]
        assert process.returncode == 0, output
        return output

    def rows(self, name):
        return list(read_rows(self.out / name))


def wait_until(condition):
    deadline = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


RUN = ("run", "site.toml", "--out", "out", "--max-states", "40", "--max-tasks", "24")


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """A finished run, which was interrupted while mapping and killed while making pairs."""
    with contextlib.ExitStack() as stack:
        shop = Shop(tmp_path_factory.mktemp("job"))
        shop.serve(stack)
        shop.browsers = []
        for sign, stop in (("store/saved/crawl", signal.SIGINT), ("store/results/verify", signal.SIGKILL)):
            process = shop.start(*RUN)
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
        shop.run("run", "site.toml", "--out", "out", "--max-states", "36", "--max-tasks", "12", "--allow-writes")
        shop.run("replay", "out", "--allow-writes")

    writes = [pair for pair in shop.rows("trajectories.jsonl") if pair["kind"] == "write"]
    assert writes
    assert {(pair["ending"], pair["steps"][-1]["action"]["name"]) for pair in writes} == {("none", "none")}
    assert all(pair["check"]["request"]["method"] == "POST" for pair in writes)
    assert any(shop.changes_at_reset)
    assert (shop.app.state.shop, shop.dirty_readers) == (shop.original, 0)
