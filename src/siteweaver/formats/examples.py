"""The rows of a run's public files as training examples, for the exports and the trainer alike."""

from collections.abc import Iterable, Iterator

from siteweaver.formats.messages import Exchange, render_exchange, render_step
from siteweaver.formats.rows import PAIRS_FILE, PRIOR_FILE, Row, row_action

STAGE_FILES = {"prior": PRIOR_FILE, "agent": PAIRS_FILE}


def examples(stage: str, rows: Iterable[Row]) -> Iterator[tuple[str, Exchange]]:
    """Each example in the rows of a stage's file, with its split."""
    for row in rows:
        if stage == "prior":
            yield row["split"], render_exchange(row["images"], row["prompt"], row["completion"])
        else:
            yield from ((row["split"], exchange) for exchange in _steps(row))


def _steps(pair: Row) -> Iterator[Exchange]:
    actions = [row_action(step["action"]) for step in pair["steps"]]
    for index, step in enumerate(pair["steps"]):
        yield render_step(
            task=pair["task"],
            history=actions[:index],
            url=step["url"],
            tree=step["tree"],
            screenshot=step["screenshot"],
            reasoning=step["reasoning"],
            action=actions[index],
        )
