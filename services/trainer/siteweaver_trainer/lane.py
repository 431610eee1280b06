"""The one thread that runs torch in a service's process, so that the event loop stays free."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

# Loading a model changes torch's global settings for a while, so even separate services share the thread.
_THREAD = ThreadPoolExecutor(1, thread_name_prefix="torch")


async def in_lane[**P, T](work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await asyncio.get_running_loop().run_in_executor(_THREAD, partial(work, *args, **kwargs))
