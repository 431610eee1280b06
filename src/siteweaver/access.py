"""How services take turns on a site, so that no reader sees it half changed."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from siteweaver.browser import Session, open_browsers
from siteweaver.browser.scope import origin
from siteweaver.errors import SiteError
from siteweaver.reset import reset
from siteweaver.runtime import Context
from siteweaver.runtime.lease import Lease
from siteweaver.runtime.run_store import digest
from siteweaver.v1.site_pb2 import Site, Writes

_CHANGED = "site-changed"
"""Saved from before a write until after its reset, so that a crash between the two is made good."""
_RESTART_LIMIT_S = 60


class SiteAccess:
    """One run's way to its site's browser session."""

    def __init__(self, context: Context, run: str, site: Site) -> None:
        self.site = site
        self._context = context
        self._store = context.store(run)
        self._lease = Lease(context.bus, digest(repr(origin(site.url)).encode()))

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[Session]:
        """The session, while the site has its original content."""
        while True:
            async with self._lease.hold(alone=False):
                if not await self._is_changed():
                    yield await self._session()
                    return
            async with self._lease.hold(alone=True):
                if await self._is_changed():
                    await self._restore()

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[Session]:
        """The session, with no one else on the site. Afterwards the site is reset and logged in to again."""
        async with self._lease.hold(alone=True):
            if await self._is_changed():
                await self._restore()
            session = await self._session()
            await self._store.save(_CHANGED, Writes(enabled=True))
            try:
                yield session
            except asyncio.CancelledError:
                await self._reset()
                raise
            finally:
                if await self._is_changed():
                    await self._restore()

    async def _is_changed(self) -> bool:
        return self.site.writes.enabled and await self._store.load(_CHANGED, Writes) is not None

    async def _session(self) -> Session:
        return await (await self._context.shared(open_browsers)).session(self.site)

    async def _reset(self) -> None:
        """Ctrl-C waits for this, since a half-restored site is worse than a changed one."""
        resetting = asyncio.ensure_future(reset(self.site))
        try:
            await asyncio.shield(resetting)
        finally:
            await resetting
            await self._store.forget(_CHANGED)

    async def _restore(self) -> None:
        await self._reset()
        deadline = time.monotonic() + _RESTART_LIMIT_S
        while True:
            try:
                await (await self._session()).enter()
                return
            except SiteError:
                # A reset may return while the server is still starting.
                if time.monotonic() > deadline:
                    raise
                await asyncio.sleep(0.5)
