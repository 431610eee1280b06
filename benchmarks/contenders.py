"""What the step benchmark times: Siteweaver, plain Playwright and BrowserGym. Finding a target is never timed."""

import asyncio
import base64
import json
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import urljoin

from playwright.async_api import CDPSession, Error, Page, async_playwright

from siteweaver.browser import Seen, Tab
from siteweaver.browser.launch import find_chromium, launch
from siteweaver.pages.images import JPEG_QUALITY
from siteweaver.v1.page_pb2 import Action
from siteweaver.v1.site_pb2 import Site

OURS, FLOOR, GYM_WITHOUT_WAITS, GYM = "Siteweaver", "floor", "BrowserGym, waits off", "BrowserGym"
_GYM_PACKAGE = "browsergym-core==0.14.3"
_ROOT = Path(__file__).resolve().parents[1]
_GYM_HOME = _ROOT / "build" / "browsergym"
_SCROLL_PIXELS = {"down": 576, "up": -576}


@dataclass(frozen=True)
class Step:
    """An action, with its target's name. `type` presses Enter only with `enter`."""

    action: str
    value: str = ""
    target: str = ""
    navigates: bool = False
    element: int = 0
    selector: str = ""
    enter: bool = False
    at: str = ""
    """The address that it must begin at. BrowserGym gives NaN for a step that it cannot take from there."""

    @property
    def kind(self) -> str:
        """Its row in the results."""
        return "click that navigates" if self.navigates else self.action


class Contender(Protocol):
    """A way to take a step."""

    async def take(self, step: Step) -> float:
        """Act and observe. Returns the seconds that it took."""


class Ours:
    """A guarded tab."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._seen: Seen

    async def resolve(self, step: Step, site: Site) -> Step:
        """The step with its full address, or with its target's id and selector."""
        if not step.target:
            return replace(step, value=urljoin(site.url, step.value)) if step.action == "goto" else step
        fits = (node for node in self._seen.page.nodes if node.id and node.name == step.target)
        node = next((node for node in fits if (step.action == "type") == node.role.endswith("box")), None)
        if not node:
            raise SystemExit(f"{self._seen.url} has no {step.target!r} to {step.action}:\n{self._seen.text}")
        bound = await self._tab.bind(Action(name=step.action, element=node.id))
        return replace(step, element=node.id, selector=bound.selector)

    async def take(self, step: Step) -> float:
        """Act, settle, read the tree and take the screenshot."""
        start = time.perf_counter()
        self._seen = await self._tab.step(Action(name=step.action, element=step.element, value=step.value))
        seconds = time.perf_counter() - start
        if self._seen.error:
            raise SystemExit(f"Siteweaver failed at {step}: {self._seen.error}")
        return seconds


@dataclass
class _Floor:
    page: Page
    cdp: CDPSession

    async def take(self, step: Step) -> float:
        page = self.page
        box = await page.locator(step.selector).bounding_box() if step.selector else None
        middle = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) if box else (0, 0)
        start = time.perf_counter()
        if step.action == "goto":
            await page.goto(step.value)
        elif step.action == "scroll":
            await page.evaluate("top => scrollBy({ top, behavior: 'instant' })", _SCROLL_PIXELS[step.value])
        elif step.action == "type":
            await page.fill(step.selector, step.value, force=True)
        elif step.navigates:
            async with page.expect_navigation():
                await page.mouse.click(*middle)
        else:
            await page.mouse.click(*middle)
        try:
            shot = await self.cdp.send("Page.captureScreenshot", {"format": "jpeg", "quality": JPEG_QUALITY})
            base64.b64decode(shot["data"])
        except Error:
            await page.screenshot(type="jpeg", quality=JPEG_QUALITY)
        return time.perf_counter() - start


@asynccontextmanager
async def floor(site: Site, cookies: Sequence[Any]) -> AsyncIterator[Contender]:
    """Plain Playwright, with the quickest screenshot that Chromium has."""
    async with async_playwright() as playwright, await launch(playwright, site) as browser:
        page = await browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        await page.context.add_cookies(cookies)
        yield _Floor(page, await page.context.new_cdp_session(page))


@dataclass
class _Gym:
    process: asyncio.subprocess.Process

    async def ask(self, request: dict[str, Any]) -> float:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        if not (answer := await self.process.stdout.readline()):
            raise SystemExit("BrowserGym stopped. Its error is above.")
        return float(answer)

    async def take(self, step: Step) -> float:
        return await self.ask({**vars(step), "pixels": _SCROLL_PIXELS.get(step.value)})


def _gym_python() -> Path:
    """BrowserGym pins an old Playwright, which runs on Python 3.12 at most, so it gets both of its own."""
    python, stamp = _GYM_HOME / "bin" / "python", _GYM_HOME / _GYM_PACKAGE
    if not stamp.exists():
        print(f"Installing {_GYM_PACKAGE} into {_GYM_HOME}", file=sys.stderr)
        subprocess.run(
            [sys.executable, _ROOT / "scripts/conda_install.py", _GYM_HOME, "python=3.12", "pip"], check=True
        )
        subprocess.run([python, "-m", "pip", "install", "--quiet", _GYM_PACKAGE], check=True)
        stamp.touch()
    return python


@asynccontextmanager
async def browsergym(site: Site, cookies: Sequence[Any], *, waits: bool) -> AsyncIterator[Contender]:
    """BrowserGym in a process of its own, as installed or with its waits switched off."""
    async with async_playwright() as playwright:
        chromium = find_chromium() or playwright.chromium.executable_path
    command = (_gym_python(), "-I", Path(__file__).with_name("browsergym_steps.py"))
    process = await asyncio.create_subprocess_exec(*command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    try:
        gym = _Gym(process)
        await gym.ask({"url": site.url, "cookies": cookies, "chromium": chromium, "waits": waits})
        yield gym
    finally:
        await process.communicate(b"")
