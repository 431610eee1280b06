import json
import signal
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from siteweaver import demo
from siteweaver.formats.rows import read_rows

RUN = "run shop.test --out out --max-states 3 --max-tasks 4 --workers 1"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def kept(folder):
    return [pair["id"] for pair in read_rows(folder / "out/trajectories.jsonl")]


def test_help_loads_nothing_heavy():
    check = "import sys, siteweaver.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", check], capture_output=True, text=True, check=True).stdout.split()
    assert not {"grpc", "playwright", "pydantic", "google.protobuf", "fastapi"} & set(loaded)


def test_a_run_shows_progress_and_a_summary_whose_next_command_works(siteweaver, tmp_path):
    result = siteweaver(RUN)
    assert "tasks: 4/4 4 kept" in result.stderr
    assert "4 kept of 4 tasks" in result.stdout
    assert "[red]Price [2J 0? -> €5" in result.stdout
    assert "POST */q" in result.stdout
    assert siteweaver("status out").stdout.strip() == result.stdout.strip()
    siteweaver(result.stdout.partition("Next: siteweaver")[2])
    assert len(list(read_rows(tmp_path / "out/trl/agent/train.jsonl"))) == 6


def test_json_is_the_report_alone(siteweaver, tmp_path):
    printed = json.loads(siteweaver("crawl shop.test --out out --max-states 2 --json").stdout)
    assert printed == json.loads((tmp_path / "out/report.json").read_text())
    assert printed == json.loads(siteweaver("status out --json").stdout)
    assert (printed["states"], printed["proposed"]) == (2, 0)


@pytest.mark.parametrize("moment", ["Crawl:3", "Describe:e1", "Propose:4", "Execute:t2", "Replay:t2"])
def test_a_killed_run_resumes_with_nothing_lost_or_doubled(siteweaver, tmp_path, moment):
    siteweaver(RUN, -signal.SIGKILL, f"{moment}:SIGKILL")
    report = json.loads(siteweaver(f"{RUN} --json").stdout)
    assert (report["prior_samples"], report["browser_steps"]) == (6, 120)
    assert kept(tmp_path) == ["t0", "t1", "t2", "t3"]


def test_a_killed_run_says_so_and_exports_what_it_stored(siteweaver, tmp_path):
    siteweaver(RUN, -signal.SIGKILL, "Execute:t2:SIGKILL")
    assert siteweaver("status out").stdout.startswith("Interrupted")
    counts = json.loads(siteweaver("export out --format trl --to data --json").stdout)
    assert (counts["agent/train.jsonl"], counts["agent/test.jsonl"]) == (2, 2)


def test_a_folder_whose_creation_was_cut_short_is_taken_up(siteweaver, tmp_path):
    (tmp_path / "out/.siteweaver.partial").mkdir(parents=True)
    (tmp_path / "out/.siteweaver.partial/half").write_text('{"for')
    (tmp_path / "out/.siteweaver.lock").touch()
    siteweaver(RUN)
    assert not (tmp_path / "out/.siteweaver.partial/half").exists()


def test_ctrl_c_writes_the_public_files_and_says_how_to_go_on(siteweaver, tmp_path):
    result = siteweaver(RUN, 130, "Replay:t2:SIGINT")
    assert "To go on: siteweaver run http://shop.test/ --out out" in result.stdout
    assert kept(tmp_path) == ["t0", "t1"]
    assert json.loads((tmp_path / "out/report.json").read_text())["status"] == "stopped"


def test_a_folder_in_use_is_refused_to_all_but_status(siteweaver):
    with siteweaver.start(RUN, "Execute:t1:hang") as first:
        try:
            assert any("hanging" in line for line in first.stderr)
            assert "in use" in siteweaver(RUN, 2).stderr
            assert "in use" in siteweaver("replay out", 2).stderr
            assert siteweaver("status out").stdout.startswith("Running")
        finally:
            first.terminate()
            first.communicate()
    assert first.returncode == 130


@pytest.mark.parametrize("name", ["out", "out/report.json"])
def test_an_out_that_holds_something_else_is_left_alone(siteweaver, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    assert "Choose a new or empty --out folder" in siteweaver(RUN, 2).stderr
    assert "not a run folder" in siteweaver("status out", 2).stderr
    assert contents(tmp_path) == before


def test_a_folder_of_a_newer_version_is_refused(siteweaver, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/siteweaver.json").write_text('{"format": 2}')
    assert "newer Siteweaver" in siteweaver(RUN, 2).stderr


def test_a_stages_error_is_one_message_and_does_not_block_the_corrected_command(siteweaver):
    result = siteweaver("run shpo.test --out out --max-states 3", 1, "Crawl:3:login")
    assert result.stderr.endswith("Error: The password is wrong.\n")
    siteweaver(RUN)
    assert "holds a run of http://shop.test/" in siteweaver("run shpo.test --out out", 2).stderr


def test_a_traceback_goes_to_the_log(siteweaver, tmp_path):
    assert "errors.log" in siteweaver(RUN, 0, "Execute:t1:bug").stdout
    assert "Traceback" in (tmp_path / "out/errors.log").read_text()


def test_replay_lists_the_pairs_that_fail(siteweaver):
    siteweaver(RUN)
    assert siteweaver("replay out").stdout == "4 of 4 pairs passed.\n"
    failed = siteweaver("replay out", 1, "Recheck:t2:verdict").stdout
    assert "FAILED t2" in failed and "the answer changed" in failed and "3 of 4" in failed
    assert "a bug" in siteweaver("replay out", 1, "Recheck:t2:bug").stdout
    assert "Error: The password is wrong." in siteweaver("replay out", 1, "Recheck:t2:login").stderr
    assert "Stopped" in siteweaver("replay out", 130, "Recheck:t2:SIGINT").stderr


def test_writes_need_a_reset_that_is_never_stored_and_consent_at_each_command(siteweaver, tmp_path):
    assert "reset_command" in siteweaver(f"{RUN} --allow-writes", 2).stderr
    (tmp_path / "site.toml").write_text('url = "shop.test"\n[writes]\nreset_command = "restore --password s3cret"')
    siteweaver("run site.toml --out out --max-tasks 1 --allow-writes")
    assert not any(b"s3cret" in data for data in contents(tmp_path / "out").values())
    assert "--allow-writes" in siteweaver("replay out", 2).stderr
    siteweaver("replay out --allow-writes")


def test_a_demo_folder_remembers_its_port_and_limits_but_not_the_password(siteweaver, tmp_path):
    first = json.loads(siteweaver("demo --max-tasks 2 --json").stdout)
    assert json.loads(siteweaver("demo --json").stdout) == first
    assert not any(demo.PASSWORD.encode() in data for data in contents(tmp_path / "runs/demo").values())
    port = urlsplit(first["url"]).port
    with socket.create_server(("127.0.0.1", port)):
        assert f"needs port {port}" in siteweaver("replay runs/demo", 1).stderr


def test_init_writes_a_file_that_doctor_reads_and_never_overwrites_it(siteweaver, tmp_path):
    siteweaver("init localhost:8000")
    assert "exists already" in siteweaver("init other.test", 2).stderr
    assert siteweaver("doctor site.toml").stdout.split()[:3] == ["ok", "site", "http://localhost:8000/"]
    assert siteweaver("doctor site.toml", 1, "Probe:site:verdict").stdout.startswith("FAIL")


def test_login_does_not_overwrite_another_file(siteweaver, tmp_path):
    (tmp_path / "notes.json").write_text("{}")
    assert "not a saved login" in siteweaver("login shop.test --out notes.json", 2).stderr
