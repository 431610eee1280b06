import json
import math
import shutil
from pathlib import Path

import pytest
import torch
from peft import PeftModel
from transformers import AutoConfig, AutoModelForImageTextToText

from siteweaver.errors import BadInputError, SiteweaverError
from siteweaver.v1.trainer_pb2 import TrainRequest
from siteweaver_trainer import hardware, lora, models
from siteweaver_trainer.job import RECIPES
from tests.trainer.runs import notes, tree


async def test_both_stages_write_plain_adapters_with_the_papers_settings(run, model, tmp_path):
    told = await run.train("prior", model=model)
    assert ("no GPU" in notes(told)) != hardware.has_gpu()
    assert [(news.step, news.steps) for news in told if news.steps] == [(0, 3), (1, 3), (2, 3), (3, 3)]
    assert [news.loss for news in told if news.step] == run.losses("prior")
    await run.train("agent")

    paper = {"prior": (8, 16, 5e-5, 16, 3), "agent": (16, 32, 1e-4, 32, 3)}
    probe = torch.arange(20)[None]
    for stage, settings in paper.items():
        recipe = run.record(stage)["recipe"]
        assert tuple(recipe[name] for name in ("rank", "alpha", "learning_rate", "batch_size", "epochs")) == settings
        base = AutoModelForImageTextToText.from_pretrained(model)
        before = base(probe).logits
        adapted = PeftModel.from_pretrained(base, run.adapter(stage))
        assert (adapted.active_peft_config.r, adapted.active_peft_config.lora_alpha) == settings[:2]
        assert not torch.equal(adapted(probe).logits, before)
        names = run.weights(stage)
        assert len(names) == 2 * 7 * 2 and all(".language_model.layers." in name for name in names)
        card = (run.adapter(stage) / "README.md").read_text()
        assert [line[3:] for line in card.splitlines() if line[:3] == "## "] == [
            "Base model",
            "Data",
            "Settings",
            "Scores",
        ]
        assert Path(model).name in card and "| shop.example |" in card
        for file in run.adapter(stage).iterdir():
            for private in (str(tmp_path.parent), "siteweaver-train-", "private"):
                assert private.encode() not in file.read_bytes()
    assert not list(run.folder.rglob("*checkpoint*"))


async def test_the_second_stage_starts_from_the_logits_of_the_first(run, model):
    await run.train("prior", model=model, learning_rate=0.02)
    probe = torch.arange(40)[None]

    def base():
        return AutoModelForImageTextToText.from_pretrained(model)

    m_ui = PeftModel.from_pretrained(base(), run.adapter("prior"))(probe).logits
    widened = lora.with_new_adapter(base(), RECIPES["agent"], run.weights("prior"))
    torch.testing.assert_close(widened(probe).logits, m_ui, atol=1e-4, rtol=1e-4)
    assert not torch.allclose(base()(probe).logits, m_ui, atol=0.1)

    await run.train("agent", learning_rate=1e-6)
    first = run.weights("prior")
    for name, wide in run.weights("agent").items():
        torch.testing.assert_close(wide[: first[name].shape[0], : first[name].shape[1]], first[name], atol=1e-4, rtol=0)
        assert "lora_A" in name or wide[:, 8:].any()


async def test_nothing_is_done_again_until_the_train_split_or_a_setting_changes(run, qwen):
    async def trains(stage="prior", **settings):
        told = await run.train(stage, **{"model": qwen, "epochs": 1} | settings)
        assert any(news.steps for news in told) != ("up to date" in notes(told))
        return any(news.steps for news in told)

    assert await trains() and await trains("agent")
    for split in ("validation", "test"):
        run.add_sample("Held out?", "Yes", split=split)
        run.add_pair("Held out", tree(), split=split)
    assert not await trains() and not await trains("agent")
    assert (run.record("prior")["samples"], run.record("agent")["samples"]) == (5, 3)
    run.add_sample("New?", "Yes")
    assert await trains() and await trains("agent")
    assert await trains(max_samples=2) and run.record("prior")["samples"] == 2
    assert await trains(max_samples=2, learning_rate=0.01)
    (run.adapter("prior") / "adapter_model.safetensors").write_bytes(b"damaged")
    assert await trains(max_samples=2, learning_rate=0.01)


