"""How a cluster scales, as plain processes on real NATS and MinIO.

python benchmarks/cluster_scale.py executors [--site plain]    pairs a minute with 1 and 4 executors, and a slow teacher
python benchmarks/cluster_scale.py items [10000 100000]        time for each work item, over 100 runs of no-op stages
"""

import argparse
import asyncio
import os
import random
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

from siteweaver import AsyncClient, Client, demo
from siteweaver.cluster.local import LocalCluster

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from tests.servers import PageServer  # noqa: E402
from tests.synthesis.reader import Reader  # noqa: E402
from tests.teacher_gateway.scripted import ScriptedTeacher  # noqa: E402

RUNS = 100
WORDS = [
    first + last
    for first in ("ash", "birch", "elm", "oak", "yew")
    for last in ("by", "combe", "den", "field", "ford", "ley", "mere", "wick")
]
LABELS = ["Owner", "River", "Market", "Church", "School", "Bridge"]


@contextmanager
def plain_site():
    """Pages of text with no style, script or image, on which a browser has the least to do."""

    def page(asked):
        if not (number := asked.path.strip("/")):
            return "<title>Home</title><nav>" + " ".join(f'<a href="/{word}">{word.title()}</a>' for word in WORDS)
        facts = "".join(
            f"<dt>{label}</dt><dd>{number} {label.lower()}</dd>" for label in random.Random(number).sample(LABELS, 3)
        )
        return f"<title>{number}</title><main><h1>{number.title()}</h1><dl>{facts}</dl></main>"

    with PageServer({"*": page}) as server:
        yield server.url


def pairs_a_minute(folder, executors, options):
    """From the first proposal to the last verdict. Only the executors are few: every other service has room."""
    reader, is_timed = Reader(), False

    def slowly(body):
        time.sleep(options.call_s * is_timed)
        return reader(body)

    with ExitStack() as stack:
        url = stack.enter_context(demo.serve(app=demo.create_open_app()) if options.site == "demo" else plain_site())
        teacher, tasks, slots = stack.enter_context(ScriptedTeacher()), options.tasks, options.slots
        teacher.script = [slowly]
        (teachers := folder / "teachers.toml").write_text(f"{teacher.table}concurrency = 64\n")
        settings = {"SITEWEAVER_TEACHERS": str(teachers), "SITEWEAVER_WORKERS": "16"}
        cluster = stack.enter_context(LocalCluster(folder / "cluster", {"executor": executors, "trainer": 0}, settings))
        cluster.start("nats", "minio", *(name for name in cluster.services if not name.startswith("executor")))
        cluster.environment["SITEWEAVER_WORKERS"] = str(slots)
        client = stack.enter_context(Client(cluster.up().address(), cluster.token))
        client.start(url, name="timed", max_states=40, map_only=True, use_teacher=False).wait()
        # Each executor starts its browser, and the map is described.
        warm = client.start(url, name="timed", max_tasks=(warming := 2 * executors * slots)).wait()
        is_timed, teacher.asked[:] = True, []
        psutil.cpu_percent()
        began = time.monotonic()
        report = client.start(url, name="timed", max_tasks=warming + tasks * executors * slots).wait()
        assert set(report.proposed_by) == {"teacher"}, report.proposed_by
        seconds, kept = time.monotonic() - began, report.kept - warm.kept
        print(
            f"{executors} executors: {60 * kept / seconds:.1f} pairs a minute ({kept} pairs, "
            f"{len(teacher.asked)} calls, {seconds:.0f} s, the machine {psutil.cpu_percent():.0f}% busy)",
            flush=True,
        )
        return kept / seconds


def executors(options):
    rates = []
    for count in (1, 4):
        with tempfile.TemporaryDirectory() as folder:
            rates.append(pairs_a_minute(Path(folder), count, options))
    print(f"four give {rates[1] / rates[0]:.2f} times the pairs a minute of one")


def no_op_path(folder):
    """Entry points that put the no-op stages in place of the real ones."""
    (metadata := folder / "siteweaver-0.dist-info").mkdir()
    points = [f"{name} = no_op_stages:Stage" for name in ("crawler", "proposer", "executor", "verifier")]
    points.append("coordinator = siteweaver_coordinator.service:Coordinator")
    (metadata / "entry_points.txt").write_text("\n".join(["[siteweaver.services]", *points]))
    return os.pathsep.join([str(folder), str(ROOT / "benchmarks"), *filter(None, sys.path)])


async def all_runs(cluster, tasks):
    """When each ended."""

    async def one(number):
        run = await client.start(f"http://site-{number}.test/", max_tasks=tasks, use_teacher=False)
        assert (await run.wait()).kept == tasks
        return time.monotonic()

    async with AsyncClient(cluster.address(), cluster.token) as client:
        return await asyncio.gather(*map(one, range(RUNS)))


def items(options):
    for total in options.counts:
        with tempfile.TemporaryDirectory() as name:
            folder, tasks = Path(name), (total // RUNS - 2) // 2
            settings = {"PYTHONPATH": no_op_path(folder), "SITEWEAVER_WORKERS": "16"}
            with LocalCluster(folder / "cluster", {"teacher-gateway": 0, "trainer": 0}, settings) as cluster:
                processes = {name: psutil.Process(one.pid) for name, one in cluster.up().processes.items()}
                before, began = {name: sum(one.cpu_times()[:2]) for name, one in processes.items()}, time.monotonic()
                ended = [moment - began for moment in asyncio.run(all_runs(cluster, tasks))]
                print(
                    f"{total:,} items: {1000 * max(ended) / total:.2f} ms an item; "
                    f"the first run ended at {min(ended):.0f} s and the last at {max(ended):.0f} s"
                )
                for name, process in processes.items():
                    cpu_ms = 1000 * (sum(process.cpu_times()[:2]) - before[name]) / total
                    print(
                        f"  {name:<12}{cpu_ms:5.2f} ms of CPU an item, {process.memory_info().rss >> 20:5} MiB",
                        flush=True,
                    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    (first := commands.add_parser("executors")).set_defaults(measure=executors)
    first.add_argument("--call-s", type=float, default=1, help="what the teacher takes")
    first.add_argument("--site", choices=["demo", "plain"], default="demo")
    first.add_argument("--tasks", type=int, default=12, help="for each item that an executor takes at once")
    first.add_argument("--slots", type=int, default=1, help="SITEWEAVER_WORKERS of an executor")
    (second := commands.add_parser("items")).set_defaults(measure=items)
    second.add_argument("counts", type=int, nargs="*", default=[10_000, 100_000])
    options = parser.parse_args()
    options.measure(options)


if __name__ == "__main__":
    main()
