"""Runs the training loop: in this process for one device, and in a process each for several."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncGenerator
from contextlib import AsyncExitStack, suppress

from siteweaver.errors import SiteweaverError
from siteweaver.runtime.failures import to_error
from siteweaver.v1.work_pb2 import Failure
from siteweaver_trainer.job import Job, News
from siteweaver_trainer.lane import in_lane
from siteweaver_trainer.loop import fit

# A line can hold the whole loss curve.
_LONGEST_LINE = 2**28


def launch(job: Job, processes: int) -> AsyncGenerator[News]:
    """Closing the generator stops the training."""
    return _here(job) if processes == 1 else _apart(job, processes)


async def _here(job: Job) -> AsyncGenerator[News]:
    training = fit(job)
    try:
        while news := await in_lane(lambda: next(training, None)):
            yield news
    finally:
        await in_lane(training.close)


async def _apart(job: Job, processes: int) -> AsyncGenerator[News]:
    (job.folder / "job.json").write_text(job.model_dump_json(), encoding="utf-8")
    told: asyncio.Queue[News | SiteweaverError | None] = asyncio.Queue()

    async def listen(worker: Process, rank: int) -> None:
        assert worker.stdout
        async for line in worker.stdout:
            if line.endswith(b"\n"):
                told.put_nowait(News.model_validate_json(line))
        status = await worker.wait()
        told.put_nowait(_failure(job, rank, status) if status else None)

    async with AsyncExitStack() as stack:
        for rank in range(processes):
            worker = await _start(job, rank, processes)
            stack.push_async_callback(_end, worker, asyncio.create_task(listen(worker, rank)))
        for _ in range(processes):
            while (news := await told.get()) is not None:
                if isinstance(news, SiteweaverError):
                    raise news
                yield news


async def _start(job: Job, rank: int, processes: int) -> Process:
    place = {"RANK": rank, "LOCAL_RANK": rank, "WORLD_SIZE": processes, "LOCAL_WORLD_SIZE": processes}
    # They exchange gradients with no token, so they listen on loopback alone.
    loopback = dict.fromkeys(("GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME"), "lo0" if sys.platform == "darwin" else "lo")
    with (job.folder / f"log-{rank}").open("wb") as log:
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "siteweaver_trainer.worker", job.folder / "job.json"),
            env={**os.environ, **loopback, **{name: str(value) for name, value in place.items()}},
            stdin=PIPE,
            stdout=PIPE,
            stderr=log,
            limit=_LONGEST_LINE,
            start_new_session=True,
        )


async def _end(worker: Process, listener: asyncio.Task[None]) -> None:
    with suppress(ProcessLookupError):
        worker.kill()
    await listener


def _failure(job: Job, rank: int, status: int) -> SiteweaverError:
    """When one process fails the others lose their connection, so a failure that names its cause comes first."""
    if job.failure.exists():
        return to_error(Failure.FromString(job.failure.read_bytes()))
    said = (job.folder / f"log-{rank}").read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]
    how = f"was ended by signal {-status}, perhaps for lack of memory" if status < 0 else f"failed: {said[:300]}"
    return SiteweaverError(f"Training process {rank} {how}\nRun the command again to go on from the last checkpoint.")
