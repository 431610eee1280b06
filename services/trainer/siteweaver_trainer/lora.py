"""LoRA on a model's language layers: making an adapter, widening an earlier one, and seeing that it has an effect."""

import re
from collections.abc import Mapping
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict

from siteweaver.errors import BadInputError
from siteweaver_trainer.fused import fuse
from siteweaver_trainer.job import Recipe

Weights = Mapping[str, torch.Tensor]


def lora_config(model: Any, recipe: Recipe) -> LoraConfig:
    """Every linear layer of the language model. vLLM ignores an adapter's other layers, and says nothing."""
    decoder = model.get_decoder()
    prefix = next(name for name, module in model.named_modules() if module is decoder)
    layers = {name.rpartition(".")[2] for name, one in decoder.named_modules() if isinstance(one, torch.nn.Linear)}
    targets = rf"{re.escape(prefix)}\..*\.({'|'.join(sorted(layers))})"
    return LoraConfig(r=recipe.rank, lora_alpha=recipe.alpha, target_modules=targets, task_type="CAUSAL_LM")


def with_new_adapter(model: Any, recipe: Recipe, start: Weights | None = None) -> Any:
    """With `start`, an adapter of a lower rank and the same scale, the model begins with that one's logits."""
    torch.manual_seed(recipe.seed)
    adapted = get_peft_model(model, lora_config(model, recipe))
    fuse(adapted)
    if start is not None:
        weights = get_peft_model_state_dict(adapted, save_embedding_layers=False)
        _require_same_layers(weights, start, "prior")
        # The other rows of A stay random and the other columns of B zero: they add nothing yet, and can learn.
        for name, narrow in start.items():
            weights[name][: narrow.shape[0], : narrow.shape[1]] = narrow
        set_peft_model_state_dict(adapted, weights)
    return adapted


def load_weights(adapted: Any, adapter: str, weights: Weights, stage: str) -> None:
    expected = get_peft_model_state_dict(adapted, adapter_name=adapter, save_embedding_layers=False)
    _require_same_layers(expected, weights, stage)
    set_peft_model_state_dict(adapted, dict(weights), adapter_name=adapter)


def has_effect(adapted: Any) -> bool:
    """Whether the active adapter changes the base model's logits."""
    probe = {"input_ids": torch.arange(32, 48, device=adapted.device)[None], "use_cache": False}
    with torch.no_grad():
        changed = adapted(**probe).logits
        with adapted.disable_adapter():
            return not torch.equal(changed, adapted(**probe).logits)


def _require_same_layers(expected: Weights, found: Weights, stage: str) -> None:
    """PEFT skips weights whose names it does not know, which leaves an adapter that does nothing."""
    if odd := expected.keys() ^ found.keys():
        raise BadInputError(f"The {stage} adapter does not match the model's layers, as in {min(odd)}. Train it again.")
