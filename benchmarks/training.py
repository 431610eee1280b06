"""`siteweaver train` beside TRL's SFTTrainer: samples a second, peak memory and the loss curve.

    python benchmarks/training.py DIR [--samples 12] [--batch-size 4] [--model NAME] [--random-weights] [--recompute]

Both train the agent stage for three epochs, with the same samples in the same order, and the same model, precision,
image settings, batch, optimiser, schedule, first weights and gradient checkpointing. Each runs in a process of its own,
timed from its start to its exit. TRL is handed its rows ready made.
"""

import argparse
import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Any

from siteweaver.formats.rows import PAIRS_FILE, encoded, read_rows
from siteweaver.runtime import FolderStore, RunStore
from siteweaver.v1.trainer_pb2 import TrainingSettings
from siteweaver_trainer.data import copy_images, read_sources
from siteweaver_trainer.job import recipe_for

STAGE = "agent"


def settings(options: argparse.Namespace) -> TrainingSettings:
    return TrainingSettings(model=options.model, max_samples=options.samples, batch_size=options.batch_size)


def siteweaver(options: argparse.Namespace) -> list[float]:
    from siteweaver.cli.training import train

    train([options.work / "run"], [STAGE], settings(options), as_json=False)
    return json.loads((options.work / "run/adapters" / STAGE / "loss.json").read_bytes())["loss"]


def trl(options: argparse.Namespace) -> list[float]:
    import torch
    from datasets import Dataset, Image, List
    from peft import get_peft_model
    from transformers import AutoModelForImageTextToText, AutoProcessor
    from trl import SFTConfig, SFTTrainer

    from siteweaver_trainer import hardware, loop, lora, models

    recipe = recipe_for(STAGE, settings(options))
    rows = list(read_rows(options.work / "rows.jsonl"))
    epochs = iter(torch.tensor([at for batch in loop.batches(len(rows), recipe) for at in batch]).split(len(rows)))

    class SameOrder(torch.utils.data.Sampler):
        def __iter__(self) -> Iterator[int]:
            yield from next(epochs).tolist()

        def __len__(self) -> int:
            return len(rows)

    class Trainer(SFTTrainer):
        def _get_train_sampler(self, *_: Any) -> SameOrder:
            return SameOrder()

    processor = AutoProcessor.from_pretrained(options.model)
    processor.images_kwargs = getattr(processor, "images_kwargs", {}) | models.image_options(options.model)
    model = AutoModelForImageTextToText.from_pretrained(
        options.model, dtype=hardware.precision(), device_map=hardware.device()
    )
    torch.manual_seed(recipe.seed)
    model = get_peft_model(model, lora.lora_config(model, recipe))
    config = SFTConfig(
        output_dir=str(options.work / "trl"),
        num_train_epochs=recipe.epochs,
        per_device_train_batch_size=options.trl_micro_batch,
        gradient_accumulation_steps=recipe.batch_size // options.trl_micro_batch,
        learning_rate=recipe.learning_rate,
        warmup_steps=loop.warmup(recipe.updates(len(rows))),
        max_grad_norm=loop.MAX_GRADIENT_NORM,
        activation_checkpointing=options.recompute,
        bf16=hardware.precision() == torch.bfloat16,
        use_cpu=not hardware.has_gpu(),
        dataloader_num_workers=4 if hardware.has_gpu() else 0,
        max_length=None,
        logging_steps=1,
        save_strategy="no",
        report_to="none",
        disable_tqdm=True,
    )
    data = Dataset.from_list(rows).cast_column("images", List(Image()))
    trainer = Trainer(model=model, args=config, train_dataset=data, processing_class=processor)
    trainer.train()
    trainer.model.save_pretrained(config.output_dir)
    return [entry["loss"] for entry in trainer.state.log_history if "loss" in entry]


SIDES = {"siteweaver": siteweaver, "trl": trl}


def run_side(options: argparse.Namespace) -> None:
    losses = SIDES[options.side](options)
    import torch

    on_gpu = torch.cuda.max_memory_allocated() if torch.cuda.is_available() else 0
    (options.work / f"{options.side}.json").write_text(json.dumps({"losses": losses, "gpu_mib": on_gpu / 2**20}))


def measured(side: str, options: argparse.Namespace) -> dict[str, Any]:
    command = [
        sys.executable,
        __file__,
        *sys.argv[1:],
        "--side",
        side,
        "--work",
        options.work,
        "--model",
        options.model,
    ]
    environment = os.environ | {"SITEWEAVER_TRAIN_RECOMPUTE": str(int(options.recompute))}
    # One GPU each. TRL would otherwise spread its batch over all that it sees.
    environment["CUDA_VISIBLE_DEVICES"] = os.environ.get("CUDA_VISIBLE_DEVICES", "0").partition(",")[0]
    began = time.perf_counter()
    process = subprocess.Popen(command, env=environment, stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"The {side} side failed.")
    return {
        "wall_s": time.perf_counter() - began,
        "cpu_s": usage.ru_utime + usage.ru_stime,
        "ram_mib": usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
        **json.loads((options.work / f"{side}.json").read_text()),
    }


