"""Runs recipes on one real site with the same limits and teacher, replays their pairs, and compares them.

python benchmarks/recipes.py [--site shop] [--recipes NAME...] [--max-states 25] [--max-tasks 12] [--keep DIR]

The teacher is scripted (tests/synthesis/reader.py), and bills four characters a token and 1,100 an image.
"""

import argparse
import sys
import time
from functools import partial
from pathlib import Path

import runs
from real_sites import NAMES, SKIPPED, available, real_site

sys.path.insert(0, str(Path(__file__).parents[1]))

from siteweaver.recipes import RECIPES
from tests.synthesis.reader import Reader
from tests.teacher_gateway.scripted import ScriptedTeacher

PRICES = "input_usd_per_mtok = 0.5\noutput_usd_per_mtok = 3\n"


def measure(options, folder):
    siteweaver = partial(runs.siteweaver, folder=folder)
    limits = ("--max-states", options.max_states, "--max-tasks", options.max_tasks, "--workers", 2)
    with real_site(options.site) as real, ScriptedTeacher() as teacher:
        (folder / "site.toml").write_text(real.toml + teacher.table + PRICES, encoding="utf-8")
        before = real.digest()
        for recipe in options.recipes:
            teacher.script, began = [Reader()], time.monotonic()
            if (run := siteweaver("run", "site.toml", "--out", recipe, "--recipe", recipe, *limits)).returncode:
                sys.exit(run.stderr)
            print(f"{recipe}: {time.monotonic() - began:.0f} s", siteweaver("replay", recipe).stdout, flush=True)
        print("Tables changed:", real.changed_since(before))
    compared = siteweaver("compare", *options.recipes)
    print(compared.stdout or compared.stderr)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--site", choices=NAMES, default="shop")
    methods = ("siteweaver", "synweaver", "synthagent", "os-genesis")
    parser.add_argument("--recipes", nargs="+", choices=RECIPES, default=methods)
    parser.add_argument("--max-states", type=int, default=25)
    parser.add_argument("--max-tasks", type=int, default=12)
    parser.add_argument("--keep", type=Path, help="a new folder for the runs")
    options = parser.parse_args()
    if not available():
        print(SKIPPED)
        return
    with runs.folder_for_runs(options.keep) as folder:
        measure(options, folder)


if __name__ == "__main__":
    main()
