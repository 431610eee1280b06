"""Attention for a CPU with bfloat16, where torch's fused kernel is about half as fast as plain matrix products.

It takes a block of queries at a time, so that their scores stay in the cache and no score above the diagonal is made.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import torch
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

IN_BLOCKS = "siteweaver_blocks"
_BLOCK = 128


def attend(
    module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: torch.Tensor | None,
    **options: Any,
) -> tuple[torch.Tensor, None]:
    """Transformers' attention interface. A batch, dropout or a bias goes to torch's kernel."""
    unusual = any(options.get(name) for name in ("dropout", "softcap")) or options.get("position_bias") is not None
    if unusual or len(query) > 1 or (attention_mask is not None and attention_mask.dtype != torch.bool):
        return sdpa_attention_forward(module, query, key, value, attention_mask, **options)
    causal = getattr(module, "is_causal", True) if options.get("is_causal") is None else options["is_causal"]
    # As in Transformers' own: a mask says everything, and a lone query is the last token.
    causal = causal and attention_mask is None and query.shape[2] > 1
    hidden = None if attention_mask is None else ~attention_mask[0, 0, :, None].expand(query.shape[2], -1, -1)
    scaled = query[0] * (options.get("scaling") or query.shape[-1] ** -0.5)
    # Query heads that share a key head become further rows of one product: (key head, token, group, width).
    grouped = scaled.unflatten(0, (key.shape[1], -1)).transpose(1, 2).contiguous()
    output = _Blocks.apply(grouped, key[0].contiguous(), value[0].contiguous(), causal, hidden)
    return output.transpose(0, 1).flatten(1, 2)[None].contiguous(), None


class _Blocks(torch.autograd.Function):
    """The backward pass makes the weights again, so memory grows with the length and not with its square."""

    @staticmethod
    def forward(
        ctx: Any, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, causal: bool, hidden: torch.Tensor | None
    ) -> torch.Tensor:
        ctx.save_for_backward(query, key, value)
        ctx.causal, ctx.hidden = causal, hidden
        parts = [weights @ value[:, keys] for _, keys, weights in _weights(query, key, causal, hidden)]
        return torch.cat(parts, 1).view(*query.shape[:3], -1)

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor, None, None]:
        query, key, value = ctx.saved_tensors
        of_query = []
        of_key, of_value = (torch.zeros_like(one, dtype=torch.float32) for one in (key, value))
        for queries, keys, weights in _weights(query, key, ctx.causal, ctx.hidden):
            of_output = gradients[0][:, queries].flatten(1, 2)
            of_value[:, keys] += weights.mT @ of_output
            of_scores = torch.ops.aten._softmax_backward_data(of_output @ value[:, keys].mT, weights, -1, weights.dtype)
            of_query.append(of_scores @ key[:, keys])
            of_key[:, keys] += of_scores.mT @ query[:, queries].flatten(1, 2)
        return torch.cat(of_query, 1).view_as(query), of_key.to(key.dtype), of_value.to(value.dtype), None, None


def _weights(
    query: torch.Tensor, key: torch.Tensor, causal: bool, hidden: torch.Tensor | None
) -> Iterator[tuple[slice, slice, torch.Tensor]]:
    """Each block of queries, the keys that it sees, and its attention weights."""
    _, length, group, _ = query.shape
    for start in range(0, length, _BLOCK):
        end = min(start + _BLOCK, length)
        queries, keys = slice(start, end), slice(end if causal else None)
        scores = query[:, queries].flatten(1, 2) @ key[:, keys].mT
        if causal:
            scores[:, :, start:] += _future(group, scores.dtype)[: scores.shape[1], : end - start]
        elif hidden is not None:
            scores.view(len(key), end - start, group, -1).masked_fill_(hidden[queries], torch.finfo(scores.dtype).min)
        yield queries, keys, scores.softmax(-1)


@cache
def _future(group: int, dtype: torch.dtype) -> torch.Tensor:
    return torch.full((_BLOCK, _BLOCK), -torch.inf, dtype=dtype).triu(1).repeat_interleave(group, 0)


AttentionInterface.register(IN_BLOCKS, attend)
AttentionMaskInterface.register(IN_BLOCKS, sdpa_mask)