async def write_rows(options: argparse.Namespace) -> tuple[int, int]:
    """The samples that our trainer will choose, for TRL. Gives how many there are, and how many screenshots."""
    (source,) = await read_sources([RunStore(FolderStore(options.work / "run"), "")], STAGE, options.samples)
    await copy_images([source], options.work)
    rows = [asdict(one) | {"images": [str(options.work / key) for key in one.images]} for one in source.examples]
    (options.work / "rows.jsonl").write_bytes(b"".join(map(encoded, rows)))
    return len(rows), len({image for row in rows for image in row["images"]})


def fetch_model(model: str, random_weights: bool, folder: Path) -> tuple[str, str]:
    """Untimed, so that neither side pays for a download or a cold disk. Gives the model's name and the precision."""
    import torch
    from transformers import AutoConfig, AutoModelForImageTextToText

    from siteweaver_trainer import hardware, models

    model = model or models.default_model()
    processor = models.load_processor(model)
    if random_weights:
        with torch.device(hardware.device()):
            made = AutoModelForImageTextToText.from_config(
                AutoConfig.from_pretrained(model), dtype=hardware.precision()
            )
        made.save_pretrained(folder)
        processor.save_pretrained(folder)
    else:
        models.load_model(model)
    return str(folder) if random_weights else model, str(hardware.precision()).removeprefix("torch.")


def compare(options: argparse.Namespace) -> None:
    shutil.copytree(options.run, options.work / "run", ignore=shutil.ignore_patterns("adapters", "*-checkpoint-*"))
    samples, screenshots = asyncio.run(write_rows(options))
    # A child's peak memory starts at its parent's, so this process stays clear of torch.
    with ProcessPoolExecutor(1) as apart:
        fetching = apart.submit(fetch_model, options.model, options.random_weights, options.work / "random-weights")
        options.model, precision = fetching.result()
    results = {side: measured(side, options) for side in SIDES}
    recipe = recipe_for(STAGE, settings(options))
    print(
        f"\n{Path(options.model).name}, {precision}, {samples} samples with {screenshots} screenshots, "
        f"{recipe.epochs} epochs, batch {recipe.batch_size} (TRL: {options.trl_micro_batch} at a time), "
        f"gradient checkpointing {'on' if options.recompute else 'off'}\n"
    )
    print(
        "| trainer | wall s | CPU s | samples a second | peak RAM, MiB | peak GPU memory, MiB |\n" + "| --- " * 6 + "|"
    )
    for side, one in results.items():
        rate = samples * recipe.epochs / one["wall_s"]
        print(
            f"| {side} | {one['wall_s']:.1f} | {one['cpu_s']:.1f} | {rate:.2f} "
            f"| {one['ram_mib']:.0f} | {one['gpu_mib']:.0f} |"
        )
    ours, theirs = results.values()
    gap = max(abs(one - other) / other for one, other in zip(ours["losses"], theirs["losses"], strict=True))
    print(
        f"\n{theirs['wall_s'] / ours['wall_s']:.2f} times TRL's samples a second "
        f"({theirs['cpu_s'] / ours['cpu_s']:.2f} by CPU time). The losses differ by at most {gap:.2%}."
    )
    for side, one in results.items():
        print(f"{side:<11}", *(f"{loss:.3f}" for loss in one["losses"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="a finished run's folder, which is left as it is")
    parser.add_argument("--model", default="", help="a name or a folder; the default is that of `siteweaver train`")
    parser.add_argument("--random-weights", action="store_true", help="fetch only the configuration and the processor")
    parser.add_argument("--samples", type=int, default=12)
    parser.add_argument("--batch-size", type=int, default=4)
    parser.add_argument("--trl-micro-batch", type=int, default=1, help="samples in each of TRL's forward passes")
    parser.add_argument("--recompute", action="store_true", help="gradient checkpointing, on both sides")
    parser.add_argument("--side", choices=SIDES, help=argparse.SUPPRESS)
    parser.add_argument("--work", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not (options.run / PAIRS_FILE).is_file():
        parser.error(f"{options.run} is not a finished run. Make one with: siteweaver demo --out {options.run}")
    if min(options.samples, options.batch_size, options.trl_micro_batch) < 1:
        parser.error("the sizes must be at least 1")
    if options.batch_size % options.trl_micro_batch:
        parser.error("--trl-micro-batch must divide --batch-size")
    if options.side:
        run_side(options)
        return
    with tempfile.TemporaryDirectory() as work:
        options.work = Path(work)
        compare(options)


if __name__ == "__main__":
    main()
