"""One teacher: the stored answer if there is one, and otherwise a bounded number of tries within its limits."""

import asyncio
import json
import time
from collections.abc import Sequence
from contextlib import nullcontext

import stamina
from aiolimiter import AsyncLimiter

from siteweaver.errors import TeacherError, UnknownModelError
from siteweaver.runtime.run_store import digest
from siteweaver.teacher.account import ANSWERS, add_to
from siteweaver.teacher.pricing import Tokens, most_tokens, priced
from siteweaver.v1.teacher_gateway_pb2 import AskRequest, AskResponse, Spending, TeacherSettings
from siteweaver_teacher_gateway.budget import Budget
from siteweaver_teacher_gateway.endpoint import Endpoint
from siteweaver_teacher_gateway.measuring import measured
from siteweaver_teacher_gateway.replies import Reply, Trouble

TRIES = 4
MOST_FAILURES_IN_A_ROW = 3
_GRACE_S = 5
_STOPS = {
    Trouble.KEY: "refused the API key ({detail}). Check api_key_env, and the key in that variable",
    Trouble.MODEL: "is an unknown model there ({detail}). Check model and base_url",
    Trouble.QUOTA: "has used up its quota or credit ({detail}). Wait until it is renewed, or raise it",
    Trouble.UNREACHABLE: "cannot be reached ({detail}). Check base_url, and that the server is running",
}


class _NoAnswerError(Exception):
    def __init__(self, reply: Reply) -> None:
        self.reply = reply


def _is_worth_retrying(error: BaseException) -> bool:
    return isinstance(error, _NoAnswerError) and error.reply.trouble in (Trouble.PASSING, Trouble.UNREACHABLE)


class Model:
    """Shared by all runs, since the provider's limits are."""

    def __init__(self, settings: TeacherSettings) -> None:
        self.settings = settings
        self.endpoint = Endpoint(settings)
        self._slots = asyncio.Semaphore(settings.concurrency)
        # Evenly spaced: a bucket of a minute's calls would let twice the rate through in the first minute.
        rate = settings.requests_per_minute
        self._pace = AsyncLimiter(1, 60 / rate) if rate else nullcontext()
        self._quiet_until = 0.0
        self._excess = Tokens(0, 0)
        """The most by which a bill has passed its bound. Later calls reserve that much more."""
        self._failures = 0

    async def answer(self, request: AskRequest, budget: Budget) -> AskResponse:
        identity = json.dumps([self.settings.model, self.settings.reasoning_effort, request.id])
        name = ANSWERS + digest(identity.encode())
        async with budget.alone_with(name):
            if (stored := await budget.store.load(name, AskResponse)) is not None:
                return stored
            if await budget.is_share_spent(request.stage):
                return AskResponse(failure=f"the {request.stage} has used its share of the budget")
            spent = Spending()
            images = [await budget.store.get_blob(key) for key in request.images]
            retrying = stamina.AsyncRetryingCaller(attempts=TRIES, timeout=None, wait_initial=0.5, wait_max=10)
            try:
                answer = await retrying(_is_worth_retrying, self._try, request, images, budget, name, spent)
            except _NoAnswerError as error:
                return self._failed(error.reply, spent)
        self._failures = 0
        return answer

    async def _try(
        self, request: AskRequest, images: Sequence[bytes], budget: Budget, name: str, spent: Spending
    ) -> AskResponse:
        bound = most_tokens(self.settings, request, images)

        async def pay(bill: Spending) -> Reply:
            reply = await self.endpoint.send(request, images)
            if reply.tokens:
                bill.CopyFrom(priced(self.settings, request.stage, reply.tokens))
                self._note_excess(reply.tokens, bound)
            elif not reply.billed:
                bill.CopyFrom(Spending(stage=bill.stage, model=bill.model))
            add_to(spent, bill)
            if reply.answer is not None:
                reply.answer.spent.CopyFrom(spent)
                await budget.store.save(name, reply.answer)
            return reply

        async with self._slots:
            while (pause := self._quiet_until - time.monotonic()) > 0:
                await asyncio.sleep(pause)
            most = Tokens(bound.input + self._excess.input, bound.output + self._excess.output)
            worst = priced(self.settings, request.stage, most)
            async with self._pace, budget.reserved(worst, self.settings.timeout_s) as bill:
                with measured(self.settings, request, bill) as span:
                    reply = await _unhurried(asyncio.create_task(pay(bill)))
                    if reply.answer is None:
                        span.set_attribute("error.type", reply.trouble.name.lower())
                if reply.trouble is Trouble.PASSING:
                    self._quiet_until = max(self._quiet_until, time.monotonic() + reply.wait_s)
        if reply.answer is None:
            raise _NoAnswerError(reply)
        return reply.answer

    def _note_excess(self, billed: Tokens, bound: Tokens) -> None:
        known = self._excess
        self._excess = Tokens(
            max(known.input, billed.input - bound.input), max(known.output, billed.output - bound.output)
        )

    def _failed(self, reply: Reply, spent: Spending) -> AskResponse:
        """One question may go unanswered. A teacher that answers none stops the run."""
        self._failures += 1
        if reply.trouble not in _STOPS and self._failures < MOST_FAILURES_IN_A_ROW:
            return AskResponse(failure=reply.detail, spent=spent)
        self._failures = 0
        what = _STOPS.get(reply.trouble, "keeps failing ({detail}). Mend that").format(detail=reply.detail)
        raise (UnknownModelError if reply.trouble is Trouble.MODEL else TeacherError)(
            f"The teacher {self.settings.model} at {self.settings.base_url} {what}, and run the command again."
        )


async def _unhurried(call: asyncio.Task[Reply]) -> Reply:
    """A call that has been sent is paid for, so a cancelled one gets a moment to bring its answer in."""
    try:
        return await asyncio.shield(call)
    except asyncio.CancelledError:
        await asyncio.wait([call], timeout=_GRACE_S)
        raise
    finally:
        call.cancel()
