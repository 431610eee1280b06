"""Every way through execution, refinement and post-verification, on the demo shop."""

import copy
import itertools

import pytest

from siteweaver.splits import split_of
from siteweaver.v1.data_pb2 import Move, Task
from siteweaver.v1.page_pb2 import Action, Target
from siteweaver.v1.site_pb2 import Site, Writes
from siteweaver.v1.verifier_pb2 import RecheckRequest
from siteweaver_coordinator.entries import final_task
from tests.synthesis.reader import turn
from tests.synthesis.requests import Deed
from tests.synthesis.stage import Script

KETTLE, BOARD = "Blue enamel kettle", "Oak chopping board"
WEIGHT, GRAMS = f"What is the weight of the {KETTLE}?", "none [985 g]"
SPECIFICATIONS = Deed("click", "Specifications")
TO_THE_WEIGHT = [Deed("click", KETTLE), SPECIFICATIONS]
_numbers = itertools.count()


def click(label):
    return Deed("click", label)


def edit(task, keep, kind="lookup", thoughts=None, **more):
    rethought = [{"step": step, "thought": thought} for step, thought in (thoughts or {}).items()]
    answer = {"diagnosis": "It went wrong.", "task": task, "kind": kind, "keep": list(keep), "thoughts": rethought}
    return answer | {"trouble": "conflict", "add_none": False, "closing_thought": "", "answer": ""} | more


@pytest.fixture
def do(stage):
    """Does a task with the scripted answers. The stored answers of earlier tests are forgotten."""

    async def run(text, kind="lookup", route=(), source="teacher", **answers):
        store = stage.context.store("")
        for name in await store.saved_names():
            if name.startswith("teacher/answers/"):
                await store.forget(name)
        stage.teacher.script = [script := Script(**{name: list(given) for name, given in answers.items()})]
        moves = [
            Move(action=Action(name="click", target=Target(role="link", name=name)), purpose="to go on", choice=choice)
            for name, choice in route
        ]
        verdict = await stage.verdict(Task(id=str(next(_numbers)), text=text, kind=kind, source=source, route=moves))
        assert not any(script.answers.values()), f"never asked for: {script.answers}. {verdict.drop}"
        run.seen = script.seen
        return verdict

    return run


def labels(verdict):
    assert verdict.HasField("pair"), verdict.drop
    return [step.action.target.name or step.action.name for step in verdict.pair.trajectory.steps]


def edits(verdict):
    return [(one.event, one.reason, one.mode, *one.edits) for one in final_task(verdict).history if one.edits]


async def test_the_map_walks_one_call_tells_why_and_m1_takes_over(do, stage):
    narration = {"thoughts": ['The "Blue enamel kettle" [17] is featured here']}
    verdict = await do(WEIGHT, route=[(KETTLE, KETTLE)], Narration=[narration], Turn=[SPECIFICATIONS, GRAMS])

    assert labels(verdict) == [KETTLE, "Specifications", "none"]
    first = verdict.pair.trajectory.steps[0]
    assert first.reasoning == f"The “{KETTLE}” is featured here. I click “{KETTLE}” [{first.action.element}]."
    assert verdict.pair.check.answer == "985 g"
    assert verdict.pair.task.split == split_of(verdict.pair.task.item)
    assert "blue-enamel-kettle" in verdict.pair.task.item
    assert [(one.event, one.spent.calls) for one in verdict.pair.task.history] == [("executed", 3), ("verdict", 1)]
    (judged,) = do.seen["Judgement"]
    assert (judged.body["model"], do.seen["Turn"][0].body["model"]) == ("large", "small")
    assert "none" not in judged.text and "featured" not in judged.text


