"""Live progress on standard error: bars on a terminal, and occasional plain lines anywhere else."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import rich.progress
from rich.console import Console
from rich.table import Column

from siteweaver.cli.terminal import note, one_line
from siteweaver.v1.work_pb2 import Progress

_LINE_EVERY_S = 5


@contextmanager
def showing_progress() -> Iterator[Callable[[Progress], None]]:
    """Gives the function to call with each stage's latest progress."""
    console = Console(stderr=True)
    if not sys.stderr.isatty() or console.is_dumb_terminal:
        yield _Lines().show
        return
    bars = rich.progress.Progress(
        rich.progress.TextColumn("{task.description:<8}", markup=False),
        rich.progress.BarColumn(bar_width=24),
        rich.progress.MofNCompleteColumn(),
        rich.progress.TimeElapsedColumn(),
        rich.progress.TextColumn("{task.fields[detail]}", markup=False, table_column=Column(no_wrap=True, ratio=1)),
        console=console,
        expand=True,
        refresh_per_second=4,
    )
    rows: dict[str, rich.progress.TaskID] = {}

    def show(progress: Progress) -> None:
        if progress.stage not in rows:
            rows[progress.stage] = bars.add_task(progress.stage, total=progress.total, detail="")
        bars.update(
            rows[progress.stage], completed=progress.done, total=progress.total, detail=one_line(progress.detail)
        )

    with bars:
        yield show


class _Lines:
    def __init__(self) -> None:
        self._last: dict[str, tuple[str, float]] = {}

    def show(self, progress: Progress) -> None:
        line = f"{progress.stage}: {progress.done}/{progress.total} {one_line(progress.detail, 100)}".rstrip()
        last, when = self._last.get(progress.stage, ("", float("-inf")))
        if line != last and (progress.done == progress.total or time.monotonic() - when >= _LINE_EVERY_S):
            self._last[progress.stage] = line, time.monotonic()
            note(line)
