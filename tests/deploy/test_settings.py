"""The variables that the deployment files set, against the ones that the services read."""

import os
import subprocess
from unittest.mock import patch

import httpx
import pytest

from siteweaver.cluster.jetstream import JetStreamBus
from siteweaver.cluster.local import free_ports
from siteweaver.cluster.settings import address_variable, read_settings, variables
from siteweaver.errors import BadInputError
from siteweaver.settings import load_operators_teachers, load_site, require_fit_for_cluster
from siteweaver.topology import QUEUES
from tests.deploy.files import CALLS, OVERLAYS, PROJECT, SERVICES, named, pod_environment, pod_spec, program

FILES = {"SITEWEAVER_TEACHERS", "SITEWEAVER_TLS_CERT", "SITEWEAVER_TLS_KEY", "SITEWEAVER_TLS_CA"}


def assert_fits(service: str, environment: dict[str, str], mounted: list[str]) -> None:
    own = {name for name in environment if name.startswith(("SITEWEAVER_", "AWS_"))}
    assert own <= variables(), service
    addresses = {name: value for name, value in environment.items() if name.endswith("_ADDR")}
    assert addresses == {address_variable(other): f"dns:///{other}:50051" for other in CALLS[service]}
    assert ("SITEWEAVER_SECRETS_DIR" in own) == (service in ("crawler", "executor"))
    assert ("SITEWEAVER_TEACHERS" in own) == (service == "teacher-gateway")
    for name in own & FILES:
        assert any(f"{environment[name]}/".startswith(f"{mount}/") for mount in mounted), (service, name)
    assert "/tmp" in mounted
    with patch.dict(os.environ, {name: environment[name] for name in own - FILES}, clear=True):
        settings = read_settings()
    assert "$" not in settings.nats_url


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_a_pod_gets_the_settings_that_it_needs_and_no_unknown_one(overlay, secret):
    for service in SERVICES:
        mounted = [one["mountPath"] for one in pod_spec(overlay, service)["containers"][0]["volumeMounts"]]
        assert_fits(service, pod_environment(overlay, service, secret), mounted)


def test_a_container_gets_the_settings_that_it_needs_and_no_unknown_one(compose):
    for name, container in compose.items():
        if (service := container.get("build", {}).get("target")) in SERVICES:
            assert_fits(service, container["environment"], [one["target"] for one in container["volumes"]])
        else:
            assert not any(variable.startswith("SITEWEAVER_") for variable in container.get("environment", {})), name


def test_the_teachers_files_load():
    assert not load_operators_teachers(PROJECT / "k8s/base/teachers.toml").HasField("m1")
    assert load_operators_teachers(PROJECT / "k8s/overlays/gpu/teachers.toml").student.base_url == "http://vllm:8000/v1"


def test_the_demo_sites_password_is_mounted_where_a_browser_looks_for_it(secret):
    site = load_site(str(PROJECT / "deploy/demo.toml"))
    require_fit_for_cluster(site)
    assert site.url == "http://demo:8000/"
    for service in ("crawler", "executor"):
        pod = pod_spec("dev", service)
        folder = f"{pod_environment('dev', service, secret)['SITEWEAVER_SECRETS_DIR']}/http_demo_8000"
        name = {one["mountPath"]: one["name"] for one in pod["containers"][0]["volumeMounts"]}[folder]
        (item,) = {one["name"]: one for one in pod["volumes"]}[name]["secret"]["items"]
        assert item["path"] == site.login.password_env
        assert secret[item["key"]] == pod_environment("dev", "demo", secret)["DEMO_PASSWORD"]


@pytest.fixture
def nats(tmp_path):
    """With the deployment's own configuration. Its password is one that NATS would take for a number."""
    port, monitoring = free_ports(["clients", "monitoring"]).values()
    configuration = tmp_path / "nats.conf"
    configuration.write_text((PROJECT / "k8s/base/nats.conf").read_text().replace("/data", str(tmp_path)))
    listen = ["--addr=127.0.0.1", f"--port={port}", f"--http_port={monitoring}"]
    environment = pod_environment("production", "nats", {"NATS_PASSWORD": "12e4"})
    command = [program("nats-server"), f"--config={configuration}", *listen]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("Server is ready" in line for line in server.stderr)
            yield f"127.0.0.1:{port}", f"http://127.0.0.1:{monitoring}"
        finally:
            server.kill()


async def test_nats_wants_its_password_and_shows_each_scaler_its_lag(nats):
    address, monitoring = nats
    with pytest.raises(BadInputError, match="refused"):
        await JetStreamBus(f"nats://{address}", QUEUES, 15).connect()
    bus = JetStreamBus(f"nats://siteweaver:12e4@{address}", QUEUES, 15)
    await bus.connect()

    def lag(scaled: dict) -> int:
        """The request and the sum of KEDA's nats-jetstream scaler."""
        asked = scaled["spec"]["triggers"][0]["metadata"]
        query = {"acc": asked["account"], "consumers": "true", "config": "true"}
        (account,) = httpx.get(f"{monitoring}/jsz", params=query, trust_env=False).json()["account_details"]
        (stream,) = (one for one in account["stream_detail"] if one["name"] == asked["stream"])
        (consumer,) = (one for one in stream["consumer_detail"] if one["name"] == asked["consumer"])
        return consumer["num_pending"] + consumer["num_ack_pending"]

    try:
        for name, scaled in named("gpu", "ScaledObject").items():
            assert lag(scaled) == 0
            await bus.enqueue(name, b"an item")
            async with bus.take(name):
                assert lag(scaled) == 1
    finally:
        await bus.close()