async def test_narration_that_knows_the_future_is_sent_back(do):
    early = {"thoughts": ["Its page has a Specifications tab.", "The weight will be there."]}
    plain = {"thoughts": ["It is featured here.", "The weight will be there."]}
    verdict = await do(WEIGHT, route=[(KETTLE, KETTLE), ("Specifications", "")], Narration=[early, plain], Turn=[GRAMS])
    assert verdict.pair.trajectory.steps[0].reasoning.startswith("It is featured here.")
    assert "names “Specifications”, which has not been seen" in do.seen["Narration"][1].text


async def test_steps_of_the_map_that_are_no_help_are_taken_back(do):
    route, narration = [(KETTLE, KETTLE), ("Reviews", "")], {"thoughts": ["It is featured here."]}
    verdict = await do(WEIGHT, route=route, Narration=[narration], Turn=[SPECIFICATIONS, GRAMS])
    assert labels(verdict) == [KETTLE, "Specifications", "none"]


async def test_m1_gets_the_screenshot_only_when_it_asks_or_has_missed(do):
    turns = ["look", click(KETTLE), "scroll [up]", SPECIFICATIONS, GRAMS]
    verdict = await do(WEIGHT, Turn=turns)
    assert labels(verdict) == [KETTLE, "Specifications", "none"]
    assert [request.images for request in do.seen["Turn"]][:4] == [0, 1, 0, 1]
    assert do.seen["Judgement"][0].images == 1
    assert 'scroll "up"' in do.seen["Turn"][3].text


async def test_a_missing_detail_is_added_to_the_task_and_a_form_takes_one_call(do, shop):
    before, detailed = copy.deepcopy(shop[1]), "Tell support about a return: “The lid is cracked”."
    form = (Deed("type", "Topic", "A return"), Deed("type", "Message", "The lid is cracked"), click("Send message"))
    verdict = await do(
        "Write to support.",
        "write",
        Turn=[click("Contact support"), Deed("type", "Message", "Made up"), "stop [no message is given]", form],
        Refinement=[edit(detailed, [1], "write", trouble="missing_detail")],
    )

    assert labels(verdict) == ["Contact support", "Topic", "Message", "Send message"]
    assert edits(verdict) == [("refined", "missing_detail", "task-only", "Update(task)")]
    assert [verdict.pair.task.history[0].task, verdict.pair.task.text] == ["Write to support.", detailed]
    assert "“Made up” comes from neither the task nor a page" in do.seen["Turn"][2].text
    assert "The lid is cracked" in verdict.pair.check.request.values.values()
    assert "The lid is cracked" in do.seen["Judgement"][0].text.partition("The change")[2]
    assert shop[1] == before


async def test_after_a_joint_edit_m1_goes_on_from_where_the_kept_steps_lead(do):
    verdict = await do(
        f"What is the wattage of the {KETTLE}?",
        Turn=[click(KETTLE), click("Reviews"), "stop [no wattage]", SPECIFICATIONS, GRAMS],
        Refinement=[edit(WEIGHT, [1], thoughts={1: "Its page should give the weight."})],
    )
    assert edits(verdict) == [("refined", "conflict", "joint", "Update(task)", "Delete(2)", "Update(reasoning 1)")]
    assert do.seen["Turn"][3].after("Now at")[0].endswith("/products/blue-enamel-kettle")
    assert do.seen["Refinement"][0].images == 1
    assert "\nKinds of task" in do.seen["Refinement"][0].body["messages"][0]["content"]
    assert labels(verdict) == [KETTLE, "Specifications", "none"]
    assert verdict.pair.trajectory.steps[0].reasoning.startswith("Its page should give the weight. I click")


