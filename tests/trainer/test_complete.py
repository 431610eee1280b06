import asyncio
import json

import pytest
import torch
from safetensors.torch import save

from siteweaver.errors import BadInputError
from siteweaver.runtime.run_store import digest
from siteweaver.v1.trainer_pb2 import CompleteRequest
from siteweaver_trainer import models
from tests.trainer.runs import COLOURS, training
from tests.trainer.tiny import CONTEXT


async def test_the_adapter_answers_what_it_was_taught_from_the_screenshot(taught):
    async with taught.trainer() as trainer:
        for colour in COLOURS:
            assert (await trainer.Complete(taught.question(colour, adapter="prior"))).text == colour
            assert (await trainer.Complete(taught.question(colour))).text != colour


async def test_one_copy_serves_the_base_and_both_adapters_to_concurrent_calls(taught, monkeypatch):
    questions = [taught.question(colour, adapter=adapter) for colour in COLOURS for adapter in ("", "prior", "agent")]
    alone = {}
    for adapter in ("", "prior", "agent"):
        async with taught.trainer() as trainer:
            for index, question in enumerate(questions):
                if question.adapter == adapter:
                    alone[index] = (await trainer.Complete(question)).text
    assert len({alone[0], alone[1], alone[2]}) == 3

    loads, load = [], models.load_model
    monkeypatch.setattr(models, "load_model", lambda model: loads.append(model) or load(model))
    async with taught.trainer() as trainer:
        together = await asyncio.gather(*map(trainer.Complete, questions * 2))
    assert [reply.text for reply in together] == [alone[index] for index in range(len(questions))] * 2
    assert len(loads) == 1


async def test_an_adapter_that_was_trained_again_is_loaded_again(taught, twin, qwen):
    question = taught.question("red", adapter="prior")
    await twin.train("prior", model=qwen, epochs=1)
    async with taught.trainer() as trainer:
        assert (await trainer.Complete(question)).text == "red"
        (twin.adapter("prior")).replace(taught.folder / "new")
        taught.adapter("prior").replace(taught.folder / "old")
        (taught.folder / "new").replace(taught.adapter("prior"))
        assert (await trainer.Complete(question)).text != "red"


async def test_a_run_with_no_adapter_is_answered_by_the_model_named_also_while_it_trains(run, model):
    async with run.trainer() as trainer:
        before = await trainer.Complete(run.question("red", model=model))
        async for _ in trainer.Train(training("prior", model=model, epochs=2, learning_rate=0.05)):
            assert await trainer.Complete(run.question("red", model=model)) == before
        assert await trainer.Complete(run.question("red", adapter="prior")) != before


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda weights: {name: torch.zeros_like(one) for name, one in weights.items()}, "loads but changes nothing"),
        (lambda weights: {f"other.{name}": one for name, one in weights.items()}, "does not match the model's layers"),
    ],
)
async def test_an_adapter_that_loads_and_changes_nothing_is_detected(taught, spoil, cause):
    data = save(spoil(taught.weights("agent")))
    (taught.adapter("agent") / "adapter_model.safetensors").write_bytes(data)
    async with taught.trainer() as trainer:
        with pytest.raises(BadInputError, match="is not the file that was trained"):
            await trainer.Complete(taught.question("red", adapter="agent"))
        record = taught.record("agent") | {"weights": digest(data)}
        (taught.adapter("agent") / "training.json").write_text(json.dumps(record))
        for _ in range(2):
            with pytest.raises(BadInputError, match=cause):
                await trainer.Complete(taught.question("red", adapter="agent"))
            assert (await trainer.Complete(taught.question("red", adapter="prior"))).text == "red"


async def test_a_bad_question_is_refused_with_its_cause(taught, tiny_models):
    (taught.adapter("agent") / "training.json").unlink()
    refusals = {
        "has no agent adapter": CompleteRequest(adapter="agent"),
        "'final' is not a stage": CompleteRequest(adapter="final"),
        "cannot run on internvl": CompleteRequest(adapter="prior", model=tiny_models["internvl"]),
        "max_tokens must be": CompleteRequest(max_tokens=-1),
        "does not fit": CompleteRequest(prompt="word " * CONTEXT),
    }
    async with taught.trainer() as trainer:
        for cause, question in refusals.items():
            with pytest.raises(BadInputError, match=cause):
                await trainer.Complete(question)
