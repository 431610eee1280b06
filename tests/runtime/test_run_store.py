import pytest

from siteweaver.errors import SiteweaverError
from siteweaver.runtime import FolderStore, RunStore
from siteweaver.runtime.run_store import blob_path
from siteweaver.v1.page_pb2 import HeldRequest


@pytest.fixture
def store(tmp_path):
    return RunStore(FolderStore(tmp_path), "")


async def test_equal_messages_share_a_key(store):
    values = {str(n): "x" for n in range(20)}
    key = await store.put_message(HeldRequest(values=values))
    assert await store.put_message(HeldRequest(values=dict(reversed(values.items())))) == key
    assert await store.get_message(key, HeldRequest) == HeldRequest(values=values)


async def test_a_damaged_blob_is_named_and_mended_by_storing_it_again(store, tmp_path):
    key = await store.put_blob(b"pixels", ".jpg")
    (tmp_path / blob_path(key)).write_bytes(b"pix")
    with pytest.raises(SiteweaverError, match=f"{key} is missing or damaged"):
        await store.get_blob(key)
    await store.put_blob(b"pixels", ".jpg")
    assert await store.get_blob(key) == b"pixels"


async def test_checkpoints_are_replaced_and_belong_to_their_run(tmp_path):
    one, two = (RunStore(FolderStore(tmp_path), run) for run in ("one", "two"))
    await one.save("crawl", HeldRequest(url="old"))
    await one.save("crawl", HeldRequest())
    assert await one.load("crawl", HeldRequest) == HeldRequest()
    assert await two.load("crawl", HeldRequest) is None


async def test_a_write_that_the_system_refuses_is_a_clear_failure(store, tmp_path):
    (tmp_path / "store").write_text("in the way")
    with pytest.raises(SiteweaverError, match="Cannot write"):
        await store.save("crawl", HeldRequest())
