"""The Bus port on NATS JetStream. It needs NATS 2.9, and makes its streams again if the server has lost them."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.js import api, errors
from nats.js.kv import KeyValue

from siteweaver.cluster.patience import patiently
from siteweaver.errors import BadInputError, UnavailableError
from siteweaver.runtime.bus import MAX_BYTES, Delivery, require_small
from siteweaver.runtime.run_store import digest
from siteweaver.runtime.tasks import beside

STREAM = "SITEWEAVER_WORK"
KEYS = "SITEWEAVER_KEYS"
_KEY_LIFE_S = 86_400
_PULL_S = 5
_HEADER_BYTES = 16 * 1024
_NOT_CLUSTERED = 10074
_SUBJECT_IS_FULL = "maximum messages per subject exceeded"
_SILENT = "it is connected and does not answer, as when its disk is full. If it is, make room and restart NATS"

_log = logging.getLogger(__name__)


class JetStreamBus:
    """Every call waits for as long as the server is down.

    An item has a subject of its own, made from its data, and a subject holds one message until that is acknowledged.
    So adding an item twice does nothing.
    """

    _keys: KeyValue

    def __init__(self, url: str, queues: Iterable[str], lease_s: float, replicas: int = 1) -> None:
        self.lease_s = lease_s
        self._url = url
        self._queues = list(queues)
        self._replicas = replicas
        self._nats = Client()
        self._js = self._nats.jetstream()
        self._setting_up = asyncio.Lock()
        self._set_ups = 0
        self._last_error = ""

    async def connect(self) -> None:
        """Wait for the server. Every queue gets its consumer now, since a scaler needs one to scale from zero."""
        try:
            await self._nats.connect(
                [one.strip().rstrip("/") for one in self._url.split(",")],
                error_cb=self._note_error,
                max_reconnect_attempts=-1,
                reconnect_time_wait=0.5,  # type: ignore[arg-type]
                ping_interval=10,
            )
        except nats.errors.Error as error:
            raise BadInputError(f"NATS refused the connection ({error}). Check SITEWEAVER_NATS_URL.") from None
        if self._nats.max_payload < MAX_BYTES + _HEADER_BYTES:
            raise BadInputError(f"NATS has a max_payload of {self._nats.max_payload:,} bytes. Set it to 1MB or more.")
        try:
            await patiently("NATS with JetStream", self._set_up, lambda one: _is_outage(one) and not _is_refusal(one))
        except errors.APIError as error:
            raise BadInputError(
                f"NATS refused Siteweaver's streams: {error.description}. Check SITEWEAVER_NATS_REPLICAS."
            ) from None

    async def close(self) -> None:
        if self._nats.is_connected:
            with suppress(nats.errors.Error, OSError):
                await self._nats.flush(1)
        await self._nats.close()

    async def enqueue(self, queue: str, data: bytes, headers: Mapping[str, str] | None = None) -> None:
        require_small(data, queue)
        subject = f"siteweaver.work.{queue}.{digest(data)}"

        async def add() -> None:
            try:
                await self._js.publish(subject, data, headers=dict(headers or {}) or None)
            except errors.APIError as error:
                if _SUBJECT_IS_FULL not in str(error.description):
                    raise
                # A server that was killed can keep a message that its consumer takes for done.
                if not await self._depth(queue):
                    await self._js.purge_stream(STREAM, subject=subject)
                    raise

        await self._call(add)

    @asynccontextmanager
    async def take(self, queue: str) -> AsyncIterator[Delivery]:
        message = await self._call(lambda: self._pull(queue))
        try:
            async with beside(self._keep_held(message)):
                yield Delivery(message.data, message.headers or {}, message.metadata.num_delivered)
        except BaseException:
            await _tell(message.nak())
            raise
        # If this is lost the item comes again, and finds its result in the store.
        await _tell(message.ack_sync())

    async def depth(self, queue: str) -> int:
        return await self._call(lambda: self._depth(queue))

    async def publish(self, subject: str, data: bytes) -> None:
        require_small(data, subject)
        await _tell(self._nats.publish(f"siteweaver.news.{subject}", data))

    @asynccontextmanager
    async def subscribe(self, subject: str) -> AsyncIterator[AsyncIterator[bytes]]:
        inbox: asyncio.Queue[Msg] = asyncio.Queue()

        async def messages() -> AsyncIterator[bytes]:
            while True:
                yield (await inbox.get()).data

        subscription = await self._call(lambda: self._nats.subscribe(f"siteweaver.news.{subject}", cb=inbox.put))
        try:
            await self._call(self._nats.flush)
            yield messages()
        finally:
            await _tell(subscription.unsubscribe())

    async def get(self, key: str) -> bytes | None:
        return (await self._call(lambda: self._entry(key)))[0]

    async def put(self, key: str, value: bytes) -> None:
        require_small(value, key)
        await self._call(lambda: self._keys.put(_name(key), value))

    async def compare_and_set(self, key: str, expected: bytes | None, value: bytes) -> bytes | None:
        require_small(value, key)

        async def swap() -> bytes | None:
            held, revision = (None, 0) if expected is None else await self._entry(key)
            while held == expected:
                with suppress(errors.KeyWrongLastSequenceError):
                    await self._keys.update(_name(key), value, revision)
                    return value
                held, revision = await self._entry(key)
            return held

        return await self._call(swap)

    async def _entry(self, key: str) -> tuple[bytes | None, int]:
        try:
            entry = await self._keys.get(_name(key))
        except errors.KeyNotFoundError:
            return None, 0
        return entry.value or b"", entry.revision or 0

    async def _depth(self, queue: str) -> int:
        consumer = await self._js.consumer_info(STREAM, queue)
        return (consumer.num_pending or 0) + (consumer.num_ack_pending or 0)

    async def _pull(self, queue: str) -> Msg:
        # An inbox of its own, so that no item is delivered to a worker that has stopped waiting.
        subscription = await self._js.pull_subscribe_bind(queue, STREAM)
        try:
            while True:
                with suppress(TimeoutError):
                    return (await subscription.fetch(1, _PULL_S))[0]
        finally:
            await _tell(subscription.unsubscribe())

    async def _keep_held(self, message: Msg) -> None:
        while True:
            await asyncio.sleep(self.lease_s / 3)
            await _tell(message.in_progress())

    async def _call[T](self, request: Callable[[], Awaitable[T]]) -> T:
        failed_at = -1

        async def attempt() -> T:
            nonlocal failed_at
            if self._nats.is_closed:
                raise UnavailableError(f"NATS closed the connection: {self._nats.last_error}")
            try:
                if failed_at >= 0:
                    async with self._setting_up:
                        if failed_at == self._set_ups:
                            await self._set_up()
                failed_at = self._set_ups
                with _heeding_cancellation():
                    return await request()
            except TimeoutError as error:
                raise (TimeoutError(_SILENT) if self._nats.is_connected else error) from None

        return await patiently("NATS", attempt, _is_outage)

    async def _set_up(self) -> None:
        await self._js.add_stream(
            name=STREAM,
            subjects=["siteweaver.work.>"],
            retention=api.RetentionPolicy.WORK_QUEUE,
            discard=api.DiscardPolicy.NEW,
            max_msgs_per_subject=1,
            discard_new_per_subject=True,
            num_replicas=self._replicas,
        )
        for queue in self._queues:
            await self._js.add_consumer(
                STREAM,
                durable_name=queue,
                filter_subject=f"siteweaver.work.{queue}.*",
                ack_policy=api.AckPolicy.EXPLICIT,
                ack_wait=self.lease_s,
                max_ack_pending=-1,
                max_waiting=10_000,
            )
        self._keys = await self._js.create_key_value(bucket=KEYS, ttl=_KEY_LIFE_S, replicas=self._replicas)
        self._set_ups += 1

    async def _note_error(self, error: Exception) -> None:
        """The client tries again by itself, and would do so for ever with a wrong password."""
        if "Authorization Violation" in str(error) and not self._set_ups:
            raise nats.errors.AuthorizationError
        if self._last_error != (cause := f"{type(error).__name__}: {error}"):
            self._last_error = cause
            _log.warning("Waiting for NATS", extra={"cause": cause})


def _name(key: str) -> str:
    """A key's own name may have characters that a subject cannot."""
    return digest(key.encode())


def _is_outage(error: Exception) -> bool:
    return isinstance(error, nats.errors.Error | TimeoutError | OSError)


def _is_refusal(error: Exception) -> bool:
    return isinstance(error, errors.APIError) and (error.code == 400 or error.err_code == _NOT_CLUSTERED)


async def _tell(message: Awaitable[object]) -> None:
    """Send what may be lost."""
    with _heeding_cancellation(), suppress(nats.errors.Error, OSError):
        await message


@contextmanager
def _heeding_cancellation() -> Iterator[None]:
    """nats-py swallows one that comes while it flushes."""
    task = asyncio.current_task()
    earlier = task.cancelling() if task else 0
    try:
        yield
    finally:
        if task and task.cancelling() > earlier:
            raise asyncio.CancelledError
