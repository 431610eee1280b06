"""Writes the files that users read, from the store, a row at a time."""

from collections.abc import AsyncIterator

from siteweaver.formats import rows
from siteweaver.runtime import RunStore
from siteweaver.runtime.run_store import blob_path
from siteweaver.v1.evaluation_pb2 import Evaluation
from siteweaver.v1.page_pb2 import Page
from siteweaver.v1.run_pb2 import Report
from siteweaver_coordinator.ledger import Ledger
from siteweaver_coordinator.saved import EVALUATION, REPORT


async def publish(ledger: Ledger, report: Report) -> None:
    """The saved report goes last: until it says that the run has ended, the files count as stale."""
    store = ledger.store
    await store.put_public(rows.MAP_FILE, document(rows.map_row(ledger.site_map, blob_path)))
    await store.put_public(rows.PRIOR_FILE, _sample_lines(ledger))
    await store.put_public(rows.PAIRS_FILE, _pair_lines(ledger))
    await store.put_public(rows.DROPS_FILE, _drop_lines(ledger))
    await publish_report(store, report)


async def publish_report(store: RunStore, report: Report) -> None:
    """With the latest evaluation."""
    if evaluation := await store.load(EVALUATION, Evaluation):
        report.evaluation.CopyFrom(evaluation)
    await store.put_public(rows.REPORT_FILE, document(rows.report_row(report)))
    await store.save(REPORT, report)


async def document(row: rows.Row) -> AsyncIterator[bytes]:
    yield rows.encoded(row, indent=2)


async def _sample_lines(ledger: Ledger) -> AsyncIterator[bytes]:
    async for sample in ledger.samples():
        yield rows.encoded(rows.sample_row(sample, blob_path))


async def _pair_lines(ledger: Ledger) -> AsyncIterator[bytes]:
    async for pair in ledger.pairs():
        pages = [await ledger.store.get_message(step.observation.page, Page) for step in pair.trajectory.steps]
        yield rows.encoded(rows.pair_row(pair, [page.text for page in pages], blob_path))


async def _drop_lines(ledger: Ledger) -> AsyncIterator[bytes]:
    async for task, drop in ledger.dropped():
        yield rows.encoded(rows.drop_row(task, drop))
