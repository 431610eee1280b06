"""Lets a signal end a command in good order."""

import asyncio
import os
import signal
import time
from collections.abc import Coroutine
from typing import Any

from siteweaver.cli.terminal import note

INTERRUPTED = 130
# Tools such as `timeout` signal the process and then its group. That is one request, not two.
_SAME_SIGNAL_S = 1


def complete[T](work: Coroutine[Any, Any, T]) -> T:
    """Run a command's work. The first signal cancels it. A later one exits at once, which loses nothing stored."""

    async def guarded() -> T:
        task = asyncio.ensure_future(work)
        first: list[float] = []

        def interrupt() -> None:
            if not first:
                first.append(time.monotonic())
                task.cancel()
            elif time.monotonic() - first[0] > _SAME_SIGNAL_S:
                os._exit(INTERRUPTED)

        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, interrupt)
        return await task

    try:
        return asyncio.run(guarded())
    except asyncio.CancelledError:
        note("Stopped.")
        raise SystemExit(INTERRUPTED) from None
