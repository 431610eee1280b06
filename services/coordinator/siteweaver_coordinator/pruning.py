"""Removes old versions, and then every blob that nothing names."""

import re
from contextlib import AbstractAsyncContextManager

from siteweaver.errors import BadInputError
from siteweaver.formats import rows
from siteweaver.runtime import Context, RunStore
from siteweaver.runtime.lease import Lease
from siteweaver.runtime.run_store import blob_path
from siteweaver.runtime.tasks import in_lanes
from siteweaver.teacher.account import LEDGER
from siteweaver.v1.coordinator_pb2 import PruneResponse
from siteweaver_coordinator import saved
from siteweaver_coordinator.versions import history

RESULTS_MARK = "update-"
"""Begins the name of an update's results. The run's own have no name."""

# A pattern that begins with a fixed byte is found many times faster.
_BLOB_KEY = re.compile(rb"\.(?<=([0-9a-f]{32})\.)(pb|jpg|bin)")
_AT_ONCE = 16
_PUBLIC = (rows.MAP_FILE, rows.PRIOR_FILE, rows.PAIRS_FILE)
_COSTS = f"store/saved/{LEDGER}"
"""Many files, of numbers only."""


async def prune(context: Context, run: str, keep: int) -> PruneResponse:
    """The history goes first, so that a crash leaves only what the next prune removes."""
    if keep < 1:
        raise BadInputError("Keep at least one version.")
    versions = await history(store := context.store(run))
    old = [one for one in versions.versions[:-keep] if one.number != versions.current]
    removed = PruneResponse(versions=[one.number for one in old])
    for version in old:
        versions.versions.remove(version)
    await store.save(saved.VERSIONS, versions)
    live = {one.results for one in versions.versions} | ({versions.pending.results} - {""})
    await remove_results(store, live)
    async with _blobs_lease(context, run).hold(alone=True, strict=False):
        named = await _named_blobs(store)
        unused = [path for path in await store.public_names("store/blobs") if path.rpartition("/")[2] not in named]
        await in_lanes(_AT_ONCE, unused, store.delete_public)
    removed.blobs = len(unused)
    return removed


def using_blobs(context: Context, run: str) -> AbstractAsyncContextManager[None]:
    """For work outside a job, whose new blobs nothing names yet."""
    return _blobs_lease(context, run).hold(alone=False, strict=False)


def _blobs_lease(context: Context, run: str) -> Lease:
    return Lease(context.bus, f"blobs.{run}")


async def remove_results(store: RunStore, but: set[str]) -> None:
    def owner(path: str) -> str:
        return top if (top := path.split("/")[2]).startswith(RESULTS_MARK) else ""

    results = [path for path in await store.public_names("store/results") if owner(path) not in but]
    await in_lanes(_AT_ONCE, results, store.delete_public)
    crawls = {store.at(one).versioned(saved.CRAWL) for one in but}
    for name in await store.saved_names():
        if name.partition("-")[0] == saved.CRAWL and name not in crawls:
            await store.forget(name)


async def _named_blobs(store: RunStore) -> set[str]:
    """By looking for keys in the bytes, so that no kind of record can be overlooked."""
    named: set[str] = set()
    unread: list[str] = []

    def note(data: bytes) -> None:
        for key in {b".".join(found).decode() for found in _BLOB_KEY.findall(data)} - named:
            named.add(key)
            unread.extend([key] * key.endswith(".pb"))

    async def read_file(path: str) -> None:
        if path.startswith(saved.READ_WHOLE):
            note(await store.get_public(path) or b"")
            return
        tail = b""
        async for chunk in store.stream_public(path):
            note(tail := tail[-64:] + chunk)

    async def read_blob(key: str) -> None:
        await read_file(blob_path(key))

    folders = [await store.public_names(folder) for folder in ("store/results", "store/saved", "eval")]
    records = (path for paths in folders for path in paths if not path.startswith(_COSTS))
    await in_lanes(_AT_ONCE, [*_PUBLIC, *records], read_file)
    while unread:
        batch, unread[:] = unread[:], []
        await in_lanes(_AT_ONCE, batch, read_blob)
    return named
