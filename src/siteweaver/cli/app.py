"""The commands and their options. Each imports its work when it is called, so that `--help` loads none of it."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(
    help="Turn a website into replayed training data for web agents. To see it work: siteweaver demo",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # Typer's own tracebacks can show local variables, and so secrets.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


class Format(StrEnum):
    TRL = "trl"


class Stage(StrEnum):
    PRIOR = "prior"
    AGENT = "agent"


class HeldOut(StrEnum):
    TEST = "test"
    VALIDATION = "validation"


def _limit(what: str) -> object:
    return typer.Option(min=1, max=1_000_000, metavar="N", help=f"The most {what}. A resumed run keeps its limit.")


_TARGET_HELP = "An address or a site.toml."
Target = Annotated[str, typer.Argument(metavar="TARGET", help=_TARGET_HELP)]
Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A run folder.")]
_OUT = typer.Option(metavar="DIR", help="The run folder. Running again resumes it.")
Out = Annotated[Path, _OUT]
MaxStates = Annotated[int | None, _limit("states to map")]
MaxTasks = Annotated[int | None, _limit("tasks to try")]
Budget = Annotated[
    float | None,
    typer.Option(min=0, metavar="USD", help="The most to pay teachers over the whole run. A resumed run keeps it."),
]
_WORKERS = typer.Option(min=1, max=64, metavar="N", help="Tasks in a browser at once.")
Workers = Annotated[int, _WORKERS]
AllowWrites = Annotated[bool, typer.Option("--allow-writes", help="Send writes. Needs a reset in site.toml.")]
Model = Annotated[str | None, typer.Option(metavar="NAME", help="The student: a Hugging Face model, or its folder.")]
Endpoint = Annotated[str | None, typer.Option(metavar="URL", help="An OpenAI-compatible server that runs the model.")]
Train = Annotated[bool, typer.Option("--train", help="Also train both adapters, and evaluate the agent.")]
Epochs = Annotated[int | None, typer.Option(min=1, max=1000, metavar="N", help="Passes over the samples.")]
MaxSamples = Annotated[int | None, typer.Option(min=1, max=10**9, metavar="N", help="The most to train a stage on.")]
Json = Annotated[bool, typer.Option("--json", help="Print the report alone, as JSON.")]


@app.command()
def demo(
    out: Out = Path("runs/demo"),
    max_states: MaxStates = None,
    max_tasks: MaxTasks = None,
    budget: Budget = None,
    workers: Workers = 2,
    allow_writes: AllowWrites = False,
    train: Train = False,
    model: Model = None,
    json: Json = False,
) -> None:
    """Run on the bundled demo site."""
    from siteweaver.cli import runs

    runs.demo(runs.Options(out, max_states, max_tasks, budget, workers, json, train, model), allow_writes)


@app.command()
def init(
    url: Annotated[str, typer.Argument(metavar="URL", help="The site's address.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")] = Path("site.toml"),
) -> None:
    """Write a commented site.toml."""
    from siteweaver.cli import preparing

    preparing.init(url, out)


@app.command()
def login(
    target: Target,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Where to save the login.")] = None,
) -> None:
    """Log in by hand in a window, and save that login."""
    from siteweaver.cli import preparing

    preparing.login(target, out)


@app.command()
def doctor(
    target: Annotated[str | None, typer.Argument(metavar="[TARGET]", help=_TARGET_HELP)] = None, json: Json = False
) -> None:
    """Check the browser, the site, the login and the teachers."""
    from siteweaver.cli import preparing

    preparing.doctor(target, json)


@app.command()
def crawl(
    target: Target,
    out: Out,
    max_states: MaxStates = None,
    budget: Budget = None,
    workers: Workers = 2,
    allow_writes: AllowWrites = False,
    json: Json = False,
) -> None:
    """Map a site."""
    from siteweaver.cli import runs

    runs.run(target, runs.Options(out, max_states, None, budget, workers, json), allow_writes, map_only=True)


@app.command()
def run(
    target: Target,
    out: Annotated[Path | None, _OUT] = None,
    max_states: MaxStates = None,
    max_tasks: MaxTasks = None,
    budget: Budget = None,
    workers: Annotated[int | None, _WORKERS] = None,
    allow_writes: AllowWrites = False,
    train: Train = False,
    model: Model = None,
    estimate: Annotated[bool, typer.Option("--estimate", help="Only say what it would cost. Spends nothing.")] = False,
    json: Json = False,
) -> None:
    """Map a site, and make prior samples and verified pairs."""
    from siteweaver.cli import runs

    if out is None and not estimate:
        raise typer.BadParameter("name the run folder, as in --out runs/first", param_hint="--out")
    options = runs.Options(out or Path(), max_states, max_tasks, budget, workers, json, train, model)
    if estimate:
        runs.estimate(target, options, allow_writes)
    else:
        runs.run(target, options, allow_writes, map_only=False)


@app.command()
def train(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Run folders. The first takes the adapters.")],
    stage: Annotated[Stage | None, typer.Option(help="Train this stage alone.")] = None,
    model: Model = None,
    epochs: Epochs = None,
    max_samples: MaxSamples = None,
    learning_rate: Annotated[float | None, typer.Option(min=0, max=1, metavar="RATE", help="At its peak.")] = None,
    batch_size: Annotated[int | None, typer.Option(min=1, max=65536, metavar="N", help="Samples an update.")] = None,
    json: Json = False,
) -> None:
    """Fine-tune a model on a run: on its prior samples, and then on its pairs."""
    from siteweaver.cli import training
    from siteweaver.v1.trainer_pb2 import TrainingSettings

    settings = TrainingSettings(
        model=model or "",
        epochs=epochs or 0,
        max_samples=max_samples or 0,
        learning_rate=learning_rate or 0,
        batch_size=batch_size or 0,
    )
    training.train(folders, [stage] if stage else list(Stage), settings, json)


@app.command("eval")
def evaluate(
    folder: Folder,
    model: Model = None,
    endpoint: Endpoint = None,
    split: Annotated[list[HeldOut] | None, typer.Option(help="The pairs to use. May be given twice.")] = None,
    tasks: Annotated[Path | None, typer.Option(metavar="FILE", help="Use a WebArena task file instead.")] = None,
    ui_test: Annotated[bool, typer.Option("--ui-test", help="Ask questions about the interface instead.")] = False,
    skip_base: Annotated[bool, typer.Option("--skip-base", help="Score the adapter alone.")] = False,
    max_tasks: Annotated[int | None, typer.Option(min=1, max=10**6, metavar="N", help="Use only the first.")] = None,
    budget: Budget = None,
    workers: Workers = 2,
    json: Json = False,
) -> None:
    """Score a model, with and without the run's adapter, on held-out tasks in the live site."""
    from siteweaver.cli import evaluating

    options = evaluating.Options(
        model, endpoint, split or [HeldOut.TEST], tasks, ui_test, max_tasks, budget, workers, skip_base
    )
    evaluating.evaluate(folder, options, json)


