"""What a service is given. No service can tell from it whether it runs embedded or in a cluster."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Any, cast

import grpc

from siteweaver.runtime.bus import Bus
from siteweaver.runtime.run_store import RunStore
from siteweaver.runtime.store import Store
from siteweaver.v1.work_pb2 import Event, Progress

_LONGEST_NEWS = 4000
"""News may quote a page, whose title can be of any length."""


def events_subject(run: str) -> str:
    """Where a run's events are published."""
    return f"events.{run}"


class Context:
    """The store, the bus, the other services, and what the services of one process share."""

    def __init__(self, store: Store, bus: Bus, channels: Callable[[str], grpc.aio.Channel]) -> None:
        self.bus = bus
        self.whole_store = store
        self._channels = channels
        self._shared: dict[object, asyncio.Future[Any]] = {}
        self._holders: list[asyncio.Task[None]] = []
        self._closing = asyncio.Event()

    def store(self, run: str) -> RunStore:
        return RunStore(self.whole_store, run)

    def channel(self, service: str) -> grpc.aio.Channel:
        """A channel for that service's stub. It sends the token, and raises the handler's own `SiteweaverError`."""
        return self._channels(service)

    async def announce(self, run: str, event: Event) -> None:
        await self.bus.publish(events_subject(run), event.SerializeToString())

    async def progress(self, run: str, stage: str, done: int, total: int, detail: str = "") -> None:
        """Tell whoever watches the run how far a stage has come."""
        progress = Progress(stage=stage, done=done, total=total, detail=detail[:_LONGEST_NEWS])
        await self.announce(run, Event(progress=progress))

    async def note(self, run: str, text: str) -> None:
        """Tell whoever watches the run something that they should know."""
        await self.announce(run, Event(note=text[:_LONGEST_NEWS]))

    async def shared[T](self, factory: Callable[[], AbstractAsyncContextManager[T]]) -> T:
        """The process's one resource from this factory, entered at first use and left at shutdown."""
        if factory not in self._shared:
            self._shared[factory] = asyncio.get_running_loop().create_future()
            self._holders.append(asyncio.create_task(self._hold(factory)))
        return cast(T, await asyncio.shield(self._shared[factory]))

    async def close(self) -> None:
        """Leave the shared resources."""
        self._closing.set()
        await asyncio.gather(*self._holders)

    async def _hold(self, factory: Callable[[], AbstractAsyncContextManager[Any]]) -> None:
        # A task of its own, so that cancelling the handler that asked first cannot leave the resource half open.
        entered = self._shared[factory]
        try:
            async with factory() as resource:
                entered.set_result(resource)
                await self._closing.wait()
        except Exception as error:
            if entered.done():
                raise
            del self._shared[factory]
            entered.set_exception(error)
