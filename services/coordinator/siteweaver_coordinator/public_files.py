"""Writes the files that users read, from the store, a row at a time."""

import asyncio
import hashlib
import json
from collections.abc import AsyncIterator, Awaitable
from functools import lru_cache
from importlib.metadata import version

from siteweaver import reviews
from siteweaver.formats import rows
from siteweaver.jobs import has_ended
from siteweaver.runtime import RunStore
from siteweaver.runtime.run_store import blob_path, digest, serialized
from siteweaver.runtime.tasks import read_each
from siteweaver.v1.data_pb2 import Task
from siteweaver.v1.evaluation_pb2 import Evaluation
from siteweaver.v1.page_pb2 import Page
from siteweaver.v1.run_pb2 import Report
from siteweaver_coordinator import saved
from siteweaver_coordinator.ledger import Ledger
from siteweaver_coordinator.students import adapter_version

_TREES_REMEMBERED = 1024


async def publish(ledger: Ledger, report: Report) -> None:
    """The saved report goes last: until it says that the run has ended, the files count as stale."""
    await publish_data(ledger)
    await publish_report(ledger.store, report)


async def publish_data(ledger: Ledger) -> None:
    store = ledger.store
    await _bring_up_to_date(store, rows.MAP_FILE, digest(serialized(ledger.site_map)), _map_pieces(ledger))
    await _bring_up_to_date(store, rows.PRIOR_FILE, ledger.described(), _sample_lines(ledger))
    await publish_pairs(ledger)
    await store.save(saved.CATALOGUE, ledger.catalogue())


async def publish_pairs(ledger: Ledger) -> None:
    kept = [ledger.verdict_of(task.id) for task in ledger.kept_tasks()]
    drops = [(id_, ledger.verdict_of(id_), drop.reason, drop.detail) for id_, drop in ledger.all_drops().items()]
    await _bring_up_to_date(ledger.store, rows.PAIRS_FILE, kept, _pair_lines(ledger))
    await _bring_up_to_date(ledger.store, rows.DROPS_FILE, drops, _drop_lines(ledger))


async def _bring_up_to_date(store: RunStore, name: str, made_of: object, chunks: AsyncIterator[bytes]) -> None:
    """Write a file, unless it is still as this release wrote it from the same records, whose digests are given."""
    sources = hashlib.sha256(json.dumps([version("siteweaver"), made_of]).encode()).digest()
    stamp = await store.load_bytes(saved.PUBLISHED + name) or b""
    if stamp.startswith(sources) and stamp == sources + await _digest_of_file(store, name):
        return
    written = hashlib.sha256()

    async def passing() -> AsyncIterator[bytes]:
        async for chunk in chunks:
            written.update(chunk)
            yield chunk

    await store.put_public(name, passing())
    await store.save_bytes(saved.PUBLISHED + name, sources + written.digest())


async def _digest_of_file(store: RunStore, name: str) -> bytes:
    """Empty if it is missing. It may also have been edited, or replaced just before a crash."""
    content, exists = hashlib.sha256(), False
    async for chunk in store.stream_public(name):
        content.update(chunk)
        exists = True
    return content.digest() if exists else b""


async def are_stale(store: RunStore, report: Report) -> bool:
    """Whether the files that go with a saved report lack work that is stored, or a user's rejections."""
    return not has_ended(report) or report.rejections != reviews.stamp(await reviews.reviewed(store, "rejected"))


async def publish_report(store: RunStore, report: Report) -> None:
    """With the scores of the agent, if they are of the one that the run has now."""
    report.ClearField("evaluation")
    evaluation = await store.load(saved.evaluation("agent"), Evaluation)
    if evaluation and evaluation.adapter_version == await adapter_version(store, "agent"):
        report.evaluation.CopyFrom(evaluation)
    await store.put_public_bytes(rows.REPORT_FILE, rows.encoded(rows.report_row(report), indent=2))
    await store.save(saved.REPORT, report)


async def _map_pieces(ledger: Ledger) -> AsyncIterator[bytes]:
    for piece in rows.encoded_in_pieces(rows.map_row(ledger.site_map, blob_path)):
        yield piece


async def _sample_lines(ledger: Ledger) -> AsyncIterator[bytes]:
    async for sample in ledger.samples():
        yield rows.encoded(rows.sample_row(sample, blob_path))


async def _pair_lines(ledger: Ledger) -> AsyncIterator[bytes]:
    async def read_tree(key: str) -> str:
        return (await ledger.store.get_message(key, Page)).text

    # Every pair begins on the start page, and many go on through the same menus.
    @lru_cache(_TREES_REMEMBERED)
    def tree(key: str) -> Awaitable[str]:
        return asyncio.create_task(read_tree(key))

    async def line(task: Task) -> bytes:
        pair = await ledger.pair(task)
        trees = [await tree(step.observation.page) for step in pair.trajectory.steps]
        return rows.encoded(rows.pair_row(pair, trees, blob_path))

    async for _, encoded in read_each(ledger.kept_tasks(), line):
        yield encoded


async def _drop_lines(ledger: Ledger) -> AsyncIterator[bytes]:
    async for task, drop in ledger.dropped():
        yield rows.encoded(rows.drop_row(task, drop))
