"""Selectors that plain Playwright resolves to exactly one observed node."""

from contextlib import suppress

from playwright.async_api import Error

from siteweaver.browser import script
from siteweaver.browser.observe import Place
from siteweaver.browser.secrets import Secrets

_POSITION = "(found, row) => [found.length, found.indexOf(window.__siteweaver('element', row))]"


async def selector_of(place: Place, secrets: Secrets) -> str:
    """Role and name first, then attributes and the enclosing row, and position last. Each is tried before use."""
    frame = place.document.frame
    candidates = await script.call(frame, "selectorsFor", {"row": place.row, "role": place.role})
    by_position = ""
    for candidate in candidates:
        if by_position and candidate is candidates[-1]:
            break
        if secrets.redact(candidate) == candidate:
            with suppress(Error):
                count, index = await frame.locator(candidate).evaluate_all(_POSITION, place.row)
                if (count, index) == (1, 0):
                    return str(candidate)
                if index >= 0:
                    by_position = by_position or f"{candidate} >> nth={index}"
    return by_position


async def frames_of(place: Place, secrets: Secrets) -> list[str]:
    """Selectors of the iframes around a node, outermost first."""
    holder = place.document.holder
    return [*await frames_of(holder, secrets), await selector_of(holder, secrets)] if holder else []
