"""The commands. Each imports its work when it is called, so that `--help` loads none of it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from siteweaver.cli.options import (
    KEEP,
    OUT,
    TARGET_HELP,
    WORKERS,
    AllowWrites,
    Budget,
    Endpoint,
    Epochs,
    Folder,
    Format,
    HeldOut,
    Json,
    MaxSamples,
    MaxStates,
    MaxTasks,
    Model,
    Name,
    Out,
    Recipe,
    Server,
    Stage,
    Target,
    Train,
    Workers,
)
from siteweaver.topology import SERVICES

if TYPE_CHECKING:
    from siteweaver.place import Place

app = typer.Typer(
    help="Turn a website into replayed training data for web agents. To see it work: siteweaver demo",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    # Typer's own tracebacks can show local variables, and so secrets.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _place(folder: Path, server: str | None) -> Place:
    from siteweaver.place import Place

    return Place(folder, server)


@app.command()
def demo(
    out: Out = Path("runs/demo"),
    max_states: MaxStates = None,
    max_tasks: MaxTasks = None,
    budget: Budget = None,
    workers: Annotated[int | None, WORKERS] = None,
    allow_writes: AllowWrites = False,
    train: Train = False,
    model: Model = None,
    recipe: Recipe = None,
    server: Server = None,
    name: Name = None,
    json: Json = False,
) -> None:
    """Run on the bundled demo site."""
    from siteweaver.cli import runs

    options = runs.Options(out, max_states, max_tasks, budget, workers, json, train, model, server, name, recipe)
    runs.demo(options, allow_writes)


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
    target: Annotated[str | None, typer.Argument(metavar="[TARGET]", help=TARGET_HELP)] = None, json: Json = False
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
    recipe: Recipe = None,
    server: Server = None,
    name: Name = None,
    json: Json = False,
) -> None:
    """Map a site."""
    from siteweaver.cli import runs

    runs.run(
        target,
        runs.Options(out, max_states, None, budget, workers, json, server=server, name=name, recipe=recipe),
        allow_writes,
        map_only=True,
    )


@app.command()
def run(
    target: Target,
    out: Annotated[Path | None, OUT] = None,
    max_states: MaxStates = None,
    max_tasks: MaxTasks = None,
    budget: Budget = None,
    workers: Annotated[int | None, WORKERS] = None,
    allow_writes: AllowWrites = False,
    train: Train = False,
    model: Model = None,
    estimate: Annotated[bool, typer.Option("--estimate", help="Only say what it would cost. Spends nothing.")] = False,
    recipe: Recipe = None,
    server: Server = None,
    name: Name = None,
    json: Json = False,
) -> None:
    """Map a site, and make prior samples and verified pairs."""
    from siteweaver.cli import runs

    if out is None and not estimate:
        raise typer.BadParameter("name the run folder, as in --out runs/first", param_hint="--out")
    options = runs.Options(
        out or Path(), max_states, max_tasks, budget, workers, json, train, model, server, name, recipe
    )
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
    server: Server = None,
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
    training.train(folders, [stage] if stage else list(Stage), settings, json, server)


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
    server: Server = None,
    json: Json = False,
) -> None:
    """Score a model, with and without the run's adapter, on held-out tasks in the live site."""
    from siteweaver.cli import evaluating

    options = evaluating.Options(
        model, endpoint, split or [HeldOut.TEST], tasks, ui_test, max_tasks, budget, workers, skip_base
    )
    evaluating.evaluate(_place(folder, server), options, json)


@app.command()
def act(
    folder: Folder,
    task: Annotated[str, typer.Argument(metavar="TASK", help="What to do, in your own words.")],
    model: Model = None,
    endpoint: Endpoint = None,
    allow_writes: Annotated[bool, typer.Option("--allow-writes", help="Send its writes. Nothing undoes them.")] = False,
    server: Server = None,
    json: Json = False,
) -> None:
    """Have the adapted agent do one task."""
    from siteweaver.cli import evaluating

    evaluating.act(_place(folder, server), task, evaluating.Options(model, endpoint), allow_writes, json)


