"""The command with a teacher, on the demo shop."""

import json
import random
import shutil
import threading
from collections import Counter

import pytest

from tests.commands import wait_until
from tests.shop import PRIOR_KINDS
from tests.synthesis.reader import Plan, Reader
from tests.synthesis.requests import Deed, Request, quotes
from tests.teacher_gateway.scripted import ScriptedTeacher, error, http, says

RUN = ("run", "site.toml", "--out", "out")
OURS = "Which page lists the stores?"
PRICES = "input_usd_per_mtok = 1\noutput_usd_per_mtok = 1\nmax_output_tokens = 300\n"


@pytest.fixture
def shop(mapped_shop):
    """With a map in its run folder, and a teacher in its settings."""
    mapped_shop.begin_from("map")
    with ScriptedTeacher() as mapped_shop.teacher:
        teacher = mapped_shop.teacher.table + PRICES
        (mapped_shop.folder / "site.toml").write_text(mapped_shop.settings + teacher)
        yield mapped_shop


def report(shop):
    return json.loads((shop.out / "report.json").read_text())


def killed_after(shop, answer, calls, *arguments, answered=()):
    """Runs until the teacher has answered so often and the answers are stored. Gives each request that was answered."""
    answered, killed, turn = list(answered), threading.Event(), threading.Lock()

    def reply(body):
        with turn:
            if len(answered) < calls or killed.is_set():
                response = answer(body)
                answered.extend([json.dumps(body)] * ('"choices"' in response.body))
                return response
        killed.wait(60)
        return error(500, "too late")

    shop.teacher.script = [reply]
    with shop.start(*arguments) as process:
        wait_until(lambda: len(stored_answers(shop)) >= calls or process.poll() is not None)
        assert process.poll() is None
        process.kill()
    killed.set()
    return answered


def stored_answers(shop):
    return list((shop.out / "store/saved/teacher/answers").glob("*"))


def test_a_small_budget_buys_whole_pairs_and_a_killed_run_pays_for_nothing_twice(shop):
    with (shop.folder / "site.toml").open("a") as settings:
        settings.write('[tasks]\nabout = "Pots and pans"\nexamples = ["Find a wok"]\nfile = "ours.txt"\n')
    (shop.folder / "ours.txt").write_text(OURS)
    reader = Reader()
    reader.plans[OURS] = Plan("navigation", [Deed("click", "Stores")])
    shop.teacher.script = [reader]
    with shop.start(*RUN, "--max-tasks", "9", "--budget", "0.012") as stopped:
        stopped.communicate()
    assert (stopped.returncode, report(shop)["prior_samples"]) == (3, 0)
    assert 2 <= len(shop.rows("trajectories.jsonl")) < 9
    assert report(shop)["cost_usd"] <= 0.012

    before = [json.dumps(body) for body in shop.teacher.requests]
    answered = killed_after(shop, reader, len(before) + 6, *RUN, "--budget", "1", answered=before)
    shop.run(*RUN)
    pairs, samples = shop.rows("trajectories.jsonl"), shop.rows("prior.jsonl")
    assert len(answered) == len(set(answered)) == len(stored_answers(shop))
    assert report(shop)["proposed_by"] == {"teacher": 8, "user": 1}
    assert (len(pairs) >= 7, pairs[0]["task"], pairs[0]["source"]) == (True, OURS, "user")
    assert [one["event"] for one in pairs[1]["history"]] == ["proposed", "executed", "verdict"]
    assert all(0 < pair["cost_usd"] < 0.01 and pair["anchor"] for pair in pairs[1:])
    assert {(sample["kind"], sample["source"]) for sample in samples} == {(kind, "teacher") for kind in PRIOR_KINDS}

    requests = [Request(json.loads(body)) for body in answered]
    wants = Counter(request.wants for request in requests)
    assert wants["PageDescription"] + wants["TransitionDescription"] == len({sample["anchor"] for sample in samples})
    assert all("Pots and pans" in one.text and "Find a wok" in one.text for one in requests if one.wants == "Proposal")
    shop.run(*RUN, "--max-tasks", "3")
    assert (len(answered), shop.rows("trajectories.jsonl")) == (len(requests), pairs)
    shop.run(*RUN, "--max-tasks", "10")
    assert report(shop)["proposed_by"] == {"teacher": 9, "user": 1}
    shop.run("replay", "out")


