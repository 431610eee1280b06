"""Runs the Dockerfile's and docker-compose.yml's own commands without a Docker engine, and a job on the result.

Each image is made in a fresh Debian root. Each container then runs as its image's user, with a read-only root, no
capabilities, and a host name on a network that reaches nothing else. NATS and MinIO are this machine's programs.
Needs root, Linux, debootstrap, iproute2, procps, docker-compose, nats-server and minio, and about 9 GB of disk.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from dockerfile import BASE, Builder, Image, bind, inside, mount, mount_root

PROJECT = Path(__file__).resolve().parents[1]
SERVICES = sorted(path.name for path in (PROJECT / "services").iterdir())
SERVERS = {"nats": "nats-server", "minio": "minio"}
USER = 10001
Definition = dict[str, Any]


class Container:
    """One service of the compose file."""

    def __init__(self, name: str, image: Image, definition: Definition, scratch: Path) -> None:
        self.name, self.image, self.definition = name, image, definition
        self.log = scratch / f"{name}.log"
        self.root = mount_root(image, scratch / name)
        bind(scratch / "hosts", self.root, "/etc/hosts")
        if name in SERVERS:
            bind(Path(program(SERVERS[name])), self.root, f"/usr/local/bin/{SERVERS[name]}")
        temporary = [{"type": "volume", "target": target} for target in definition.get("tmpfs", [])]
        for volume in definition.get("volumes", []) + temporary:
            if volume["type"] == "bind":
                bind(Path(volume["source"]), self.root, volume["target"])
            else:
                self._mount_volume(
                    scratch / "volumes" / volume.get("source", name + volume["target"]), volume["target"]
                )
        mount("-o", "remount,bind,ro", self.root)

    def _mount_volume(self, folder: Path, target: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        # Docker gives a volume the owner of the image's folder. Without one, this does what fsGroup does in a pod.
        if (covered := self.root / target.lstrip("/")).exists():
            shutil.copymode(covered, folder)
            os.chown(folder, covered.stat().st_uid, covered.stat().st_gid)
        else:
            os.chown(folder, USER, USER)
        bind(folder, self.root, target, read_only=False)

    def spawn(self, command: Sequence[str], **streams: Any) -> subprocess.Popen[str]:
        user, group = self.image.user.split(":")
        confined = [f"--reuid={user}", f"--regid={group}", "--clear-groups", "--no-new-privs", "--bounding-set=-all"]
        network = ["nsenter", f"--net=/run/netns/{self.name}"]
        return subprocess.Popen(
            [*network, *inside(self.image, self.root), "setpriv", *confined, "--pdeathsig=KILL", *command],
            env={"HOME": "/tmp"} | self.image.env | self.definition.get("environment", {}),
            text=True,
            **streams,
        )

    def succeeds(self, *command: str) -> bool:
        return self.spawn(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).wait() == 0

    def start(self, stack: ExitStack) -> None:
        command = [*self.image.entrypoint, *(self.definition.get("command") or self.image.cmd)]
        with self.log.open("w") as log:
            self.process = stack.enter_context(self.spawn(command, stdout=log, stderr=log))
        stack.callback(self.process.kill)

    def wait_until_healthy(self, *arguments: str) -> None:
        deadline = time.monotonic() + 180
        while not self.succeeds(*self.image.healthcheck, *arguments):
            self.require(self.process.poll() is None and time.monotonic() < deadline, "did not become healthy")
            time.sleep(1)

    def zombies(self) -> list[int]:
        return [pid for pid in children(self._first()) if "State:\tZ" in Path(f"/proc/{pid}/status").read_text()]

    def stop(self) -> float:
        began = time.monotonic()
        os.kill(self._first(), signal.SIGTERM)
        self.require(self.process.wait(40) == 0, f"exited with status {self.process.returncode} after SIGTERM")
        return time.monotonic() - began

    def require(self, holds: bool, otherwise: str) -> None:
        if not holds:
            sys.exit(f"{self.log.read_text()[-4000:] if self.log.exists() else ''}\n{self.name} {otherwise}.")

    def _first(self) -> int:
        return children(self.process.pid)[0]


def children(pid: int) -> list[int]:
    listed = subprocess.run(["pgrep", "--parent", str(pid)], capture_output=True, text=True)
    return [int(child) for child in listed.stdout.split()]


def program(name: str) -> str:
    path = os.pathsep.join([str(PROJECT / ".venv/programs/bin"), os.environ["PATH"], "/usr/sbin"])
    return shutil.which(name, path=path) or sys.exit(f"{name} is not installed. Run `make check-images`.")


def compose_services(scratch: Path) -> dict[str, Definition]:
    """With secrets of its own, and none of the checkout's."""
    (scratch / "k8s").symlink_to(PROJECT / "k8s")
    subprocess.run([PROJECT / "scripts/create-env"], cwd=scratch, check=True)
    files = ["--file", str(PROJECT / "docker-compose.yml"), "--project-directory", str(scratch)]
    printed = subprocess.check_output([program("docker-compose"), *files, "config", "--format", "json"], env={})
    services: dict[str, Definition] = json.loads(printed)["services"]
    return services


