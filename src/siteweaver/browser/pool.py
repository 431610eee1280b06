"""The browsers of one process, and the ways in that users and services have."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from playwright.async_api import Playwright, async_playwright

from siteweaver.browser.launch import launch
from siteweaver.browser.session import Session
from siteweaver.browser.tab import Tab
from siteweaver.settings import load_site
from siteweaver.v1.site_pb2 import Site


class Browsers:
    """One session for each site, started when it is first needed."""

    def __init__(self, playwright: Playwright) -> None:
        self._playwright = playwright
        self._sessions: dict[bytes, Session] = {}
        self._starting = asyncio.Lock()

    async def session(self, site: Site) -> Session:
        """The site's session, logged in."""
        key = site.SerializeToString(deterministic=True)
        async with self._starting:
            if key not in self._sessions or not self._sessions[key].browser.is_connected():
                session = await Session.launch(self._playwright, site)
                try:
                    await session.enter()
                except BaseException:
                    await session.close()
                    raise
                self._sessions[key] = session
        return self._sessions[key]

    async def version(self) -> str:
        """Start a browser, to see that it does, and return its version."""
        browser = await launch(self._playwright, Site())
        await browser.close()
        return browser.version

    async def close(self) -> None:
        """Close every browser."""
        await asyncio.gather(*(session.close() for session in self._sessions.values()))


@asynccontextmanager
async def open_browsers() -> AsyncIterator[Browsers]:
    """The pool, closed on the way out."""
    async with async_playwright() as playwright:
        browsers = Browsers(playwright)
        try:
            yield browsers
        finally:
            await browsers.close()


@asynccontextmanager
async def browse(target: str | Path | Site) -> AsyncIterator[Tab]:
    """A guarded tab at the start page of a site, logged in. `target` is an address or a site.toml."""
    site = target if isinstance(target, Site) else load_site(target)
    async with open_browsers() as browsers, (await browsers.session(site)).tab() as tab:
        await tab.open(site.url, screenshot=False)
        yield tab


async def login_by_hand(site: Site, save_to: Path, wait: Callable[[], Awaitable[None]]) -> None:
    """Open a window for a person to log in, and save the browser's state once `wait` returns."""
    visitor = Site()
    visitor.CopyFrom(site)
    visitor.login.ClearField("password_env")
    async with async_playwright() as playwright:
        session = await Session.launch(playwright, visitor, windowed=True)
        try:
            (await session.log_in_by_hand(wait)).write(save_to)
        finally:
            await session.close()
