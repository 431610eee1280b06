"""A real kube-apiserver on etcd, on loopback. No node runs, so what it admits never starts."""

import json
import secrets
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from siteweaver.cluster.local import free_ports
from tests.programs import program


class Kubectl:
    def __init__(self, *command: str) -> None:
        self._command = command

    def __call__(self, *arguments: str, given: list[dict] | None = None) -> subprocess.CompletedProcess[str]:
        listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": given})
        command = [*self._command, *arguments, *(["--filename=-"] if given else [])]
        return subprocess.run(command, input=listed, env={}, capture_output=True, text=True, timeout=60)


@contextmanager
def apiserver(folder: Path) -> Iterator[Kubectl]:
    token, (port, *etcd_ports) = secrets.token_hex(), free_ports(["server", "clients", "peers"]).values()
    clients, peers = (f"http://127.0.0.1:{one}" for one in etcd_ports)
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    (folder / "accounts.key").write_bytes(
        ec.generate_private_key(ec.SECP256R1()).private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
        )
    )
    etcd = [
        program("etcd"),
        "--data-dir=etcd",
        "--unsafe-no-fsync",
        f"--listen-client-urls={clients}",
        f"--advertise-client-urls={clients}",
        f"--listen-peer-urls={peers}",
    ]
    server = [
        program("kube-apiserver"),
        f"--etcd-servers={clients}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        f"--secure-port={port}",
        "--cert-dir=certificates",
        "--service-account-issuer=https://kubernetes.default.svc",
        "--service-account-key-file=accounts.key",
        "--service-account-signing-key-file=accounts.key",
        "--token-auth-file=tokens.csv",
        "--service-cluster-ip-range=10.96.0.0/16",
        # So that it is Pod Security that refuses a privileged pod.
        "--allow-privileged=true",
    ]
    kubectl = Kubectl(
        program("kubectl"),
        f"--server=https://127.0.0.1:{port}",
        f"--token={token}",
        f"--certificate-authority={folder}/certificates/apiserver.crt",
        f"--cache-dir={folder}/cache",
    )
    with ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("w"))
        for command in (etcd, server):
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, stdout=log, stderr=log))
            stack.callback(process.kill)
        deadline = time.monotonic() + 120
        while kubectl("get", "--raw=/readyz").returncode:
            assert process.poll() is None and time.monotonic() < deadline, (folder / "log").read_text()[-3000:]
            time.sleep(0.3)
        yield kubectl
