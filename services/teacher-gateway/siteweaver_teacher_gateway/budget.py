"""The hard budget. A call is entered in the ledger at its worst case before it is sent, and corrected afterwards."""

import asyncio
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from siteweaver.errors import BudgetError
from siteweaver.runtime import Context
from siteweaver.teacher.account import LEDGER, SAVED, change_account, cost_usd, dollars, read_account
from siteweaver.v1.teacher_gateway_pb2 import SetBudgetRequest, Spending

_CAP = f"{SAVED}cap"


class Budget:
    """One run's cap and ledger. Whatever is interrupted stays counted at its worst case, and so never too low."""

    def __init__(self, context: Context, run: str) -> None:
        self.store = context.store(run)
        self._context = context
        self._run = run
        self._in_flight = 0
        self._turn = asyncio.Condition()

    async def set_cap(self, cap: SetBudgetRequest) -> None:
        await self.store.save(_CAP, cap)

    async def is_share_spent(self, stage: str) -> bool:
        """Whether a stage that has a share of the cap has used it. The rest is kept for the stages after it."""
        cap = await self._cap()
        if stage not in cap.shares:
            return False
        rows = (await read_account(self._context, self._run)).spending
        spent = cost_usd(row for row in rows if row.stage == stage)
        return spent > 0 and spent >= cap.shares[stage] * cap.budget_usd

    async def spent_usd(self) -> float:
        return cost_usd((await read_account(self._context, self._run)).spending)

    @asynccontextmanager
    async def reserved(self, worst: Spending) -> AsyncIterator[Spending]:
        """Hold room for a call. The block lowers the bill that it is given, once it knows better."""
        name, bill = LEDGER + uuid.uuid4().hex, Spending()
        bill.CopyFrom(worst)
        await self._make_room(worst)
        try:
            await self.store.save(name, worst)
            try:
                yield bill
            finally:
                await (self.store.save(name, bill) if bill.calls else self.store.forget(name))
                await change_account(self._context, self._run, add=bill, remove=worst)
        finally:
            self._in_flight -= 1
            async with self._turn:
                self._turn.notify_all()

    async def note_once(self, name: str, entry: Spending) -> None:
        """Enter something that costs nothing."""
        async with self._turn:
            if await self.store.load(LEDGER + name, Spending) is None:
                await change_account(self._context, self._run, add=entry)
                await self.store.save(LEDGER + name, entry)

    async def _cap(self) -> SetBudgetRequest:
        return await self.store.load(_CAP, SetBudgetRequest) or SetBudgetRequest()

    async def _make_room(self, worst: Spending) -> None:
        cap = (await self._cap()).budget_usd
        async with self._turn:
            while not await change_account(self._context, self._run, add=worst, cap_usd=cap):
                if not self._in_flight:
                    raise BudgetError(
                        f"The budget of {dollars(cap)} is reached: {dollars(await self.spent_usd())} is spent, and the "
                        f"next call could cost {dollars(cost_usd([worst]))}. All work so far is kept. To go on, run "
                        "the command again with a higher --budget."
                    )
                # The calls in progress will most likely cost far less than they have reserved.
                await self._turn.wait()
            self._in_flight += 1
