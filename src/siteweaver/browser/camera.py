"""Screenshots of one tab."""

import asyncio
import base64
from contextlib import suppress

from playwright.async_api import CDPSession, Error, Page

from siteweaver.pages.images import JPEG_QUALITY

_LIMIT_S = 3.0


class Camera:
    """A screenshot waits for a frame, and so does settling. Beginning it early lets one frame serve both."""

    def __init__(self, page: Page, cdp: CDPSession) -> None:
        self._page = page
        self._cdp = cdp
        self._shot: asyncio.Task[bytes] | None = None

    def begin(self) -> None:
        """Start the screenshot that `take` will return, unless it is discarded first."""
        self.discard()
        self._shot = asyncio.create_task(self._capture())

    def discard(self) -> None:
        """The page has changed. Chromium may never answer for a document that has gone."""
        if self._shot:
            self._shot.cancel()
        self._shot = None

    async def take(self) -> bytes:
        """A JPEG of the viewport."""
        shot = self._shot = self._shot or asyncio.create_task(self._capture())
        try:
            await asyncio.wait([shot], timeout=_LIMIT_S)
            if shot.cancelled():
                raise Error("The page changed while it was photographed")
            image = shot.result() if shot.done() else b""
        finally:
            if self._shot is shot:
                self.discard()
        # Just after a load there may be no frame to capture yet. Playwright's slower way waits for one.
        return image or await self._page.screenshot(type="jpeg", quality=JPEG_QUALITY, caret="initial")

    async def _capture(self) -> bytes:
        with suppress(Error):
            answer = await self._cdp.send("Page.captureScreenshot", {"format": "jpeg", "quality": JPEG_QUALITY})
            return base64.b64decode(answer["data"])
        return b""
