"""Times the commands that need no browser and no model, on runs of several sizes.

    python benchmarks/commands.py RUN... [--group commands|exports|start-up] [--only WORD...]

`benchmarks/large_run.py` makes the runs. Each is copied first, and stays as it is. A start-up is the time that a
command takes to find that the browser or the model, which it needs for its first item, is missing.

This process imports nothing large, since Linux counts a parent's memory into the peak of its child.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ENVIRONMENT = "import sys, siteweaver.environment as e; e.SiteEnv(sys.argv[1]).close()"
SHARED = ("blobs", "results", "teacher")
"""Folders whose files are only ever replaced, so that a copy can link to them."""


class Case(NamedTuple):
    name: str
    words: tuple
    """After `python`."""
    fails_with: str = ""
    rejects: bool = False
    """A pair is rejected first."""
    rewrites: bool = False
    """It finds none of the public files up to date."""


def siteweaver(name, *words, **options):
    return Case(name, ("-m", "siteweaver.cli", *words), **options)


def cases(run, scratch):
    url, no_browser = json.loads((run / "report.json").read_bytes())["url"], {"fails_with": "No browser"}
    formats = ("trl", "llamafactory", "webarena", "atif", "playwright")
    return {
        "commands": [
            siteweaver("--help", "--help"),
            siteweaver("status", "status", run),
            siteweaver("versions", "versions", run),
            siteweaver("compare --no-diversity", "compare", run, "--no-diversity"),
            siteweaver("run, with nothing to do", "run", url, "--out", run),
            siteweaver("rollback", "rollback", run, "--to", 1, rewrites=True),
            siteweaver("prune", "prune", run, "--keep", 1),
            Case("the Gymnasium environment", ("-c", ENVIRONMENT, run)),
        ],
        "exports": [
            *(siteweaver(name, "export", run, "--format", name, "--to", scratch / "export") for name in formats),
            siteweaver(
                "webarena, after a rejection",
                *("export", run, "--format", "webarena", "--to", scratch / "export"),
                rejects=True,
            ),
        ],
        "start-up": [
            siteweaver("replay", "replay", run, **no_browser),
            siteweaver("eval", "eval", run, "--model", "any", **no_browser),
            siteweaver("act", "act", run, "Open the help", "--model", "any", **no_browser),
            siteweaver("update", "update", run, **no_browser),
            siteweaver("train", "train", run, "--stage", "agent", "--model", scratch / "none", fails_with="none"),
        ],
    }


@contextmanager
def copied(run):
    def copy(source, target):
        is_shared = any(name in SHARED for name in os.path.relpath(source, run).split(os.sep))
        (os.link if is_shared else shutil.copyfile)(source, target)

    with tempfile.TemporaryDirectory(dir=run.parent) as scratch:
        yield shutil.copytree(run, Path(scratch, "run"), copy_function=copy), Path(scratch)


def reject_a_pair(run):
    with (run / "trajectories.jsonl").open("rb") as pairs:
        pair = json.loads(pairs.readline())["id"]
    (folder := run / "store" / "reviews" / "rejected").mkdir(parents=True, exist_ok=True)
    (folder / pair).touch()


def measure(case, run, scratch):
    """Seconds, seconds of CPU, and the peak of the resident memory in bytes."""
    if case.rejects:
        reject_a_pair(run)
    if case.rewrites:
        shutil.rmtree(run / "store/saved/coordinator/published", ignore_errors=True)
    # An installed package has its bytecode.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "HF_HUB_OFFLINE": "1"}
    environment["SITEWEAVER_BROWSER"] = str(scratch / "none")
    with tempfile.TemporaryFile("w+") as output:
        began = time.monotonic()
        command = [sys.executable, *map(str, case.words)]
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
        _, process.returncode, used = os.wait4(process.pid, 0)
        seconds = time.monotonic() - began
        output.seek(0)
        said = output.read()
    if bool(process.returncode) != bool(case.fails_with) or case.fails_with not in said:
        sys.exit(f"{case.name} did not end as it should:\n{said}")
    shutil.rmtree(scratch / "export", ignore_errors=True)
    return seconds, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024


def size_of(run):
    report = json.loads((run / "report.json").read_bytes())
    return f"{report['states']:,} states, {report['kept']:,} pairs"


def print_table(runs, cells):
    """`cells` has each row's measures, a run at a time."""
    print(f"| seconds (CPU), peak MB | {' | '.join(map(size_of, runs))} |\n|{' --- |' * (len(runs) + 1)}")
    for name, measures in cells.items():
        shown = (f"{seconds:.2f} ({cpu:.2f}), {peak / 1e6:.0f}" for seconds, cpu, peak in measures)
        print(f"| {name} | {' | '.join(shown)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN")
    parser.add_argument("--group", choices=("commands", "exports", "start-up"), default="commands")
    parser.add_argument("--only", nargs="+", default=[""], metavar="WORD", help="the rows that begin so")
    options, cells = parser.parse_args(), {}
    for original in options.runs:
        with copied(original.resolve()) as (run, scratch):
            measure(siteweaver("warming up", "status", run), run, scratch)
            for case in cases(run, scratch)[options.group]:
                if case.name.startswith(tuple(options.only)):
                    cells.setdefault(case.name, []).append(measure(case, run, scratch))
    print_table(options.runs, cells)


if __name__ == "__main__":
    main()
