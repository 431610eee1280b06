"""The asynchronous client, which the blocking one and the commands are built on."""

import asyncio
import os
import re
import secrets
import time
import uuid
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import grpc
from google.protobuf.message import Message

from siteweaver import run_folder
from siteweaver.adapters import STAGES
from siteweaver.client._download import receive
from siteweaver.errors import AuthenticationError, BadInputError, UnavailableError
from siteweaver.hosts import is_private, origin
from siteweaver.runtime.channels import open_channel
from siteweaver.runtime.failures import to_error
from siteweaver.v1 import coordinator_pb2 as api
from siteweaver.v1.coordinator_pb2_grpc import CoordinatorServiceStub
from siteweaver.v1.run_pb2 import Report, RunSpec
from siteweaver.v1.trainer_pb2 import TrainingSettings
from siteweaver.v1.update_pb2 import Update, Versions

if TYPE_CHECKING:
    from siteweaver.v1.coordinator_pb2_grpc import CoordinatorServiceAsyncStub


Event = api.WatchRunResponse
"""A run's state at one moment: `progress` for each stage, `notes`, and in the last one `report`."""

_RECONNECT_EVERY_S = 0.5


class AsyncClient:
    """A connection to a cluster's coordinator or, for `call` and `stream`, to any of its services.

    `token` and `ca_file` default to `SITEWEAVER_TOKEN` and `SITEWEAVER_TLS_CA`. TLS is used with a `ca_file`, and
    for any host on the open internet. `watch`, `wait` and `download` outlast an outage of up to `reconnect_s`.
    """

    def __init__(
        self,
        address: str,
        token: str | None = None,
        *,
        ca_file: str | Path | None = None,
        tls: bool | None = None,
        reconnect_s: float = 300,
    ) -> None:
        self.reconnect_s = reconnect_s
        token = (token or os.environ.get("SITEWEAVER_TOKEN", "")).strip()
        if not re.fullmatch(r"[!-~]+", token):
            raise AuthenticationError("A cluster needs its token, in plain ASCII. Set SITEWEAVER_TOKEN.")
        is_socket, (_, host, port) = address.startswith("unix:"), origin(f"//{address}")
        if not (is_socket or (host and port)):
            raise BadInputError(f"{address!r} is not a server's address. Write HOST:PORT, as in 127.0.0.1:50051.")
        ca_file = None if is_socket else ca_file or os.environ.get("SITEWEAVER_TLS_CA")
        trust = None
        if tls or (tls is None and (ca_file or not (is_socket or is_private(host)))):
            try:
                trust = grpc.ssl_channel_credentials(Path(ca_file).read_bytes() if ca_file else None)
            except OSError as error:
                raise BadInputError(f"Cannot read the CA file {ca_file}: {error.strerror}.") from None
        self._channel = open_channel(address, token, trust, for_user=True)
        self.coordinator: CoordinatorServiceAsyncStub = CoordinatorServiceStub(self._channel)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Runs go on without the client."""
        await self._channel.close(None)

    async def start(
        self,
        target: str | Path,
        *,
        name: str | None = None,
        max_states: int = 0,
        max_tasks: int = 0,
        budget_usd: float | None = None,
        workers: int = 0,
        allow_writes: bool = False,
        map_only: bool = False,
        use_teacher: bool = True,
        train: bool = False,
        model: str = "",
        recipe: str = "",
    ) -> AsyncRun:
        """Start a run on an address or a site.toml, or go on with the one of that `name`.

        A limit of zero, or an empty `recipe`, is left to the file, the run or the default.
        The cluster's teachers are used if it has any, unless `use_teacher` is false.
        """
        from siteweaver.settings import load_spec_for_cluster

        spec = load_spec_for_cluster(target, allow_writes)
        spec.MergeFrom(RunSpec(max_states=max_states, max_tasks=max_tasks, budget_usd=budget_usd, map_only=map_only))
        spec.recipe = recipe or spec.recipe
        request = api.StartRunRequest(spec=spec, workers=workers, teacher_if_any=use_teacher)
        if train:
            request.training.CopyFrom(api.Training(stages=STAGES, settings=TrainingSettings(model=model)))
        elif model:
            raise BadInputError("`model` names the student that `train=True` adapts.")
        await (run := self.run(name or new_name(spec.site.url))).begin(request)
        return run

    def run(self, name: str) -> AsyncRun:
        """A run that was started earlier, by any client."""
        return AsyncRun(self, name)

    async def list(self) -> dict[str, Report]:
        """Every run's name, with its status and counts."""
        return dict(sorted((await self.coordinator.ListRuns(api.ListRunsRequest())).runs.items()))

    async def call(self, request: Message) -> Any:
        """Make the call that takes this request of `siteweaver.v1`, at the service that the client is connected to."""
        return await self._method(request, streams=False)(request)

    async def stream(self, request: Message) -> AsyncGenerator[Any]:
        """Like `call`, for a call that has many responses."""
        call = self._method(request, streams=True)(request)
        try:
            async for response in call:
                yield response
        finally:
            call.cancel()

    def _method(self, request: Message, *, streams: bool) -> Any:
        kind: Any = request.DESCRIPTOR
        for service in kind.file.services_by_name.values():
            for rpc in service.methods:
                if rpc.input_type is kind and rpc.server_streaming == streams:
                    stubs = import_module(kind.file.name.replace("/", ".").replace(".proto", "_pb2_grpc"))
                    return getattr(getattr(stubs, f"{service.name}Stub")(self._channel), rpc.name)
        raise BadInputError(f"No {'stream' if streams else 'call with one response'} takes a {kind.name}.")


