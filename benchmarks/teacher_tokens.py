"""Counts a teacher's tokens per kept pair, beside the paper's procedure on the same tasks from the same anchors.

python benchmarks/teacher_tokens.py [--sites demo shop] [--max-states 60] [--max-tasks 30]

The teacher is scripted (tests/synthesis/reader.py), and bills four characters a token and 1,100 an image.

The paper's procedure has M1 take every step, with the tree and the screenshot. It is given our short prompts, our cheap
proposal and a tree of the view alone, and is not charged for the judgement, which it does not make.
"""

import argparse
import asyncio
import sys
import tempfile
from collections import Counter
from pathlib import Path

from real_sites import NAMES, SKIPPED, available, demo_or_real

sys.path.insert(0, str(Path(__file__).parents[1]))

from siteweaver.v1.crawler_pb2 import CrawlRequest
from siteweaver.v1.proposer_pb2 import FindAnchorsRequest, ProposeAtRequest
from siteweaver_coordinator.entries import final_task
from tests.synthesis.reader import Reader
from tests.synthesis.stage import staged


def tally(counts, verdict, *, judged):
    task = final_task(verdict)
    counts["kept"] += verdict.HasField("pair")
    counts["steps"] += len(verdict.pair.trajectory.steps)
    for happening in task.history:
        if judged or happening.event != "verdict":
            counts["calls"] += happening.spent.calls
            for key in ("tokens", happening.event):
                counts[key] += happening.spent.input_tokens + happening.spent.output_tokens


async def measure(site, folder, options):
    ours, paper = Counter(), Counter()
    async with staged(site, folder) as stage:
        stage.teacher.script = [Reader()]
        crawler, proposer = stage.crawler, stage.proposer
        crawled = await crawler.Crawl(CrawlRequest(site=site, max_states=options.max_states))
        anchors = (await proposer.FindAnchors(FindAnchorsRequest(map=crawled.map))).anchors
        for anchor in anchors[: options.max_tasks]:
            if not (task := (await proposer.ProposeAt(ProposeAtRequest(anchor=anchor))).task).text:
                continue
            for counts in (ours, paper):
                counts["tasks"] += 1
                verdict = await stage.verdict(task, unguided=counts is paper)
                tally(counts, verdict, judged=counts is ours)
                if verdict.HasField("drop"):
                    who = "ours" if counts is ours else "paper"
                    print(f"  {who}: {task.text} {verdict.drop.reason}: {verdict.drop.detail}", file=sys.stderr)
    return ours, paper


def line(name, ours, paper):
    def each(counts, key):
        return counts[key] / max(counts["kept"], 1)

    parts = ", ".join(f"{event} {each(ours, event):.0f}" for event in ("proposed", "executed", "verdict"))
    return (
        f"{name}: {ours['tasks']} tasks, {each(ours, 'steps'):.1f} steps a pair\n"
        f"  Siteweaver  {ours['kept']} kept, {each(ours, 'calls'):.1f} calls, {each(ours, 'tokens'):,.0f} tokens"
        f" ({parts})\n"
        f"  the paper   {paper['kept']} kept, {each(paper, 'calls'):.1f} calls, {each(paper, 'tokens'):,.0f} tokens\n"
        f"  ratio       {each(ours, 'tokens') / each(paper, 'tokens'):.2f}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sites", nargs="+", choices=("demo", *NAMES), default=("demo", *NAMES))
    parser.add_argument("--max-states", type=int, default=60)
    parser.add_argument("--max-tasks", type=int, default=30)
    options = parser.parse_args()
    all_ours, all_paper = Counter(), Counter()
    for name in options.sites:
        if name != "demo" and not available():
            print(f"{name}: {SKIPPED}")
            continue
        with demo_or_real(name) as site, tempfile.TemporaryDirectory() as folder:
            ours, paper = asyncio.run(measure(site, Path(folder), options))
        print(line(name, ours, paper), flush=True)
        all_ours, all_paper = all_ours + ours, all_paper + paper
    if all_ours:
        print(line("all", all_ours, all_paper))


if __name__ == "__main__":
    main()