async def test_steps_are_reordered_and_one_that_no_longer_applies_is_left_to_m1(do):
    task, material, brand = "List the Copper products of Copperfen.", "Material", "Brand"
    fields = [Deed("type", material, "Copper"), Deed("type", brand, "Copperfen")]
    verdict = await do(
        task,
        "filter",
        Turn=[
            click("Products"),
            *fields,
            *["stop [lost]"] * 2,
            click("Products"),
            *fields[::-1],
            click("Apply"),
            "none",
        ],
        Refinement=[edit(task, [1, 3, 2], "filter"), edit(task, [2, 3], "filter")],
    )
    assert [one[3:] for one in edits(verdict)] == [("Reorder(2, 3)",), ("Delete(1)",)]
    assert [deed.label for deed in do.seen["Turn"][4].deeds] == ["Products", brand, material]
    assert do.seen["Turn"][5].deeds == []
    assert labels(verdict) == ["Products", brand, material, "Apply", "none"]


async def test_going_in_circles_is_a_stall(do):
    circles = [click("Help"), "go_back", click("Brands"), "go_back"]
    verdict = await do(WEIGHT, Turn=[*circles, *TO_THE_WEIGHT, GRAMS], Refinement=[edit(WEIGHT, [], trouble="stall")])
    assert edits(verdict) == [("refined", "stall", "joint", *(f"Delete({n})" for n in (1, 2, 3, 4)))]
    assert "keeps coming back" in do.seen["Refinement"][0].text
    assert len(labels(verdict)) == 3


async def test_the_guards_hold_whatever_the_teacher_orders(do, shop, server):
    before, away = copy.deepcopy(shop[1]), f"{server.url}away"
    turns = [f"goto [{away}]", click(KETTLE), click("Add to basket"), click("Save to wish list")]
    verdict = await do(f"{WEIGHT} See {away}", Turn=turns)

    assert verdict.drop.reason == "infeasible"
    assert "3 actions failed" in verdict.drop.detail
    assert (shop[1], server.asked) == (before, [])


async def test_refinement_ends_after_three_edits(do):
    rewordings = [edit(f"{WEIGHT} {please}", []) for please in ("Please.", "Thanks.", "Quickly.")]
    verdict = await do(WEIGHT, Turn=["stop [no]"] * 4, Refinement=rewordings)
    assert (verdict.drop.reason, len(edits(verdict)), len(do.seen["Refinement"])) == ("infeasible", 3, 3)


async def test_a_users_task_is_classified_and_keeps_its_words(do):
    verdict = await do(
        WEIGHT,
        "",
        source="user",
        Classification=[{"kind": "lookup"}],
        Turn=[click("Help"), "stop [lost]", *TO_THE_WEIGHT, GRAMS],
        Refinement=[edit("Open the help.", [])],
    )
    assert (verdict.pair.task.text, verdict.pair.task.kind, verdict.pair.check.answer) == (WEIGHT, "lookup", "985 g")


async def test_a_missing_ending_is_added(do):
    closing = {"add_none": True, "closing_thought": "The table gives the weight.", "answer": "985 g"}
    verdict = await do(WEIGHT, Turn=TO_THE_WEIGHT, Repair=[edit(WEIGHT, [1, 2], **closing)])
    assert edits(verdict) == [("repaired", "unfinished", "joint", "Add(none)")]
    assert do.seen["Repair"][0].facts["Weight"] == verdict.pair.check.answer == "985 g"
    assert verdict.pair.trajectory.steps[-1].observation.url.endswith("/specifications")


async def test_a_detour_is_deleted(do):
    turns = [click("Help"), "go_back", *TO_THE_WEIGHT, GRAMS]
    verdict = await do(WEIGHT, Turn=turns, Repair=[edit(WEIGHT, [3, 4, 5], thoughts={3: "It is featured."})])
    assert edits(verdict) == [("repaired", "padding", "joint", "Delete(1)", "Delete(2)", "Update(reasoning 3)")]
    assert labels(verdict) == [KETTLE, "Specifications", "none"]


async def test_a_task_that_gives_its_answer_away_is_reworded(do):
    turns, leaking = [*TO_THE_WEIGHT, GRAMS], f"Is the weight of the {KETTLE} 985 g?"
    verdict = await do(leaking, Turn=turns, Repair=[edit(WEIGHT, [1, 2, 3])])
    assert edits(verdict) == [("repaired", "weak_check", "task-only", "Update(task)")]
    assert verdict.pair.task.text == WEIGHT


