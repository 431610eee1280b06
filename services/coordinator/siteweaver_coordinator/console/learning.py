"""What a run's training and evaluations left: loss curves, scores and failed episodes."""

import json
import math
import statistics
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass

from siteweaver.adapters import LOSS_FILE, RECORD_FILE, STAGES, adapter_folder
from siteweaver.errors import SiteweaverError
from siteweaver.formats.rows import Row
from siteweaver.runtime import RunStore

_MOST_POINTS = 400
_SMOOTHED_OVER = 0.04
"""Of the points."""


@dataclass(frozen=True)
class Curve:
    """Points run from 0 to 1 in both directions. The loss is on a logarithmic scale."""

    raw: list[tuple[float, float]]
    smooth: list[tuple[float, float]]
    ticks: list[tuple[float, float]]
    """A loss, and its height."""


def curve(losses: Sequence[float]) -> Curve | None:
    if not (losses := [loss for loss in losses if math.isfinite(loss) and loss > 0]):
        return None
    size = math.ceil(len(losses) / _MOST_POINTS)
    raw = [statistics.fmean(losses[start : start + size]) for start in range(0, len(losses), size)]
    reach = round(len(raw) * _SMOOTHED_OVER / 2)
    spans = (min(reach, n, len(raw) - 1 - n) for n in range(len(raw)))
    smooth = [statistics.fmean(raw[n - span : n + span + 1]) for n, span in enumerate(spans)]
    marks = [step * 10.0**power for power in range(-12, 6) for step in (1, 2, 5)]
    low = max((mark for mark in marks if mark <= min(raw)), default=min(raw))
    high = min((mark for mark in marks if mark > max(raw)), default=2 * max(raw))
    marks = [mark for mark in marks[:: 3 if high / low > 100 else 1] if low <= mark <= high]

    def height(loss: float) -> float:
        return math.log(loss / low) / math.log(high / low)

    def points(values: list[float]) -> list[tuple[float, float]]:
        values = values * 2 if len(values) == 1 else values
        return [(n / (len(values) - 1), height(value)) for n, value in enumerate(values)]

    return Curve(points(raw), points(smooth), [(mark, height(mark)) for mark in marks])


async def adapters(store: RunStore) -> list[tuple[Row, Curve | None]]:
    """Each stage's record, with its loss."""
    found = []
    for folder in map(adapter_folder, STAGES):
        if record := await _row(store, f"{folder}/{RECORD_FILE}"):
            found.append((record, curve((await _row(store, f"{folder}/{LOSS_FILE}")).get("loss", []))))
    return found


async def evaluations(store: RunStore) -> dict[str, Row]:
    """By what each was taken on."""
    paths = [path for path in await store.public_names("eval") if path.endswith(".json")]
    return {path.removeprefix("eval/").removesuffix(".json"): await _row(store, path) for path in paths}


async def failures(store: RunStore, on: str, skip: int = 0) -> AsyncGenerator[tuple[int, Row]]:
    """Each with its line's number, from 0. The file can be large, so take no more than is needed."""
    path, number, rest = f"eval/{on}-failures.jsonl", 0, b""
    async for chunk in store.stream_public(path):
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            if number >= skip:
                yield number, _parsed(line, path)
            number += 1


async def _row(store: RunStore, path: str) -> Row:
    return _parsed(await store.get_public(path) or b"{}", path)


def _parsed(data: bytes, path: str) -> Row:
    try:
        return dict(json.loads(data))
    except ValueError, TypeError:
        raise SiteweaverError(f"The run's file {path} is damaged. Train or evaluate again to write it.") from None
