"""What only a bus and a store across a network can meet: silence, death and restarts."""

import asyncio
import shutil
import signal

import pytest

from siteweaver.cluster.jetstream import JetStreamBus
from siteweaver.errors import BadInputError, SiteweaverError
from siteweaver.runtime.lease import Lease, LeaseLostError
from siteweaver.runtime.tasks import beside
from tests.cluster.servers import empty_jetstream, jetstream, s3_store

LEASE_S = 1


async def taken(bus):
    async with bus.take("q") as delivery:
        return delivery


async def test_long_work_keeps_its_item_and_a_dead_worker_does_not(servers):
    async with empty_jetstream(servers, LEASE_S) as first, jetstream(servers, LEASE_S) as second:
        await first.enqueue("q", b"item")
        async with first.take("q"), beside(taken(second)) as (waiting,):
            await asyncio.sleep(2.5 * LEASE_S)
            assert not waiting.done()
            await first.close()
            assert (await waiting).attempt == 2


async def test_a_lease_lasts_while_its_holder_lives_and_a_writer_that_is_cut_off_stops(servers):
    async def read(bus):
        async with Lease(bus, "site").hold(alone=False):
            return "read"

    async with empty_jetstream(servers, LEASE_S) as first, jetstream(servers, LEASE_S) as second:
        with pytest.raises(LeaseLostError):
            async with Lease(first, "site").hold(alone=True):
                reader = asyncio.create_task(read(second))
                await asyncio.sleep(2 * LEASE_S)
                assert not reader.done()
                first.get = lambda _key: asyncio.Future()
                await asyncio.Future()
        assert await reader == "read"


async def test_a_reader_that_was_passed_over_has_its_work_thrown_away(servers):
    async with empty_jetstream(servers, LEASE_S) as first, jetstream(servers, LEASE_S) as second:
        with pytest.raises(LeaseLostError):
            async with Lease(first, "site").hold(alone=False):
                first.get = lambda _key: asyncio.Future()
                async with Lease(second, "site").hold(alone=True):
                    del first.get


async def test_a_cancellation_that_comes_with_a_reply_is_not_lost(servers):
    """A lease's renewal that outlived its cancellation would hold up its holder for ever."""

    async def keep_asking():
        while not over:
            await bus.get("key")

    async with empty_jetstream(servers) as bus:
        for turns in range(150):
            over, asking = False, asyncio.create_task(keep_asking())
            for _ in range(turns):
                await asyncio.sleep(0)
            over = asking.cancel()
            await asyncio.wait([asking])
            assert asking.cancelled()


async def test_calls_wait_for_servers_that_were_killed_and_a_bus_that_lost_everything_is_set_up_again(servers):
    store = s3_store(servers)
    await store.put("before", b"kept")
    async with empty_jetstream(servers) as bus, beside(taken(bus)) as (waiting,):
        await bus.put("key", b"forgotten")
        servers.stop("nats", "minio", how=signal.SIGKILL)
        shutil.rmtree(servers.folder / "nats")
        meanwhile = asyncio.gather(store.put("during", b"x"), bus.enqueue("q", b"item"))
        await asyncio.sleep(0.2)
        assert not meanwhile.done()
        servers.start("nats", "minio")
        await meanwhile
        assert (await waiting).data == b"item"
        assert (await store.get("before"), await store.get("during"), await bus.get("key")) == (b"kept", b"x", None)


async def test_a_silent_server_is_waited_for_and_the_log_names_the_likely_cause(servers, caplog):
    async with empty_jetstream(servers) as bus:
        servers.processes["nats"].send_signal(signal.SIGSTOP)
        try:
            putting = asyncio.create_task(bus.put("key", b"kept"))
            while not (causes := [one.cause for one in caplog.records if hasattr(one, "cause")]):
                await asyncio.sleep(0.05)
        finally:
            servers.processes["nats"].send_signal(signal.SIGCONT)
        await putting
        assert ("disk is full" in causes[0], await bus.get("key")) == (True, b"kept")


async def test_a_wrong_password_or_setting_is_named_and_not_waited_for(servers):
    with pytest.raises(BadInputError, match="SITEWEAVER_NATS_URL") as refusal:
        await JetStreamBus(f"nats://not-the-token@{servers.address('nats')}", [], 1).connect()
    assert "not-the-token" not in str(refusal.value)
    bus = JetStreamBus(servers.environment["SITEWEAVER_NATS_URL"], [], 1, replicas=3)
    with pytest.raises(BadInputError, match="SITEWEAVER_NATS_REPLICAS"):
        await bus.connect()
    await bus.close()
    with pytest.raises(SiteweaverError, match="AWS_SECRET_ACCESS_KEY"):
        s3_store(servers, key="not-the-key")
