"""Gets a work item's result: from the store if it is there, or else by queueing the item and waiting."""

import asyncio
from contextlib import suppress
from typing import TypeVar

from google.protobuf.message import Message

from siteweaver.runtime import Context
from siteweaver.runtime.worker import SET_ASIDE
from siteweaver.v1.work_pb2 import Failure, WorkItem

M = TypeVar("M", bound=Message)

# Events are not stored, so one can be lost. Then the store is asked again after this long.
_LOOK_AGAIN_S = 5


class SetAsideError(Exception):
    """The item kept failing."""

    def __init__(self, key: str, reason: str) -> None:
        super().__init__(reason)
        self.key, self.reason = key, reason


class Dispatcher:
    """One run's items in flight."""

    def __init__(self, context: Context, run: str) -> None:
        self._bus = context.bus
        self._store = context.store(run)
        self._run = run
        self._waiting: dict[str, asyncio.Event] = {}

    async def result(self, service: str, method: str, key: str, request: Message, kind: type[M]) -> M:
        if (stored := await self._store.result(key, kind)) is not None:
            return stored
        item = WorkItem(run=self._run, key=key, method=method, request=request.SerializeToString())
        woken = self._waiting[key] = asyncio.Event()
        try:
            await self._bus.enqueue(service, item.SerializeToString())
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_LOOK_AGAIN_S):
                        await woken.wait()
                woken.clear()
                if (stored := await self._store.result(key, kind)) is not None:
                    return stored
                if failure := await self._store.load(SET_ASIDE + key, Failure):
                    raise SetAsideError(key, failure.message)
        finally:
            del self._waiting[key]

    def wake(self, key: str) -> None:
        if key in self._waiting:
            self._waiting[key].set()
