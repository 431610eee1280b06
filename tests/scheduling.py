"""How pytest-xdist shares the tests out: each costly fixture is made once, and the longest work begins first."""

import gc
import os

import pytest

PARTS = (
    ("cluster/test_faults", "cluster/test_job", "cluster/test_trust"),
    ("updating/",),
    ("evaluation/test_commands", "synthesis/test_runs", "synthesis/test_proposing"),
    ("test_whole_job",),
    ("trainer/",),
    ("recipes/test_commands",),
    ("synthesis/",),
    ("crawler/test_mapping",),
    ("crawler/test_economy",),
    ("exports/",),
    ("crawler/test_widgets",),
    ("browser/test_settling",),
)
"""The files of each part go to one worker. Any other file is a part by itself, and comes after these."""
_MOST_WORKERS = 6


def _part(nodeid):
    file = nodeid.partition("::")[0].removeprefix("tests/")
    return next(((rank, "") for rank, starts in enumerate(PARTS) if file.startswith(starts)), (len(PARTS), file))


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Two for each core, since many tests wait for a page's timers or for a lease."""
    return min(2 * len(os.sched_getaffinity(0)), _MOST_WORKERS) if hasattr(os, "sched_getaffinity") else None


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    from xdist.scheduler import LoadScopeScheduling

    class ByPart(LoadScopeScheduling):
        def _split_scope(self, nodeid):
            return str(_part(nodeid))

    config.option.loadscopereorder = False
    return ByPart(config, log)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: _part(item.nodeid))


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported stays to the end, so the garbage collector need never look at it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


def pytest_configure(config):
    """Where every core is busy, a worker and its processes keep to one, and do not interrupt each other there.

    A browser's processes pass thousands of messages a second, and waking another core for each costs a tenth more time.
    """
    if (worker := getattr(config, "workerinput", None)) and hasattr(os, "sched_getaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        if worker["workercount"] >= 2 * len(cores):
            os.sched_setaffinity(0, [cores[int(worker["workerid"].removeprefix("gw")) % len(cores)]])
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