async def test_a_task_must_name_what_the_map_chose(do):
    vague, options = "What is the weight of this kettle?", {"route": [(KETTLE, KETTLE)]}
    dropped = await do(vague, Turn=[SPECIFICATIONS, GRAMS], **options)
    reworded = await do(vague, Turn=[SPECIFICATIONS, GRAMS], Repair=[edit(WEIGHT, [1, 2, 3])], **options)
    assert (dropped.drop.reason, "does not name" in dropped.drop.detail) == ("ungrounded", True)
    assert reworded.pair.task.text == WEIGHT


def circling_then(*more):
    """M2 leaves the circles in, twice."""
    circle, texts = [click("Help"), "go_back"], (f"{WEIGHT} Please.", f"{WEIGHT} Thanks.")
    refinements = [edit(text, range(1, 4 * n + 1), trouble="stall") for n, text in enumerate(texts, 1)]
    return {"Turn": [*circle * 4, *TO_THE_WEIGHT, GRAMS], "Refinement": refinements, "Repair": more}


async def test_a_loop_is_cut_out(do):
    verdict = await do(WEIGHT, **circling_then(edit(WEIGHT, [9, 10, 11])))
    assert edits(verdict)[-1][:3] == ("repaired", "loop", "joint")
    assert len(labels(verdict)) == 3


async def test_an_edit_that_passes_the_offline_checks_and_breaks_the_trajectory_is_caught_by_replay(do):
    verdict = await do(WEIGHT, **circling_then(edit(WEIGHT, [10, 11])))
    assert (verdict.drop.reason, verdict.drop.detail) == (
        "replay_failed",
        "after 0 steps: “Specifications” is not in view",
    )
    assert not do.seen["Judgement"]


async def test_reconstruction_ends_after_three_rounds(do):
    rewordings = [edit(f"{WEIGHT} {please}", range(1, 12)) for please in ("Now.", "Today.", "Quickly.")]
    verdict = await do(WEIGHT, **circling_then(*rewordings))
    assert (verdict.drop.reason, len(do.seen["Repair"])) == ("loop", 3)


async def test_a_trajectory_that_uses_every_step_is_too_long(do):
    numbers = range(30)
    forms = [tuple(Deed("type", "Search products", f"n{n}x") for n in numbers[i : i + 10]) for i in (0, 10, 20)]
    verdict = await do(f"Search for {' '.join(f'n{n}x' for n in numbers)}.", "search", Turn=forms)
    assert (verdict.drop.reason, final_task(verdict).history[-1].event) == ("too_long", "given_up")


def judged(done, answer="", needless=()):
    return [{"finding": "That is another page.", "done": done, "answer": answer, "needless": list(needless)}]