@app.command()
def act(
    folder: Folder,
    task: Annotated[str, typer.Argument(metavar="TASK", help="What to do, in your own words.")],
    model: Model = None,
    endpoint: Endpoint = None,
    allow_writes: Annotated[bool, typer.Option("--allow-writes", help="Send its writes. Nothing undoes them.")] = False,
    json: Json = False,
) -> None:
    """Have the adapted agent do one task."""
    from siteweaver.cli import evaluating

    evaluating.act(folder, task, evaluating.Options(model, endpoint), allow_writes, json)


@app.command()
def status(folder: Folder, json: Json = False) -> None:
    """Show a run's report."""
    from siteweaver.cli import results

    results.status(folder, json)


@app.command()
def replay(folder: Folder, workers: Workers = 2, allow_writes: AllowWrites = False, json: Json = False) -> None:
    """Run every kept pair again. Exits 1 if any fails."""
    from siteweaver.cli import results

    results.replay(folder, workers, allow_writes, json)


@app.command()
def export(
    folder: Folder,
    format: Annotated[Format, typer.Option(help="The trainer's format.")],
    to: Annotated[Path, typer.Option(metavar="FOLDER", help="A new or empty folder, or an earlier export.")],
    json: Json = False,
) -> None:
    """Write a run's data for a trainer."""
    from siteweaver.cli import results

    results.export(folder, to, json)
