"""Times the SDK's calls through a local cluster, on runs of several sizes.

    python benchmarks/sdk_calls.py RUN...

Each run is first put into MinIO, which takes longer than any call. CPU is that of the client and the whole cluster,
and memory is the coordinator's peak so far, so give the smallest run first.
"""

import argparse
import asyncio
import re
import sys
import tempfile
import time
from contextlib import aclosing, suppress
from pathlib import Path

import psutil
from commands import print_table

from siteweaver import AsyncClient
from siteweaver.cluster.local import LocalCluster
from siteweaver.cluster.s3 import S3Store
from siteweaver.errors import BrowserError
from siteweaver.formats.rows import PAIRS_FILE
from siteweaver.run_folder import MARKER
from siteweaver.runtime import FolderStore, RunStore
from siteweaver.runtime.tasks import in_lanes
from siteweaver.topology import SERVICES
from siteweaver.v1.coordinator_pb2 import GetRunRequest, StartRunRequest
from siteweaver.v1.run_pb2 import Report, RunSpec
from siteweaver.v1.site_pb2 import Site
from siteweaver_coordinator import saved
from siteweaver_coordinator.registry import Registry


async def put_in(bucket, folder, name):
    """As if the cluster had made it, of a site with no login."""
    local = FolderStore(folder)
    public = [path.name for path in folder.glob("[!.]*.json*") if path.name != MARKER]

    async def put(path):
        await bucket.put(f"{name}/{path}", await local.get(path))

    await in_lanes(16, [*public, *await RunStore(local, "").public_names("store")], put)
    store, registry = RunStore(bucket, name), Registry(bucket)
    spec = await store.load(saved.SPEC, RunSpec)
    spec.site.CopyFrom(Site(url=spec.site.url))
    await store.save(saved.SPEC, spec)
    await registry.begin(StartRunRequest(run=name, spec=spec))
    await registry.end(name, await store.load(saved.REPORT, Report))


async def measure(cluster, call):
    processes = [psutil.Process(), *(psutil.Process(one.pid) for one in cluster.processes.values())]

    def cpu():
        return sum(sum(one.cpu_times()[:2]) for one in processes)

    before, began = cpu(), time.monotonic()
    await call
    seconds, status = time.monotonic() - began, Path(f"/proc/{cluster.processes['coordinator'].pid}/status").read_text()
    return seconds, cpu() - before, 1024 * int(re.search(r"VmHWM:\s*(\d+)", status)[1])


async def calls(client, run, store, scratch):
    """Each with its label. Whatever lies between two is not timed."""
    # The cluster that made a run has the sums of its costs.
    spec = (await client.call(GetRunRequest(run=run.name, with_spending=True))).spec

    async def ended(starting):
        await starting
        return await run.wait()

    async def watched():
        async with aclosing(run.watch()) as events:
            await anext(event async for event in events if event.progress)

    async def without_a_browser():
        with suppress(BrowserError):
            await ended(run.update())
            sys.exit("The update should have found no browser.")

    yield "list", client.list()
    yield "report", run.report()
    yield "versions", run.versions()
    yield "resume, with nothing to do", ended(run.resume())
    yield "download", run.download(scratch / run.name)
    yield "download again", run.download(scratch / run.name)
    yield "update, until it needs a browser", without_a_browser()
    # No proposer runs, so the run waits for its one more task.
    yield "start", client.start(spec.site.url, name=run.name, max_tasks=spec.max_tasks + 1, use_teacher=False)
    yield "watch, until it has progress", watched()
    await store.forget(saved.PUBLISHED + PAIRS_FILE)
    yield "cancel, with new pairs to write", run.cancel()
    # As for another version, of which nothing is at hand.
    for name in (saved.CATALOGUE, *await store.saved_names(saved.PUBLISHED)):
        await store.forget(name)
    yield "rollback", run.rollback(1)
    yield "prune", run.prune(1)


async def measure_all(cluster, runs, scratch):
    names = ("SITEWEAVER_S3_URL", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")
    bucket, cells = S3Store(*map(cluster.environment.get, names)), {}
    async with AsyncClient(cluster.address(), cluster.token) as client:
        for number, folder in enumerate(runs):
            await put_in(bucket, folder, name := f"run-{number}")
            async for label, call in calls(client, client.run(name), RunStore(bucket, name), scratch):
                cells.setdefault(label, []).append(await measure(cluster, call))
    return cells


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN")
    runs = parser.parse_args().runs
    replicas = dict.fromkeys(SERVICES, 0) | {"coordinator": 1, "crawler": 1, "teacher-gateway": 1}
    with tempfile.TemporaryDirectory() as scratch:
        no_browser = {"SITEWEAVER_BROWSER": str(Path(scratch, "none"))}
        with LocalCluster(Path(scratch, "cluster"), replicas, no_browser) as cluster:
            print_table(runs, asyncio.run(measure_all(cluster.up(), runs, Path(scratch))))


if __name__ == "__main__":
    main()
