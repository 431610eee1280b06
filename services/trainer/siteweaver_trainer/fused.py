"""A LoRA layer's arithmetic with less memory traffic.

PEFT widens a layer's input to float32, and makes the update, scales it and adds it, each at the layer's full width.
Here the update is scaled while it is narrow, and one matrix product adds it in place.
"""

from functools import partial
from typing import Any

import torch
from peft.tuners.lora import Linear


def fuse(adapted: Any) -> None:
    for layer in adapted.modules():
        if isinstance(layer, Linear):
            layer.forward = partial(_forward, layer)  # type: ignore[method-assign]


def _forward(layer: Any, x: torch.Tensor) -> torch.Tensor:
    rows = x.reshape(-1, x.shape[-1])
    result: torch.Tensor = layer.base_layer(rows)
    if not layer.disable_adapters:
        (name,) = layer.active_adapters
        a, b = (matrices[name].weight.to(result.dtype) for matrices in (layer.lora_A, layer.lora_B))
        result.addmm_(rows.to(result.dtype) @ a.T, b.T, alpha=layer.scaling[name])
    return result.view(*x.shape[:-1], -1)
