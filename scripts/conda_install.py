"""Adds conda-forge packages to a folder, with no conda installed: conda_install.py FOLDER PACKAGE..."""

import asyncio
import sys
from pathlib import Path

import rattler


async def install(folder: Path, packages: list[str], seen_as: str | None = None) -> None:
    """`seen_as` is the folder's path for the programs, where they will run in another root."""
    present = [rattler.PrefixRecord.from_path(path).name.normalized for path in folder.glob("conda-meta/*.json")]
    system = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], [*present, *packages], virtual_packages=system)
    await rattler.install(records, folder, show_progress=False, alternative_target_prefix=seen_as)


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]).absolute(), sys.argv[2:]))
