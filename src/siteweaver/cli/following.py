"""Starts a run, and shows its progress until it ends."""

import asyncio
from pathlib import Path

from siteweaver.cli.connection import RUN, connected
from siteweaver.cli.progress import showing_progress
from siteweaver.cli.students import Students
from siteweaver.runtime.services import ServiceFactory
from siteweaver.v1 import coordinator_pb2 as api
from siteweaver.v1.run_pb2 import Report, RunSpec


async def follow(
    spec: RunSpec, folder: Path, workers: int, gateway: ServiceFactory | None, m_ui: Students | None = None
) -> Report:
    async with connected(folder, workers=workers, gateway=gateway) as (coordinator, runtime):
        if m_ui:
            await m_ui.load_adapter(runtime.context)
        await coordinator.StartRun(api.StartRunRequest(run=RUN, spec=spec, workers=workers))
        try:
            with showing_progress() as show:
                async for news in coordinator.WatchRun(api.WatchRunRequest(run=RUN)):
                    for stage in news.progress:
                        show(stage)
            return news.report
        except asyncio.CancelledError:
            # Handlers first. The signal may have reached the browser too, and its death is no verdict on a task.
            await runtime.stop_work()
            return (await coordinator.StopRun(api.StopRunRequest(run=RUN))).report
