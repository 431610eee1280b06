"""The cluster's topology as plain processes on loopback, for `siteweaver cluster`, the tests and the benchmarks."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from siteweaver.cluster.settings import address_variable
from siteweaver.errors import SiteweaverError
from siteweaver.topology import SERVICES

SERVERS = {"nats": "nats-server", "minio": "minio"}
_START_S = 120
_STOP_S = 40


def find_program(name: str) -> str | None:
    """On PATH, or where `make cluster` and Debian put it."""
    folders = [os.environ.get("PATH", ""), os.path.join(sys.prefix, "programs", "bin"), "/usr/sbin"]
    return shutil.which(name, path=os.pathsep.join(folders))


class LocalCluster:
    """Its folder keeps the data, the logs and the secrets. A process is named as its service, and `executor-2`."""

    def __init__(
        self,
        folder: Path,
        replicas: Mapping[str, int] | None = None,
        environment: Mapping[str, str] | None = None,
        port: int = 0,
    ) -> None:
        self.folder = folder.absolute()
        counts = dict.fromkeys(SERVICES, 1) | dict(replicas or {})
        self.services = {f"{name}-{n + 1}" if n else name: name for name in SERVICES for n in range(counts[name])}
        self.ports = free_ports([*SERVERS, *self.services, "console"])
        self.ports["coordinator"] = port or self.ports.get("coordinator", 0)
        self.processes: dict[str, subprocess.Popen[bytes]] = {}
        (self.folder / "logs").mkdir(parents=True, exist_ok=True)
        self.folder.chmod(0o700)
        if not (kept := self.folder / "secrets.json").exists():
            kept.write_text(json.dumps({name: secrets.token_hex(16) for name in ("token", *SERVERS)}))
        self._secrets: dict[str, str] = json.loads(kept.read_bytes())
        self.token = self._secrets["token"]
        self.environment = {
            "SITEWEAVER_SECRETS_DIR": str(self.folder / "sites"),
            **os.environ,
            "SITEWEAVER_TOKEN": self.token,
            "SITEWEAVER_NATS_URL": f"nats://{self._secrets['nats']}@{self.address('nats')}",
            "SITEWEAVER_S3_URL": f"http://{self.address('minio')}/siteweaver",
            "SITEWEAVER_CONSOLE_LISTEN": self.address("console"),
            "AWS_ACCESS_KEY_ID": "siteweaver",
            "AWS_SECRET_ACCESS_KEY": self._secrets["minio"],
            **{address_variable(service): self._target(service) for service in set(self.services.values())},
            **(environment or {}),
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop(*(name for name in self.processes if name not in SERVERS))
        self.stop(*self.processes)

    def address(self, name: str = "coordinator") -> str:
        return f"127.0.0.1:{self.ports[name]}"

    def log(self, name: str) -> Path:
        return self.folder / "logs" / f"{name}.log"

    def up(self) -> Self:
        """Start everything that is not running, and wait until every service is ready."""
        self.start(*(name for name in (*SERVERS, *self.services) if name not in self.processes))
        for name in self.services:
            self.wait_until_ready(name)
        return self

    def start(self, *names: str) -> None:
        for name in names:
            command, environment = self._command(name)
            with self.log(name).open("ab") as log:
                # A session of its own, so that Ctrl-C reaches it through `stop` alone, and in order.
                self.processes[name] = subprocess.Popen(
                    command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
                )

    def stop(self, *names: str, how: int = signal.SIGTERM) -> None:
        stopping = [self.processes.pop(name) for name in names]
        for process in stopping:
            process.send_signal(how)
        for process in stopping:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_STOP_S)
            # And whatever it left, as a container's end would.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def require_running(self) -> None:
        for name, process in self.processes.items():
            if process.poll() is not None:
                last = "".join(self.log(name).read_text("utf-8", "replace").strip().splitlines()[-1:])
                raise SiteweaverError(f"The {name} has exited: {last}\nIts log is {self.log(name)}.")

    def wait_until_ready(self, name: str) -> None:
        deadline = time.monotonic() + _START_S
        while time.monotonic() < deadline:
            self.require_running()
            with suppress(grpc.RpcError), self._channel(name) as channel:
                health: Any = HealthStub(channel)
                if health.Check(HealthCheckRequest(), timeout=5).status == HealthCheckResponse.SERVING:
                    return
            time.sleep(0.1)
        raise SiteweaverError(f"The {name} is not ready after {_START_S} s. Its log is {self.log(name)}.")

    def _channel(self, name: str) -> grpc.Channel:
        options = [("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1)]
        if not self.environment.get("SITEWEAVER_TLS_CERT"):
            return grpc.insecure_channel(self.address(name), options)
        authority = self.environment.get("SITEWEAVER_TLS_CA")
        trust = grpc.ssl_channel_credentials(Path(authority).read_bytes() if authority else None)
        return grpc.secure_channel(self.address(name), trust, options)

    def _target(self, service: str) -> str:
        return "ipv4:" + ",".join(self.address(name) for name, kind in self.services.items() if kind == service)

    def _command(self, name: str) -> tuple[list[str], Mapping[str, str]]:
        if name not in SERVERS:
            words = ["-m", "siteweaver.cli", "serve", self.services[name], "--listen", self.address(name)]
            return [sys.executable, *words], self.environment
        if not (program := find_program(SERVERS[name])):
            raise SiteweaverError(
                f"{SERVERS[name]} is not on PATH. In Siteweaver's folder, `make cluster` installs it."
            )
        data = self.folder / name
        if name == "minio":
            login = {"MINIO_ROOT_USER": "siteweaver", "MINIO_ROOT_PASSWORD": self._secrets[name]}
            words = ["server", str(data), "--address", self.address(name), "--quiet"]
            return [program, *words], {**os.environ, **login, "MINIO_UPDATE": "off", "MINIO_BROWSER": "off"}
        # In a file, since any user can read a command line.
        config = {"listen": self.address(name), "jetstream": {"store_dir": str(data)}}
        config["authorization"] = {"token": self._secrets[name]}
        (path := self.folder / "nats.conf").write_text(json.dumps(config, ensure_ascii=False), "utf-8")
        return [program, "--config", str(path)], os.environ


def free_ports(names: list[str]) -> dict[str, int]:
    """Below those that the system gives to outgoing connections, which could take one while its server restarts."""
    ports: dict[str, int] = {}
    with ExitStack() as held:
        while len(ports) < len(names):
            with suppress(OSError):
                port = 20_000 + secrets.randbelow(12_000)
                held.enter_context(socket.create_server(("127.0.0.1", port)))
                ports[names[len(ports)]] = port
    return ports
