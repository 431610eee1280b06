"""The teacher gateway's RPCs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING

from siteweaver.errors import BadInputError
from siteweaver.runtime import Context
from siteweaver.runtime.run_store import digest
from siteweaver.v1 import teacher_gateway_pb2 as api
from siteweaver_teacher_gateway.budget import Budget
from siteweaver_teacher_gateway.probe import probe

if TYPE_CHECKING:
    from siteweaver_teacher_gateway.model import Model


class TeacherGateway:
    """Implements `TeacherGatewayService`. The teachers come from whoever starts it, and never from a request."""

    def __init__(self, context: Context, teachers: api.Teachers | None = None) -> None:
        self._context = context
        self._routes = {api.ROUTE_M1: teachers.m1} if teachers else {}
        if teachers and teachers.HasField("m2") and teachers.m2 != teachers.m1:
            self._routes[api.ROUTE_M2] = teachers.m2
        self._budgets: dict[str, Budget] = {}
        self._calls: set[asyncio.Task[api.AskResponse]] = set()

    async def SetBudget(self, request: api.SetBudgetRequest, _context: object = None) -> api.SetBudgetResponse:
        await self._context.shared(self._open_models)
        await self._budget(request.run).set_cap(request)
        return api.SetBudgetResponse()

    async def Ask(self, request: api.AskRequest, _context: object = None) -> api.AskResponse:
        model = await self._model(request.route)
        call = asyncio.create_task(model.answer(request, self._budget(request.run)))
        self._calls.add(call)
        call.add_done_callback(self._calls.discard)
        try:
            return await asyncio.shield(call)
        finally:
            # Once only, however often this handler is cancelled, so that the call can store what it has paid for.
            call.cancel()

    async def GiveUp(self, request: api.GiveUpRequest, _context: object = None) -> api.GiveUpResponse:
        model = await self._model(request.route)
        entry = api.Spending(stage=request.stage, model=model.settings.model, unanswered=1, problem=request.problem)
        await self._budget(request.run).note_once(digest(request.id.encode()), entry)
        return api.GiveUpResponse()

    async def ProbeTeachers(
        self, request: api.ProbeTeachersRequest, _context: object = None
    ) -> api.ProbeTeachersResponse:
        await self._budget(request.run).set_cap(api.SetBudgetRequest(budget_usd=request.budget_usd))
        findings = [await probe(self._context, request.run, *route) for route in self._routes.items()]
        return api.ProbeTeachersResponse(findings=findings)

    def _budget(self, run: str) -> Budget:
        return self._budgets.setdefault(run, Budget(self._context, run))

    async def _model(self, route: api.Route.ValueType) -> "Model":
        models = await self._context.shared(self._open_models)
        return models.get(route, models[api.ROUTE_M1])

    @asynccontextmanager
    async def _open_models(self) -> AsyncIterator[dict[api.Route.ValueType, "Model"]]:
        # `openai` takes half a second to import, which a run on rules need not wait for.
        from siteweaver_teacher_gateway.model import Model

        if not self._routes:
            raise BadInputError("No teacher is configured. Set one under [teacher.m1].")
        async with AsyncExitStack() as stack:
            models = {}
            for route, settings in self._routes.items():
                models[route] = Model(settings)
                stack.push_async_callback(models[route].endpoint.close)
            yield models
            await asyncio.gather(*self._calls, return_exceptions=True)
