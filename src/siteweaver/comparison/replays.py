"""The result of a folder's last `replay`, which holds for as long as its pairs stay the same."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from siteweaver.formats import rows
from siteweaver.runtime import FolderStore


def save_replay(folder: Path, failures: Mapping[str, str]) -> None:
    """`failures` has each pair's id, with why it failed or with nothing."""
    failed = {id_: why for id_, why in sorted(failures.items()) if why}
    row = {"replayed": len(failures), "passed": len(failures) - len(failed), "failed": failed, "of": _version(folder)}
    with FolderStore(folder).writing(rows.REPLAY_FILE) as file:
        file.write(rows.encoded(row, indent=2))


def passed_replay(folder: Path, pairs: int) -> int | None:
    """How many of the pairs passed. None if these pairs have not been measured."""
    try:
        row = json.loads((folder / rows.REPLAY_FILE).read_bytes())
        return int(row["passed"]) if (row["replayed"], row["of"]) == (pairs, _version(folder)) else None
    except FileNotFoundError, ValueError, LookupError, TypeError:
        return None


def _version(folder: Path) -> str:
    if not (path := folder / rows.PAIRS_FILE).exists():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]
