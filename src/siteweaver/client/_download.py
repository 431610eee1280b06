"""Writes the files that a coordinator sends into a run folder."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, suppress
from pathlib import Path
from typing import Any

from siteweaver import reviews
from siteweaver.errors import SiteweaverError
from siteweaver.run_folder import MARKER
from siteweaver.runtime import FolderStore, RunStore
from siteweaver.runtime.run_store import IMMUTABLE
from siteweaver.runtime.store import checked
from siteweaver.teacher.account import ANSWERS, LEDGER
from siteweaver.v1.coordinator_pb2 import DownloadRunRequest, DownloadRunResponse
from siteweaver.v1.teacher_gateway_pb2 import Spending

_WRITTEN_ONCE = (*IMMUTABLE, f"store/saved/{ANSWERS}")
_MIRRORED = ("adapters", "store/saved", reviews.FOLDER)
"""Where a file that the run no longer has would still be used, as an adapter after a rollback would."""


async def receive(stream: Callable[[DownloadRunRequest], AsyncGenerator[Any]], run: str, folder: Path) -> None:
    """Each file appears whole or not at all."""
    store = FolderStore(folder)
    has = [top + key for top in _WRITTEN_ONCE for key in await store.keys(top.rstrip("/"))]
    has += await _final_costs(RunStore(store, ""))
    current = set(has)
    async with aclosing(stream(DownloadRunRequest(run=run, has=has))) as pieces:
        piece: DownloadRunResponse | None = await anext(pieces, None)

        async def one_file(path: str) -> AsyncIterator[bytes]:
            nonlocal piece
            while piece and piece.path == path:
                yield piece.data
                piece = await anext(pieces, None)

        while piece:
            current.add(piece.path)
            await store.put_stream(_safe(piece.path), one_file(piece.path))
    for top in _MIRRORED:
        for path in {f"{top}/{key}" for key in await store.keys(top)} - current:
            await store.delete(path)


async def _final_costs(store: RunStore) -> list[str]:
    """Their paths. A call's cost is entered at its worst, and corrected when the call ends."""
    final = []
    for name in await store.saved_names(LEDGER):
        with suppress(SiteweaverError):
            if (cost := await store.load(name, Spending)) and not cost.provisional:
                final.append(f"store/saved/{name}")
    return final


def _safe(path: str) -> str:
    try:
        if path != MARKER:
            return checked(path)
    except ValueError:
        pass
    raise SiteweaverError(f"The server sent a file that no run has: {path[:100]!r}.")
