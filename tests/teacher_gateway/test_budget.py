import asyncio
import threading
from contextlib import suppress

import pytest

from siteweaver.errors import BudgetError
from siteweaver.runtime import Context, FolderStore, MemoryBus
from siteweaver.teacher.account import LEDGER
from siteweaver.v1.teacher_gateway_pb2 import SetBudgetRequest, Spending
from siteweaver_teacher_gateway.budget import Budget
from tests.teacher_gateway.scripted import CALL_NANO_USD, FINE, ask, gateway, says, spent


def at_its_dearest(request):
    """Bills a token for every byte of text, and every output token that the request allows."""
    tokens = sum(len(message["content"].encode()) for message in request["messages"])
    return says({"word": "fine"}, usage={"prompt_tokens": tokens, "completion_tokens": request["max_tokens"]})


async def ask_at_once(context, count):
    results = await asyncio.gather(*(ask(context, f"n{n:02}") for n in range(count)), return_exceptions=True)
    assert all(result == "fine" or isinstance(result, BudgetError) for result in results)
    return results.count("fine")


async def test_parallel_calls_stay_under_the_cap_and_a_higher_one_pays_only_for_the_rest(teacher, tmp_path):
    teacher.script = [at_its_dearest]
    async with gateway(tmp_path, teacher.settings(concurrency=20), budget_usd=0.01) as context:
        answered = await ask_at_once(context, 20)
        assert 0 < answered == len(teacher.asked) < 20
        assert 0.008e9 < (await spent(context)).cost_nano_usd <= 0.01e9
    async with gateway(tmp_path, teacher.settings(), budget_usd=1) as context:
        assert await ask_at_once(context, 20) == len(teacher.asked) == (await spent(context)).calls == 20


async def test_a_call_waits_for_room_that_others_have_only_reserved(teacher, tmp_path):
    async with gateway(tmp_path, teacher.settings(), budget_usd=0.004) as context:
        assert await ask_at_once(context, 8) == 8


async def test_one_question_asked_twice_at_once_is_paid_once(teacher, tmp_path):
    async with gateway(tmp_path, teacher.settings()) as context:
        await asyncio.gather(ask(context, "at 10:01", about="form"), ask(context, "at 10:02", about="form"))
    assert len(teacher.asked) == 1


async def test_a_budget_of_zero_allows_only_a_free_teacher(teacher, tmp_path):
    async with gateway(tmp_path, teacher.settings(), budget_usd=0) as context:
        with pytest.raises(BudgetError):
            await ask(context)
    assert not teacher.asked
    async with gateway(
        tmp_path, teacher.settings(input_usd_per_mtok=0, output_usd_per_mtok=0), budget_usd=0
    ) as context:
        assert await ask(context) == "fine"


async def test_a_bill_above_its_bound_raises_what_later_calls_reserve(teacher, tmp_path):
    teacher.script = [says({"word": "fine"}, usage={"prompt_tokens": 40_000, "completion_tokens": 0})]
    async with gateway(tmp_path, teacher.settings(concurrency=1), budget_usd=0.1) as context:
        assert await ask_at_once(context, 4) == 2


async def test_a_cancelled_call_still_stores_the_answer_that_it_paid_for(teacher, tmp_path):
    cancelled = threading.Event()
    teacher.script = [lambda _: cancelled.wait(30) and FINE]
    async with gateway(tmp_path, teacher.settings()) as context:
        call = asyncio.create_task(ask(context))
        while not teacher.asked:
            await asyncio.sleep(0.01)
        call.cancel()
        await asyncio.sleep(0.05)
        cancelled.set()
    async with gateway(tmp_path, teacher.settings()) as context:
        assert await ask(context) == "fine"
        assert (len(teacher.asked), (await spent(context)).cost_nano_usd) == (1, CALL_NANO_USD)


class DistantBus(MemoryBus):
    """Lets others run between a read and a write, as a bus across a network does."""

    async def compare_and_set(self, key, expected, value):
        await asyncio.sleep(0)
        return await super().compare_and_set(key, expected, value)


async def test_a_calls_entry_is_provisional_until_it_ends(tmp_path):
    await (budget := Budget(Context(FolderStore(tmp_path), DistantBus(), None), "")).set_cap(SetBudgetRequest())
    async with budget.reserved(Spending(calls=1), seconds=60):
        (name,) = await budget.store.saved_names(LEDGER)
        assert await budget.store.load(name, Spending) == Spending(calls=1, provisional=True)
    assert await budget.store.load(name, Spending) == Spending(calls=1)


async def test_gateways_that_share_a_bus_share_one_cap(tmp_path):
    context = Context(FolderStore(tmp_path), DistantBus(), None)
    await Budget(context, "").set_cap(SetBudgetRequest(budget_usd=5))
    sent = []

    async def call_from_a_gateway_of_its_own():
        with suppress(BudgetError):
            async with Budget(context, "").reserved(Spending(calls=1, cost_nano_usd=10**9), seconds=60):
                sent.append(1)

    await asyncio.gather(*(call_from_a_gateway_of_its_own() for _ in range(30)))
    assert len(sent) == (await spent(context)).calls == 5
