import json
import threading

import pytest

from siteweaver_teacher_gateway.service import TeacherGateway
from tests.coordinator.stages import STAGES
from tests.teacher_gateway.scripted import CALL_NANO_USD, FINE, KEY, AskingCrawler, error, says, user_text

RUN = "run site.toml --out out --max-states 6 --max-tasks 1"


@pytest.fixture
def stages(teacher, tmp_path):
    (tmp_path / "site.toml").write_text(
        f"""url = "shop.test"
        [teacher.m1]
        base_url = "{teacher.url}v1"
        model = "small"
        api_key_env = "TEACHER_KEY"
        input_usd_per_mtok = 1
        output_usd_per_mtok = 10
        max_output_tokens = 100
        """
    )
    return STAGES | {"crawler": AskingCrawler, "teacher-gateway": TeacherGateway}


def test_a_run_that_is_killed_and_then_meets_its_cap_pays_for_no_answer_twice(siteweaver, teacher, tmp_path):
    sent, killed = threading.Event(), threading.Event()
    teacher.script = [FINE, FINE, lambda _: sent.set() or (killed.wait(60) and FINE), FINE]
    with siteweaver.start(f"{RUN} --budget 0.0035") as process:
        try:
            assert sent.wait(60)
        finally:
            process.kill()
    killed.set()

    # The cap is kept, and the call that was in progress counts at its worst.
    stopped = siteweaver(RUN, 3).stdout
    report = json.loads((tmp_path / "out/report.json").read_text())
    assert (report["status"], report["teacher_calls"]) == ("stopped", len(teacher.asked))
    assert len(teacher.asked) * CALL_NANO_USD / 1e9 < report["cost_usd"] <= 0.0035
    assert "The budget of $0.0035 is reached" in stopped

    finished = siteweaver(stopped.partition("To go on: siteweaver")[2]).stdout
    assert [user_text(request)[-2] for request in teacher.requests] == list("0122345")
    assert "7 calls" in finished
    stored = b"".join(path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file())
    assert KEY.encode() not in stored
    assert teacher.url.encode() not in stored


def test_a_wrong_key_fails_a_run_whose_budget_is_finite_by_default(siteweaver, teacher):
    teacher.script = [FINE, error(401, KEY)]
    assert "refused the API key (HTTP 401)" in siteweaver(RUN, 1).stderr
    assert "1 call, $0.0002 of $5.00" in siteweaver("status out").stdout


def test_doctor_tries_each_teacher_with_an_image(siteweaver, teacher, tmp_path):
    with (tmp_path / "site.toml").open("a") as file:
        file.write(f'[teacher.m2]\nbase_url = "{teacher.url}v1"\nmodel = "blind"')
    teacher.script = [says({"colour": "yellow"}), says({"colour": "unseen"})]
    _, m1, m2 = json.loads(siteweaver("doctor site.toml --json", 1).stdout)["findings"]
    assert (m1["subject"], m1["ok"], m2["subject"], m2["ok"]) == ("m1", True, "m2", False)
    assert "$0.0002" in m1["detail"]
    assert "Choose a vision model" in m2["detail"]
