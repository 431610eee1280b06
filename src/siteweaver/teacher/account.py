"""What a run has spent. The store has an entry for each call, and a compare-and-set key has their sums."""

import uuid
from collections.abc import Iterable

from siteweaver.runtime import Context
from siteweaver.v1.teacher_gateway_pb2 import Account, Spending

NANO = 10**9
SAVED = "teacher/"
"""Begins the name of each of the gateway's checkpoints."""
LEDGER = f"{SAVED}ledger/"

_AMOUNTS = ("calls", "input_tokens", "output_tokens", "cost_nano_usd", "unanswered")


def cost_usd(spending: Iterable[Spending]) -> float:
    return sum(entry.cost_nano_usd for entry in spending) / NANO


def add_to(total: Spending, entry: Spending, sign: int = 1) -> None:
    for amount in _AMOUNTS:
        setattr(total, amount, getattr(total, amount) + sign * getattr(entry, amount))


def dollars(amount: float) -> str:
    """Calls cost fractions of a cent, which two places would show as nothing."""
    return f"${amount:.2f}" if amount >= 1 or round(amount, 2) == amount else f"${amount:.4f}"


async def read_account(context: Context, run: str) -> Account:
    return Account.FromString(await _held(context, run))


async def change_account(
    context: Context, run: str, add: Spending, remove: Spending | None = None, cap_usd: float | None = None
) -> bool:
    """Change the sums in one atomic step. Returns False, and changes nothing, if they would pass the cap."""
    held: bytes | None = await _held(context, run)
    while True:
        account = Account.FromString(held or await _held(context, run))
        _add(account, add)
        if remove is not None:
            _add(account, remove, sign=-1)
        if cap_usd is not None and add.cost_nano_usd and cost_usd(account.spending) > cap_usd:
            return False
        wanted = _revised(account)
        if (held := await context.bus.compare_and_set(_key(run), held, wanted)) == wanted:
            return True


def _key(run: str) -> str:
    return f"accounts/{run}"


async def _held(context: Context, run: str) -> bytes:
    """The key's value. A bus that has none, as after a crash, is given the sums of the stored entries."""
    # No account is empty, so this only reads.
    if held := await context.bus.compare_and_set(_key(run), b"", b""):
        return held
    store, account = context.store(run), Account()
    for name in await store.saved_names():
        if name.startswith(LEDGER) and (entry := await store.load(name, Spending)) is not None:
            _add(account, entry)
    summed = _revised(account)
    return await context.bus.compare_and_set(_key(run), None, summed) or summed


def _add(account: Account, entry: Spending, sign: int = 1) -> None:
    rows = (row for row in account.spending if (row.stage, row.model) == (entry.stage, entry.model))
    row = next(rows, None) or account.spending.add(stage=entry.stage, model=entry.model)
    row.problem = entry.problem or row.problem
    add_to(row, entry, sign)


def _revised(account: Account) -> bytes:
    account.revision = uuid.uuid4().hex
    return account.SerializeToString()
