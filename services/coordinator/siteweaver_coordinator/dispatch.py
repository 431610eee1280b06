"""Gets a work item's result, by queueing the item until a worker announces it."""

import asyncio

from google.protobuf.message import Message
from opentelemetry.trace import SpanKind

from siteweaver import telemetry
from siteweaver.errors import SiteweaverError
from siteweaver.runtime import Context
from siteweaver.runtime.run_store import serialized
from siteweaver.runtime.worker import LARGEST_INLINE_BYTES
from siteweaver.v1.work_pb2 import Settled, WorkItem

# An item or its announcement can be lost. Queueing it again is harmless: a queue holds one copy, and a worker
# announces a stored result without working for it.
_FIRST_AGAIN_S = 2
_LATEST_AGAIN_S = 30


class SetAsideError(Exception):
    """The item kept failing."""

    def __init__(self, key: str, reason: str) -> None:
        super().__init__(reason)
        self.key, self.reason = key, reason

    def as_fatal(self) -> SiteweaverError:
        """For an item that the run cannot do without."""
        return SiteweaverError(
            f"The {self.key.partition('/')[0]} stage kept failing: {self.reason}\n"
            "The traceback is in the run folder's errors.log, or in that service's log. The same command tries again."
        )


class Dispatcher:
    """One job's items in flight."""

    def __init__(self, context: Context, run: str, job: str) -> None:
        self._bus = context.bus
        self._store = context.store(run)
        self._run, self._job = run, job
        self.results = ""
        """The version of the run's results that takes the items'."""
        self._waiting: dict[str, asyncio.Future[Settled]] = {}

    async def result[M: Message](self, service: str, method: str, key: str, request: Message, kind: type[M]) -> M:
        item = WorkItem(
            run=self._run, job=self._job, key=key, method=method, request=serialized(request), results=self.results
        )
        if len(item.request) > LARGEST_INLINE_BYTES:
            item.request_blob, item.request = await self._store.put_blob(item.request, ".pb"), b""
        with telemetry.span(f"send {method}", {"messaging.destination.name": service}, SpanKind.PRODUCER):
            settled = await self._settled(service, item)
        if settled.HasField("set_aside"):
            raise SetAsideError(key, settled.set_aside)
        if settled.HasField("response"):
            return kind.FromString(settled.response)
        if (stored := await self._store.at(item.results).result(key, kind)) is None:
            raise SiteweaverError(f"The {service} has stored {key}, but not here. Do all services have the same store?")
        return stored

    def announce(self, settled: Settled) -> None:
        if (waiting := self._waiting.get(settled.key)) and not waiting.done():
            waiting.set_result(settled)

    async def _settled(self, service: str, item: WorkItem) -> Settled:
        self._waiting[item.key] = asyncio.get_running_loop().create_future()
        announced = self._waiting[item.key]
        pause = _FIRST_AGAIN_S
        try:
            while not announced.done():
                await self._bus.enqueue(service, serialized(item), telemetry.trace_headers())
                await asyncio.wait([announced], timeout=pause)
                pause = min(2 * pause, _LATEST_AGAIN_S)
            return announced.result()
        finally:
            del self._waiting[item.key]
