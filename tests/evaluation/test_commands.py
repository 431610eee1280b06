"""`eval`, `act` and M_ui's proposals on the demo shop, with a scripted student behind a server like vLLM's."""

import copy
import json
import re
import shutil

import pytest

from siteweaver.actions import notation
from siteweaver.balance import interleaved
from siteweaver.formats.rows import row_action
from siteweaver.likeness import Wordings
from siteweaver.pages.addresses import canonical
from siteweaver.runtime import FolderStore, embedded
from siteweaver.splits import split_of
from siteweaver.v1.map_pb2 import SPLIT_TEST, SPLIT_TRAIN, SPLIT_VALIDATION
from siteweaver.v1.proposer_pb2 import ProposeRequest, ProposeResponse
from siteweaver_coordinator.ledger import Ledger
from siteweaver_proposer.service import Proposer
from tests.servers import PageServer, Reply
from tests.synthesis.reader import Reader
from tests.synthesis.requests import Request
from tests.teacher_gateway.scripted import error, says

TASKS = 16
BASE = "some/base-model"
HELD_OUT = ("--split", "test", "--split", "validation")


class StudentServer(PageServer):
    """`reply` is given the model's name and the prompt."""

    def __init__(self):
        super().__init__({"/v1/chat/completions": self._complete, "/v1/load_lora_adapter": self._load})
        self.loaded, self.completions, self.reply = {}, [], None

    def _load(self, asked):
        body = json.loads(asked.body)
        if body["lora_name"] in self.loaded:
            return error(400, f"The lora adapter '{body['lora_name']}' has already been loaded.")
        self.loaded[body["lora_name"]] = body["lora_path"]
        return Reply("Success")

    def _complete(self, asked):
        self.completions.append(body := json.loads(asked.body))
        if body["model"] not in (BASE, *self.loaded):
            return error(404, "The model does not exist.")
        return says(self.reply(body["model"], body["messages"][0]["content"][-1]["text"]))


async def propose_many_held_out(folder):
    """Of a run's first few tasks, hardly any would be."""
    async with embedded(FolderStore(folder), {}) as runtime:
        ledger = await Ledger.read(store := runtime.context.store(""))
        tasks = (await Proposer(runtime.context).Propose(ProposeRequest(map=ledger.map_key, count=300))).tasks
        # The draw changes with the shop's port, some are dropped, and a four-way question needs four items' pages.
        held_out = interleaved((task for task in tasks if task.split != SPLIT_TRAIN), lambda task: task.item)[:12]
        chosen = ProposeResponse(tasks=[*held_out, *(task for task in tasks if task.split == SPLIT_TRAIN)][:TASKS])
        await store.record_result(ledger.next_list_key("chosen"), await store.put_message(chosen))


@pytest.fixture(scope="module")
async def made(mapped_shop):
    await propose_many_held_out(shutil.copytree(mapped_shop.folder / "map", mapped_shop.folder / "made"))
    (mapped_shop.folder / "site.toml").write_text(mapped_shop.settings)
    mapped_shop.run("run", "site.toml", "--out", "made", "--max-tasks", str(TASKS))
    return mapped_shop


@pytest.fixture
def shop(made):
    """With both adapters in its run folder, as far as a server's client can tell."""
    made.begin_from("made")
    for stage in ("prior", "agent"):
        (adapter := made.out / "adapters" / stage).mkdir(parents=True)
        (adapter / "adapter_model.safetensors").write_text(stage)
        (adapter / "adapter_config.json").write_text(json.dumps({"base_model_name_or_path": BASE}))
        (adapter / "README.md").write_text("# Card\n\n## Scores\n\nNot evaluated yet.\n")
    with StudentServer() as made.student:
        student = f'[student]\nbase_url = "{made.student.url}v1"\nmodel = "{BASE}"\nrun_folder = "/mounted"\n'
        (made.folder / "site.toml").write_text(made.settings + student)
        yield made


def steps_so_far(prompt):
    return len(re.findall(r"^\d+\. ", prompt.partition("\nAddress:")[0], re.MULTILINE))


