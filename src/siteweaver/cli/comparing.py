"""The `compare` command."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from siteweaver.cli.refusals import holds_nothing, require_distinct
from siteweaver.cli.signals import complete
from siteweaver.cli.terminal import one_line, say, say_json
from siteweaver.comparison.diversity import SETTINGS, cosine_distance, novel_sum
from siteweaver.comparison.embedding import DEFAULT_MODEL, embed
from siteweaver.comparison.measures import measured
from siteweaver.errors import BadInputError
from siteweaver.formats.rows import Row
from siteweaver.hosts import origin
from siteweaver.jobs import has_ended
from siteweaver.place import Place
from siteweaver.run_folder import require_run
from siteweaver.settings import as_typed, read_text
from siteweaver.teacher.account import dollars

_WIDEST_CELL = 40


def compare(folders: Sequence[Path], model: str | None, reference: Path | None, diversity: bool, as_json: bool) -> None:
    if not diversity and (model or reference):
        raise BadInputError("--embedding-model and --reference are for diversity. Leave out --no-diversity.")
    require_distinct(folders)
    runs, tasks = zip(*map(_measured, folders), strict=True)
    result: Row = {"runs": runs, "embedding_model": None, "reference_tasks": None}
    for run in runs:
        run |= {"cosine_distance": None, "novelsum": dict.fromkeys(map(str, SETTINGS))}
    if diversity:
        pool = _read_reference(reference) if reference else [task for own in tasks for task in own]
        result |= {"embedding_model": model or DEFAULT_MODEL, "reference_tasks": len(set(pool))}
        _add_diversity(runs, tasks, sorted(set(pool)), result["embedding_model"])
    if as_json:
        say_json(result)
    else:
        say("\n".join([*_table(runs, diversity), "", *_notes(result)]).rstrip())


def _measured(folder: Path) -> tuple[Row, list[str]]:
    require_run(folder)
    stored = complete(Place(folder).stored(with_spending=True))
    if not stored.HasField("spec"):
        raise holds_nothing(folder)
    if not has_ended(stored.report):
        raise BadInputError(f"The run in {folder} has not ended. Wait for it, or run its command again.")
    return measured(folder, stored.report, stored.spending)


def _read_reference(path: Path) -> list[str]:
    lines = {as_typed(line) for line in read_text(path, "--reference takes tasks, one a line.").splitlines()} - {""}
    if len(lines) <= (least := max(setting.neighbours for setting in SETTINGS)):
        raise BadInputError(f"{path} has {len(lines)} different tasks, and a density takes more than {least}.")
    return list(lines)


def _add_diversity(runs: Sequence[Row], tasks: Sequence[list[str]], pool: list[str], model: str) -> None:
    if all(len(own) < 2 for own in tasks):
        return
    places = {text: place for place, text in enumerate(sorted(set(pool).union(*tasks)))}
    vectors = embed(list(places), model)
    reference = vectors[[places[text] for text in pool]]
    for run, own in zip(runs, tasks, strict=True):
        if len(points := vectors[[places[text] for text in own]]) > 1:
            run["cosine_distance"] = cosine_distance(points)
            run["novelsum"] = {str(setting): novel_sum(points, reference, setting) for setting in SETTINGS}


def _table(runs: Sequence[Row], diversity: bool) -> Iterator[str]:
    columns = [dict(_cells(run, diversity)) for run in runs]
    lines = [[label, *(one_line(column[label], _WIDEST_CELL) for column in columns)] for label in columns[0]]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for label, *cells in lines:
        yield "  ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:], strict=True)])


def _cells(run: Row, diversity: bool) -> Iterator[tuple[str, str]]:
    def shown(value: float | None, form: Callable[[float], str]) -> str:
        return "-" if value is None else form(value)

    yield "", run["folder"][-_WIDEST_CELL:]
    yield "recipe", run["recipe"]
    yield "teachers", ", ".join(run["teachers"]) or "none"
    yield "states", str(run["states"])
    yield "transitions", str(run["transitions"])
    yield "page designs", str(run["designs"])
    yield "pages in pairs", str(run["pages_in_pairs"])
    yield "proposed by", ", ".join(f"{count} {who}" for who, count in run["proposed_by"].items()) or "-"
    yield "pairs kept", f"{run['kept']} of {run['proposed']}"
    yield "  not replayed", str(run["unreplayed"])
    yield "  unfinished", str(run["unfinished"])
    yield "pass `replay`", shown(run["replay_share"], "{:.0%}".format)
    yield "refinements", str(run["refinements"])
    yield "repairs", str(run["repairs"])
    yield "steps a pair", shown(run["steps_per_pair"], "{:.1f}".format)
    yield "browser steps", shown(run["browser_steps"], "{:,}".format)
    yield "tokens a pair", shown(run["tokens_per_pair"], "{:,.0f}".format)
    yield "cost a pair", shown(run["cost_per_pair_usd"], dollars)
    yield "cost in all", dollars(run["cost_usd"])
    if diversity:
        yield from ((f"NovelSum {key}", shown(value, "{:.3f}".format)) for key, value in run["novelsum"].items())
        yield "cosine distance", shown(run["cosine_distance"], "{:.3f}".format)
    scores = run["eval"] or {}
    yield "held-out tasks", shown(scores.get("tasks"), str)
    yield "  base model", shown(scores.get("base"), "{:.0%}".format)
    yield "  adapted", shown(scores.get("adapted"), "{:.0%}".format)


def _notes(result: Row) -> Iterator[str]:
    runs = result["runs"]
    if len({origin(run["url"]) for run in runs}) > 1:
        yield "These runs are of different addresses."
    for run in runs:
        if run["status"] != "finished":
            yield f"{run['folder']} did not finish: it {run['status']}."
        if run["updated"]:
            yield f"{run['folder']} has been updated. Its cost is that of the run and all its updates."
    if any(run["kept"] and run["replay_share"] is None for run in runs):
        yield "`siteweaver replay DIR` measures the share that passes."
    if any(run["cosine_distance"] is not None for run in runs):
        yield f"Diversity is by {result['embedding_model']}, with densities among {result['reference_tasks']} tasks."
        if len({run["kept"] for run in runs}) > 1:
            yield "NovelSum depends on the number of tasks, and that differs between these runs."
    if sum(bool(run["eval"]) for run in runs) > 1:
        yield "Each run's agent is scored on that run's own held-out tasks."