async def test_gradient_checkpointing_changes_no_loss(run, twin, model, monkeypatch):
    for one, recompute in ((run, "0"), (twin, "1")):
        monkeypatch.setenv(hardware.RECOMPUTE_VARIABLE, recompute)
        await one.train("prior", model=model, learning_rate=0.01)
    assert twin.losses("prior") == pytest.approx(run.losses("prior"), rel=1e-3)


async def test_the_vision_tower_runs_once_for_each_distinct_screenshot(run, qwen):
    towers = []

    def count(module, *_):
        if type(module).__name__ == "Qwen3VLVisionModel":
            towers.append(module)

    with torch.nn.modules.module.register_module_forward_hook(count):
        await run.train("prior", model=qwen)
    assert len(towers) == len(run.images)


async def test_a_model_that_cannot_fit_is_refused_before_its_weights_are_looked_for(run, qwen, tmp_path):
    huge = shutil.copytree(qwen, tmp_path / "huge", ignore=shutil.ignore_patterns("*.safetensors"))
    config = AutoConfig.from_pretrained(huge)
    config.text_config.update({"hidden_size": 2**20, "intermediate_size": 2**22})
    config.save_pretrained(huge)
    with pytest.raises(BadInputError, match=r"huge has \S+ billion parameters and needs about .* is free"):
        await run.train("prior", model=str(huge))


def test_the_default_model_and_the_precision_follow_the_hardware(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert models.default_model() == "HuggingFaceTB/SmolVLM-256M-Instruct"
    for features, precision in (({"avx2": True}, torch.float32), ({"avx512_bf16": True}, torch.bfloat16)):
        monkeypatch.setattr(torch.cpu, "get_capabilities", features.copy)
        assert hardware.precision() == precision
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert models.default_model() == "Qwen/Qwen3-VL-8B-Instruct"
    assert models.image_options(models.default_model()) == {}


async def test_a_step_too_small_to_change_the_model_writes_no_adapter(run, qwen):
    with pytest.raises(SiteweaverError, match="changes nothing"):
        await run.train("prior", model=qwen, learning_rate=1e-30)
    assert not run.adapter("prior").exists()


async def test_a_diverged_run_writes_no_adapter(run, qwen):
    with pytest.raises(SiteweaverError, match="diverged"):
        await run.train("prior", model=qwen, learning_rate=1e30)
    assert not run.adapter("prior").exists()


async def test_bad_input_is_refused_with_its_cause(taught, tiny_models, tmp_path, monkeypatch):
    async def refused(cause, stage, **settings):
        with pytest.raises(BadInputError, match=cause):
            await taught.train(stage, **settings)

    await refused("'final' is not a stage", "final")
    await refused("epochs must be a positive number", "prior", epochs=-1)
    await refused("learning_rate must be a positive number", "prior", learning_rate=math.nan)
    await refused("trained on qwen3-vl. To use internvl", "agent", model=tiny_models["internvl"])
    await refused("Cannot load .* as a vision-language model", "prior", model=str(tmp_path))
    await refused("no model folder ./nowhere", "prior", model="./nowhere")
    with monkeypatch.context() as patch:
        patch.setenv(hardware.PROCESSES_VARIABLE, "many")
        await refused("SITEWEAVER_TRAIN_PROCESSES must be a number", "prior")
    (taught.folder / "trajectories.jsonl").write_text("")
    await refused("nothing for the agent stage", "agent")
    (taught.folder / "prior.jsonl").write_text("\n" + json.dumps({"split": "train"}))
    await refused("prior.jsonl, line 2, .*images", "prior")


async def test_a_candidate_goes_on_from_the_adapter_with_what_is_new_and_some_of_the_old(run, qwen):
    async def candidate(**settings):
        async with run.trainer() as trainer:
            request = TrainRequest(stage="prior", settings=settings, as_candidate=True)
            return [news async for news in trainer.Train(request)]

    await run.train("prior", model=qwen, epochs=6, learning_rate=0.01)
    before = run.weights("prior")
    assert (await candidate())[-1].nothing_new
    run.add_sample("Whose?", "Ours")
    await candidate(epochs=1, learning_rate=1e-6, batch_size=2)

    record = run.record("prior-candidate")
    assert (record["samples"], record["continues"], record["stage"]) == (1 + 3, True, "prior")
    assert len((run.adapter("prior-candidate") / "seen.txt").read_text().split()) == 6
    torch.testing.assert_close(run.weights("prior-candidate"), before, atol=1e-4, rtol=0)
    torch.testing.assert_close(run.weights("prior"), before, atol=0, rtol=0)
