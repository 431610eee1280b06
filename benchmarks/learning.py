"""Trains the CPU's model on the demo site's run, and scores it beside the base model and a control adapter.

python benchmarks/learning.py --keep DIR [--max-tasks 480] [--epochs 1] [--learning-rate 1e-3] [--batch-size 4]

The control is trained in the same way on the real shop, so it knows the action format and nothing of the demo site.
Every step resumes, so a DIR that holds part of the work saves that time.
"""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path

from real_sites import SKIPPED, available, real_site
from runs import COMMAND

HELD_OUT = ("--split", "test", "--split", "validation")


def siteweaver(*arguments):
    done = subprocess.run([COMMAND, *map(str, arguments), "--json"], stdout=subprocess.PIPE, check=False)
    return sys.exit(done.returncode) if done.returncode else json.loads(done.stdout)


def train(folder, options, *more):
    settings = (
        "--epochs",
        options.epochs,
        "--learning-rate",
        options.learning_rate,
        "--batch-size",
        options.batch_size,
    )
    print(folder.name, siteweaver("train", folder, "--stage", "agent", *settings, *more), flush=True)


def control(options):
    if not (other := options.keep / "shop").exists():
        with real_site("shop") as real:
            (settings := options.keep / "shop.toml").write_text(real.toml, encoding="utf-8")
            siteweaver("run", settings, "--out", other, "--max-states", 60, "--max-tasks", 40)
    train(other, options, "--max-samples", options.control_samples)
    shutil.rmtree(copy := options.keep / "control", ignore_errors=True)
    shutil.copytree(options.keep / "demo", copy, ignore=shutil.ignore_patterns("adapters"))
    shutil.copytree(other / "adapters", copy / "adapters")
    return siteweaver("eval", copy, *HELD_OUT, "--max-tasks", options.held_out, "--skip-base")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--keep", type=Path, required=True, metavar="DIR")
    parser.add_argument("--max-tasks", type=int, default=480)
    parser.add_argument("--held-out", type=int, default=50)
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--learning-rate", type=float, default=1e-3)
    parser.add_argument("--batch-size", type=int, default=4)
    parser.add_argument("--control-samples", type=int, default=120)
    options = parser.parse_args()
    demo = options.keep / "demo"
    siteweaver("demo", "--out", demo, "--max-states", 100, "--max-tasks", options.max_tasks)
    train(demo, options)
    print("demo", siteweaver("eval", demo, *HELD_OUT, "--max-tasks", options.held_out), flush=True)
    print("control", control(options) if available() else SKIPPED)


if __name__ == "__main__":
    main()
