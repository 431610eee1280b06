"""`update` and its versions, as a user runs them."""

import asyncio
import json
from collections import defaultdict
from urllib.parse import urlsplit

from siteweaver.place import Place
from siteweaver.v1.coordinator_pb2 import GetRunRequest, StartRunRequest
from siteweaver_coordinator import versions
from tests.synthesis.reader import Reader


def by_kind(report):
    changes = defaultdict(list)
    for change in report["update"]["changes"]:
        changes[change["kind"]].append(change)
    return changes


def last_page(pair):
    return urlsplit(pair["steps"][-1]["url"]).path


def change_four_things(nursery):
    """A price changes on a pair's page and on a mapped one. Gives that pair, and one whose mapped page is lost."""
    site, pairs = nursery.site, list(nursery.pairs().values())
    mapped = {urlsplit(state["url"]).path for state in json.loads(nursery.data()[0])["states"]}
    priced = next(pair for pair in pairs if pair["answer"].startswith("€"))
    lost = next(pair for pair in pairs if last_page(pair) in mapped and "/guides/" in last_page(pair))
    site.sections["delivery"] = "Delivery"
    site.button = "Put in basket"
    for path in (last_page(priced), min(path for path in mapped if "/plants/" in path)):
        site.plants[path.rpartition("/")[2]][1] = "€99.95"
    del site.guides[last_page(lost).rpartition("/")[2]]
    return priced, lost


def test_an_update_finds_four_changes_and_one_command_goes_back_and_another_prunes(nursery):
    first, before = nursery.data(), nursery.pairs()
    priced, lost = change_four_things(nursery)
    printed = nursery.run("update", "out")
    report = json.loads((nursery.out / "report.json").read_text())
    changes, after = by_kind(report), nursery.pairs()

    assert [urlsplit(one["subject"]).path for one in changes["page_added"]] == ["/delivery"]
    assert [urlsplit(one["subject"]).path for one in changes["page_removed"]] == [last_page(lost)]
    assert [one["detail"] for one in changes["control_renamed"]] == ["“Add to cart” is now “Put in basket”"]
    assert {one["detail"].partition(" ")[2] for one in changes["page_changed"]} == {"is now “€99.95”"}
    assert all(words in printed for words in ("/delivery", "Put in basket", "€99.95", "its page is gone"))

    assert after[priced["id"]]["answer"] == after[priced["id"]]["check"]["answer"] == "€99.95"
    writes = [pair for pair in after.values() if pair["ending"] == "held_write" and pair["id"] in before]
    assert {pair["steps"][-1]["action"]["name"] for pair in writes} == {"click"}
    assert all("Add to cart" not in json.dumps(pair["steps"]) for pair in after.values())
    retired = {row["id"] for row in nursery.rows("dropped.jsonl") if row["reason"] == "retired"}
    assert (
        retired
        == before.keys() - after.keys()
        == {id_ for id_, pair in before.items() if last_page(pair) == last_page(lost)}
    )
    assert {last_page(after[one["subject"]]) for one in changes["pair_added"]} == {"/delivery"}
    assert all(after[id_]["split"] == before[id_]["split"] for id_ in before.keys() & after.keys())
    assert b"Add to cart" not in nursery.data()[1]
    assert nursery.json("replay", "out")["passed"] == len(after)
    assert not nursery.site.writes

    second = nursery.data()
    again = nursery.json("update", "out")["update"]
    assert (again["changes"], again["version"], again["unchanged"], nursery.data()) == ([], 2, len(after), second)

    nursery.run("rollback", "out")
    assert nursery.data() == first
    assert [one["current"] for one in nursery.json("versions", "out")["versions"]] == [True, False]
    nursery.run("rollback", "out", "--to", "2")
    pruned = nursery.json("prune", "out", "--keep", "1")
    assert (pruned["versions"], pruned["blobs"] > 0, nursery.data()) == ([1], True, second)
    assert "no version before 2" in nursery.ended("rollback", "out")[0]
    grown = nursery.json(
        "run", nursery.site.url, "--out", "out", "--max-tasks", str(report["proposed"] + 1), "--max-states", "300"
    )
    assert grown["proposed"] == report["proposed"] + 1
    nursery.run("export", "out", "--format", "trl", "--to", "trl")


