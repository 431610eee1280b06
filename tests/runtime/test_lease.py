import asyncio

from siteweaver.runtime import MemoryBus
from siteweaver.runtime.lease import Lease


async def holding(lease, name, log, release):
    async with lease.hold(alone=name.startswith("writer")):
        log.append(name)
        await release.wait()


async def pass_turns():
    for _ in range(20):
        await asyncio.sleep(0)


async def test_readers_share_and_a_writer_waits_for_them_but_goes_before_later_ones():
    bus, log = MemoryBus(), []
    names = ["reader 1", "reader 2", "writer", "reader 3"]
    releases = {name: asyncio.Event() for name in names}
    holders = [asyncio.create_task(holding(Lease(bus, "site"), name, log, releases[name])) for name in names]

    for released, inside in ((None, 2), ("reader 1", 2), ("reader 2", 3), ("writer", 4), ("reader 3", 4)):
        if released:
            releases[released].set()
        await pass_turns()
        assert log == names[:inside]
    await asyncio.gather(*holders)


async def test_a_cancelled_writer_gives_up_its_place():
    lease, log, never = Lease(MemoryBus(), "site"), [], asyncio.Event()
    holders = [asyncio.create_task(holding(lease, name, log, never)) for name in ("reader 1", "writer", "reader 2")]
    await pass_turns()
    holders[1].cancel()
    await pass_turns()

    assert log == ["reader 1", "reader 2"]
    never.set()
    await asyncio.gather(*holders, return_exceptions=True)
