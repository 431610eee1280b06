"""The executor's RPCs."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from siteweaver.browser import open_browsers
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
        session = await (await self._context.shared(open_browsers)).session(request.site)
        async with session.tab() as tab:
            yield Episode(tab, self._context.store(request.run), request.site.url)
