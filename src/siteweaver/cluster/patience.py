"""Waiting out a server that is down. Whoever cannot wait cancels."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

_log = logging.getLogger(__name__)
_LONGEST_PAUSE_S = 2.0
_TRIES_A_LINE = 15


async def patiently[T](server: str, call: Callable[[], Awaitable[T]], is_outage: Callable[[Exception], bool]) -> T:
    tries = 0
    while True:
        try:
            return await call()
        except Exception as error:
            if not is_outage(error):
                raise
            if tries % _TRIES_A_LINE == 0:
                _log.warning("Waiting for %s", server, extra={"cause": f"{type(error).__name__}: {error}"[:300]})
        await asyncio.sleep(min(0.05 * 2 ** min(tries, 10), _LONGEST_PAUSE_S))
        tries += 1
