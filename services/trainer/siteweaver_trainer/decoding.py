"""Greedy decoding that guesses ahead.

A pass over several tokens costs about as much as a pass over one, since reading the weights dominates. Replies copy
from the page and repeat the phrases that they were trained on, so each pass also checks a guess at the next tokens,
and keeps those that the model would have written anyway.
"""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import DynamicCache, DynamicLayer

_GUESSED = 8
_LONGEST_MATCH = 4


class Phrases:
    """The token that last followed each short run of tokens."""

    def __init__(self) -> None:
        self.following: dict[tuple[int, ...], int] = {}

    def add(self, tokens: Sequence[int], start: int = 0) -> None:
        for at in range(start, len(tokens)):
            for length in range(1, min(at, _LONGEST_MATCH) + 1):
                self.following[tuple(tokens[at - length : at])] = tokens[at]


def greedy(model: Any, inputs: dict[str, Any], most: int, ends: set[int], taught: Phrases) -> list[int]:
    """Up to `most` tokens, without the one that ends the reply."""
    tokens: list[int] = inputs["input_ids"][0].tolist()
    asked = len(tokens)
    seen = Phrases()
    seen.add(tokens)
    cache = DynamicCache(config=model.config)
    # A sliding window or a recurrent state cannot take back a wrong guess.
    undoable = all(type(layer) is DynamicLayer for layer in cache.layers)
    if hasattr(model.base_model, "rope_deltas"):
        # Qwen keeps the last image's offset on the model, and would apply it to a prompt that has no image.
        model.base_model.rope_deltas = None
    guess: list[int] = []
    while (known := len(tokens)) < asked + most:
        chosen = model(**inputs, cache=cache, use_cache=True, logits_to_keep=len(guess) + 1).logits[0].argmax(-1)
        for token, guessed in zip(chosen.tolist(), [*guess, None], strict=True):
            if token in ends:
                return tokens[asked:]
            tokens.append(token)
            if token != guessed:
                break
        if undoable:
            cache.crop(len(tokens) - known - len(guess) - 1)
            seen.add(tokens, known)
            guess = _guess(tokens, min(_GUESSED, asked + most - len(tokens) - 1), seen, taught)
        inputs = {"input_ids": torch.tensor([[tokens[-1], *guess]], device=model.device)}
    return tokens[asked:]


def _guess(tokens: list[int], most: int, *sources: Phrases) -> list[int]:
    ahead = tokens[-_LONGEST_MATCH:]
    known = len(ahead)
    for _ in range(most):
        runs = [tuple(ahead[-length:]) for length in range(_LONGEST_MATCH, 0, -1)]
        found = [source.following[run] for run in runs for source in sources if run in source.following]
        if not found:
            break
        ahead.append(found[0])
    return ahead[known:]
