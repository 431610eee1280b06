"""Carries out a Dockerfile with overlay mounts and namespaces, for machines that have no Docker engine.

It knows only the instructions that our Dockerfile uses, and needs root in a mount namespace of its own.
"""

import asyncio
import hashlib
import json
import os
import shlex
import shutil
import ssl
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from conda_install import install

_PYTHON = (Path(__file__).parents[1] / ".python-version").read_text().strip()
BASE = f"python:{_PYTHON}-slim-bookworm"


@dataclass(frozen=True)
class Image:
    layers: tuple[Path, ...]
    """The topmost comes first."""
    env: dict[str, str] = field(default_factory=lambda: {"PATH": "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"})
    user: str = "0:0"
    workdir: str = "/"
    entrypoint: Sequence[str] = ()
    cmd: Sequence[str] = ()
    healthcheck: Sequence[str] = ()


def stages(dockerfile: Path) -> dict[str, list[tuple[str, str]]]:
    """Each stage's instructions, of which the first is its FROM."""
    lines = (line for line in dockerfile.read_text().splitlines() if line.strip() and not line.startswith("#"))
    found: dict[str, list[tuple[str, str]]] = {}
    for line in "\n".join(lines).replace("\\\n", "").splitlines():
        word, rest = line.split(None, 1)
        if word == "FROM":
            rest, _, name = rest.split()
            steps = found[name] = []
        steps.append((word, rest))
    return found


def mount(*arguments: str | Path) -> None:
    subprocess.run(["mount", *arguments], check=True)


def bind(source: Path, root: Path, target: str, *, read_only: bool = True) -> None:
    point = root / target.lstrip("/")
    point.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        point.mkdir(exist_ok=True)
    elif not point.exists():
        point.touch()
    mount("--bind", "-o", "ro" if read_only else "rw", source, point)


def mount_root(image: Image, scratch: Path) -> Path:
    """Mount the image under `scratch`, with its changes going to `scratch/upper`."""
    root = scratch / "root"
    for name in ("root", "upper", "work"):
        (scratch / name).mkdir(parents=True)
    lower = ":".join(map(str, image.layers))
    mount("-t", "overlay", "overlay", "-o", f"lowerdir={lower},upperdir={scratch}/upper,workdir={scratch}/work", root)
    for folder in ("dev", "run"):
        mount("-t", "tmpfs", "-o", "mode=755", "tmpfs", root / folder)
    for device in ("null", "zero", "random", "urandom"):
        bind(Path("/dev", device), root, f"/dev/{device}", read_only=False)
    (root / "dev/fd").symlink_to("/proc/self/fd")
    (root / "dev/shm").mkdir()
    mount("-t", "tmpfs", "-o", "size=64m", "tmpfs", root / "dev/shm")
    bind(Path("/sys"), root, "/sys")
    return root


def inside(image: Image, root: Path) -> list[str]:
    """What goes before a command to make it process 1 of that root."""
    return ["unshare", "--pid", "--kill-child", "--mount-proc", f"--root={root}", f"--wd={image.workdir}"]


class Builder:
    """Keeps each step's layer in `cache`, as Docker does."""

    def __init__(self, context: Path, cache: Path, shared: Sequence[Path]) -> None:
        self._context, self._cache, self._shared = context, cache, shared
        self._stages = stages(context / "Dockerfile")

    def build(self, target: str) -> Image:
        if target == BASE:
            return Image((self._debian(),))
        (_, parent), *steps = self._stages[target]
        image = self.build(parent)
        for word, rest in steps:
            image = self._step(image, word, rest)
        return image

    def _debian(self) -> Path:
        """With conda-forge's Python where Docker's image has its own."""
        root, partial = self._cache / f"python-{_PYTHON}", self._cache / "partial"
        if not root.exists():
            shutil.rmtree(partial, ignore_errors=True)
            subprocess.run(["debootstrap", "--variant=minbase", "bookworm", partial], check=True)
            # Docker's image also has the security archive, which is where Chromium's releases go.
            sources = partial / "etc/apt/sources.list"
            mirror = sources.read_text().split()[1]
            sources.write_text(f"deb {mirror} bookworm main\ndeb {mirror}-security bookworm-security main\n")
            asyncio.run(install(partial / "usr/local", [f"python={_PYTHON}"], seen_as="/usr/local"))
            partial.rename(root)
        return root

    def _step(self, image: Image, word: str, rest: str) -> Image:
        match word:
            case "RUN" | "COPY":
                return replace(image, layers=(self._layer(image, word, rest), *image.layers))
            case "WORKDIR":
                return replace(self._step(image, "RUN", f"mkdir -p {rest}"), workdir=rest)
            case "ENV":
                return replace(image, env=image.env | dict(pair.split("=", 1) for pair in shlex.split(rest)))
            case "USER":
                return replace(image, user=rest)
            case "ENTRYPOINT":
                return replace(image, entrypoint=json.loads(rest))
            case "CMD":
                return replace(image, cmd=json.loads(rest))
            case "HEALTHCHECK":
                return replace(image, healthcheck=json.loads(rest.partition(" CMD ")[2]))
            case "EXPOSE":
                return image
        raise SystemExit(f"scripts/dockerfile.py does not know the instruction {word}.")

    def _layer(self, image: Image, word: str, rest: str) -> Path:
        sources = self._sources(rest) if word == "COPY" else []
        key = hashlib.sha256(repr((image, word, rest)).encode())
        for source in sources:
            for file in _files(source):
                key.update(bytes(file.relative_to(source)) + file.read_bytes())
        layer = self._cache / key.hexdigest()[:12]
        if layer.exists():
            return layer
        print(word, " ".join(rest.split()), flush=True)
        with tempfile.TemporaryDirectory(dir=self._cache) as scratch:
            root = mount_root(image, Path(scratch))
            try:
                if word == "RUN":
                    self._run(image, root, rest)
                else:
                    _copy(sources, root / Path(image.workdir, rest.split()[-1]).relative_to("/"))
            finally:
                subprocess.run(["umount", "--recursive", root], check=True)
            Path(scratch, "upper").rename(layer)
        return layer

    def _sources(self, arguments: str) -> list[Path]:
        names = arguments.split()[:-1]
        if not names[0].startswith("--from="):
            return [self._context / name for name in names]
        # Only a stage's last step is ever copied from.
        top = self.build(names[0].removeprefix("--from=")).layers[0]
        return [top / name.lstrip("/") for name in names[1:]]

    def _run(self, image: Image, root: Path, command: str) -> None:
        if image.user != "0:0":
            raise SystemExit("scripts/dockerfile.py cannot RUN after USER.")
        # This machine's way to its package index, which a build's own network would provide.
        env = {name: value for name, value in os.environ.items() if name.lower().startswith(("pip_", "http", "no_p"))}
        bind(Path("/etc/resolv.conf"), root, "/etc/resolv.conf")
        if authorities := ssl.get_default_verify_paths().cafile:
            bind(Path(authorities), root, "/run/authorities.pem")
            env["PIP_CERT"] = "/run/authorities.pem"
        for path in self._shared:
            bind(path, root, str(path))
        subprocess.run([*inside(image, root), "sh", "-c", command], env=env | image.env, check=True)


def _files(source: Path) -> list[Path]:
    found = sorted(source.rglob("*")) if source.is_dir() else [source]
    return [path for path in found if not path.is_dir()]


def _copy(sources: Sequence[Path], target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for source in sources:
        if source.is_dir():
            shutil.copytree(source, target, dirs_exist_ok=True)
        else:
            shutil.copy(source, target)
