"""The `train` command."""

import json
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from siteweaver.cli.connection import RUN, complete, connected
from siteweaver.cli.progress import showing_progress
from siteweaver.cli.run_folder import claimed
from siteweaver.cli.terminal import note, say, say_json
from siteweaver.errors import BadInputError
from siteweaver.formats.rows import Row
from siteweaver.runtime import FolderStore, embedded, installed_services
from siteweaver.runtime.store import MountedStore
from siteweaver.v1.coordinator_pb2 import GetRunRequest, StopRunRequest
from siteweaver.v1.trainer_pb2 import TrainingSettings, TrainRequest
from siteweaver.v1.trainer_pb2_grpc import TrainerServiceStub
from siteweaver.v1.work_pb2 import Progress


def train(folders: Sequence[Path], stages: Sequence[str], settings: TrainingSettings, as_json: bool) -> None:
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise BadInputError("A run folder is named twice. Name each once.")
    with ExitStack() as stack:
        for folder in folders:
            stack.enter_context(claimed(folder, create=False))
            complete(_write_public_files(folder))
        trained = complete(train_stages(folders[0], stages, settings, folders[1:]))
    if as_json:
        say_json(trained)
    else:
        for stage, record in trained.items():
            say(
                f"{folders[0] / 'adapters' / stage}: {record['model']}, {record['samples']} samples, "
                f"{record['updates']} updates, loss {record['first_loss']:.3f} to {record['last_loss']:.3f}"
            )


async def train_stages(
    folder: Path, stages: Sequence[str], settings: TrainingSettings, more: Sequence[Path] = ()
) -> dict[str, Row]:
    """Train in order, showing progress, and give each adapter's `training.json`. The caller holds the folders."""
    others = {f"run-{number}": FolderStore(other) for number, other in enumerate(more, 2)}
    trained = {}
    async with embedded(MountedStore(FolderStore(folder), others), installed_services("trainer"), 0) as runtime:
        trainer = TrainerServiceStub(runtime.context.channel("trainer"))
        told = set()
        with showing_progress() as show:
            for stage in map(str, stages):
                async for news in trainer.Train(
                    TrainRequest(run=RUN, stage=stage, settings=settings, more_runs=others)
                ):
                    if not news.note:
                        detail = f"loss {news.loss:.3f}" if news.step else ""
                        show(Progress(stage=stage, done=news.step, total=news.steps, detail=detail))
                    elif news.note not in told:
                        told.add(news.note)
                        note(news.note)
                trained[stage] = json.loads((folder / "adapters" / stage / "training.json").read_bytes())
    return trained


async def _write_public_files(folder: Path) -> None:
    """The trainer reads them, and a run that was killed never got to write them."""
    async with connected(folder, "coordinator") as (coordinator, _):
        if (await coordinator.GetRun(GetRunRequest(run=RUN))).HasField("spec"):
            await coordinator.StopRun(StopRunRequest(run=RUN))
