"""One run's part of a store: blobs, checkpoints, the results of work items, and the public files."""

import hashlib
import re
import zlib
from collections.abc import AsyncIterable, AsyncIterator

from google.protobuf.message import DecodeError, Message

from siteweaver.errors import SiteweaverError
from siteweaver.runtime.store import Store

_BLOB_KEY = re.compile(rb"[0-9a-f]{32}\.pb")
_CHECKSUM_TAG = b"\xfd\xff\xff\xff\x0f"
"""Of a fixed32 with the highest field number, which no record uses. So a checkpoint is still a plain message."""


def digest(data: bytes) -> str:
    """128 bits of SHA-256: too many to collide, and few enough to read in a path."""
    return hashlib.sha256(data).hexdigest()[:32]


def serialized(message: Message) -> bytes:
    """The same bytes for equal messages, whatever the order in which their maps were filled."""
    return message.SerializeToString(deterministic=True)


def blob_path(key: str) -> str:
    """Where a blob lies, relative to the run's public files."""
    return f"store/blobs/{key[:2]}/{key}"


def intact(key: str, data: bytes | None) -> bytes:
    """What was read as a blob, if it is that blob."""
    if data is None or not key.startswith(digest(data)):
        raise _damaged(blob_path(key))
    return data


IMMUTABLE = ("store/blobs/", "store/results/")
"""What lies in these folders of a run is written once."""


class RunStore:
    """A run is a prefix in the store, laid out as a run folder. The run with the empty id is the whole store."""

    def __init__(self, store: Store, run: str, results: str = "") -> None:
        self.results = results
        """Which version of the run's results this is. An update writes its own, and shares the blobs."""
        self.is_named = bool(run)
        """It is one of a cluster's runs, where each read is a request."""
        self._store = store
        self._run = run
        self._prefix = f"{run}/" if run else ""
        self._results = f"{self._prefix}store/results/{results}".rstrip("/")

    def at(self, results: str) -> RunStore:
        return RunStore(self._store, self._run, results)

    def versioned(self, name: str) -> str:
        """The name of a checkpoint that belongs to these results."""
        return f"{name}-{self.results}" if self.results else name

    async def put_blob(self, data: bytes, suffix: str, *, likely_new: bool = False) -> str:
        """Store bytes under a key made from them. `suffix` is a file ending such as `.jpg`."""
        key = digest(data) + suffix
        path = self._prefix + blob_path(key)
        # Pages repeat, and a read costs less than a synced write. Comparing also mends a damaged copy.
        if likely_new or await self._store.get(path) != data:
            await self._store.put(path, data)
        return key

    async def get_blob(self, key: str) -> bytes:
        return intact(key, await self._store.get(self._prefix + blob_path(key)))

    async def put_message(self, message: Message) -> str:
        return await self.put_blob(serialized(message), ".pb")

    async def get_message[M: Message](self, key: str, kind: type[M]) -> M:
        return kind.FromString(await self.get_blob(key))

    async def save(self, name: str, message: Message) -> None:
        """Replace a checkpoint."""
        await self.save_bytes(name, _sealed(serialized(message)))

    async def save_bytes(self, name: str, data: bytes) -> None:
        await self._store.put(f"{self._prefix}store/saved/{name}", data)

    async def load_bytes(self, name: str) -> bytes | None:
        return await self._store.get(f"{self._prefix}store/saved/{name}")

    async def load[M: Message](self, name: str, kind: type[M]) -> M | None:
        if (data := await self.load_bytes(name)) is None:
            return None
        try:
            return kind.FromString(_unsealed(data))
        except DecodeError as error:
            raise _damaged(f"store/saved/{name}") from error

    async def forget(self, name: str) -> None:
        """Remove a checkpoint."""
        await self._store.delete(f"{self._prefix}store/saved/{name}")

    async def saved_names(self, folder: str = "") -> list[str]:
        """Of all checkpoints, which are several for each teacher's call, or of those in a folder such as `a/b/`."""
        return [folder + key for key in await self._store.keys(f"{self._prefix}store/saved/{folder}".rstrip("/"))]

    async def record_result(self, item: str, blob: str) -> None:
        """Record which blob is a work item's response."""
        await self._store.put(f"{self._results}/{item}", blob.encode())

    async def result[M: Message](self, item: str, kind: type[M]) -> M | None:
        """A work item's response, if it has one."""
        data = await self.result_bytes(item)
        return None if data is None else kind.FromString(data)

    async def result_bytes(self, item: str) -> bytes | None:
        if (blob := await self._store.get(path := f"{self._results}/{item}")) is None:
            return None
        if not _BLOB_KEY.fullmatch(blob):
            raise _damaged(path.removeprefix(self._prefix))
        return await self.get_blob(blob.decode())

    async def result_keys(self, folder: str) -> list[str]:
        """The keys of the work items in a folder that have a result, sorted."""
        return [f"{folder}/{key}" for key in await self._store.keys(f"{self._results}/{folder}")]

    async def put_public(self, name: str, chunks: AsyncIterable[bytes]) -> None:
        """Replace one of the files that users read."""
        await self._store.put_stream(self._prefix + name, chunks)

    async def put_public_bytes(self, name: str, data: bytes) -> None:
        await self._store.put(self._prefix + name, data)

    async def public_names(self, folder: str) -> list[str]:
        """The paths of the files below a folder of the run, `store/` included."""
        return [f"{folder}/{key}" for key in await self._store.keys(self._prefix + folder)]

    def stream_public(self, name: str) -> AsyncIterator[bytes]:
        return self._store.get_stream(self._prefix + name)

    async def get_public(self, name: str) -> bytes | None:
        return await self._store.get(self._prefix + name)

    async def delete_public(self, name: str) -> None:
        await self._store.delete(self._prefix + name)


def _sealed(record: bytes) -> bytes:
    """A message that is cut short or altered may still parse, so its checksum goes before it."""
    return _CHECKSUM_TAG + zlib.crc32(record).to_bytes(4, "little") + record


def _unsealed(data: bytes) -> bytes:
    if data and not data.startswith(_CHECKSUM_TAG):
        return data
    if _sealed(record := data[len(_CHECKSUM_TAG) + 4 :]) != data:
        raise DecodeError("The checksum differs.")
    return record


def _damaged(path: str) -> SiteweaverError:
    return SiteweaverError(f"The run's file {path} is missing or damaged. Restore it, or start a run in a new folder.")
