"""What an update, a prune and a download must not do, with stages that need no browser."""

import asyncio
import json

import pytest

from siteweaver import AsyncClient
from siteweaver.errors import BadInputError
from siteweaver.runtime import FolderStore, embedded
from siteweaver.runtime.run_store import blob_path
from siteweaver.runtime.tasks import beside
from siteweaver.v1.coordinator_pb2 import ReplayRunRequest
from siteweaver.v1.crawler_pb2 import SurveyResponse
from siteweaver.v1.run_pb2 import RUN_STATUS_FINISHED
from siteweaver.v1.teacher_gateway_pb2 import Spending, Teachers
from siteweaver.v1.trainer_pb2 import TrainResponse
from siteweaver.v1.verifier_pb2 import Fate, RecheckResponse, RefreshResponse
from siteweaver_coordinator.service import Coordinator
from siteweaver_teacher_gateway.service import TeacherGateway
from tests.coordinator import stages


class Gate:
    """Holds a stage back while it is shut."""

    def __init__(self):
        self.reached, self.open = asyncio.Event(), asyncio.Event()

    async def passed(self):
        self.reached.set()
        await self.open.wait()


@pytest.fixture
def gate():
    return Gate()


@pytest.fixture
def stored(tmp_path):
    """The run's files."""
    return tmp_path / "store/shop"


def write_adapter(folder, weights):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "adapter_model.safetensors").write_text(weights)
    (folder / "adapter_config.json").write_text(json.dumps({"base_model_name_or_path": "trained-from"}))


@pytest.fixture
async def run(stored, gate, teacher):
    """A finished run of a site that never changes. The student that is served is the model `other`."""

    class Crawler(stages.Crawler):
        async def Survey(self, _request, _context=None):
            await gate.passed()
            return SurveyResponse()

    class Verifier(stages.Verifier):
        async def Refresh(self, _request, _context=None):
            return RefreshResponse(fate=Fate.FATE_UNCHANGED)

        async def Recheck(self, request, _context=None):
            store = self.context.store(request.run)
            screenshot = await store.put_blob(b"named by nothing", ".jpg")
            await gate.passed()
            return RecheckResponse(failure="" if await store.get_public(blob_path(screenshot)) else "its blob is gone")

    class Trainer(stages.Stage):
        Complete = None

        async def Train(self, request):
            write_adapter(stored / f"adapters/{request.stage}-candidate", "new")
            yield TrainResponse()

    teachers = Teachers(student=teacher.settings(model="other"))
    services = stages.STAGES | {"coordinator": Coordinator, "crawler": Crawler, "verifier": Verifier}
    services |= {"trainer": Trainer, "teacher-gateway": lambda context: TeacherGateway(context, teachers=teachers)}
    async with (
        embedded(FolderStore(stored.parent), services) as runtime,
        AsyncClient(runtime.address, runtime.token) as client,
    ):
        made = await client.start("shop.test", name=stored.name, max_states=1, max_tasks=1, use_teacher=False)
        await made.wait()
        yield made


async def test_a_stopped_update_is_not_resumed_as_a_run_until_it_has_been_finished(run, gate):
    await run.update()
    await gate.reached.wait()
    await run.cancel()
    gate.open.set()
    with pytest.raises(BadInputError, match="last update has not finished"):
        await run.resume(max_tasks=2)

    await run.update()
    assert (await run.wait()).status == RUN_STATUS_FINISHED
    await run.resume(max_tasks=2)
    assert (await run.wait()).kept == 2


async def test_a_candidate_that_the_served_model_cannot_run_is_not_promoted(run, gate, stored):
    gate.open.set()
    write_adapter(stored / "adapters/agent", "old")
    await run.update(train=True)
    with pytest.raises(BadInputError, match="served, other, is not the model of the run's adapters"):
        await run.wait()
    assert (stored / "adapters/agent/adapter_model.safetensors").read_text() == "old"
    assert len((await run.versions()).versions) == 1


async def test_a_prune_waits_for_a_replay_whose_blobs_nothing_names_yet(run, gate):
    async def failures():
        return [verdict.failure async for verdict in run.client.stream(ReplayRunRequest(run=run.name, workers=1))]

    async with beside(failures()) as (replay,):
        await gate.reached.wait()
        async with beside(run.prune(1)) as (prune,):
            assert not (await asyncio.wait([prune], timeout=0.5))[0]
            gate.open.set()
            assert await replay == [""]
            assert (await prune).blobs


async def test_a_second_download_leaves_what_is_final_and_corrects_the_cost_of_an_open_call(run, stored, tmp_path):
    answer, cost, final = (f"store/saved/teacher/{name}" for name in ("answers/one", "ledger/one", "ledger/two"))
    store = FolderStore(stored)
    await store.put(answer, b"answer")
    await store.put(cost, Spending(cost_nano_usd=900, provisional=True).SerializeToString())
    await store.put(final, Spending(cost_nano_usd=5).SerializeToString())
    copy = await run.download(tmp_path / "copy")
    first = [(copy / name).stat().st_ino for name in (answer, final)]

    await store.put(cost, Spending(cost_nano_usd=7).SerializeToString())
    await run.download(copy)
    assert [(copy / name).stat().st_ino for name in (answer, final)] == first
    assert Spending.FromString((copy / cost).read_bytes()).cost_nano_usd == 7


async def test_a_download_removes_what_the_run_has_lost_and_keeps_the_users_files(run, stored, tmp_path):
    lost = ("adapters/agent/adapter_model.safetensors", "store/saved/checkpoint")
    write_adapter(stored / "adapters/agent", "rolled back")
    (stored / lost[1]).write_text("done with")
    copy = await run.download(tmp_path / "copy")
    assert all((copy / path).exists() for path in lost)

    (copy / "notes.txt").write_text("mine")
    for path in lost:
        (stored / path).unlink()
    await run.download(copy)
    assert not [path for path in lost if (copy / path).exists()]
    assert all((copy / path).exists() for path in ("notes.txt", "adapters/agent/adapter_config.json"))
