"""Starts the services for one command, and lets a signal end that command in good order."""

import asyncio
import os
import signal
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import grpc

from siteweaver.cli.terminal import note
from siteweaver.errors import SiteweaverError
from siteweaver.runtime import Embedded, FolderStore, embedded, installed_services
from siteweaver.runtime.services import ServiceFactory
from siteweaver.v1.coordinator_pb2 import GetRunRequest, GetRunResponse
from siteweaver.v1.coordinator_pb2_grpc import CoordinatorServiceStub
from siteweaver.v1.teacher_gateway_pb2 import Teachers

if TYPE_CHECKING:
    from siteweaver.v1.coordinator_pb2_grpc import CoordinatorServiceAsyncStub

T = TypeVar("T")

RUN = ""
"""A run folder is a store that holds one run, whose id is empty."""

GATEWAY = "teacher-gateway"
INTERRUPTED = 130
# Tools such as `timeout` signal the process and then its group. That is one request, not two.
_SAME_SIGNAL_S = 1


def gateway_to(teachers: Teachers | None) -> ServiceFactory | None:
    if teachers is None:
        return None
    gateway: Callable[..., object] = installed_services(GATEWAY)[GATEWAY]
    return partial(gateway, teachers=teachers)


@asynccontextmanager
async def connected(
    folder: Path, *services: str, workers: int = 1, gateway: ServiceFactory | None = None
) -> AsyncIterator[tuple["CoordinatorServiceAsyncStub", Embedded]]:
    """A client of the coordinator, which runs over the folder beside the named services, or else all of them."""
    factories = installed_services(*services)
    if gateway:
        factories[GATEWAY] = gateway
    async with embedded(FolderStore(folder), factories, workers) as runtime:
        yield CoordinatorServiceStub(runtime.context.channel("coordinator")), runtime


async def stored_run(folder: Path) -> GetRunResponse:
    async with connected(folder, "coordinator") as (coordinator, _):
        return await coordinator.GetRun(GetRunRequest(run=RUN))


def complete(work: Coroutine[Any, Any, T]) -> T:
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
    except grpc.aio.AioRpcError as error:
        raise SiteweaverError(f"A service failed: {error.details()}") from None
