"""The blocking client: the asynchronous one, on an event loop in a thread of its own."""

from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial, wraps
from typing import Any, Concatenate, Self

from anyio.from_thread import BlockingPortal, start_blocking_portal
from google.protobuf.message import Message

from siteweaver.client._async import AsyncClient, AsyncRun, Event


class _Blocking[Inner]:
    def __init__(self, portal: BlockingPortal, inner: Inner) -> None:
        self._portal = portal
        self._inner = inner

    def _wait[T](self, job: Callable[[], Awaitable[T]]) -> T:
        future = self._portal.start_task_soon(job)
        try:
            return future.result()
        finally:
            # After Ctrl-C.
            future.cancel()

    def _iterate[T](self, items: AsyncGenerator[T]) -> Iterator[T]:
        async def following() -> T | None:
            return await anext(items, None)

        async def close() -> None:
            await items.aclose()

        try:
            while (item := self._wait(following)) is not None:
                yield item
        finally:
            # The client may have been closed first.
            with suppress(RuntimeError):
                self._wait(close)


def _blocking[Inner, **P, T](
    method: Callable[Concatenate[Inner, P], Awaitable[T]],
) -> Callable[Concatenate[_Blocking[Inner], P], T]:
    @wraps(method)
    def call(self: _Blocking[Inner], /, *arguments: P.args, **options: P.kwargs) -> T:
        return self._wait(partial(method, self._inner, *arguments, **options))

    return call


def _giving_a_run[**P](
    method: Callable[Concatenate[AsyncClient, P], Awaitable[AsyncRun]],
) -> Callable[Concatenate[Client, P], Run]:
    @wraps(method)
    def call(self: Client, /, *arguments: P.args, **options: P.kwargs) -> Run:
        return Run(self._portal, _blocking(method)(self, *arguments, **options))

    return call


def _taking_as[**P](
    method: Callable[Concatenate[AsyncClient, P], None],
) -> Callable[[Callable[..., None]], Callable[Concatenate[Client, P], None]]:
    return wraps(method, assigned=())


class Run(_Blocking[AsyncRun]):
    """A run, which lives in the cluster."""

    wait = _blocking(AsyncRun.wait)
    report = _blocking(AsyncRun.report)
    cancel = _blocking(AsyncRun.cancel)
    resume = _blocking(AsyncRun.resume)
    update = _blocking(AsyncRun.update)
    versions = _blocking(AsyncRun.versions)
    rollback = _blocking(AsyncRun.rollback)
    prune = _blocking(AsyncRun.prune)
    download = _blocking(AsyncRun.download)

    @property
    def name(self) -> str:
        return self._inner.name

    def watch(self) -> Iterator[Event]:
        """Its state, whenever that changes, until it ends."""
        return self._iterate(self._inner.watch())


class Client(_Blocking[AsyncClient]):
    """`AsyncClient` for code that is not asynchronous. It works inside a running event loop too, as in a notebook."""

    @_taking_as(AsyncClient.__init__)
    def __init__(self, *arguments: Any, **options: Any) -> None:
        with ExitStack() as stack:
            portal = stack.enter_context(start_blocking_portal())
            super().__init__(portal, portal.call(partial(AsyncClient, *arguments, **options)))
            stack.callback(portal.call, self._inner.close)
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Runs go on without the client."""
        self._stack.close()

    start = _giving_a_run(AsyncClient.start)
    list = _blocking(AsyncClient.list)
    call = _blocking(AsyncClient.call)

    def run(self, name: str) -> Run:
        """A run that was started earlier, by any client."""
        return Run(self._portal, self._inner.run(name))

    def stream(self, request: Message) -> Iterator[Any]:
        """Like `call`, for a call that has many responses."""
        return self._iterate(self._inner.stream(request))
