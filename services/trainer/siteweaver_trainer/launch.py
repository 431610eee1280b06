"""Runs the training loop."""

from collections.abc import AsyncGenerator

from siteweaver_trainer.job import Job, News
from siteweaver_trainer.lane import in_lane
from siteweaver_trainer.loop import fit


async def launch(job: Job, processes: int) -> AsyncGenerator[News, None]:
    training = fit(job)
    try:
        while news := await in_lane(lambda: next(training, None)):
            yield news
    finally:
        await in_lane(training.close)