def test_an_unchanged_site_costs_no_call_and_a_changed_one_few(nursery, teacher):
    teacher.script = [Reader()]
    (nursery.folder / "site.toml").write_text(
        f'url = "{nursery.site.url}"\n{teacher.table}'
        "input_usd_per_mtok = 1\noutput_usd_per_mtok = 1\nmax_output_tokens = 300\n"
    )
    nursery.out = nursery.folder / "taught"
    fresh = nursery.json("run", "site.toml", "--out", "taught", "--max-tasks", "3")
    before = nursery.data()
    same = nursery.json("update", "taught")
    assert (same["teacher_calls"], len(teacher.asked), nursery.data()) == (0, fresh["teacher_calls"], before)
    assert 0 < same["browser_steps"] < fresh["browser_steps"]

    nursery.site.sections["delivery"] = "Delivery"
    output, status = nursery.ended("update", "taught", "--budget", "0")
    assert (status, "To go on" in output, nursery.data()) == (3, True, before)
    changed = nursery.json("update", "taught")
    assert 0 < changed["teacher_calls"] == len(teacher.asked) - fresh["teacher_calls"] < fresh["teacher_calls"] / 2
    added = [nursery.pairs()[one["subject"]] for one in by_kind(changed)["pair_added"]]
    assert ("teacher", "/delivery") in {(pair["source"], last_page(pair)) for pair in added}


def test_a_site_that_is_down_or_has_lost_nearly_everything_retires_nothing(nursery):
    before, site = nursery.data(), nursery.site
    site.is_down = lambda _path: True
    assert nursery.ended("update", "out")[1] == 1

    asked = len(site.asked)
    site.is_down = lambda _path: len(site.asked) > asked + 8
    assert nursery.ended("update", "out")[1] == 1

    site.is_down, site.plants = lambda _path: False, {}
    del site.guides["watering"]
    output, status = nursery.ended("update", "out")
    assert (status, "--accept-losses" in output, nursery.data()) == (1, True, before)
    assert len(nursery.json("versions", "out")["versions"]) == 1


def test_a_page_that_fails_is_left_as_it_was_and_a_renamed_item_keeps_its_pairs(nursery):
    before, site = nursery.pairs(), nursery.site
    failing, renamed, *_ = dict.fromkeys(last_page(pair) for pair in before.values() if "/plants/" in last_page(pair))
    site.is_down = failing.__eq__
    plant = site.plants[renamed.rpartition("/")[2]]
    old_name, plant[0] = plant[0], "Zinnia"
    changes, after = by_kind(nursery.json("update", "out")), nursery.pairs()

    unchecked = {one["subject"] for one in changes["pair_unchecked"]}
    assert unchecked == {id_ for id_, pair in before.items() if last_page(pair) == failing}
    assert all(after[id_] == before[id_] for id_ in unchecked)
    assert not changes["page_removed"] + changes["pair_retired"]
    for id_ in (id_ for id_, pair in before.items() if last_page(pair) == renamed):
        assert after[id_]["task"] == before[id_]["task"].replace(old_name, "Zinnia") != before[id_]["task"]


def test_a_button_that_now_does_something_else_is_not_taken_for_a_renamed_one(nursery):
    writes = {id_ for id_, pair in nursery.pairs().items() if pair["ending"] == "held_write"}
    nursery.site.button, nursery.site.submits_to = "Notify me", "notify"
    retired = {one["subject"] for one in by_kind(nursery.json("update", "out"))["pair_retired"]}
    assert writes
    assert retired == writes


async def test_a_stop_while_a_new_version_is_published_leaves_no_old_pair_in_the_files(nursery, monkeypatch):
    priced = next(pair for pair in nursery.pairs().values() if pair["answer"].startswith("€"))
    nursery.site.plants[last_page(priced).rpartition("/")[2]][1] = "€99.95"
    add, committed = versions.add, asyncio.Event()

    async def add_and_hang(*arguments):
        await add(*arguments)
        committed.set()
        await asyncio.Future()

    monkeypatch.setattr(versions, "add", add_and_hang)
    async with Place(nursery.out).run(workers=2) as run:
        await run.begin(StartRunRequest(spec=(await run.client.call(GetRunRequest())).spec, update={}, workers=2))
        await committed.wait()
        await run.cancel()
    assert nursery.pairs()[priced["id"]]["answer"] == "€99.95"
