"""One stage of training, from a run's files to its adapter."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

import jinja2

from siteweaver.adapters import CARD_FILE, CONFIG_FILE, LOSS_FILE, SEEN_FILE, WEIGHTS_FILE, candidate
from siteweaver.errors import BadInputError
from siteweaver.formats.rows import encoded
from siteweaver.runtime import RunStore
from siteweaver.runtime.run_store import digest
from siteweaver.v1.trainer_pb2 import TrainingSettings, TrainResponse
from siteweaver_trainer import hardware, models
from siteweaver_trainer.data import Source, copy_images, hashed, new_with_old, read_sources
from siteweaver_trainer.job import Job, Outcome, recipe_for, require_stage
from siteweaver_trainer.lane import in_lane
from siteweaver_trainer.launch import launch
from siteweaver_trainer.scratch import scratch_folder
from siteweaver_trainer.shelf import Record, Shelf, SiteShare

_CARD = jinja2.Environment(
    loader=jinja2.PackageLoader("siteweaver_trainer", "."),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
).get_template("card.jinja")


async def train_stage(
    stores: Sequence[RunStore], stage: str, settings: TrainingSettings, as_candidate: bool = False
) -> AsyncGenerator[TrainResponse]:
    """The first store takes the adapter. A candidate starts from the stage's own, and the agent from the prior one."""
    require_stage(stage)
    shelf = Shelf(stores[0], candidate(stage) if as_candidate else stage)
    start_shelf = Shelf(stores[0], stage if as_candidate else "prior")
    start = await start_shelf.record() if as_candidate or stage == "agent" else None
    recipe = recipe_for(stage, settings, start.recipe if start and as_candidate else None)
    processes = hardware.processes()
    sources = await read_sources(stores, stage, settings.max_samples)
    seen = await start_shelf.seen() if as_candidate else set()
    if as_candidate and not (sources := new_with_old(sources, seen)):
        yield TrainResponse(note=f"The {stage} adapter has seen every sample.", nothing_new=True)
        return
    model = models.located(settings.model) if settings.model else await start_shelf.model(start) if start else ""
    if not hardware.has_gpu():
        chosen = model or models.default_model()
        yield TrainResponse(note=f"There is no GPU, so training {models.public_name(chosen)} on the CPU.")
    model = model or models.default_model()
    if start and start.model != models.public_name(model):
        raise BadInputError(
            f"The {stage} stage continues from the {start.stage} adapter, which was trained on {start.model}. "
            f"To use {models.public_name(model)}, train both stages."
        )
    if stage == "agent" and not start:
        yield TrainResponse(note="The run has no prior adapter, so the agent stage starts from the base model.")
    options = start.image_options if start else await in_lane(models.image_options, model)
    examples = [example for source in sources for example in source.examples]
    made_from = {
        "model": [models.public_name(model), models.version(model), options],
        "recipe": recipe.model_dump(),
        "start": start and start.weights,
        "examples": [hashed(example) for example in examples],
    }
    inputs = digest(encoded(made_from))
    if await shelf.holds(inputs):
        await shelf.remember_model(model)
        yield TrainResponse(note=f"The {stage} adapter is up to date.")
        return
    await in_lane(models.require_fit, model, True, processes)

    with scratch_folder() as folder:
        job = Job(model=model, image_options=options, recipe=recipe, examples=examples, folder=folder)
        await copy_images(sources, job.folder)
        if start:
            job.start.write_bytes(await start_shelf.weights(start))
        if checkpoint := await shelf.checkpoint(inputs):
            job.checkpoint.write_bytes(checkpoint)
            del checkpoint
        elif checkpoint is not None:
            yield TrainResponse(note=f"The {stage} stage's checkpoint is damaged, so it starts again.")
        async with aclosing(launch(job, processes)) as training:
            async for news in training:
                if news.checkpointed:
                    await shelf.keep_checkpoint(inputs, job.checkpoint.read_bytes())
                elif news.outcome:
                    await _publish(shelf, job, news.outcome, sources, inputs, seen)
                elif news.steps or news.note:
                    yield TrainResponse(step=news.step, steps=news.steps, loss=news.loss, note=news.note)


async def _publish(
    shelf: Shelf, job: Job, outcome: Outcome, sources: Sequence[Source], inputs: str, seen: set[str]
) -> None:
    files = {name: (job.adapter / name).read_bytes() for name in (WEIGHTS_FILE, CONFIG_FILE)}
    record = Record(
        stage=shelf.stage,
        model=models.public_name(job.model),
        image_options=job.image_options,
        recipe=job.recipe,
        continues=job.start.exists(),
        sites=[SiteShare(site=source.site, samples=len(source.examples)) for source in sources],
        updates=len(outcome.losses),
        first_loss=outcome.losses[0],
        last_loss=outcome.losses[-1],
        unreplayed=sum(not example.replayed for example in job.examples),
        weighted=len({example.weight for example in job.examples}) > 1,
        inputs=inputs,
        weights=digest(files[WEIGHTS_FILE]),
        **outcome.model_dump(exclude={"losses"}),
    )
    files[LOSS_FILE] = encoded({"loss": outcome.losses}, indent=2)
    files[SEEN_FILE] = "".join(f"{one}\n" for one in sorted(seen.union(map(hashed, job.examples)))).encode()
    files[CARD_FILE] = _CARD.render(record=record).encode()
    await shelf.publish(record, job.model, files)
