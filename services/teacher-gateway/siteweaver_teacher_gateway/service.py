"""The teacher gateway's RPCs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING

from siteweaver.errors import BadInputError
from siteweaver.runtime import Context
from siteweaver.runtime.run_store import digest
from siteweaver.v1 import teacher_gateway_pb2 as api
from siteweaver_teacher_gateway.adapters import within_reach
from siteweaver_teacher_gateway.budget import Budget
from siteweaver_teacher_gateway.probe import probe

if TYPE_CHECKING:
    from siteweaver_teacher_gateway.model import Model

_NO_TEACHER = "No teacher is configured. Set one under [teacher.m1]."


class TeacherGateway:
    """Implements `TeacherGatewayService`. The teachers come from whoever starts it, and never from a request."""

    def __init__(self, context: Context, teachers: api.Teachers | None = None) -> None:
        self._context = context
        teachers = teachers or api.Teachers()
        routes = {api.ROUTE_M1: teachers.m1, api.ROUTE_M2: teachers.m2, api.ROUTE_STUDENT: teachers.student}
        self._routes = {route: settings for route, settings in routes.items() if settings.base_url}
        if teachers.m2 == teachers.m1:
            self._routes.pop(api.ROUTE_M2, None)
        self._teachers = teachers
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
        teachers = (route for route in self._routes.items() if route[0] != api.ROUTE_STUDENT)
        findings = [await probe(self._context, request.run, *route) for route in teachers]
        return api.ProbeTeachersResponse(findings=findings)

    async def GetModels(self, request: api.GetModelsRequest, _context: object = None) -> api.GetModelsResponse:
        return api.GetModelsResponse(teacher=self._teachers.m1.model, student=self._teachers.student.model)

    async def LoadAdapter(self, request: api.LoadAdapterRequest, _context: object = None) -> api.LoadAdapterResponse:
        endpoint = (await self._model(api.ROUTE_STUDENT)).endpoint
        name, path = await within_reach(self._context.store(request.run), request.stage, self._teachers)
        await endpoint.load_adapter(name, path)
        return api.LoadAdapterResponse(name=name)

    def _budget(self, run: str) -> Budget:
        return Budget(self._context, run)

    async def _model(self, route: api.Route.ValueType) -> Model:
        models = await self._context.shared(self._open_models)
        is_student = route == api.ROUTE_STUDENT
        if (model := models.get(route, None if is_student else models.get(api.ROUTE_M1))) is None:
            raise BadInputError("No [student] is configured." if is_student else _NO_TEACHER)
        return model

    @asynccontextmanager
    async def _open_models(self) -> AsyncIterator[dict[api.Route.ValueType, Model]]:
        # `openai` takes half a second to import, which a run on rules need not wait for.
        from siteweaver_teacher_gateway.model import Model

        if not self._routes:
            raise BadInputError(_NO_TEACHER)
        async with AsyncExitStack() as stack:
            models = {}
            for route, settings in self._routes.items():
                models[route] = Model(settings)
                stack.push_async_callback(models[route].endpoint.close)
            yield models
            await asyncio.gather(*self._calls, return_exceptions=True)