def create_network(names: Sequence[str], hosts: Path) -> None:
    """A namespace for each name, all on one bridge. They vanish with this process's mounts."""
    Path("/run/netns").mkdir(exist_ok=True)
    mount("-t", "tmpfs", "tmpfs", "/run/netns")
    commands = ["netns add switch", "-n switch link add switch up type bridge"]
    lines = ["127.0.0.1 localhost"]
    for number, name in enumerate(names, 2):
        lines.append(f"10.0.0.{number} {name}")
        commands += [
            f"netns add {name}",
            f"-n switch link add port{number} up master switch type veth peer name eth0 netns {name}",
            f"-n {name} address add 10.0.0.{number}/24 dev eth0",
            f"-n {name} link set eth0 up",
            f"-n {name} link set lo up",
        ]
    for command in commands:
        subprocess.run([program("ip"), *command.split()], check=True)
    hosts.write_text("\n".join(lines) + "\n")


def create_containers(builder: Builder, scratch: Path) -> dict[str, Container]:
    definitions = compose_services(scratch)
    create_network([*definitions, "client"], scratch / "hosts")
    containers = {}
    for name in [*SERVICES, "demo"]:
        image = builder.build(definitions[name]["build"]["target"])
        containers[name] = Container(name, image, definitions[name], scratch)
    for name in SERVERS:
        containers[name] = Container(
            name, replace(builder.build(BASE), user=f"{USER}:{USER}"), definitions[name], scratch
        )
    client = {
        "environment": {"SITEWEAVER_TOKEN": definitions["coordinator"]["environment"]["SITEWEAVER_TOKEN"]},
        "volumes": [
            {"type": "volume", "target": "/tmp"},
            {"type": "bind", "source": PROJECT / "deploy/demo.toml", "target": "/demo.toml"},
        ],
    }
    containers["client"] = Container("client", containers["coordinator"].image, client, scratch)
    return containers


def check_contents(containers: dict[str, Container]) -> None:
    for name in [*SERVICES, "demo"]:
        one = containers[name]
        one.require(one.succeeds("sh", "-c", '[ "$(id -u)" != 0 ] && [ ! -w /opt ]'), "runs as root")
        one.require(one.succeeds("pip", "check"), "has packages that conflict")
        has_browser = one.succeeds("chromium-headless-shell", "--version")
        one.require(
            has_browser == (name in ("crawler", "executor")), "has Chromium" if has_browser else "lacks Chromium"
        )
        has_torch = one.succeeds("python", "-c", "import torch, siteweaver_trainer.stage")
        one.require(has_torch == (name == "trainer"), "has torch" if has_torch else "lacks torch")
    print("Only crawler and executor have Chromium, and only the trainer has torch.")


def check_start(containers: dict[str, Container], stack: ExitStack) -> None:
    for name in [*SERVICES, "demo"]:
        containers[name].start(stack)
    for name in SERVICES:
        one = containers[name]
        one.wait_until_healthy("liveness")
        one.require(not one.succeeds(*one.image.healthcheck), "is ready without NATS and MinIO")
    for name in SERVERS:
        containers[name].start(stack)
    for name in [*SERVICES, "demo"]:
        containers[name].wait_until_healthy()
    print("Every service is alive before NATS and MinIO start, and ready only after.")


def check_job(containers: dict[str, Container]) -> None:
    command = "siteweaver run /demo.toml --server coordinator:50051 --out /tmp/run --max-states 15 --max-tasks 6 --json"
    job = containers["client"].spawn(["timeout", "600", *command.split()], stdout=subprocess.PIPE)
    printed, _ = job.communicate()
    containers["coordinator"].require(job.returncode == 0, "did not finish the job")
    report = json.loads(printed)
    containers["coordinator"].require(report["kept"] > 0, "kept no pair")
    print(f"A job on the demo site mapped {report['states']} states and kept {report['kept']} pairs.")


def check_stop(containers: dict[str, Container]) -> None:
    for name in [*SERVICES, "demo"]:
        one = containers[name]
        one.require(not one.zombies(), "has orphans that nothing reaped")
        print(f"{name} stopped {one.stop():.1f} s after SIGTERM.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=Path("/var/cache/siteweaver-images"), help="keeps the layers")
    parser.add_argument("--share", type=Path, action="append", default=[], help="a path that PIP_* variables name")
    options = parser.parse_args()
    if os.geteuid() != 0:
        sys.exit("This needs root, to mount the images.")
    os.umask(0o022)
    options.cache.mkdir(parents=True, exist_ok=True)
    if not (scratch := os.environ.get("CHECK_IMAGES_SCRATCH")):
        # The rest runs in a mount namespace, so that nothing is still mounted when this folder is removed.
        with tempfile.TemporaryDirectory(dir=options.cache.resolve()) as folder:
            again = ["unshare", "--mount", sys.executable, *sys.argv]
            sys.exit(subprocess.run(again, env=os.environ | {"CHECK_IMAGES_SCRATCH": folder}).returncode)
    containers = create_containers(Builder(PROJECT, options.cache.resolve(), options.share), Path(scratch))
    check_contents(containers)
    with ExitStack() as stack:
        check_start(containers, stack)
        check_job(containers)
        check_stop(containers)


if __name__ == "__main__":
    main()
