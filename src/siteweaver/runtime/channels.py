"""The gRPC client side: channels that send the token, and raise a handler's `SiteweaverError` as itself."""

from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any

import grpc

from siteweaver.runtime.failures import to_error
from siteweaver.v1.work_pb2 import Failure

FAILURE_HEADER = "siteweaver-failure-bin"

# Screenshots and trees travel as blob keys. The largest message lists a run's tasks, at about 1 kB each.
MAX_MESSAGE_BYTES = 64 * 2**20
MESSAGE_LIMITS = (
    ("grpc.max_send_message_length", MAX_MESSAGE_BYTES),
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
)


def authorization(token: str) -> tuple[str, str]:
    """The header that carries a token."""
    return "authorization", f"Bearer {token}"


def open_channel(address: str, token: str) -> grpc.aio.Channel:
    # gRPC files each interceptor under one kind of call only, so each kind needs its own.
    return grpc.aio.insecure_channel(address, MESSAGE_LIMITS, interceptors=[_Unary(token), _Stream(token)])


class _Signing:
    def __init__(self, token: str) -> None:
        self._token = token

    def _signed(self, details: Any) -> Any:
        return details._replace(metadata=grpc.aio.Metadata(*(details.metadata or ()), authorization(self._token)))


class _Unary(_Signing, grpc.aio.UnaryUnaryClientInterceptor):
    async def intercept_unary_unary(self, continuation: Any, client_call_details: Any, request: Any) -> Any:
        with _raising_failures():
            return await (await continuation(self._signed(client_call_details), request))


class _Stream(_Signing, grpc.aio.UnaryStreamClientInterceptor):
    async def intercept_unary_stream(self, continuation: Any, client_call_details: Any, request: Any) -> Any:
        call = await continuation(self._signed(client_call_details), request)

        async def responses() -> AsyncIterator[Any]:
            with _raising_failures():
                async for response in call:
                    yield response

        return responses()


@contextmanager
def _raising_failures() -> Iterator[None]:
    try:
        yield
    except grpc.aio.AioRpcError as error:
        failure = (error.trailing_metadata() or grpc.aio.Metadata()).get(FAILURE_HEADER)
        if isinstance(failure, bytes):
            raise to_error(Failure.FromString(failure)) from None
        raise
