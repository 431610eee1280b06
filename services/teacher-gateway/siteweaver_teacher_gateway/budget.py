"""The hard budget. A call is entered in the ledger at its worst case before it is sent, and corrected afterwards."""

import asyncio
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from siteweaver.errors import BudgetError
from siteweaver.runtime import Context
from siteweaver.runtime.lease import Lease
from siteweaver.runtime.run_store import digest
from siteweaver.teacher.account import LEDGER, SAVED, change_account, cost_usd, dollars, enter, read_account
from siteweaver.v1.teacher_gateway_pb2 import Account, SetBudgetRequest, Spending

_LOOK_AGAIN_S = 0.05
_BOOKKEEPING_S = 10
_CAP = f"{SAVED}cap"


class Budget:
    """One run's cap and ledger. Whatever is interrupted stays counted at its worst case, and so never too low."""

    def __init__(self, context: Context, run: str) -> None:
        self.store = context.store(run)
        self._context = context
        self._run = run

    async def set_cap(self, cap: SetBudgetRequest) -> None:
        if cap.on_top_of_usd:
            spent = cost_usd((await read_account(self._context, self._run)).spending)
            cap.on_top_of_usd = max(0, min(cap.on_top_of_usd, spent))
        await self.store.save(_CAP, cap)

    async def is_share_spent(self, stage: str) -> bool:
        """Whether a stage that has a share of the cap has used it. The rest is kept for the stages after it."""
        cap = await self._cap()
        if stage not in cap.shares:
            return False
        rows = (await read_account(self._context, self._run)).spending
        spent = cost_usd(row for row in rows if row.stage == stage)
        return spent > 0 and spent >= cap.shares[stage] * cap.budget_usd

    def alone_with(self, name: str) -> AbstractAsyncContextManager[None]:
        """Among all gateways, so that two that get one question do not both pay for it."""
        return Lease(self._context.bus, digest(f"{self._run}/{name}".encode())).hold(alone=True, strict=False)

    @asynccontextmanager
    async def reserved(self, worst: Spending, seconds: float) -> AsyncIterator[Spending]:
        """Hold room for a call of at most so long. The block lowers the bill that it is given, once it knows better."""
        call, bill = uuid.uuid4().hex, Spending(stage=worst.stage, model=worst.model)

        def settle(account: Account) -> bool:
            if account.open.pop(call, None) is None:
                return False
            enter(account, bill)
            enter(account, worst, sign=-1)
            return True

        await self._make_room(call, worst, seconds)
        try:
            (entry := Spending(provisional=True)).MergeFrom(worst)
            await self.store.save(LEDGER + call, entry)
            # Not before: a call that could not be entered is never sent.
            bill.CopyFrom(worst)
            yield bill
        finally:
            await (self.store.save(LEDGER + call, bill) if bill.calls else self.store.forget(LEDGER + call))
            await change_account(self._context, self._run, settle)

    async def note_once(self, name: str, entry: Spending) -> None:
        """Enter something that costs nothing."""

        def note(account: Account) -> bool:
            enter(account, entry)
            return True

        async with self.alone_with(LEDGER + name):
            if await self.store.load(LEDGER + name, Spending) is None:
                await change_account(self._context, self._run, note)
                await self.store.save(LEDGER + name, entry)

    async def _cap(self) -> SetBudgetRequest:
        return await self.store.load(_CAP, SetBudgetRequest) or SetBudgetRequest()

    async def _make_room(self, call: str, worst: Spending, seconds: float) -> None:
        cap = await self._cap()

        def reserve(account: Account) -> bool:
            if call in account.open:
                return False
            account.open[call] = time.time() + seconds + _BOOKKEEPING_S
            enter(account, worst)
            return not worst.cost_nano_usd or cost_usd(account.spending) <= cap.budget_usd + cap.on_top_of_usd

        while call not in (account := await change_account(self._context, self._run, reserve)).open:
            # Calls in progress, at any gateway, will most likely cost far less than they have reserved.
            if max(account.open.values(), default=0) < time.time():
                spent = cost_usd(account.spending) - cap.on_top_of_usd
                raise BudgetError(
                    f"The budget of {dollars(cap.budget_usd)} is reached: {dollars(spent)} is spent, and the "
                    f"next call could cost {dollars(cost_usd([worst]))}. All work so far is kept. To go on, run "
                    "the command again with a higher --budget."
                )
            await asyncio.sleep(_LOOK_AGAIN_S)
