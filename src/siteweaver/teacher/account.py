"""What a run has spent. The store has an entry for each call, and a compare-and-set key has their sums."""

import uuid
from collections.abc import Callable, Iterable

from siteweaver.runtime import Context
from siteweaver.runtime.tasks import read_each
from siteweaver.v1.teacher_gateway_pb2 import Account, Spending

NANO = 10**9
SAVED = "teacher/"
"""Begins the name of each of the gateway's checkpoints."""
LEDGER = f"{SAVED}ledger/"
ANSWERS = f"{SAVED}answers/"

_AMOUNTS = ("calls", "input_tokens", "output_tokens", "cost_nano_usd", "unanswered")


def cost_usd(spending: Iterable[Spending]) -> float:
    return sum(entry.cost_nano_usd for entry in spending) / NANO


def add_to(total: Spending, entry: Spending, sign: int = 1) -> None:
    for amount in _AMOUNTS:
        setattr(total, amount, getattr(total, amount) + sign * getattr(entry, amount))


def since(before: Iterable[Spending], now: Iterable[Spending]) -> list[Spending]:
    """The rows that have grown, by as much as they have."""
    account = Account(spending=now)
    for entry in before:
        enter(
            account, Spending(stage=entry.stage, model=entry.model, **{a: getattr(entry, a) for a in _AMOUNTS}), sign=-1
        )
    return [row for row in account.spending if row.calls or row.unanswered]


def dollars(amount: float) -> str:
    """Calls cost fractions of a cent, which two places would show as nothing."""
    return f"${amount:.2f}" if amount >= 1 or round(amount, 2) == amount else f"${amount:.4f}"


async def read_account(context: Context, run: str) -> Account:
    return Account.FromString(await _held(context, run))


async def change_account(context: Context, run: str, edit: Callable[[Account], bool]) -> Account:
    """Apply an edit in one atomic step, unless it returns False. It may be given an account that has it already."""
    held: bytes | None = None
    while True:
        account = Account.FromString(held := held or await _held(context, run))
        if not edit(account):
            return Account.FromString(held)
        wanted = _revised(account)
        if (held := await context.bus.compare_and_set(_key(run), held, wanted)) == wanted:
            return account


def _key(run: str) -> str:
    return f"accounts/{run}"


async def _held(context: Context, run: str) -> bytes:
    """The key's value. A bus that has none, as after a crash, is given the sums of the stored entries."""
    if held := await context.bus.get(_key(run)):
        return held
    store, account = context.store(run), Account()
    async for _, entry in read_each(await store.saved_names(LEDGER), lambda name: store.load(name, Spending)):
        if entry is not None:
            enter(account, entry)
    summed = _revised(account)
    return await context.bus.compare_and_set(_key(run), None, summed) or summed


def enter(account: Account, entry: Spending, sign: int = 1) -> None:
    rows = (row for row in account.spending if (row.stage, row.model) == (entry.stage, entry.model))
    row = next(rows, None) or account.spending.add(stage=entry.stage, model=entry.model)
    row.problem = entry.problem or row.problem
    add_to(row, entry, sign)


def _revised(account: Account) -> bytes:
    account.revision = uuid.uuid4().hex
    return account.SerializeToString()
