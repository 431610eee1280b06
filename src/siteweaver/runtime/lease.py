"""A lease that many readers share and a writer holds alone. It is a compare-and-set key, so it spans processes."""

import asyncio
import json
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from siteweaver.runtime.bus import Bus


class Lease:
    """Holders queue in the order in which they asked, so a stream of readers cannot starve a writer."""

    def __init__(self, bus: Bus, name: str) -> None:
        self._bus = bus
        self._key = f"lease.{name}"

    @asynccontextmanager
    async def hold(self, *, alone: bool) -> AsyncIterator[None]:
        """Wait for everyone ahead if `alone`, and otherwise for the writers ahead."""
        ticket = f"{'w' if alone else 'r'}{uuid.uuid4().hex}"
        try:
            async with self._bus.subscribe(self._key) as releases:
                queue = await self._change(lambda queue: [*queue, ticket])
                while any(alone or ahead.startswith("w") for ahead in queue[: queue.index(ticket)]):
                    await anext(releases)
                    queue = await self._change(lambda queue: queue)
            yield
        finally:
            await asyncio.shield(self._release(ticket))

    async def _release(self, ticket: str) -> None:
        await self._change(lambda queue: [other for other in queue if other != ticket])
        await self._bus.publish(self._key, b"")

    async def _change(self, edit: Callable[[list[str]], list[str]]) -> list[str]:
        stored = None
        while True:
            queue = edit(json.loads(stored) if stored else [])
            wanted = json.dumps(queue).encode()
            if (stored := await self._bus.compare_and_set(self._key, stored, wanted)) == wanted:
                return queue
