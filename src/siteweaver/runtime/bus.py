"""The Bus port, with work queues, events and compare-and-set keys, and its in-memory implementation."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Delivery:
    """A queue's item in the hands of one worker."""

    data: bytes
    attempt: int
    """1 the first time that the item is delivered."""


class Bus(Protocol):
    """Carries work and news between services. Nothing on it is the truth: that is in the store."""

    async def enqueue(self, queue: str, data: bytes) -> None:
        """Add an item, to be delivered at least once."""

    def take(self, queue: str) -> AbstractAsyncContextManager[Delivery]:
        """Wait for an item, and hold it for the block. If the block raises, the item is delivered again."""

    async def publish(self, subject: str, data: bytes) -> None:
        """Tell whoever is subscribed now."""

    def subscribe(self, subject: str) -> AbstractAsyncContextManager[AsyncIterator[bytes]]:
        """What is published during the block, in order."""

    async def compare_and_set(self, key: str, expected: bytes | None, value: bytes) -> bytes | None:
        """Set a key if it holds `expected`, where None means unset. Returns what it holds afterwards."""


class MemoryBus:
    """The bus of a single process."""

    def __init__(self) -> None:
        self._queues: defaultdict[str, asyncio.Queue[Delivery]] = defaultdict(asyncio.Queue)
        self._inboxes: defaultdict[str, set[asyncio.Queue[bytes]]] = defaultdict(set)
        self._keys: dict[str, bytes] = {}

    async def enqueue(self, queue: str, data: bytes) -> None:
        self._queues[queue].put_nowait(Delivery(data, attempt=1))

    @asynccontextmanager
    async def take(self, queue: str) -> AsyncIterator[Delivery]:
        delivery = await self._queues[queue].get()
        try:
            yield delivery
        except BaseException:
            self._queues[queue].put_nowait(Delivery(delivery.data, delivery.attempt + 1))
            raise

    async def publish(self, subject: str, data: bytes) -> None:
        for inbox in self._inboxes[subject]:
            inbox.put_nowait(data)

    @asynccontextmanager
    async def subscribe(self, subject: str) -> AsyncIterator[AsyncIterator[bytes]]:
        inbox: asyncio.Queue[bytes] = asyncio.Queue()

        async def messages() -> AsyncIterator[bytes]:
            while True:
                yield await inbox.get()

        self._inboxes[subject].add(inbox)
        try:
            yield messages()
        finally:
            self._inboxes[subject].remove(inbox)

    async def compare_and_set(self, key: str, expected: bytes | None, value: bytes) -> bytes | None:
        if self._keys.get(key) == expected:
            self._keys[key] = value
        return self._keys.get(key)
