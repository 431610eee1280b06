"""A cluster's run is indexed from its catalogue, which must give what its results do."""

import pytest

from siteweaver.formats.rows import PAIRS_FILE, PRIOR_FILE
from siteweaver.runtime import FolderStore, RunStore
from siteweaver.runtime.worker import SET_ASIDE
from siteweaver.v1.crawler_pb2 import CrawlResponse
from siteweaver.v1.data_pb2 import Drop, Pair, PriorSample, Task
from siteweaver.v1.executor_pb2 import ExecuteResponse
from siteweaver.v1.map_pb2 import SPLIT_TEST, SiteMap, State
from siteweaver.v1.proposer_pb2 import DescribeResponse, ProposeResponse
from siteweaver.v1.run_pb2 import RUN_STATUS_FINISHED, RunSpec
from siteweaver.v1.verifier_pb2 import VerifyResponse
from siteweaver.v1.work_pb2 import Failure
from siteweaver_coordinator import saved
from siteweaver_coordinator.items import crawl_key, subject_key, task_key
from siteweaver_coordinator.ledger import Ledger
from siteweaver_coordinator.public_files import publish_data

STATE = State(id="s0")
EDITED = [{"event": "refined"}, {"event": "refined"}, {"event": "repaired"}]
VERDICTS = {
    "kept": lambda task: VerifyResponse(pair=Pair(task=task, check={"answer": "5"}), browser_steps=3),
    "twin": lambda task: VerifyResponse(pair=Pair(task=task, check={"answer": "5"})),
    "unreplayed": lambda task: VerifyResponse(pair=Pair(task=task, unreplayed=True)),
    "dropped": lambda task: VerifyResponse(drop=Drop(reason="ungrounded"), dropped_task=task),
    "late": lambda task: VerifyResponse(pair=Pair(task=task, check={"answer": "6"})),
    "executed": None,
}
TASKS = {name: Task(id=name, text=name, anchor="e0", history=EDITED) for name in VERDICTS}
VERIFIED = task_key("verify", TASKS["kept"])


class CountingStore(FolderStore):
    reads = 0

    async def get(self, key):
        self.reads += "/results/" in key
        return await super().get(key)


async def record(store, key, result):
    await store.record_result(key, await store.put_message(result))


@pytest.fixture
def files(tmp_path):
    return CountingStore(tmp_path)


@pytest.fixture
async def store(files):
    """Its catalogue was saved while `late` was set aside."""
    store = RunStore(files, "shop")
    results = {
        crawl_key(1): CrawlResponse(map=await store.put_message(SiteMap(states=[STATE]))),
        subject_key(STATE): DescribeResponse(samples=[PriorSample(kind="page_qa", split=SPLIT_TEST)] * 2),
        Ledger(store).next_list_key("all"): ProposeResponse(tasks=TASKS.values()),
    }
    for name, task in TASKS.items():
        results[task_key("execute", task)] = ExecuteResponse(trajectory={"browser_steps": 2})
        results |= {task_key("verify", task): VERDICTS[name](task)} if VERDICTS[name] else {}
    for key, result in results.items():
        await record(store, key, result)
    await store.save(SET_ASIDE + task_key("verify", TASKS["late"]), Failure(message="a bug"))
    await store.save(saved.CATALOGUE, (await Ledger.read(store)).catalogue())
    await saved.give_another_chance(store)
    return store


async def indexed(store):
    ledger = await Ledger.read(store)
    return ledger.report(RunSpec(max_tasks=9), RUN_STATUS_FINISHED), ledger.catalogue()


async def test_the_catalogue_gives_the_same_index_with_fewer_reads(store, files):
    files.reads = 0
    quick, reads = await indexed(store), files.reads
    await store.forget(saved.CATALOGUE)
    assert await indexed(store) == quick
    assert reads < files.reads - reads
    report = quick[0]
    assert (report.kept, dict(report.dropped), report.prior_samples) == (3, {"duplicate": 1, "ungrounded": 1}, 2)
    assert (report.browser_steps, report.refinements, report.repairs) == (15, 10, 5)
    assert (report.unreplayed, report.unfinished) == (1, 1)


async def test_a_catalogue_that_is_ahead_of_the_results_is_not_believed(store):
    for key in (VERIFIED, subject_key(STATE)):
        await store.delete_public(f"store/results/{key}")
    ledger = await Ledger.read(store)
    assert (set(ledger.kept), ledger.samples_of) == ({"twin", "unreplayed", "late"}, {})
    for key, result in {VERIFIED: VERDICTS["dropped"](TASKS["kept"]), subject_key(STATE): DescribeResponse()}.items():
        await record(store, key, result)
    assert set((await Ledger.read(store)).kept) == {"twin", "unreplayed", "late"}


async def test_a_result_that_was_lost_and_made_again_replaces_its_row(store):
    await publish_data(await Ledger.read(store))
    await store.forget(saved.CATALOGUE)
    await record(store, VERIFIED, VerifyResponse(pair=Pair(task=TASKS["kept"], check={"answer": "anew"})))
    await record(store, subject_key(STATE), DescribeResponse(samples=[PriorSample(completion="anew")] * 2))
    await publish_data(await Ledger.read(store))
    assert [b"anew" in await store.get_public(name) for name in (PAIRS_FILE, PRIOR_FILE)] == [True, True]


async def test_a_damaged_catalogue_or_one_of_other_results_is_passed_over(store):
    sound, (_, other) = await indexed(store), await indexed(store)
    other.results, other.tasks[0].answer = "update-1", "7"
    await store.save(saved.CATALOGUE, other)
    assert await indexed(store) == sound
    await store.save_bytes(saved.CATALOGUE, b"")
    assert await indexed(store) == sound
