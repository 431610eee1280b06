"""The worker loop: take an item, run its handler, store the first result, announce it, acknowledge."""

from collections.abc import Mapping
from contextlib import suppress

from google.protobuf.message import Message

from siteweaver.errors import SiteweaverError
from siteweaver.runtime.context import Context
from siteweaver.runtime.failures import log_fault, to_failure
from siteweaver.runtime.services import Method
from siteweaver.v1.work_pb2 import Event, Failure, WorkItem

MAX_ATTEMPTS = 3
SET_ASIDE = "set-aside/"
"""Before an item's key, names the checkpoint that says why the item was given up."""


class _TryAgainError(Exception):
    """Hands an item back to its queue."""


async def work(context: Context, queue: str, methods: Mapping[str, Method]) -> None:
    """Serve a queue, one item at a time, until cancelled."""
    while True:
        with suppress(_TryAgainError):
            async with context.bus.take(queue) as delivery:
                item = WorkItem.FromString(delivery.data)
                try:
                    await _settle(context, methods[item.method], item, delivery.attempt)
                    event = Event(settled=item.key)
                except SiteweaverError as error:
                    event = Event(failure=to_failure(error))
                await context.announce(item.run, event)


async def _settle(context: Context, method: Method, item: WorkItem, attempt: int) -> None:
    store = context.store(item.run)
    request = method.request.FromString(item.request)
    try:
        if await store.result(item.key, method.response) is None:
            await _keep_first(context, item, await method.handler(request))
    except SiteweaverError:
        raise
    except Exception as error:
        reason = log_fault(error, f"{item.key} (attempt {attempt} of {MAX_ATTEMPTS})", request)
        if attempt < MAX_ATTEMPTS:
            raise _TryAgainError from error
        await store.save(SET_ASIDE + item.key, Failure(message=reason))


async def _keep_first(context: Context, item: WorkItem, response: Message) -> None:
    """An item can be delivered twice and give two responses. Both workers record the one that came first."""
    store = context.store(item.run)
    mine = (await store.put_message(response)).encode()
    first = await context.bus.compare_and_set(f"results/{item.run}/{item.key}", None, mine)
    await store.record_result(item.key, (first or mine).decode())
