"""The executor's RPCs."""

from collections.abc import Awaitable, Callable

from siteweaver.access import SiteAccess
from siteweaver.runtime import Context
from siteweaver.v1.data_pb2 import Trajectory
from siteweaver.v1.executor_pb2 import ExecuteRequest, ExecuteResponse, ReplayRequest, ReplayResponse
from siteweaver_executor.agent import RulesAgent
from siteweaver_executor.episodes import Episode


class Executor:
    def __init__(self, context: Context) -> None:
        self._context = context

    async def Execute(self, request: ExecuteRequest, _context: object = None) -> ExecuteResponse:
        trajectory = await self._run(request, lambda episode: episode.execute(RulesAgent(request.task)))
        return ExecuteResponse(trajectory=trajectory)

    async def Replay(self, request: ReplayRequest, _context: object = None) -> ReplayResponse:
        trajectory = await self._run(request, lambda episode: episode.replay(request.task, request.trajectory))
        return ReplayResponse(trajectory=trajectory)

    async def _run(
        self, request: ExecuteRequest | ReplayRequest, play: Callable[[Episode], Awaitable[Trajectory]]
    ) -> Trajectory:
        access = SiteAccess(self._context, request.run, request.site)
        writes = request.site.writes.enabled and request.task.kind == "write"
        # A login that expires halfway is not the task's fault, so it gets a second try.
        for _ in range(2):
            async with access.writing() if writes else access.reading() as session, session.tab(writes=writes) as tab:
                episode = Episode(tab, self._context.store(request.run), request.site.url)
                trajectory = await play(episode)
            if not episode.seen.login_lost:
                break
        return trajectory
