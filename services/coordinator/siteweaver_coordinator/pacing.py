"""Starts fewer tasks at once as the money runs out, so that the cap finds whole pairs and not many halves."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from siteweaver.runtime import Context
from siteweaver.teacher.account import cost_usd, read_account

_MARGIN = 4
"""A task may cost several times the mean, and each of its calls first reserves its worst case."""


class Pace:
    """The first task runs alone, to show what one costs. One task may always run."""

    def __init__(self, context: Context, run: str, budget_usd: float) -> None:
        self._context, self._run, self._budget_usd = context, run, budget_usd
        self._running = self._finished = 0
        self._spent_before: float | None = None
        self._turn = asyncio.Condition()

    @asynccontextmanager
    async def task(self) -> AsyncIterator[None]:
        async with self._turn:
            while not await self._has_room():
                await self._turn.wait()
            self._running += 1
        yield
        async with self._turn:
            self._running -= 1
            self._finished += 1
            self._turn.notify_all()

    async def _has_room(self) -> bool:
        spent = cost_usd((await read_account(self._context, self._run)).spending)
        if self._spent_before is None:
            self._spent_before = spent
        if not self._running or not self._finished:
            return not self._running
        mean = (spent - self._spent_before) / self._finished
        return self._budget_usd - spent >= _MARGIN * mean * (self._running + 1)
