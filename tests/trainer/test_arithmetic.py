"""Where the trainer does a library's arithmetic in its own way, it gets the library's result."""

import pytest
import torch
from peft import LoraConfig, get_peft_model
from torch.nn.functional import scaled_dot_product_attention
from transformers import get_linear_schedule_with_warmup

from siteweaver_trainer.attention import attend
from siteweaver_trainer.fused import fuse
from siteweaver_trainer.job import RECIPES
from siteweaver_trainer.loop import learning_rate, warmup


def with_gradients(output, inputs):
    return output, torch.autograd.grad(output.sin().sum(), inputs)


@pytest.mark.parametrize("causal", [True, False])
@pytest.mark.parametrize(("length", "key_heads"), [(1, 2), (128, 6), (301, 2)])
def test_attention_in_blocks_gives_torchs_output_and_gradients(length, key_heads, causal):
    torch.manual_seed(0)
    inputs = [torch.randn(1, heads, length, 8, requires_grad=True) for heads in (6, key_heads, key_heads)]
    ours, _ = attend(None, *inputs, None, is_causal=causal, scaling=0.5)
    theirs = scaled_dot_product_attention(*inputs, is_causal=causal, scale=0.5, enable_gqa=True).transpose(1, 2)
    torch.testing.assert_close(with_gradients(ours, inputs), with_gradients(theirs, inputs), atol=1e-4, rtol=1e-4)


def test_the_fused_layer_gives_pefts_output_and_gradients():
    torch.manual_seed(0)
    config = LoraConfig(r=2, lora_alpha=6, target_modules=["0"], init_lora_weights=False)
    model = get_peft_model(torch.nn.Sequential(torch.nn.Linear(5, 7)), config)
    x = torch.randn(2, 3, 5, requires_grad=True)
    inputs = [x, *(parameter for parameter in model.parameters() if parameter.requires_grad)]
    theirs = with_gradients(model(x), inputs)
    fuse(model)
    torch.testing.assert_close(with_gradients(model(x), inputs), theirs)


@pytest.mark.parametrize("steps", [1, 9, 100])
def test_the_learning_rate_is_transformers_linear_schedule(steps):
    recipe = RECIPES["agent"]
    optimizer = torch.optim.SGD([torch.zeros(1)], lr=recipe.learning_rate)
    schedule = get_linear_schedule_with_warmup(optimizer, warmup(steps), steps)
    for done in range(steps):
        assert learning_rate(recipe, done, steps) == pytest.approx(schedule.get_last_lr()[0])
        optimizer.step()
        schedule.step()


@pytest.mark.parametrize("queries", [1, 9, 130])
def test_attention_in_blocks_goes_on_from_earlier_keys(queries):
    torch.manual_seed(0)
    inputs = [torch.randn(1, *shape, 8, requires_grad=True) for shape in ((6, queries), (2, 200), (2, 200))]
    mask = torch.ones(1, 1, queries, 200, dtype=torch.bool).tril(200 - queries) if queries > 1 else None
    ours, _ = attend(None, *inputs, mask)
    theirs = scaled_dot_product_attention(*inputs, attn_mask=mask, enable_gqa=True).transpose(1, 2)
    torch.testing.assert_close(with_gradients(ours, inputs), with_gradients(theirs, inputs), atol=1e-4, rtol=1e-4)
