"""The gRPC server: every RPC and reflection behind a token, and health without one."""

import asyncio
import hmac
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import aclosing, asynccontextmanager
from typing import Any

import grpc
from google.protobuf.message import Message
from grpc_health.v1 import health, health_pb2_grpc
from grpc_health.v1.health_pb2 import HealthCheckResponse
from grpc_reflection.v1alpha import reflection
from opentelemetry.trace import SpanKind

from siteweaver import telemetry
from siteweaver.errors import BadInputError, SiteweaverError, UnavailableError
from siteweaver.runtime.channels import FAILURE_HEADER, MESSAGE_LIMITS, authorization
from siteweaver.runtime.failures import log_fault, stopping_at_a_full_disk, to_failure
from siteweaver.runtime.services import Method
from siteweaver.runtime.tasks import beside

LIVENESS = "liveness"
"""The health name that is served while the process responds. The others say whether it is ready."""

# A stream's handler may hold what others wait for.
_STALLED_S = 120
_UNWINDING_S = 5
_OPTIONS = (
    # Otherwise a second process would share the port, and say nothing.
    ("grpc.so_reuseport", 0),
    # A caller looks for new replicas only when a connection ends. Its calls in progress are left to finish.
    ("grpc.max_connection_age_ms", 120_000),
    ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
)


class Server:
    """Its calls wait until it is `ready`."""

    def __init__(self, methods: Iterable[Method], token: str) -> None:
        self._gate = _Gate(token)
        self._grpc = grpc.aio.server(options=MESSAGE_LIMITS + _OPTIONS, interceptors=[self._gate])
        self._health = health.aio.HealthServicer()
        self._ready = asyncio.Event()
        self._calls: set[asyncio.Future[None]] = set()
        self._names = {""}
        for method in methods:
            self._names.add(method.service)
            handler = grpc.method_handlers_generic_handler(method.service, {method.name: self._handler(method)})
            self._grpc.add_generic_rpc_handlers([handler])
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._grpc)
        listed = [*sorted(self._names - {""}), health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(listed, self._grpc)

    @asynccontextmanager
    async def listening(self, address: str, tls: grpc.ServerCredentials | None = None) -> AsyncIterator[int]:
        """Gives the port. Leaving the block cancels the calls in progress."""
        try:
            port = self._grpc.add_secure_port(address, tls) if tls else self._grpc.add_insecure_port(address)
        except RuntimeError:
            causes = "Is the port taken?" + " Are the TLS certificate and key a pair, in PEM?" * bool(tls)
            raise BadInputError(f"Cannot listen on {address}. {causes}") from None
        await self._health.set(LIVENESS, HealthCheckResponse.SERVING)
        await self._say(HealthCheckResponse.NOT_SERVING)
        await self._grpc.start()
        try:
            yield port
        finally:
            await self._grpc.stop(grace=None)
            # gRPC does not wait for the calls that it cancels, and prints a traceback for one that the loop's end cuts.
            if self._gate.tasks:
                await asyncio.wait(self._gate.tasks, timeout=_UNWINDING_S)

    async def ready(self) -> None:
        self._ready.set()
        await self._say(HealthCheckResponse.SERVING)

    async def drain(self, seconds: float) -> None:
        """Take no more calls, and let those with one response finish. A stream is cut, since its caller can resume."""
        await self._say(HealthCheckResponse.NOT_SERVING)
        async with beside(self._grpc.stop(grace=seconds)) as (stopping,):
            if self._calls and self._ready.is_set():
                await asyncio.wait(self._calls, timeout=seconds)
            # A handler's response is sent after it returns.
            await asyncio.wait([stopping], timeout=0.5)
            await self._grpc.stop(grace=None)
            await stopping

    async def _say(self, status: Any) -> None:
        for name in self._names:
            await self._health.set(name, status)

    def _handler(self, method: Method) -> grpc.RpcMethodHandler[Any, Any]:
        async def unary(request: Message, call: grpc.aio.ServicerContext[Any, Any]) -> Any:
            self._calls.add(ended := asyncio.get_running_loop().create_future())
            try:
                async with self._guarded(method, request, call):
                    return await method.handler(request)
            finally:
                self._calls.remove(ended)
                ended.set_result(None)

        async def stream(request: Message, call: grpc.aio.ServicerContext[Any, Any]) -> None:
            async with self._guarded(method, request, call), aclosing(method.handler(request)) as responses:
                async for response in responses:
                    try:
                        async with asyncio.timeout(_STALLED_S):
                            await call.write(response)
                    except TimeoutError:
                        raise UnavailableError("The caller stopped reading the stream.") from None
                    except grpc.aio.InternalError:
                        # The caller has gone.
                        return

        coding = method.request.FromString, method.response.SerializeToString
        if method.streams:
            return grpc.unary_stream_rpc_method_handler(stream, *coding)
        return grpc.unary_unary_rpc_method_handler(unary, *coding)

    @asynccontextmanager
    async def _guarded(
        self, method: Method, request: Message, call: grpc.aio.ServicerContext[Any, Any]
    ) -> AsyncIterator[None]:
        """Trace the block, and turn its exceptions into statuses."""
        await self._ready.wait()
        headers = {key: str(value) for key, value in tuple(call.invocation_metadata() or ())}
        facts = {"rpc.system": "grpc", "rpc.service": method.service, "rpc.method": method.name}
        try:
            with (
                telemetry.span(f"{method.service}/{method.name}", facts, SpanKind.SERVER, headers),
                stopping_at_a_full_disk(),
            ):
                yield
        except SiteweaverError as error:
            failure = to_failure(error)
            trailer = ((FAILURE_HEADER, failure.SerializeToString()),)
            await call.abort(grpc.StatusCode.FAILED_PRECONDITION, failure.message[:100], trailer)
        except Exception as error:
            await call.abort(grpc.StatusCode.INTERNAL, log_fault(error, method.name, request))


class _Gate(grpc.aio.ServerInterceptor):
    """Refuses a call by its headers, before any of its message is read."""

    def __init__(self, token: str) -> None:
        self._header, self._expected = authorization(token)
        self.tasks: set[asyncio.Task[Any]] = set()
        """gRPC's own, one for each call in progress."""

    async def intercept_service(
        self, continuation: Callable[[Any], Awaitable[Any]], handler_call_details: grpc.HandlerCallDetails
    ) -> Any:
        if task := asyncio.current_task():
            self.tasks.add(task)
            task.add_done_callback(self.tasks.discard)
        offered = str(dict(handler_call_details.invocation_metadata or ()).get(self._header, ""))
        is_health = handler_call_details.method.startswith(f"/{health.SERVICE_NAME}/")
        if is_health or hmac.compare_digest(offered.encode(), self._expected.encode()):
            return await continuation(handler_call_details)
        return grpc.stream_stream_rpc_method_handler(_refuse)


async def _refuse(_requests: object, call: grpc.aio.ServicerContext[Any, Any]) -> None:
    await call.abort(grpc.StatusCode.UNAUTHENTICATED, "The token is missing or wrong.")
