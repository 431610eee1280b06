"""The training loop. Every process runs it, on its share of each batch."""

import math
import random
import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from statistics import fmean

import torch
from accelerate.utils import reduce
from safetensors.torch import load_file
from torch.nn.functional import cross_entropy

from siteweaver.errors import BadInputError, SiteweaverError
from siteweaver_trainer import checkpoints, hardware, lora, models
from siteweaver_trainer.inputs import Encoder, Sample
from siteweaver_trainer.job import Job, News, Outcome, Recipe

MAX_GRADIENT_NORM = 1.0
# Training runs this many times as long as the last checkpoint took, before it writes the next.
_WORK_PER_CHECKPOINT = 50


def fit(job: Job, rank: int = 0, processes: int = 1) -> Generator[News]:
    """Train, from `job.checkpoint` if there is one, and write the adapter. It pauses after each sample."""
    try:
        yield from _Training(job, rank, processes).run()
    except torch.OutOfMemoryError as error:
        raise SiteweaverError(
            f"The GPU ran out of memory. Set {hardware.RECOMPUTE_VARIABLE}=1, which trades time for memory, "
            "or choose a smaller --model."
        ) from error


class _Training:
    def __init__(self, job: Job, rank: int, processes: int) -> None:
        self._job = job
        self._rank = rank
        self._processes = processes
        self._model = models.load_model(job.model)
        room = hardware.free_host_memory() // (4 * processes)
        self._encoder = Encoder(self._model, models.load_processor(job.model), job.image_options, room)
        self._adapted = lora.with_new_adapter(
            self._model, job.recipe, load_file(job.start) if job.start.exists() else None
        )
        self._parameters = [parameter for parameter in self._adapted.parameters() if parameter.requires_grad]
        self._optimizer = torch.optim.AdamW(self._parameters, weight_decay=0, fused=True)

    def run(self) -> Iterator[News]:
        job = self._job
        samples = yield from self._samples()
        # The language model alone: the vision tower's output is kept, so it must not vary.
        decoder = self._model.eval().get_decoder().train()
        if hardware.recomputes(models.activation_bytes(self._model.config, max(map(len, samples)), recompute=False)):
            decoder.activation_checkpointing_enable()
        losses = checkpoints.restore(job.checkpoint, self._optimizer)
        steps = job.recipe.updates(len(samples))
        if losses:
            yield News(note=f"Going on from update {len(losses)} of {steps}.")
        yield News(step=len(losses), steps=steps, loss=losses[-1] if losses else 0)
        checkpoint_due = 0.0
        for batch in islice(batches(len(samples), job.recipe), len(losses), None):
            loss = yield from self._gradients([samples[index] for index in batch])
            if not math.isfinite(loss + torch.nn.utils.clip_grad_norm_(self._parameters, MAX_GRADIENT_NORM).item()):
                raise SiteweaverError(f"Training diverged at update {len(losses) + 1}. Lower the --learning-rate.")
            self._optimizer.param_groups[0]["lr"] = learning_rate(job.recipe, len(losses), steps)
            self._optimizer.step()
            self._optimizer.zero_grad()
            losses.append(loss)
            if self._rank == 0 and len(losses) < steps and (began := time.monotonic()) >= checkpoint_due:
                checkpoints.save(job.checkpoint, self._optimizer, losses)
                yield News(checkpointed=True)
                checkpoint_due = time.monotonic() + _WORK_PER_CHECKPOINT * (time.monotonic() - began)
            yield News(step=len(losses), steps=steps, loss=loss)
        if self._rank == 0:
            yield News(outcome=self._finish(samples, losses))

    def _samples(self) -> Generator[News, None, list[Sample]]:
        samples = []
        for example in self._job.examples:
            if (sample := self._encoder.sample(example, self._read)) is not None:
                samples.append(sample)
            yield News()
        context = self._encoder.context
        if not samples:
            raise BadInputError(f"No sample fits in the model's {context} tokens, even with a shorter tree.")
        shortened, left_out = self._shortened_and_left_out(samples)
        if shortened or left_out:
            yield News(note=f"To fit in {context} tokens, samples shortened: {shortened}, left out: {left_out}.")
        # To a mean of one, which is the expected loss of drawing samples in proportion to their weights.
        mean = fmean(sample.weight for sample in samples)
        return [replace(sample, weight=sample.weight / mean) for sample in samples]

    def _gradients(self, batch: list[Sample]) -> Generator[News, None, float]:
        """Of the weighted mean loss over the batch's answer tokens, which it returns. A prompt gets no logits."""
        tokens = sum(len(sample.answer) for sample in batch)
        loss = torch.zeros((), device=self._model.device)
        # By length, so that the processes get about the same work.
        for sample in sorted(batch, key=len, reverse=True)[self._rank :: self._processes]:
            inputs = self._encoder.inputs(torch.cat([sample.prompt, sample.answer[:-1]]), sample.images, self._read)
            logits = self._model(**inputs, logits_to_keep=len(sample.answer), use_cache=False).logits[0]
            share = cross_entropy(logits.float(), sample.answer.to(logits.device).long(), reduction="sum") / tokens
            share = share * sample.weight
            share.backward()
            loss += share.detach()
            yield News()
        return (_sum_over_processes(loss, self._parameters) if self._processes > 1 else loss).item()

    def _finish(self, samples: list[Sample], losses: list[float]) -> Outcome:
        if not lora.has_effect(self._adapted.eval()):
            raise SiteweaverError("The trained adapter changes nothing in the model. Raise the --learning-rate.")
        self._adapted.active_peft_config.base_model_name_or_path = models.public_name(self._job.model)
        self._adapted.save_pretrained(self._job.adapter, save_embedding_layers=False)
        shortened, left_out = self._shortened_and_left_out(samples)
        precision = str(self._model.dtype).removeprefix("torch.")
        return Outcome(samples=len(samples), shortened=shortened, left_out=left_out, precision=precision, losses=losses)

    def _shortened_and_left_out(self, samples: list[Sample]) -> tuple[int, int]:
        return sum(sample.shortened for sample in samples), len(self._job.examples) - len(samples)

    def _read(self, key: str) -> bytes:
        return (self._job.folder / key).read_bytes()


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


def _sum_over_processes(loss: torch.Tensor, parameters: Sequence[torch.nn.Parameter]) -> torch.Tensor:
    """One exchange for the loss and every gradient. A process may have had no sample of a small batch."""
    own = [torch.zeros_like(one) if one.grad is None else one.grad for one in parameters]
    total: torch.Tensor = reduce(torch.cat([loss[None], *(gradient.flatten() for gradient in own)]), "sum")
    for parameter, gradient in zip(parameters, total[1:].split([one.numel() for one in parameters]), strict=True):
        parameter.grad = gradient.view_as(parameter)
    return total[0]
