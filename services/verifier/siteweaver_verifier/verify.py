"""Post-verification: offline checks, then the replay, then everything that the replay must satisfy."""

import asyncio
from collections.abc import Awaitable, Callable

from siteweaver.checks import failure
from siteweaver.observations import load_page
from siteweaver.runtime import RunStore
from siteweaver.v1.data_pb2 import Check, Drop, Pair, Task, Trajectory
from siteweaver.v1.page_pb2 import Page
from siteweaver.v1.verifier_pb2 import VerifyResponse
from siteweaver_verifier.checking import build_check, outcome_of, weakness, write_of
from siteweaver_verifier.grounding import padding, ungrounded
from siteweaver_verifier.heuristics import offline_drop

Replay = Callable[[Task, Trajectory], Awaitable[Trajectory]]


async def verify(task: Task, candidate: Trajectory, start_url: str, store: RunStore, replay: Replay) -> VerifyResponse:
    """Keep the replay of a candidate as a pair, or say why not."""
    if drop := offline_drop(candidate):
        return VerifyResponse(drop=drop)
    if task.kind == "write" and write_of(candidate) is None:
        return VerifyResponse(drop=Drop(reason="infeasible", detail="its last action asked for no write"))
    if task.kind != "write" and candidate.HasField("held"):
        detail = f"it needs a request that was held. If that only reads, allow {candidate.held.allow}"
        return VerifyResponse(drop=Drop(reason="held", detail=detail))
    # The check comes from the first run and is passed by the second, so an outcome that drifts is caught.
    check = build_check(task, candidate, await _pages(store, candidate))
    replayed = await replay(task, candidate)
    pages = await _pages(store, replayed)
    faults: tuple[tuple[str, Callable[[], str]], ...] = (
        ("replay_failed", lambda: _replay_fault(task, check, candidate, replayed, pages)),
        ("ungrounded", lambda: ungrounded(task, replayed.steps, pages)),
        ("padding", lambda: padding(replayed, pages)),
        ("weak_check", lambda: weakness(check, task, replayed, pages)),
    )
    for reason, find in faults:
        if detail := find():
            return VerifyResponse(drop=Drop(reason=reason, detail=detail), browser_steps=replayed.browser_steps)
    pair = Pair(task=task, start_url=start_url, trajectory=replayed, check=check)
    return VerifyResponse(pair=pair, browser_steps=replayed.browser_steps)


async def recheck(pair: Pair, store: RunStore, replay: Replay) -> str:
    """Why a kept pair no longer holds. Empty if it does."""
    replayed = await replay(pair.task, pair.trajectory)
    return _replay_fault(pair.task, pair.check, pair.trajectory, replayed, await _pages(store, replayed))


async def _pages(store: RunStore, trajectory: Trajectory) -> list[Page]:
    return await asyncio.gather(*(load_page(store, step.observation) for step in trajectory.steps))


def _replay_fault(task: Task, check: Check, original: Trajectory, replayed: Trajectory, pages: list[Page]) -> str:
    if replayed.failure:
        return replayed.failure
    if len(replayed.steps) != len(original.steps) or replayed.HasField("held") != original.HasField("held"):
        return f"it ended otherwise than before, after {len(replayed.steps)} steps"
    return failure(check, outcome_of(replayed, pages[-1]), task.text)
