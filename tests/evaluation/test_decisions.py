"""The parts of evaluation that need no browser."""

import json

import pytest

from siteweaver.actions import notation
from siteweaver.checks import Outcome
from siteweaver.errors import BadInputError
from siteweaver.formats import webarena
from siteweaver.formats.messages import read_reply
from siteweaver.scores import interval
from siteweaver.splits import item_key
from siteweaver.v1.data_pb2 import Task
from siteweaver_coordinator.anchoring import PILOT, Proposals

SITE = "http://127.0.0.1:7770/"


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        ("I click “Orders” [4].\nAction: click [4]", "click [4]"),
        ("The page says click [9].\n**Action:** type [3] [a [b] c] [0]", "type [3] [a [b] c] [0]"),
        ("<think>click [1]</think>In summary, ```go_back```", "go_back"),
        ("Action: none [€5]\nAction: click [2]", "none [€5]"),
    ],
)
def test_a_reply_gives_its_action(reply, action):
    assert notation(read_reply(reply)[1]) == action


def test_the_interval_is_wilsons():
    assert (interval(5, 10), interval(0, 50)) == ((0.2366, 0.7634), (0, 0.0713))


def test_the_tabs_of_an_item_with_no_number_are_that_item():
    records = [f"{SITE}products/pan", SITE]
    assert item_key(f"{SITE}products/pan/reviews?page=2", SITE, records) == "/products/pan"
    assert item_key(f"{SITE}products/panel", SITE, records) == "/products/panel"


@pytest.mark.parametrize(("students_kept", "takes_over"), [(8, True), (7, False)])
def test_m_ui_takes_over_only_if_as_many_of_its_tasks_are_kept(students_kept, takes_over):
    proposals, kept = Proposals(), set()
    for number in range(2 * PILOT):
        source = "student" if proposals.is_students_turn(number, kept, lambda _: True) else "teacher"
        proposals.accept(Task(id=str(number), text=f"task{number}", source=source))
        kept |= {str(number)} if number // 2 < (students_kept if source == "student" else 8) else set()
    assert [len(ids) for ids in proposals.pilot.values()] == [PILOT, PILOT]
    assert not proposals.is_students_turn(99, kept, lambda _: False)
    assert {proposals.is_students_turn(number, kept, lambda _: True) for number in (98, 99)} == {takes_over}


def exams(tmp_path, document):
    (path := tmp_path / "tasks.json").write_text(document if isinstance(document, str) else json.dumps(document))
    return webarena.read_exams(path, SITE)


def task(start="__SHOP__", **evaluators):
    return {"task_id": 7, "intent": "Do it.", "start_url": start, "eval": evaluators}


def page(**fields):
    return [{"url": "last", "locator": "", "required_contents": {"must_include": ["Saved |OR| Sent"]}} | fields]


@pytest.mark.parametrize(
    ("evaluators", "right", "wrong"),
    [
        ({"reference_answers": {"exact_match": "Blue"}}, Outcome(answer=' "blue" '), Outcome(answer="dark blue")),
        ({"reference_answers": {"must_include": ["0"]}}, Outcome(answer="It has 0"), Outcome(answer="10")),
        ({"reference_url": "__SHOP__/a?x=1 |OR| __SHOP__/b"}, Outcome(f"{SITE}a/?y=2&x=1"), Outcome(f"{SITE}a?x=2")),
        ({"program_html": page()}, Outcome(text="It was sent"), Outcome(text="Draft")),
    ],
)
def test_webarenas_evaluators(tmp_path, evaluators, right, wrong):
    kinds = {"reference_answers": "string_match", "reference_url": "url_match", "program_html": "program_html"}
    ((exam,), _) = exams(tmp_path, task(eval_types=[kinds[key] for key in evaluators], **evaluators))
    assert (webarena.failure(exam.webarena, right), bool(webarena.failure(exam.webarena, wrong))) == ("", True)


def test_a_task_file_runs_no_program_and_starts_on_no_other_host(tmp_path):
    program = task(eval_types=["program_html"], program_html=page(locator="func:open('x', 'w')"))
    elsewhere = task("http://other.test//third.test/cart", eval_types=["program_html"], program_html=page())
    (exam,), skipped = exams(tmp_path, [program, elsewhere])
    assert (exam.start_url, skipped) == (f"{SITE}third.test/cart", {"a program to run": 1})


@pytest.mark.parametrize(("document", "cause"), [("[{", "not valid JSON"), ([{"intent": "x"}], "task 1: start_url")])
def test_a_broken_task_file_is_refused_with_its_cause(tmp_path, document, cause):
    with pytest.raises(BadInputError, match=cause):
        exams(tmp_path, document)
