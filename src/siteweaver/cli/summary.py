"""A report in a few lines, ending with the command to run next."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from siteweaver.cli import changes
from siteweaver.cli.terminal import command, one_line
from siteweaver.errors import BudgetError
from siteweaver.jobs import status_name
from siteweaver.recipes import DEFAULT, recipe_named
from siteweaver.teacher.account import cost_usd, dollars
from siteweaver.v1.run_pb2 import Report, RunSpec, RunStatus

_ALLOW_LINES = 3


def summary(report: Report, spec: RunSpec, folder: Path, in_use: bool = False, server: str | None = None) -> str:
    """`in_use` tells a run in progress from one whose process was killed."""
    heading = status_name(report, in_use).capitalize()
    blocks = [
        [f"{heading}: {spec.site.url} in {folder}", *_counts(report, spec), *_teacher(report, spec)],
        report.failure.message.splitlines(),
        _body(report),
        list(_advice(report, "the services' logs" if server else str(folder / "errors.log"))),
        [] if heading == "Running" else [*_look(report, folder, server), _next(report, spec, folder, server)],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _body(report: Report) -> list[str]:
    if not report.HasField("update"):
        return list(_examples(report))
    has_news = report.status == RunStatus.RUN_STATUS_FINISHED or report.update.changes
    return list(changes.lines(report.update)) if has_news else ["The run's data is as it was before this update."]


def _counts(report: Report, spec: RunSpec) -> Iterator[str]:
    recipe = recipe_named(report.recipe)
    if recipe.name != DEFAULT:
        alone = ", with rules in the teacher's place: nothing is refined, reviewed or scored" * (not spec.use_teacher)
        yield f"  recipe      {recipe.name}{alone}"
    if not report.states and report.status != RunStatus.RUN_STATUS_FINISHED:
        yield "  map         not finished"
        return
    yield f"  map         {report.states} states, {report.transitions} transitions"
    if report.unexplored:
        yield f"  unexplored  {_by_reason(Counter(left.reason for left in report.unexplored))}"
    if report.held:
        yield f"  not sent    {_by_reason(Counter(held.reason for held in report.held))}"
    if report.proposed or not spec.map_only:
        yield f"  prior       {report.prior_samples} samples" if recipe.prior else "  prior       none in this recipe"
        yield f"  pairs       {report.kept} kept of {report.proposed} tasks"
    if report.unreplayed:
        unfinished = f"; {report.unfinished} unfinished" * bool(report.unfinished)
        yield f"  unchecked   {report.unreplayed} not replayed{unfinished}"
    if set(report.proposed_by) - {"rules"} or report.replaced:
        replaced = f"; replaced {_by_reason(report.replaced)}" * bool(report.replaced)
        sources = _by_reason({f"by {who}": count for who, count in report.proposed_by.items()})
        yield f"  proposed    {sources or 'none'}{replaced}"
        if spec.use_teacher and recipe.proposer == "m_ui" and not report.proposed_by.get("student"):
            yield "              none by M_ui, which proposes in the paper. That takes --train, and a model that can"
    if report.refinements or report.repairs:
        yield f"  edited      {report.refinements} times in execution, {report.repairs} after a check"
    if report.dropped:
        yield f"  dropped     {_by_reason(report.dropped)}"
    for score in report.evaluation.scores[:1]:
        before = f"{score.base / score.tasks:.0%} before training, " * score.HasField("base")
        rates = f"{before}{score.adapted / score.tasks:.0%} after{' training' * (not before)}"
        yield f"  success     {rates}, on {score.tasks} held-out tasks"


def _teacher(report: Report, spec: RunSpec) -> Iterator[str]:
    if report.spending:
        calls, cost = sum(spent.calls for spent in report.spending), cost_usd(report.spending)
        yield f"  teacher     {calls} call{'s' * (calls != 1)}, {dollars(cost)} of {dollars(report.budget_usd)}"
    elif spec.use_teacher and report.status == RunStatus.RUN_STATUS_FINISHED and not report.HasField("update"):
        yield "  teacher     not called: nothing was left for it. Raise --max-tasks, or use a new folder"
    for spent in report.spending:
        if spent.unanswered:
            yield f"  no answer   to {spent.unanswered} in {spent.stage} ({one_line(spent.problem, 100)})"


def _by_reason(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {reason}" for reason, count in sorted(counts.items(), key=lambda c: (-c[1], c[0])))


def _examples(report: Report) -> Iterator[str]:
    for example in report.examples:
        answer = f" -> {one_line(example.answer, 40)}" if example.answer else ""
        yield f"  {one_line(example.task, 110)}{answer} ({example.steps} steps)"


def _advice(report: Report, log: str) -> Iterator[str]:
    # A form's submission is most likely a real write. A request that a page sends by itself may be how it reads.
    if lines := list(dict.fromkeys(held.allow for held in report.held if held.allow and held.background)):
        yield "Pages sent these by themselves, and they were held. If one only reads, add it to [writes] allow:"
        yield from (f"  {one_line(line)}" for line in lines[:_ALLOW_LINES])
    if report.set_aside and not report.HasField("failure"):
        yield f"Work items set aside after errors: {len(report.set_aside)}. See {log}."


def _look(report: Report, folder: Path, server: str | None) -> Iterator[str]:
    if report.states:
        # A review in the copy of a cluster's run would part the two.
        what = "see the results, and accept or reject pairs" if report.kept and not server else "see the results"
        yield f"To {what}: {command('show', folder)}"


def _next(report: Report, spec: RunSpec, folder: Path, server: str | None) -> str:
    target = spec.settings_file or spec.site.url
    same = ["--allow-writes"] * spec.site.writes.enabled + (["--server", server] if server else [])
    if report.status != RunStatus.RUN_STATUS_FINISHED:
        words = ["demo"] if spec.demo else ["crawl" if spec.map_only else "run", target]
        words += ["--recipe", report.recipe] * ((report.recipe or DEFAULT) != DEFAULT)
        at_cap = report.failure.kind == BudgetError.__name__
        higher = ["--budget", math.ceil(2 * report.budget_usd) or 1] if at_cap else []
        where = ["update", folder] if report.HasField("update") else [*words, "--out", folder]
        return f"To go on: {command(*where, *same, *higher)}"
    if report.unreplayed:
        return f"To measure how many replay: {command('replay', folder, *same)}"
    if report.kept:
        return f"Next: {command('export', folder, '--format', 'trl', '--to', folder / 'trl')}"
    if spec.map_only:
        return f"Next: {command('run', target, '--out', folder, *same)}"
    return f"No pair was kept. To check the site and the login: {command('doctor', target)}"
