"""The training loop. Every process runs it, on its share of each batch."""

import math
import random
import time
from collections.abc import Generator, Iterator, Sequence
from itertools import islice
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import reduce
from safetensors.torch import load_file

from siteweaver.errors import BadInputError, SiteweaverError
from siteweaver_trainer import checkpoints, hardware, lora, models
from siteweaver_trainer.inputs import Encoder, Sample
from siteweaver_trainer.job import Job, News, Outcome, Recipe

MAX_GRADIENT_NORM = 1.0
# Training runs this many times as long as the last checkpoint took, before it writes the next.
_WORK_PER_CHECKPOINT = 50


def fit(job: Job) -> Generator[News, None, None]:
    """Train, from `job.checkpoint` if there is one, and write the adapter. It pauses after each sample."""
    group = PartialState(cpu=not hardware.has_gpu())
    recipe = job.recipe
    base = models.load_model(job.model)
    room = hardware.free_host_memory() // (4 * group.num_processes)
    encoder = Encoder(base, models.load_processor(job.model), job.image_options, room)

    def read(key: str) -> bytes:
        return (job.folder / key).read_bytes()

    samples = []
    for example in job.examples:
        if (sample := encoder.sample(example, read)) is not None:
            samples.append(sample)
        yield News()
    shortened, left_out = sum(sample.shortened for sample in samples), len(job.examples) - len(samples)
    if not samples:
        raise BadInputError(f"No sample fits in the model's {encoder.context} tokens, even with a shorter tree.")
    if shortened or left_out:
        yield News(note=f"To fit {encoder.context} tokens: {shortened} samples shortened, {left_out} left out.")

    model = lora.with_new_adapter(base, recipe, load_file(job.start) if job.start.exists() else None)
    # The language model alone: the vision tower's output is kept, so it must not vary.
    base.eval().get_decoder().train()
    if hardware.recomputes(models.activation_bytes(base.config, max(map(len, samples)), recompute=False)):
        base.get_decoder().gradient_checkpointing_enable({"use_reentrant": False})
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(parameters, weight_decay=0, fused=True)
    losses = checkpoints.restore(job.checkpoint, optimizer)
    steps = recipe.updates(len(samples))
    if losses:
        yield News(note=f"Going on from update {len(losses)} of {steps}.")
    yield News(step=len(losses), steps=steps, loss=losses[-1] if losses else 0)

    checkpoint_due = 0.0
    for batch in islice(batches(len(samples), recipe), len(losses), None):
        tokens = sum(len(samples[index].answer) for index in batch)
        loss = torch.zeros((), device=base.device)
        # By length, so that the processes get about the same work.
        for index in sorted(batch, key=lambda at: -len(samples[at]))[group.process_index :: group.num_processes]:
            sample = samples[index]
            inputs = encoder.inputs(torch.cat([sample.prompt, sample.answer[:-1]]), sample.images, read)
            share = _answer_loss(base, inputs, sample) / tokens
            share.backward()
            loss += share.detach()
            yield News()
        if group.num_processes > 1:
            loss = _sum_over_processes(loss, parameters)
        if not math.isfinite(loss.item() + torch.nn.utils.clip_grad_norm_(parameters, MAX_GRADIENT_NORM).item()):
            raise SiteweaverError(f"Training diverged at update {len(losses) + 1}. Lower the --learning-rate.")
        optimizer.param_groups[0]["lr"] = learning_rate(recipe, len(losses), steps)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if group.is_main_process and len(losses) < steps and (began := time.monotonic()) >= checkpoint_due:
            checkpoints.save(job.checkpoint, optimizer, losses)
            yield News(checkpointed=True)
            checkpoint_due = time.monotonic() + _WORK_PER_CHECKPOINT * (time.monotonic() - began)
        yield News(step=len(losses), steps=steps, loss=losses[-1])

    if group.is_main_process:
        if not lora.has_effect(model.eval()):
            raise SiteweaverError("The trained adapter changes nothing in the model. Raise the --learning-rate.")
        model.active_peft_config.base_model_name_or_path = models.public_name(job.model)
        model.save_pretrained(job.adapter, save_embedding_layers=False)
        precision = str(base.dtype).removeprefix("torch.")
        outcome = Outcome(
            samples=len(samples), shortened=shortened, left_out=left_out, precision=precision, losses=losses
        )
        yield News(outcome=outcome)


def batches(samples: int, recipe: Recipe) -> Iterator[list[int]]:
    """The order depends on the seed alone, so it is the same after a resume and in every process."""
    shuffler = random.Random(recipe.seed)
    for _ in range(recipe.epochs):
        order = shuffler.sample(range(samples), samples)
        yield from (order[start : start + recipe.batch_size] for start in range(0, samples, recipe.batch_size))


def warmup(steps: int) -> int:
    return steps // 20


def learning_rate(recipe: Recipe, done: int, steps: int) -> float:
    """Up to the peak in a straight line, and down in another."""
    rising = warmup(steps)
    return recipe.learning_rate * (done / rising if done < rising else (steps - done) / (steps - rising))


def _answer_loss(model: Any, inputs: dict[str, Any], sample: Sample) -> torch.Tensor:
    """The sum over the answer's tokens. No logits are made for the prompt."""
    logits = model(**inputs, logits_to_keep=len(sample.answer), use_cache=False).logits[0]
    return torch.nn.functional.cross_entropy(logits.float(), sample.answer.to(logits.device).long(), reduction="sum")


def _sum_over_processes(loss: torch.Tensor, parameters: Sequence[torch.nn.Parameter]) -> torch.Tensor:
    """One exchange for the loss and every gradient. A process may have had no sample of a small batch."""
    own = [torch.zeros_like(one) if one.grad is None else one.grad for one in parameters]
    total: torch.Tensor = reduce(torch.cat([loss[None], *(gradient.flatten() for gradient in own)]), "sum")
    for parameter, gradient in zip(parameters, total[1:].split([one.numel() for one in parameters]), strict=True):
        parameter.grad = gradient.view_as(parameter)
    return total[0]
