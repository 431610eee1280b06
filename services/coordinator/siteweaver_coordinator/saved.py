"""The coordinator's own checkpoints in a run's store."""

from siteweaver.runtime import RunStore
from siteweaver.runtime.worker import SET_ASIDE

SPEC = "coordinator/spec"
REPORT = "coordinator/report"


async def has_work(store: RunStore) -> bool:
    """Whether a stage has stored anything: a map, or a checkpoint on the way to one."""
    checkpoints = [name for name in await store.saved_names() if not name.startswith((SPEC, REPORT, SET_ASIDE))]
    return bool(checkpoints or await store.result_keys("crawl"))


async def give_another_chance(store: RunStore) -> None:
    """Forget which items were set aside, since whatever broke them may have been mended."""
    for name in await store.saved_names():
        if name.startswith(SET_ASIDE):
            await store.forget(name)
