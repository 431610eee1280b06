"""Reads what a stage learns from: the `train` split of each run's public files."""

import json
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from siteweaver.errors import BadInputError
from siteweaver.formats.examples import STAGE_FILES, examples
from siteweaver.formats.messages import Exchange
from siteweaver.formats.rows import REPORT_FILE, encoded
from siteweaver.runtime import RunStore
from siteweaver.runtime.run_store import digest

_OLD_FOR_EACH_NEW = 3


@dataclass(frozen=True)
class Source:
    """One run's examples, whose images are blob keys."""

    store: RunStore
    site: str
    examples: list[Exchange]


async def read_sources(stores: Sequence[RunStore], stage: str, most: int) -> list[Source]:
    """With `most`, the examples are chosen by their hashes: the same each time, and from all over the runs."""
    sources = [Source(store, await _site(store), await _train_split(store, stage)) for store in stores]
    for number, source in enumerate(sources, 1):
        if not source.examples:
            which = f"Run {number} of {len(sources)}" if len(sources) > 1 else "The run"
            raise BadInputError(
                f"{which} has nothing for the {stage} stage: no row of its {STAGE_FILES[stage]} is in the train split. "
                "`siteweaver run` makes them, and makes more with a higher --max-states or --max-tasks."
            )
    if not most:
        return sources
    places = [(hashed(one), run, at) for run, source in enumerate(sources) for at, one in enumerate(source.examples)]
    chosen = {(run, at) for _, run, at in sorted(places)[:most]}
    return [
        replace(source, examples=[one for at, one in enumerate(source.examples) if (run, at) in chosen])
        for run, source in enumerate(sources)
    ]


async def copy_images(sources: Sequence[Source], folder: Path) -> None:
    for source in sources:
        for key in {key for example in source.examples for key in example.images}:
            (folder / key).write_bytes(await source.store.get_blob(key))


def hashed(example: Exchange) -> str:
    """Of what is learnt from it. A weight of one is left out, as it is in the hashes that adapters have stored."""
    learnt = {"prompt": example.prompt, "completion": example.completion, "images": example.images}
    return digest(encoded(learnt if example.weight == 1 else learnt | {"weight": example.weight}))


async def _train_split(store: RunStore, stage: str) -> list[Exchange]:
    name = STAGE_FILES[stage]
    found = []
    for number, line in enumerate((await store.get_public(name) or b"").splitlines(), 1):
        try:
            found += [
                replace(example, images=[PurePosixPath(image).name for image in example.images])
                for split, example in examples(stage, [json.loads(line)] if line.strip() else [])
                if split == "train"
            ]
        except (ValueError, LookupError, TypeError) as error:
            raise BadInputError(
                f"{name}, line {number}, is not a row that Siteweaver wrote ({type(error).__name__}: {error}). "
                "Mend it, or run the run's command again."
            ) from error
    return found


async def _site(store: RunStore) -> str:
    """The host alone: a model card is made to be shared."""
    try:
        return str(urlsplit(json.loads(await store.get_public(REPORT_FILE) or b"")["url"]).hostname)
    except ValueError, LookupError, TypeError:
        return "unknown"


def new_with_old(sources: Sequence[Source], seen: Container[str]) -> list[Source]:
    """What an adapter has not seen, with some that it has, so that it forgets less. Empty if nothing is new."""
    hashes = [hashed(example) for source in sources for example in source.examples]
    if not (new := [one for one in hashes if one not in seen]):
        return []
    # Other old ones for each set of new ones.
    salt = digest("".join(new).encode())
    old = sorted((one for one in hashes if one in seen), key=lambda one: digest((salt + one).encode()))
    chosen = {*new, *old[: _OLD_FOR_EACH_NEW * len(new)]}
    return [replace(source, examples=[one for one in source.examples if hashed(one) in chosen]) for source in sources]