def test_base_is_shown_beside_adapted_and_the_failures_are_kept(shop):
    pairs = {pair["task"]: pair for pair in shop.rows("trajectories.jsonl")}
    held_out = [pair for pair in pairs.values() if pair["split"] != "train"]
    fumbled = held_out[0]["task"]
    shop.run("export", "out", "--format", "trl", "--to", "trl")
    exported = [row for path in (shop.folder / "trl/agent").iterdir() for row in map(json.loads, path.open())]

    def reply(model, prompt):
        task = prompt.splitlines()[0].removeprefix("Task: ")
        if model == BASE or task == fumbled:
            return "Action: none [42]" if model == BASE else "I am lost."
        return f"Next.\nAction: {notation(row_action(pairs[task]['steps'][steps_so_far(prompt)]['action']))}"

    shop.student.reply = reply
    scores = shop.json("eval", "out", *HELD_OUT)

    assert (scores["tasks"], scores["base"]) == (len(held_out), 0)
    assert scores["adapted_interval"][0] < scores["adapted"] == (len(held_out) - 1) / len(held_out)
    assert sum(group["tasks"] for group in scores["groups"].values()) == len(held_out)
    assert json.loads((shop.out / "report.json").read_text())["eval"] == scores
    failures = [row for row in shop.rows("eval/test-validation-failures.jsonl") if row["model"] == "adapted"]
    assert [(row["task"], "no action" in row["failure"]) for row in failures] == [(fumbled, True)]
    assert list(shop.student.loaded.values()) == ["/mounted/adapters/agent"]
    assert f"| all | {len(held_out)} | 0%" in (shop.out / "adapters/agent/README.md").read_text()
    assert "held-out tasks" in shop.run("status", "out")
    prompts = {body["messages"][0]["content"][-1]["text"] for body in shop.student.completions}
    assert prompts <= {row["prompt"][0]["content"][-1]["text"] for row in exported}
    assert shop.app.state.shop == shop.original

    shop.run("eval", "out", *HELD_OUT, "--max-tasks", "1")
    assert json.loads((shop.out / "report.json").read_text())["eval"] == scores
    (shop.out / "adapters/agent/training.json").write_text('{"image_options": {"do_image_splitting": false}}')
    shop.run("eval", "out", *HELD_OUT, "--max-tasks", "1")
    assert json.loads((shop.out / "report.json").read_text())["eval"]["on"] == "test-validation-first-1"
    assert shop.student.completions[-1]["mm_processor_kwargs"] == {"do_image_splitting": False}


def test_nothing_about_a_held_out_item_is_trained_on(shop):
    pairs, site_map = shop.rows("trajectories.jsonl"), json.loads((shop.out / "map.json").read_text())
    held_out, trained = ([pair for pair in pairs if (pair["split"] == "train") == is_train] for is_train in (0, 1))
    wordings = Wordings()
    for pair in trained:
        wordings.add(pair["task"])
    assert held_out
    assert not [pair for pair in held_out if wordings.has_like(pair["task"])]
    assert not {pair["item"] for pair in held_out} & {pair["item"] for pair in trained}

    # The shop's addresses name a product, whichever of its tabs they show.
    product = {state["id"]: canonical(state["url"]).segments[:2] for state in site_map["states"]}
    shown = {state: [name] for state, name in product.items()}
    shown |= {one["id"]: [product[one["source"]], product[one["target"]]] for one in site_map["transitions"]}
    assert any(len(canonical(state["url"]).segments) > 2 for state in site_map["states"])
    for sample in (sample for sample in shop.rows("prior.jsonl") if sample["split"] == "train"):
        items = ["/" + "/".join(name) for name in shown[sample["anchor"]] if name[:1] == ["products"] and name[1:]]
        assert {split_of(item) for item in items} <= {SPLIT_TRAIN}


async def test_a_way_neither_opens_a_held_out_item_for_training_nor_rests_on_luck(made):
    async with embedded(FolderStore(made.folder / "made"), {}) as runtime:
        ledger = await Ledger.read(runtime.context.store(""))
        tasks = (await Proposer(runtime.context).Propose(ProposeRequest(map=ledger.map_key, count=400))).tasks
    opened = [(task, canonical(move.action.target.href).path) for task in tasks for move in task.route if move.choice]
    assert {task.split for task, path in opened if split_of(path) != SPLIT_TRAIN} == {SPLIT_VALIDATION, SPLIT_TEST}
    firsts = {task.route[0].action.target.name for task, path in opened if "/products/" in path and task.reading.label}
    assert "Search products" in firsts
    assert "Products" not in firsts


