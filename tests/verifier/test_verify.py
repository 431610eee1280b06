"""The executor and the verifier together, over gRPC, on pages that change under them."""

import itertools

import pytest

from siteweaver.runtime import FolderStore, embedded
from siteweaver.v1.data_pb2 import Move, Reading, Task
from siteweaver.v1.executor_pb2 import ExecuteRequest
from siteweaver.v1.page_pb2 import Action, Target
from siteweaver.v1.site_pb2 import Site
from siteweaver.v1.verifier_pb2 import RecheckRequest, VerifyRequest
from siteweaver_executor.service import Executor
from siteweaver_verifier.service import Verifier
from tests.servers import PageServer

SHELF = '<h1>Shelf</h1><div style="height: 900px"></div><a href="/pan">Pan</a>'
PAN = "<h1>Pan</h1><dl><dt>Weight<dd>{} g<dt>Width<dd>24 cm</dl>"


class Bench:
    def __init__(self, server, context):
        self.server, self.site = server, Site(url=server.url)
        self.executor, self.verifier = Executor(context), Verifier(context)

    def click(self, name, path=""):
        target = Target(role="link" if path else "button", name=name, href=self.server.url + path if path else "")
        return Move(action=Action(name="click", target=target), purpose="to get there")

    def question(self):
        route = [self.click("Shelf", "shelf"), self.click("Pan", "pan")]
        return Task(text="How heavy is the Pan?", kind="lookup", route=route, reading=Reading(label="Weight"))

    async def execute(self, task):
        return (await self.executor.Execute(ExecuteRequest(site=self.site, task=task))).trajectory

    async def verify(self, task, trajectory=None):
        trajectory = trajectory or await self.execute(task)
        return await self.verifier.Verify(VerifyRequest(site=self.site, task=task, trajectory=trajectory))


@pytest.fixture(scope="module")
async def running(tmp_path_factory):
    with PageServer() as server:
        async with embedded(FolderStore(tmp_path_factory.mktemp("run")), {"executor": Executor}) as runtime:
            yield Bench(server, runtime.context)


@pytest.fixture
def bench(running):
    running.server.pages = {"/": '<a href="/shelf">Shelf</a>', "/shelf": SHELF, "/pan": PAN.format(800)}
    running.server.asked.clear()
    return running


def names(trajectory):
    return [step.action.name for step in trajectory.steps]


async def test_a_kept_pair_scrolls_explicitly_and_has_selectors_and_a_check(bench):
    pair = (await bench.verify(bench.question())).pair

    assert names(pair.trajectory) == ["click", "scroll", "click", "none"]
    assert pair.trajectory.steps[2].action.selector == 'role=link[name="Pan"]'
    assert (pair.check.answer, pair.trajectory.steps[-1].action.value) == ("800 g", "800 g")


async def test_a_link_that_is_in_view_already_is_taken_at_once(bench):
    bench.server.pages["/"] += ' <a href="/pan">Pan</a>'
    assert names((await bench.verify(bench.question())).pair.trajectory) == ["click", "none"]


async def test_the_replay_rebinds_ids_in_actions_and_reasoning(bench):
    task = bench.question()
    first = await bench.execute(task)
    bench.server.pages["/"] = '<a href="/news">News</a> ' + bench.server.pages["/"]
    step = (await bench.verify(task, first)).pair.trajectory.steps[0]

    assert (first.steps[0].action.element, step.action.element) == (1, 2)
    assert "[2]" in step.reasoning and "[1]" not in step.reasoning


async def test_an_answer_that_drifts_is_dropped(bench):
    weights = itertools.count(800)
    bench.server.pages["/pan"] = lambda _: PAN.format(next(weights))
    assert (await bench.verify(bench.question())).drop.reason == "replay_failed"


async def test_the_replay_never_scrolls_by_itself(bench):
    task = bench.question()
    edited = await bench.execute(task)
    del edited.steps[1]
    drop = (await bench.verify(task, edited)).drop
    assert (drop.reason, "not in view" in drop.detail) == ("replay_failed", True)