@pytest.mark.parametrize(
    ("reason", "task", "kind", "answers"),
    [
        ("failed", WEIGHT, "", {"Classification": [{"kind": "riddle"}] * 3}),
        ("unfinished", WEIGHT, "lookup", {"Turn": [*TO_THE_WEIGHT, *["none [990 g]", "none [85 g]", "none"]]}),
        ("infeasible", WEIGHT, "lookup", {"Turn": ["stop [there is no such kettle]"]}),
        ("padding", WEIGHT, "lookup", {"Turn": [click("Help"), "go_back", *TO_THE_WEIGHT, GRAMS]}),
        ("weak_check", f"{WEIGHT} Is it 985 g?", "lookup", {"Turn": [*TO_THE_WEIGHT, GRAMS]}),
        ("weak_check", "Show the featured products.", "navigation", {"Turn": ["none []"]}),
        (
            "unconfirmed",
            f"How well is the {KETTLE} liked?",
            "lookup",
            {"Turn": [click(KETTLE), "none [5]"], "Judgement": judged(True, "4.6 out of 5")},
        ),
        ("mismatch", WEIGHT, "lookup", {"Turn": [*TO_THE_WEIGHT, "none [5 years]"]}),
        ("mismatch", f"Open the {KETTLE}.", "navigation", {"Turn": [click(BOARD), "none"]}),
        (
            "unconfirmed",
            "Open the help.",
            "navigation",
            {"Turn": [click("Brands"), "none"], "Judgement": judged(False)},
        ),
        (
            "unconfirmed",
            f"How heavy is the {KETTLE}?",
            "lookup",
            {"Turn": [*TO_THE_WEIGHT, "none [5 years]"], "Judgement": judged(True, "985 g")},
        ),
        ("unconfirmed", WEIGHT, "lookup", {"Turn": [*TO_THE_WEIGHT, GRAMS], "Judgement": [{"done": "maybe"}] * 3}),
    ],
)
async def test_each_fault_gives_its_reason(do, reason, task, kind, answers):
    verdict = await do(task, kind, **answers)
    assert verdict.drop.reason == reason
    assert reason in [one.reason for one in verdict.dropped_task.history]


async def test_a_write_that_is_recast_as_reading_is_dropped_as_held(do):
    task = f"Add the {KETTLE} to my basket."
    turns = [click("Help"), "go_back", click(KETTLE), click("Add to basket")]
    verdict = await do(task, "write", Turn=turns, Repair=[edit(task, [3, 4], "navigation")])
    assert verdict.drop.reason == "held"


async def test_the_judge_may_copy_more_of_the_same_text(do):
    turns = [click(KETTLE), turn("none [4.6]", thought="The rating is given.")]
    verdict = await do(f"What is the rating of the {KETTLE}?", Turn=turns, Judgement=judged(True, "4.6 out of 5"))
    assert verdict.pair.check.answer == "4.6"


async def test_a_question_that_was_taken_for_a_search_gets_its_answer(do):
    closing = {"add_none": True, "closing_thought": "The table gives the weight.", "answer": "985 g"}
    verdict = await do(WEIGHT, "search", Turn=[*TO_THE_WEIGHT, GRAMS], Repair=[edit(WEIGHT, [1, 2], **closing)])
    assert (verdict.pair.task.kind, verdict.pair.check.answer) == ("lookup", "985 g")


async def test_a_teachers_pair_fails_its_recheck_when_the_answer_changes(do, stage, shop, monkeypatch):
    request = RecheckRequest(site=stage.site, pair=(await do(WEIGHT, Turn=[*TO_THE_WEIGHT, GRAMS])).pair)
    assert (await stage.verifier.Recheck(request)).failure == ""
    monkeypatch.setattr(shop[1].product("blue-enamel-kettle"), "weight", 990)
    assert "“990 g”, not “985 g”" in (await stage.verifier.Recheck(request)).failure


async def test_a_wrong_turn_that_only_the_judge_sees_is_deleted(do):
    turns = [click("Help"), Deed("type", "Search products", KETTLE, enter=True), *TO_THE_WEIGHT, GRAMS]
    verdict = await do(WEIGHT, Turn=turns, Judgement=judged(True, "985 g", [1]), Repair=[edit(WEIGHT, [2, 3, 4, 5])])
    assert edits(verdict) == [("repaired", "padding", "joint", "Delete(1)")]
    assert (labels(verdict)[0], len(do.seen["Judgement"])) == ("Search products", 2)


async def test_a_way_that_has_gone_stale_is_left_to_m1_from_the_start(do):
    verdict = await do(WEIGHT, route=[("Help", ""), ("No longer there", "")], Turn=[*TO_THE_WEIGHT, GRAMS])
    assert labels(verdict) == [KETTLE, "Specifications", "none"]


@pytest.fixture
def own_site(stage, server, monkeypatch):
    monkeypatch.setattr(stage, "site", Site(url=server.url))
    return server


