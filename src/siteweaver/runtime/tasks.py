"""Concurrency that fails with the first exception itself, so that a `SiteweaverError` stays one."""

import asyncio
import itertools
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Any

_READS_AT_ONCE = 32


@asynccontextmanager
async def beside(*jobs: Coroutine[Any, Any, Any]) -> AsyncIterator[list[asyncio.Task[Any]]]:
    """Run jobs during the block, and then cancel them and wait for that."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        yield tasks
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def first_of[T](*jobs: Coroutine[Any, Any, T]) -> T:
    """What the first job to end gives or raises. The rest are cancelled."""
    async with beside(*jobs) as tasks:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    first: asyncio.Task[T] = min(done, key=tasks.index)
    return first.result()


async def to_the_end[T](job: Awaitable[T]) -> T:
    """For work that cannot be stopped halfway, as in a thread: a cancelled caller waits for it all the same."""
    running = asyncio.ensure_future(job)
    try:
        return await asyncio.shield(running)
    except asyncio.CancelledError:
        while not running.done():
            with suppress(asyncio.CancelledError):
                await asyncio.wait([running])
        if not running.cancelled():
            running.exception()
        raise


async def together(*jobs: Coroutine[Any, Any, None]) -> None:
    """Run all. The first to fail cancels the rest."""
    try:
        async with asyncio.TaskGroup() as group:
            for job in jobs:
                group.create_task(job)
    except ExceptionGroup as errors:
        raise errors.exceptions[0]  # noqa: B904


async def in_lanes[T](lanes: int, items: Iterable[T], job: Callable[[T], Awaitable[None]]) -> None:
    """Do a job for each item, starting them in order, at most `lanes` at a time."""
    waiting = iter(items)

    async def lane() -> None:
        for item in waiting:
            await job(item)

    await together(*(lane() for _ in range(lanes)))


async def read_each[T, R](items: Iterable[T], read: Callable[[T], Awaitable[R]]) -> AsyncIterator[tuple[T, R]]:
    """Each item with what was read for it, in order. They are read in batches, since a read may be a round trip."""
    waiting = iter(items)
    while batch := list(itertools.islice(waiting, _READS_AT_ONCE)):
        for item, found in zip(batch, await asyncio.gather(*map(read, batch)), strict=True):
            yield item, found


async def as_done[T](lanes: int, jobs: AsyncIterator[Awaitable[T]]) -> AsyncIterator[T]:
    """Each job's result as it comes, with at most `lanes` at a time. The first to fail cancels the rest."""
    running: set[asyncio.Future[T]] = set()
    try:
        while True:
            while len(running) < max(lanes, 1) and (job := await anext(jobs, None)):
                running.add(asyncio.ensure_future(job))
            if not running:
                return
            for done in (await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED))[0]:
                running.remove(done)
                yield done.result()
    finally:
        for left in running:
            left.cancel()
        await asyncio.gather(*running, return_exceptions=True)
