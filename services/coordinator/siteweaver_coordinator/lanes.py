"""Concurrency that fails with the first exception itself, so that a `SiteweaverError` stays one."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from typing import Any, TypeVar

T = TypeVar("T")


async def together(*jobs: Coroutine[Any, Any, None]) -> None:
    """Run all. The first to fail cancels the rest."""
    try:
        async with asyncio.TaskGroup() as group:
            for job in jobs:
                group.create_task(job)
    except ExceptionGroup as errors:
        raise errors.exceptions[0]  # noqa: B904


async def in_lanes(lanes: int, items: Iterable[T], job: Callable[[T], Awaitable[None]]) -> None:
    """Do a job for each item, starting them in order, at most `lanes` at a time."""
    waiting = iter(items)

    async def lane() -> None:
        for item in waiting:
            await job(item)

    await together(*(lane() for _ in range(lanes)))


async def as_done(lanes: int, jobs: AsyncIterator[Awaitable[T]]) -> AsyncIterator[T]:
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