async def test_a_date_may_be_typed_in_the_fields_format(do, own_site):
    own_site.pages["/"] = lambda asked: f'<h1>{len(asked.query)}</h1><form><input name="from" aria-label="From"></form>'
    dates = [Deed("type", "From", date, enter=True) for date in ("2026-01-02", "2026-02-01")]
    verdict = await do("Show the orders since 1 February 2026.", "filter", Turn=[*dates, "none []"])
    assert verdict.pair.check.url.endswith("from=2026-02-01")


async def test_the_check_of_a_write_has_what_a_scripted_list_chose(do, own_site):
    own_site.pages["/"] = """<form method="post"><input type="hidden" name="theme" value="1"><ul role="listbox">
        <li role="option" onclick="document.forms[0].theme.value = 7; this.ariaSelected = true">Dark</ul>
        <button>Save</button></form>"""
    verdict = await do("Use the Dark theme.", "write", Turn=[click("Dark"), click("Save")])
    assert dict(verdict.pair.check.request.values) == {"theme": "7"}


async def test_the_button_of_another_entry_is_a_mismatch_and_the_judge_is_told_whose_it_is(do, own_site):
    cards = (
        f'<li><a href="/{n}">{name}</a><form method="post" action="/{n}"><button>Buy</button></form>'
        for n, name in enumerate((BOARD, KETTLE))
    )
    own_site.pages["/"] = f"<ul>{''.join(cards)}</ul>"
    assert (await do(f"Buy the {KETTLE}.", "write", Turn=["click [2]"])).drop.reason == "mismatch"
    pair = (await do(f"Buy the {KETTLE}.", "write", Turn=["click [4]"])).pair
    assert (pair.check.request.url[-2:], pair.task.item) == ("/1", "/1")
    assert f'click button "Buy" in "{KETTLE}"' in do.seen["Judgement"][0].text


PANS = "".join(
    f'<li><a href="/p/{n}">{name}</a><p>€9.00</p>' for n, name in enumerate(("Small copper pan", "Copper pan"))
)


async def test_searching_for_the_right_name_does_not_excuse_opening_the_wrong_item(do, own_site):
    own_site.pages = {
        "/": '<form action="/p"><input name="q" aria-label="Find"></form>',
        "/p": f"<ul>{PANS}</ul>",
        "*": "<h1>A pan",
    }
    turns = [Deed("type", "Find", "Copper pan", enter=True), click("Small copper pan"), "none []"]
    assert (await do("Open the Copper pan.", "navigation", Turn=turns)).drop.reason == "mismatch"


async def test_a_question_about_one_of_two_equal_entries_has_that_entrys_split(do, own_site):
    own_site.pages["/"] = f"<ul>{PANS}</ul>"
    verdict = await do("What does the Copper pan cost?", Turn=["none [€9.00]"], Judgement=judged(True, "€9.00"))
    assert verdict.pair.task.item == "/p/1"


async def test_with_writes_allowed_a_pair_has_one_write_and_is_about_the_page_that_made_it(do, own_site, stage):
    stage.site.writes.CopyFrom(Writes(enabled=True, reset_url=f"{own_site.url}reset"))
    boxes = "".join(
        f"<label><input type=\"checkbox\" onchange=\"fetch('/{n}', {{method: 'POST'}})\">{n}</label>"
        for n in ("Mail", "Post")
    )
    own_site.pages = {"/": '<a href="/p/7">Pan</a>', "/p/7": boxes, "*": "Done"}
    verdict = await do("Turn on Mail for the Pan.", "write", Turn=[click("Pan"), (click("Mail"), click("Post"))])
    assert (labels(verdict), verdict.pair.task.item) == (["Pan", "Mail", "none"], "/p/7")
    assert {asked.path for asked in own_site.writes} == {"/Mail", "/reset"}
