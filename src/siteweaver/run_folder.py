"""A run folder on this machine: telling it from other folders, its format version, its lock and its log."""

import json
import logging
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from siteweaver.errors import BadInputError
from siteweaver.runtime import FolderStore
from siteweaver.runtime.store import PARTIAL

FORMAT = 1
MARKER = "siteweaver.json"
_LOCK = ".siteweaver.lock"
# All that a process killed before writing the marker can leave, and what a system puts in an empty folder.
_NOT_CONTENT = {_LOCK, PARTIAL, ".DS_Store", "lost+found"}
# Long enough to outlast `status`, which takes the lock for an instant to see whether it is free.
_LOCK_WAIT_S = 0.3


def require_run(folder: Path) -> None:
    """Refuse anything but a run folder that this version can read."""
    if not folder.exists():
        raise BadInputError(f"There is no folder {folder}.")
    try:
        version = int(json.loads((folder / MARKER).read_bytes())["format"])
    except FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError:
        raise BadInputError(f"{folder} is not a run folder: it has no valid {MARKER}.") from None
    if version > FORMAT:
        raise BadInputError(
            f"{folder} was made by a newer Siteweaver (format {version}; this one reads {FORMAT}). Upgrade to open it."
        )


@contextmanager
def claimed(folder: Path, create: bool) -> Iterator[None]:
    """Hold a run folder alone. The system frees the lock when the process dies, however it dies."""
    if create and not _holds_content(folder):
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInputError(f"Cannot create the folder {folder}: {error.strerror}.") from None
    elif create and not (folder / MARKER).exists():
        what = "is a file" if folder.is_file() else "holds something other than a Siteweaver run"
        raise BadInputError(f"{folder} {what}. Choose a new or empty --out folder.")
    else:
        require_run(folder)
    try:
        lock = FileLock(folder / _LOCK).acquire(timeout=_LOCK_WAIT_S)
    except Timeout:
        raise BadInputError(f"{folder} is in use by another siteweaver command. Wait for it, or stop it.") from None
    with lock, _logging_to(folder / "errors.log"):
        shutil.rmtree(folder / PARTIAL, ignore_errors=True)
        if not (folder / MARKER).exists():
            _mark(folder, {"format": FORMAT})
        yield


def cluster_run(folder: Path) -> str:
    """The name of the cluster's run that the folder is a copy of, if it is one."""
    return str(_marks(folder).get("cluster_run", ""))


def bind(folder: Path, run: str) -> None:
    """Make a claimed folder the copy of a cluster's run. Refused if a download could overwrite other work."""
    marks, advice = _marks(folder), "Choose a new folder"
    if marks.get("cluster_run") == run and not marks.get("changed_here"):
        return
    if (folder / "store").exists():
        if marks.get("changed_here") or "cluster_run" not in marks:
            by_name = f", and give --name {marks['cluster_run']}" if "cluster_run" in marks else ""
            raise BadInputError(
                f"{folder} holds work that was done on this machine, which a cluster lacks. {advice}{by_name}."
            )
        raise BadInputError(f"{folder} is a copy of the run {marks['cluster_run']}, not of {run}. {advice}.")
    _mark(folder, {"format": marks["format"], "cluster_run": run})


def part_from_cluster(folder: Path) -> None:
    """Note that a claimed copy gets work of its own."""
    if "cluster_run" in (marks := _marks(folder)):
        _mark(folder, marks | {"changed_here": True})


def _marks(folder: Path) -> dict[str, object]:
    return dict(json.loads((folder / MARKER).read_bytes()))


def _mark(folder: Path, marks: dict[str, object]) -> None:
    with FolderStore(folder).writing(MARKER) as marker:
        marker.write(json.dumps(marks).encode() + b"\n")


def in_use(folder: Path) -> bool:
    try:
        with FileLock(folder / _LOCK, timeout=0):
            return False
    except Timeout:
        return True
    except OSError:
        # A folder that cannot be written can still be read.
        return False


def _holds_content(folder: Path) -> bool:
    return folder.exists() and (not folder.is_dir() or any(path.name not in _NOT_CONTENT for path in folder.iterdir()))


class _Log(logging.FileHandler):
    """On a full disk it loses a line, where its parent would raise an error or print a traceback."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:
        if not isinstance(sys.exception(), OSError):
            super().handleError(record)

    def close(self) -> None:
        with suppress(OSError):
            super().close()


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    """On the root logger, so that what asyncio and other libraries log stays off the terminal too."""
    handler = _Log(path, encoding="utf-8", errors="backslashreplace", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(name)s: %(message)s"))
    logging.getLogger().addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(handler)
        handler.close()
