"""A base model that stays loaded, and answers alone or with any of its adapters. It is not for two threads."""

import json
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import load

from siteweaver.adapters import CONFIG_FILE
from siteweaver.errors import BadInputError
from siteweaver.formats.messages import render_exchange
from siteweaver_trainer import lora, models
from siteweaver_trainer.decoding import Phrases, greedy
from siteweaver_trainer.fused import fuse
from siteweaver_trainer.inputs import Encoder

_MOST_ADAPTERS = 4
_FEATURE_BYTES = 2**29


@dataclass(frozen=True)
class Adapter:
    stage: str
    config: bytes
    weights: bytes
    answers: list[str]
    """Some that it is likely to echo. They only make decoding faster."""


class Student:
    def __init__(self, model: str) -> None:
        models.require_fit(model, training=False)
        self.model = model
        self._base = models.load_model(model)
        self._processor = models.load_processor(model)
        self._encoders: dict[str, Encoder] = {}
        self._adapted: Any = None
        self._adapters: dict[str, Phrases] = {}
        ends = self._base.generation_config.eos_token_id
        self._ends = {*(ends if isinstance(ends, list) else [ends]), self._processor.tokenizer.eos_token_id} - {None}

    def has(self, name: str) -> bool:
        return name in self._adapters

    def add(self, name: str, adapter: Adapter) -> None:
        if self.has(name):
            return
        try:
            config = LoraConfig.from_peft_type(**json.loads(adapter.config) | {"base_model_name_or_path": None})
        except ValueError, TypeError:
            raise BadInputError(
                f"The {adapter.stage} adapter's {CONFIG_FILE} is damaged. Restore it, or delete it and train again."
            ) from None
        if self._adapted is None:
            self._adapted = get_peft_model(self._base, config, adapter_name=name)
        else:
            self._adapted.add_adapter(name, config)
        self._adapted.eval().set_adapter(name, inference_mode=True)
        fuse(self._adapted)
        try:
            lora.load_weights(self._adapted, name, load(adapter.weights), adapter.stage)
            if not lora.has_effect(self._adapted):
                raise BadInputError(f"The {adapter.stage} adapter loads but changes nothing. Train it again.")
        except BaseException:
            self._remove(name)
            raise
        phrases = self._adapters[name] = Phrases()
        for answer in adapter.answers:
            phrases.add(self._processor.tokenizer(answer, add_special_tokens=False)["input_ids"])
        if len(self._adapters) > _MOST_ADAPTERS:
            self._remove(next(iter(self._adapters)))

    def reply(
        self, adapter: str, image_options: dict[str, Any], images: list[tuple[str, bytes]], prompt: str, most: int
    ) -> str:
        """`adapter` is the name that one was added under, or empty for the base model."""
        encoder = self._encoder(image_options)
        read = dict(images).__getitem__
        sample = encoder.sample(render_exchange([key for key, _ in images], prompt, ""), read)
        if sample is None:
            raise BadInputError(f"The prompt does not fit in the model's {encoder.context} tokens, even with no tree.")
        if adapter and self._adapted.active_adapter != adapter:
            self._adapted.set_adapter(adapter, inference_mode=True)
        alone = self._adapted.disable_adapter() if self._adapted and not adapter else nullcontext()
        with alone, torch.inference_mode():
            inputs = encoder.inputs(sample.prompt, sample.images, read)
            most = min(most, encoder.context - len(sample.prompt))
            return encoder.decoded(greedy(self._base, inputs, most, self._ends, self._adapters.get(adapter, Phrases())))

    def _encoder(self, image_options: dict[str, Any]) -> Encoder:
        key = json.dumps(image_options, sort_keys=True)
        if key not in self._encoders:
            self._encoders[key] = Encoder(self._base, self._processor, image_options, _FEATURE_BYTES)
        return self._encoders[key]

    def _remove(self, name: str) -> None:
        self._adapters.pop(name, None)
        if self._adapters:
            self._adapted.set_adapter(next(reversed(self._adapters)), inference_mode=True)
            self._adapted.delete_adapter(name)
        else:
            self._adapted.unload()
            self._adapted = None