def test_the_ui_test_scores_the_prior_adapter_in_four_categories(shop):
    shop.student.reply = lambda model, _prompt: "None of them." if model == BASE else "B."
    scores = shop.json("eval", "out", "--ui-test", *HELD_OUT)
    failures = shop.rows("eval/ui-failures.jsonl")
    keys = {row["id"]: row["key"] for row in failures if row["model"] == "base"}

    assert (len(scores["groups"]) >= 3, scores["base"], len(keys)) == (True, 0, scores["tasks"])
    assert scores["adapted"] == list(keys.values()).count("B") / len(keys)
    asked = [row for row in failures if row["model"] == "base"]
    assert len({(*row["images"], row["prompt"].partition("\n")[0]) for row in asked}) == len(asked)
    for group in scores["groups"]:
        right = [re.search(rf"(?m)^{r['key']}\. (.*)", r["prompt"])[1] for r in asked if r["group"] == group]
        assert max(map(right.count, right)) <= len(right) // 2 + 1
    assert list(shop.student.loaded.values()) == ["/mounted/adapters/prior"]
    assert json.loads((shop.out / "report.json").read_text())["eval"] is None


def test_any_agent_is_scored_on_a_webarena_file(shop):
    def config(intent, **evaluators):
        return {"intent": intent, "start_url": "__SHOPPING__/stores", "sites": ["shopping"], "eval": evaluators}

    configs = [
        config("Stay.", eval_types=["url_match"], reference_url="__SHOPPING__/stores"),
        config("Say hello.", eval_types=["string_match"], reference_answers={"must_include": ["hello"]}),
        config("Say more.", eval_types=["string_match"], reference_answers={"exact_match": "more"}),
        config("Be vague.", eval_types=["string_match"], reference_answers={"fuzzy_match": ["so"]}),
    ]
    (shop.folder / "tasks.json").write_text(json.dumps(configs))
    (shop.folder / "site.toml").write_text(shop.settings)
    shutil.rmtree(shop.out / "adapters")
    shop.student.reply = lambda _model, _prompt: "I will answer: ```none [Hello there]```"
    output = shop.run("eval", "out", "--tasks", "tasks.json", "--endpoint", f"{shop.student.url}v1", "--model", BASE)
    assert "1 for needing fuzzy_match" in output
    assert re.search(r"all +3 +67% \(21% to 94%\) +-", output)


def test_act_holds_a_write_unless_it_is_allowed(shop):
    def reply(_model, prompt):
        label = ("Blue enamel kettle", "Add to basket", "Blue enamel kettle", "Save to wish list", "")[
            steps_so_far(prompt)
        ]
        found = re.search(rf'\w+ "{label}" \[(\d+)]', prompt)
        return f"On we go.\nAction: click [{found[1]}]" if label else "Action: none []"

    shop.student.reply = reply
    assert "Held, not sent: POST" in shop.run("act", "out", "Buy the kettle.")
    assert shop.app.state.shop == shop.original
    assert "Done, at" in shop.run("act", "out", "Buy the kettle.", "--allow-writes")
    assert shop.app.state.shop != shop.original
    vars(shop.app.state.shop).update(vars(copy.deepcopy(shop.original)))


def test_an_agent_that_goes_nowhere_fails_and_a_server_that_cannot_load_the_adapter_is_named(shop):
    # At each reply the server forgets its adapters, as if it had restarted.
    shop.student.reply = lambda _model, _prompt: shop.student.loaded.clear() or "Action: scroll [up]"
    output, status = shop.ended("act", "out", "Find a wok.")
    assert (status, "it repeats scroll [up]" in output) == (1, True)
    del shop.student.pages["/v1/load_lora_adapter"]
    output, status = shop.ended("eval", "out")
    assert (status, "VLLM_ALLOW_RUNTIME_LORA_UPDATING" in output) == (1, True)


def test_m_ui_proposes_in_turn_with_m1_and_its_unusable_proposals_are_replaced(shop, teacher):
    teacher.script, replies = [reader := Reader()], iter([False, True, False, True])

    def reply(_model, prompt):
        if "JSON" not in prompt:
            return "A nice page."
        body = {"messages": [{}, {"content": prompt}], "response_format": {"json_schema": {"name": "Proposal"}}}
        return json.dumps(reader.Proposal(Request(body))) if next(replies, True) else "A nice page."

    shop.student.reply = reply
    with (shop.folder / "site.toml").open("a") as settings:
        settings.write(teacher.table)
    report = shop.json("run", "site.toml", "--out", "out", "--max-tasks", str(TASKS + 6), "--workers", "1")
    assert report["proposed_by"]["student"] >= 1
    assert report["proposed_by"]["student"] + report["proposed_by"]["teacher"] == 6
    assert report["replaced"]["unusable"] >= 2
