"""The gRPC server: every RPC behind a token, and health without one."""

import hmac
from collections.abc import AsyncIterator, Iterable
from contextlib import aclosing, asynccontextmanager
from typing import Any

import grpc
from google.protobuf.message import Message
from grpc_health.v1 import health, health_pb2_grpc

from siteweaver.errors import SiteweaverError
from siteweaver.runtime.channels import FAILURE_HEADER, MESSAGE_LIMITS, authorization
from siteweaver.runtime.failures import log_fault, to_failure
from siteweaver.runtime.services import Method

# A failure travels in a header, and gRPC starts refusing headers at 8 KiB.
_MAX_FAILURE_BYTES = 6000


@asynccontextmanager
async def serving(methods: Iterable[Method], address: str, token: str) -> AsyncIterator[None]:
    """Serve for the length of the block. Leaving it cancels the calls in progress."""
    server = grpc.aio.server(options=MESSAGE_LIMITS)
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler(each.service, {each.name: _handler(each, token)}) for each in methods]
    )
    health_pb2_grpc.add_HealthServicer_to_server(health.aio.HealthServicer(), server)
    server.add_insecure_port(address)
    await server.start()
    try:
        yield
    finally:
        await server.stop(grace=None)


def _handler(method: Method, token: str) -> "grpc.RpcMethodHandler[Any, Any]":
    async def unary(request: Message, call: "grpc.aio.ServicerContext[Any, Any]") -> Any:
        async with _guarded(method, request, call, token):
            return await method.handler(request)

    async def stream(request: Message, call: "grpc.aio.ServicerContext[Any, Any]") -> None:
        async with _guarded(method, request, call, token), aclosing(method.handler(request)) as responses:
            async for response in responses:
                await call.write(response)

    if method.streams:
        return grpc.unary_stream_rpc_method_handler(
            stream, method.request.FromString, method.response.SerializeToString
        )
    return grpc.unary_unary_rpc_method_handler(unary, method.request.FromString, method.response.SerializeToString)


@asynccontextmanager
async def _guarded(
    method: Method, request: Message, call: "grpc.aio.ServicerContext[Any, Any]", token: str
) -> AsyncIterator[None]:
    """Check the token before the block, and turn its exceptions into statuses."""
    header, expected = authorization(token)
    offered = str(dict(tuple(call.invocation_metadata() or ())).get(header, ""))
    if not hmac.compare_digest(offered.encode(), expected.encode()):
        await call.abort(grpc.StatusCode.UNAUTHENTICATED, "The token is missing or wrong.")
    try:
        yield
    except SiteweaverError as error:
        failure = to_failure(error)
        failure.message = failure.message.encode()[:_MAX_FAILURE_BYTES].decode(errors="ignore")
        trailer = ((FAILURE_HEADER, failure.SerializeToString()),)
        await call.abort(grpc.StatusCode.FAILED_PRECONDITION, failure.message[:100], trailer)
    except Exception as error:
        await call.abort(grpc.StatusCode.INTERNAL, log_fault(error, method.name, request))