@app.command()
def update(
    folder: Folder,
    max_states: Annotated[
        int | None, typer.Option(min=1, max=10**6, metavar="N", help="The most states to add.")
    ] = None,
    max_tasks: Annotated[int | None, typer.Option(min=1, max=10**6, metavar="N", help="The most tasks to add.")] = None,
    budget: Annotated[
        float | None, typer.Option(min=0, metavar="USD", help="The most that this update may pay.")
    ] = None,
    workers: Annotated[int | None, WORKERS] = None,
    allow_writes: AllowWrites = False,
    train: Annotated[
        bool, typer.Option("--train", help="Also train on what is new, and promote it if no worse.")
    ] = False,
    model: Model = None,
    margin: Annotated[float, typer.Option(min=0.001, max=1, metavar="SHARE", help="Of the test for promotion.")] = 0.1,
    accept_losses: Annotated[bool, typer.Option("--accept-losses", help="Go on even if most pairs fail.")] = False,
    keep: Annotated[int | None, KEEP] = None,
    server: Server = None,
    name: Name = None,
    download: Annotated[bool, typer.Option(help="With --server, copy the run to the folder afterwards.")] = True,
    json: Json = False,
) -> None:
    """Bring a run up to date with its site, and say what has changed."""
    from siteweaver.cli import updating
    from siteweaver.v1.update_pb2 import Update

    asked = Update(max_new_states=max_states or 0, max_new_tasks=max_tasks or 0, budget_usd=budget, keep=keep or 0)
    asked.accept_losses, asked.margin = accept_losses, margin
    updating.update(
        _place(folder, server), asked, updating.Options(name, workers, allow_writes, train, model, download, json)
    )


@app.command()
def versions(folder: Folder, server: Server = None, json: Json = False) -> None:
    """List the versions of a run's data and adapters."""
    from siteweaver.cli import updating

    updating.versions(_place(folder, server), json)


@app.command()
def rollback(
    folder: Folder,
    to: Annotated[int | None, typer.Option(min=1, max=10**9, metavar="N", help="By default, the one before.")] = None,
    server: Server = None,
    name: Name = None,
    json: Json = False,
) -> None:
    """Put another version of a run's data and adapters in use."""
    from siteweaver.cli import updating

    updating.rollback(_place(folder, server), to or 0, name, json)


@app.command()
def prune(
    folder: Folder, keep: Annotated[int, KEEP], server: Server = None, name: Name = None, json: Json = False
) -> None:
    """Remove a run's old versions, for good."""
    from siteweaver.cli import updating

    updating.prune(_place(folder, server), keep, name, json)


@app.command()
def status(folder: Folder, server: Server = None, json: Json = False) -> None:
    """Show a run's report."""
    from siteweaver.cli import results

    results.status(_place(folder, server), json)


@app.command()
def show(
    folder: Folder,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="On loopback. By default a free one.")] = 0,
    open_: Annotated[bool, typer.Option("--open/--no-open", help="Open it in your browser.")] = True,
) -> None:
    """Look at a run in the console, and accept or reject its pairs."""
    from siteweaver.cli import showing

    showing.show(folder, port, open_)


@app.command()
def replay(
    folder: Folder, workers: Workers = 2, allow_writes: AllowWrites = False, server: Server = None, json: Json = False
) -> None:
    """Run every kept pair again. Exits 1 if any fails."""
    from siteweaver.cli import results

    results.replay(_place(folder, server), workers, allow_writes, json)


@app.command()
def compare(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Run folders.")],
    embedding_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="For diversity: a Hugging Face model in ONNX, or its folder.")
    ] = None,
    reference: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Tasks, one a line, for NovelSum's density. By default the runs'."),
    ] = None,
    diversity: Annotated[bool, typer.Option(help="Measure it, which downloads the embedding model once.")] = True,
    json: Json = False,
) -> None:
    """Set runs side by side: coverage, yield, cost, diversity and scores."""
    from siteweaver.cli import comparing

    comparing.compare(folders, embedding_model, reference, diversity, json)


@app.command()
def export(
    folder: Folder,
    format: Annotated[Format, typer.Option(help="For a trainer, a benchmark, a trajectory viewer or pytest.")],
    to: Annotated[Path, typer.Option(metavar="FOLDER", help="A new or empty folder, or an earlier export.")],
    json: Json = False,
) -> None:
    """Write a run's data as a folder that stands alone."""
    from siteweaver.cli import exporting

    exporting.export(folder, format.value, to, json)


@app.command()
def serve(
    service: Annotated[str, typer.Argument(metavar="SERVICE", help=f"One of {', '.join(SERVICES)}.")],
    listen: Annotated[str, typer.Option(metavar="HOST:PORT", help="Where to take gRPC calls.")] = "127.0.0.1:50051",
) -> None:
    """Run one service of a cluster. Its settings come from the environment."""
    if service not in SERVICES:
        raise typer.BadParameter(f"choose one of {', '.join(SERVICES)}", param_hint="SERVICE")
    from siteweaver.cluster.serve import serve

    serve(service, listen)


@app.command()
def cluster(
    data: Annotated[Path, typer.Option(metavar="FOLDER", help="For its data, logs and secrets.")] = Path(
        "runs/cluster"
    ),
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="The coordinator's, on loopback.")] = 50051,
    executors: Annotated[int, typer.Option(min=1, max=64, metavar="N", help="Replicas of the executor.")] = 1,
) -> None:
    """Run NATS, MinIO and every service as processes on this machine."""
    from siteweaver.cli.cluster import cluster

    cluster(data, port, executors)
