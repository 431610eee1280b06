"""The coordinator's own checkpoints in a run's store."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from google.protobuf.message import Message

from siteweaver import reviews
from siteweaver.runtime import RunStore
from siteweaver.runtime.run_store import IMMUTABLE
from siteweaver.runtime.worker import SET_ASIDE
from siteweaver.teacher import account

SPEC = "coordinator/spec"
REPORT = "coordinator/report"
CATALOGUE = "coordinator/catalogue"
PROGRESS = "coordinator/progress"
PUBLISHED = "coordinator/published/"
VERSIONS = "coordinator/versions"
CRAWL = "crawl"
"""The crawler's, which is only read here."""

READ_WHOLE = (*IMMUTABLE, f"store/saved/{account.SAVED}", f"{reviews.FOLDER}/")
"""The folders of a run that hold its many files, none of which needs streaming."""

_EVERY_S = 1
_MOST_SHARE_OF_THE_TIME = 0.05


def evaluation(stage: str) -> str:
    return f"coordinator/evaluation-{stage}"


async def keep_saved(store: RunStore, name: str, now: Callable[[], Message | Awaitable[Message]]) -> None:
    """Save each change until cancelled, for another process to read. What is slow to make is saved less often."""
    last = None
    while True:
        began = time.thread_time()
        message = made if isinstance(made := now(), Message) else await made
        seconds = time.thread_time() - began
        if message != last:
            await store.save(name, last := message)
        await asyncio.sleep(max(_EVERY_S, seconds / _MOST_SHARE_OF_THE_TIME))


async def has_work(store: RunStore) -> bool:
    """Whether a stage has stored anything: a map, or a checkpoint on the way to one."""
    no_work = (SPEC, REPORT, CATALOGUE, PROGRESS, PUBLISHED, SET_ASIDE, account.SAVED)
    return bool(await store.result_keys("crawl")) or not all(
        name.startswith(no_work) for name in await store.saved_names()
    )


async def give_another_chance(store: RunStore) -> None:
    """Forget which items were set aside, since whatever broke them may have been mended."""
    for name in await store.saved_names(SET_ASIDE):
        await store.forget(name)