class AsyncRun:
    """A run, which lives in the cluster."""

    def __init__(self, client: AsyncClient, name: str) -> None:
        self.client = client
        self.name = name

    async def begin(self, request: api.StartRunRequest) -> None:
        """Start it with a request of your own making."""
        request.run, request.id = self.name, uuid.uuid4().hex
        await self.client.coordinator.StartRun(request)

    async def watch(self) -> AsyncGenerator[Event]:
        """Its state, whenever that changes, until it ends."""
        patience = _Patience(self.client.reconnect_s)
        while True:
            try:
                async with aclosing(self.client.stream(api.WatchRunRequest(run=self.name))) as events:
                    async for event in events:
                        patience.renew()
                        yield event
                return
            except UnavailableError as error:
                await patience.wait(error)

    async def wait(self) -> Report:
        """Its last report. Raises the run's own error if it failed, and `BudgetError` if it reached its cap."""
        report = Report()
        async for event in self.watch():
            report = event.report
        if report.HasField("failure"):
            raise to_error(report.failure)
        return report

    async def report(self) -> Report:
        """What it holds now."""
        return (await self.client.coordinator.GetRun(api.GetRunRequest(run=self.name))).report

    async def cancel(self) -> Report:
        """Stop it, with all finished work kept."""
        return (await self.client.coordinator.StopRun(api.StopRunRequest(run=self.name))).report

    async def resume(self, *, max_states: int = 0, max_tasks: int = 0, budget_usd: float | None = None) -> None:
        """Go on after a stop or a failure, or with higher limits."""
        request = api.ResumeRunRequest(max_states=max_states, max_tasks=max_tasks, budget_usd=budget_usd)
        request.run, request.id = self.name, uuid.uuid4().hex
        await self.client.coordinator.ResumeRun(request)

    async def update(
        self,
        *,
        max_states: int = 0,
        max_tasks: int = 0,
        budget_usd: float | None = None,
        train: bool = False,
        margin: float = 0,
        accept_losses: bool = False,
        keep: int = 0,
    ) -> None:
        """Start bringing it up to date with its site. The limits are on what this update adds and pays."""
        asked = Update(max_new_states=max_states, max_new_tasks=max_tasks, budget_usd=budget_usd, keep=keep)
        asked.margin, asked.accept_losses = margin, accept_losses
        await self.begin(api.StartRunRequest(update=asked, training=api.Training(stages=STAGES) if train else None))

    async def versions(self) -> Versions:
        """Its history, and which version is in use."""
        return (await self.client.coordinator.ListVersions(api.ListVersionsRequest(run=self.name))).history

    async def rollback(self, version: int = 0) -> Report:
        """Put another version in use: by default the one before the current."""
        history = await self.versions()
        # By number, so that a request which is sent twice goes back once.
        earlier = max((one.number for one in history.versions if one.number < history.current), default=0)
        request = api.RollBackRequest(run=self.name, version=version or earlier)
        return (await self.client.coordinator.RollBack(request)).report

    async def prune(self, keep: int) -> api.PruneResponse:
        """Remove all but the latest `keep` versions and the current."""
        return await self.client.coordinator.Prune(api.PruneRequest(run=self.name, keep=keep))

    async def download(self, folder: str | Path) -> Path:
        """Make `folder` a copy of it, which every command can use. Only what the folder lacks is sent."""
        with run_folder.claimed(path := Path(folder), create=True):
            await self.download_to_claimed(path)
        return path

    async def download_to_claimed(self, folder: Path) -> None:
        """For a caller that holds the folder's lock."""
        await self.report()
        run_folder.bind(folder, self.name)
        await _Patience(self.client.reconnect_s).repeat(lambda: receive(self.client.stream, self.name, folder))


class _Patience:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._until: float | None = None

    def renew(self) -> None:
        self._until = None

    async def wait(self, error: UnavailableError) -> None:
        self._until = self._until or time.monotonic() + self._seconds
        if time.monotonic() >= self._until:
            raise error
        await asyncio.sleep(_RECONNECT_EVERY_S)

    async def repeat[T](self, job: Callable[[], Awaitable[T]]) -> T:
        while True:
            try:
                return await job()
            except UnavailableError as error:
                await self.wait(error)


def new_name(url: str) -> str:
    """The site's host, the time, and a little that is random."""
    host = re.sub(r"[^a-z0-9]+", "-", origin(url)[1])[:36].strip("-") or "run"
    return f"{host}-{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{secrets.token_hex(3)}"
