"""Each `format-N` is the demo, as the product stored it in that format, with a viewport of 640 by 360."""

import json
from pathlib import Path

import pytest

from siteweaver.cli import exporting, results
from siteweaver.errors import BadInputError
from siteweaver.formats import rows
from siteweaver.place import Place
from siteweaver.run_folder import FORMAT, MARKER
from siteweaver.runtime import FolderStore, RunStore
from siteweaver.v1.crawler_pb2 import CrawlCheckpoint
from siteweaver_coordinator import saved
from siteweaver_coordinator.ledger import Ledger
from siteweaver_coordinator.public_files import publish_data


def holds(now, then):
    """A later version may add keys."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then, strict=True))
    return now == then


def public_data(folder):
    lines = [list(rows.read_rows(folder / name)) for name in (rows.PAIRS_FILE, rows.PRIOR_FILE, rows.DROPS_FILE)]
    return [*lines, json.loads((folder / rows.MAP_FILE).read_bytes())]


def test_the_current_format_has_a_stored_run():
    assert json.loads(Path(__file__).with_name(f"format-{FORMAT}").joinpath(MARKER).read_bytes())["format"] == FORMAT


def test_status_gives_the_stored_report(folder, capsys):
    results.status(Place(folder), as_json=True)
    assert holds(json.loads(capsys.readouterr().out), json.loads((folder / rows.REPORT_FILE).read_bytes()))


async def test_the_store_gives_the_stored_public_files_again(folder):
    stored, store = public_data(folder), RunStore(FolderStore(folder), "")
    for name in (rows.PAIRS_FILE, rows.PRIOR_FILE, rows.DROPS_FILE, rows.MAP_FILE):
        (folder / name).unlink()
    await publish_data(await Ledger.read(store))
    assert stored[0]
    assert holds(public_data(folder), stored)
    assert len((await store.load(saved.CRAWL, CrawlCheckpoint)).map.states) == len(stored[-1]["states"])


@pytest.mark.parametrize("format_name", ["trl", "llamafactory", "webarena", "atif", "playwright"])
def test_every_export_has_the_stored_pairs(folder, tmp_path, format_name):
    exporting.export(folder, format_name, target := tmp_path / "вывод 一", as_json=True)
    written = b"".join(path.read_bytes() for path in target.rglob("*") if path.is_file())
    for pair in rows.read_rows(folder / rows.PAIRS_FILE):
        assert pair["task"].split("“")[0].encode() in written


def test_a_newer_format_is_refused_and_left_as_it_is(folder, tmp_path):
    (folder / MARKER).write_text(json.dumps({"format": FORMAT + 1}))
    before = sorted(folder.rglob("*"))
    with pytest.raises(BadInputError, match="newer Siteweaver"):
        results.status(Place(folder), as_json=False)
    with pytest.raises(BadInputError, match="newer Siteweaver"):
        exporting.export(folder, "trl", tmp_path / "export", as_json=False)
    assert sorted(folder.rglob("*")) == before
