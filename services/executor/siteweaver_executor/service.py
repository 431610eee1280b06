"""The executor's RPCs."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from siteweaver.access import SiteAccess
from siteweaver.runtime import Context
from siteweaver.v1.executor_pb2 import ExecuteRequest, ExecuteResponse, ReplayRequest, ReplayResponse
from siteweaver_executor.agent import RulesAgent
from siteweaver_executor.episodes import Episode


class Executor:
    def __init__(self, context: Context) -> None:
        self._context = context

    async def Execute(self, request: ExecuteRequest, _context: object = None) -> ExecuteResponse:
        async with self._episode(request) as episode:
            return ExecuteResponse(trajectory=await episode.execute(RulesAgent(request.task)))

    async def Replay(self, request: ReplayRequest, _context: object = None) -> ReplayResponse:
        async with self._episode(request) as episode:
            return ReplayResponse(trajectory=await episode.replay(request.task, request.trajectory))

    @asynccontextmanager
    async def _episode(self, request: ExecuteRequest | ReplayRequest) -> AsyncIterator[Episode]:
        access = SiteAccess(self._context, request.run, request.site)
        writes = request.site.writes.enabled and request.task.kind == "write"
        async with access.writing() if writes else access.reading() as session, session.tab(writes=writes) as tab:
            yield Episode(tab, self._context.store(request.run), request.site.url)