async def test_a_needless_step_is_padding(bench):
    task = bench.question()
    first = await bench.execute(task)
    bench.server.pages["/"] += ' <a href="/pan">Pan</a>'
    bench.server.pages["/shelf"] = '<h1>Shelf</h1><a href="/pan">Pan</a>'
    del first.steps[1]
    assert (await bench.verify(task, first)).drop.reason == "padding"


async def test_reasoning_that_names_the_unseen_is_ungrounded(bench):
    task = bench.question()
    trajectory = await bench.execute(task)
    trajectory.steps[0].reasoning = "I expect “24 cm” further on, so I click [1]."
    assert (await bench.verify(task, trajectory)).drop.reason == "ungrounded"


async def test_a_task_that_gives_its_answer_away_has_a_weak_check(bench):
    task = bench.question()
    task.text = "Does the Pan weigh 800 g?"
    assert (await bench.verify(task)).drop.reason == "weak_check"


async def test_a_fact_that_the_page_lacks_is_infeasible(bench):
    bench.server.pages["/pan"] = "<h1>Pan</h1>"
    assert (await bench.verify(bench.question())).drop.reason == "infeasible"


async def test_a_write_ends_on_its_held_request_which_is_its_check(bench):
    bench.server.pages[
        "/"
    ] = """<form method="post" action="/notes"><input type="hidden" name="csrf_token" value="a1b2c3d4e5">
        <input aria-label="Note" name="text"><button>Post</button></form>"""
    typing = Action(name="type", value="Buy milk", target=Target(role="textbox", name="Note"))
    route = [Move(action=typing, purpose="to write it", essential=True), bench.click("Post")]
    pair = (await bench.verify(Task(text="Post the note Buy milk.", kind="write", route=route))).pair

    assert names(pair.trajectory) == ["type", "click"]
    assert dict(pair.check.request.values) == dict(pair.trajectory.held.values) == {"text": "Buy milk"}
    assert bench.server.writes == []


async def test_the_check_of_a_write_has_the_code_that_a_select_submits(bench):
    bench.server.pages["/"] = """<form method="post"><select aria-label="Priority" name="priority">
        <option value="1">Low<option value="3">Urgent</select><button>Post</button></form>"""
    choosing = Action(name="type", value="Urgent", target=Target(role="combobox", name="Priority"))
    route = [Move(action=choosing, purpose="to choose", essential=True), bench.click("Post")]
    pair = (await bench.verify(Task(text="Post an urgent note.", kind="write", route=route))).pair
    assert dict(pair.check.request.values) == {"priority": "3"}


async def test_a_banner_in_the_way_is_dismissed_with_the_least_consent(bench):
    bench.server.pages["/"] += """<div style="position: fixed; inset: 0; background: #0008" onclick="this.remove()">
        <button>Accept all</button><button>Reject all</button></div>"""
    pair = (await bench.verify(bench.question())).pair
    assert [step.action.target.name for step in pair.trajectory.steps[:2]] == ["Reject all", "Shelf"]


async def test_a_recheck_fails_once_the_site_has_changed(bench):
    request = RecheckRequest(site=bench.site, pair=(await bench.verify(bench.question())).pair)
    assert (await bench.verifier.Recheck(request)).failure == ""
    bench.server.pages["/pan"] = PAN.format(900)
    assert "“900 g”, not “800 g”" in (await bench.verifier.Recheck(request)).failure


async def test_the_check_of_a_write_to_a_shared_endpoint_has_its_verb(bench):
    bench.server.pages["/"] = """<form method="post" action="/api"><input type="hidden" name="action" value="watch">
        <input type="hidden" name="format" value="json"><button name="unwatch" value="1">Unwatch</button></form>"""
    pair = (await bench.verify(Task(text="Stop watching.", kind="write", route=[bench.click("Unwatch")]))).pair
    assert dict(pair.check.request.values) == {"action": "watch", "unwatch": "1"}