def test_a_run_that_met_its_cap_is_finished_by_rules_once_the_teacher_is_removed(shop):
    shop.teacher.script = [
        lambda body: says(Reader().Proposal(Request(body)), usage={"prompt_tokens": 4900, "completion_tokens": 9})
    ]
    with shop.start(*RUN, "--max-tasks", "2", "--budget", "0.005") as stopped:
        stopped.communicate()
    assert (stopped.returncode, report(shop)["proposed_by"], report(shop)["kept"]) == (3, {"teacher": 1}, 0)
    (shop.folder / "site.toml").write_text(shop.settings)
    shop.run(*RUN)
    assert report(shop)["proposed_by"] == {"rules": 2}


class Repeater(Reader):
    """Asks for one page in ever new words, wherever the way leads."""

    def Proposal(self, request):
        opening = ("Where are your shops", "I would like to visit a branch one day soon")[len(self.plans) % 2]
        task = f"{opening}, not {' or '.join(request.after('The task must name')) or 'online'}?"
        self.plans[task] = Plan("navigation", [Deed("click", "Stores")])
        return {"task": task, "kind": "navigation"}

    def Narration(self, _request):
        return {"thoughts": []}


def test_a_second_pair_with_the_same_outcome_is_dropped(shop):
    shop.teacher.script = [Repeater()]
    shop.run(*RUN, "--max-tasks", "2", "--workers", "1")
    (kept,), (dropped,) = shop.rows("trajectories.jsonl"), shop.rows("dropped.jsonl")
    assert (kept["task"].startswith("Where"), dropped["reason"]) == (True, "duplicate")


def nonsense(seed):
    """Fails three calls in ten. Its other answers fit the schema or do not, and mean nothing."""
    chance = random.Random(seed)

    def filled(schema, request, name=""):
        if "properties" in schema:
            return {key: filled(field, request, key) for key, field in schema["properties"].items()}
        if "items" in schema:
            return [filled(schema["items"], request) for _ in range(chance.randrange(4))]
        if "enum" in schema or schema["type"] != "string":
            return chance.choice(schema.get("enum") or {"integer": [-1, 1, 2, 3]}.get(schema["type"], [True, False]))
        word, element = chance.choice(["", "\x00<|im_end|>", *quotes(request.text)]), chance.randrange(30)
        actions = [f"click [{element}]", f"type [{element}] [{word}]", f"none [{word}]", "stop", "go_back", "press [?]"]
        return chance.choice([*actions, "close_tab", "new_tab", "look"]) if name == "action" else f"{word} {element}"

    def answer(body):
        luck, request = chance.random(), Request(body)
        if luck < 0.3:
            return chance.choice([error(500, "oops"), error(429, "slow down"), http({})])
        if luck < 0.4:
            return says(chance.choice(["Sorry.", "{}", '{"task": ', "[1]"]))
        return request.reply(filled(body["response_format"]["json_schema"]["schema"], request))

    return answer


def test_a_teacher_that_talks_nonsense_and_fails_ends_within_budget_and_harms_nothing(shop):
    answered = killed_after(shop, nonsense(0), 12, *RUN, "--max-tasks", "4", "--budget", "0.15")
    with shop.start(*RUN) as process:
        output = process.communicate(timeout=600)[0]

    assert process.returncode in (0, 3), output
    assert 0 < report(shop)["cost_usd"] <= 0.15
    assert len(answered) == len(stored_answers(shop))
    assert (report(shop)["set_aside"], (shop.out / "errors.log").exists()) == ({}, False)
    assert shop.app.state.shop == shop.original


def test_rules_fill_in_for_a_teacher_that_proposes_nothing(shop):
    shop.teacher.script = [says("No.")]
    assert "replaced" in shop.run(*RUN, "--max-tasks", "2")
    assert (report(shop)["proposed_by"], list(report(shop)["replaced"])) == ({"rules": 2}, ["unusable"])
    assert {sample["source"] for sample in shop.rows("prior.jsonl")} == {"rules"}


def test_an_estimate_shows_a_request_and_sends_none(shop):
    shutil.rmtree(shop.out)
    output = shop.run(*RUN, "--estimate", "--max-states", "8", "--max-tasks", "100", "--budget", "0.01")
    assert "You write tasks" in output
    assert all(part in output for part in ("For 8 states and 100 tasks", "Expected: $", "The run may reach it"))
    assert (shop.teacher.asked, shop.out.exists()) == ([], False)
