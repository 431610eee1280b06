"""One of the browser's tabs: whether it is loading, what happened in it, and when it has settled."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

from playwright.async_api import CDPSession, Dialog, Error, Frame, Page, Request

from siteweaver.browser import script
from siteweaver.browser.camera import Camera
from siteweaver.browser.guard import MOST_LOADS, Permit
from siteweaver.browser.policy import Mode
from siteweaver.pages.addresses import canonical

LOAD_LIMIT_S = 30.0
"""For a document to arrive."""
_ASSET_LIMIT_S = 5.0
"""For its images and frames, and for scripts that it adds later."""
_SCRIPT_LIMIT_S = 16.0
"""For the timers and requests that an action started."""
_FRAME_LIMIT_S = 8.0
"""For the same in a frame."""
_PULSE_S = 3.0
"""A page that does not answer for this long is hung."""
_PULSES_TO_READ = 6
"""Our own reading keeps it silent too, and takes seconds for a large page on a busy machine."""
_MOST_ROUNDS = 12
_MOST_FRAMES = 12
_MOST_LESSONS = 2000
_PAGES_THAT_PROVE = 3
_MOST_NOTES = 10


class Lessons:
    """Which of the work that a site's pages start by themselves has never changed a page."""

    def __init__(self) -> None:
        self._idle_on: dict[str, set[str] | None] = {}
        """The pages on which each piece of work changed nothing. None once it has mattered on any."""

    def learn(self, page: str, outcomes: dict[str, bool]) -> None:
        """Work that has mattered once is always waited for."""
        for key, mattered in outcomes.items():
            pages = self._idle_on.pop(key, set())
            self._idle_on[key] = None if mattered or pages is None else set([page, *pages][:_PAGES_THAT_PROVE])
        for key in list(self._idle_on)[:-_MOST_LESSONS]:
            del self._idle_on[key]

    def idle(self, page: str) -> str:
        """The work that need not be waited for. A shared script may have nothing to do on one page only."""
        known = self._idle_on.items()
        return " ".join(key for key, pages in known if pages and (page in pages or len(pages) >= _PAGES_THAT_PROVE))


class Window:
    """A Playwright page, watched."""

    def __init__(self, page: Page, cdp: CDPSession, permit: Permit, lessons: Lessons, notes: list[str]) -> None:
        self.page = page
        self.cdp = cdp
        self.camera = Camera(page, cdp)
        self.crashed = False
        self.failure = ""
        """Why the latest document did not load."""
        self.failed_url = ""
        self.documents = 0
        self.popups_asked = 0
        self.pointed_at = False
        """The pointer is somewhere on the page."""
        self._silent: set[Frame] = set()
        self._permit = permit
        self._lessons = lessons
        self._notes = notes
        self._opened = -1
        self._main = ""
        self._loading: dict[str | Request, float] = {}
        self._awaits_document = False
        self._is_parsing = False
        self._changes = 0
        self._changed = asyncio.Event()

    @classmethod
    async def watch(cls, page: Page, permit: Permit, lessons: Lessons, notes: list[str]) -> Self:
        """Start watching a page. What happens in it is added to `notes`."""
        window = cls(page, await page.context.new_cdp_session(page), permit, lessons, notes)
        window._listen()
        answers = await asyncio.gather(window.cdp.send("Target.getTargetInfo"), window.cdp.send("Page.enable"))
        target = answers[0]["targetInfo"]
        window._main = target["targetId"]
        permit.context_id = target["browserContextId"]
        permit.frames.add(window._main)
        return window

    def _listen(self) -> None:
        self.cdp.on("Page.frameAttached", lambda event: self._permit.frames.add(event["frameId"]))
        self.cdp.on("Page.frameRequestedNavigation", self._on_requested)
        self.cdp.on("Page.frameStartedLoading", lambda event: self._begin(event["frameId"]))
        self.cdp.on("Page.frameStoppedLoading", lambda event: self._end(event["frameId"]))
        self.cdp.on("Page.frameDetached", lambda event: self._end(event["frameId"]))
        self.cdp.on("Page.frameNavigated", self._on_navigated)
        self.cdp.on("Page.domContentEventFired", self._on_parsed)
        self.cdp.on("Page.windowOpen", self._on_popup)
        self.page.on("request", self._on_request)
        self.page.on("requestfinished", self._end)
        self.page.on("requestfailed", self._on_failed)
        self.page.on("dialog", self._on_dialog)
        self.page.on(
            "download", lambda download: self.note(f"The file {download.suggested_filename} was not downloaded.")
        )
        self.page.on("filechooser", lambda _: self.note("The page asked for a file to upload."))
        self.page.on("crash", self._on_crash)
        self.page.on("close", lambda _: self.wake())

    def note(self, text: str) -> None:
        """Tell the agent of something, in its next observation."""
        if text not in self._notes and len(self._notes) < _MOST_NOTES:
            self._notes.append(text)

    def wake(self) -> None:
        """Have `settle` look again."""
        self._changed.set()

    def _begin(self, what: str | Request) -> None:
        self._loading[what] = time.monotonic() + (LOAD_LIMIT_S if what == self._main else _ASSET_LIMIT_S)
        self._awaits_document |= what == self._main
        self._changes += 1

    def _end(self, what: str | Request) -> None:
        if what == self._main:
            self._awaits_document = self._is_parsing = False
        if self._loading.pop(what, None):
            self.wake()

    def _on_requested(self, event: dict[str, Any]) -> None:
        # The page says this before the browser starts to load, which closes the gap after a click.
        if event["disposition"] == "currentTab" and event["url"].startswith("http"):
            self.expect_load(event["frameId"])

    def expect_load(self, frame: str = "") -> None:
        """Give the tab, or a frame of it, a moment to start loading."""
        self._loading.setdefault(frame or self._main, time.monotonic() + 1)
        self._changes += 1

    def _on_navigated(self, event: dict[str, Any]) -> None:
        if event["frame"]["id"] == self._main:
            self.documents += 1
            self._silent.clear()
            self.camera.discard()
            self._awaits_document, self._is_parsing = False, True
            self.failed_url = event["frame"].get("unreachableUrl", "")
            self._permit.acting, self._permit.suspicion, self._permit.broken = False, None, False

    def _on_parsed(self, _: dict[str, Any]) -> None:
        self._is_parsing = False
        if self._main in self._loading:
            self._loading[self._main] = time.monotonic() + _ASSET_LIMIT_S
            self.wake()

    def _on_popup(self, _: dict[str, Any]) -> None:
        self.popups_asked += 1

    def _on_request(self, request: Request) -> None:
        # The page is never told that a shared worker's blob has loaded.
        if request.resource_type in ("script", "stylesheet") and not request.url.startswith("blob:"):
            self._begin(request)
        elif request.resource_type in ("image", "font") and request.url.startswith("http"):
            self._loading[request] = time.monotonic() + 1

    def _on_failed(self, request: Request) -> None:
        if request.resource_type == "document":
            self.failure = request.failure or ""
        self._end(request)

    async def _on_dialog(self, dialog: Dialog) -> None:
        # Leaving a page loses nothing on the site. Agreeing to anything else is a write.
        agree = dialog.type in ("alert", "beforeunload") or (
            dialog.type == "confirm" and self._permit.mode is Mode.WRITE
        )
        self.note(
            f"The page showed a dialog ({dialog.type}), {'accepted' if agree else 'dismissed'}: {dialog.message[:300]}"
        )
        with suppress(Error):
            await (dialog.accept() if agree else dialog.dismiss())

    def _on_crash(self, _: Page) -> None:
        self.crashed = True
        self.wake()

    @property
    def gone(self) -> bool:
        """Whether the page has closed or crashed."""
        return self.crashed or self.page.is_closed()

    def can_ask(self, frame: Frame) -> bool:
        """Whether a frame has a script that answers. Asking one that has not begun to load would wait for it."""
        loaded = bool(frame.url) and not frame.url.startswith("chrome-error:")
        return loaded and not frame.is_detached() and frame not in self._silent

    async def call(self, frame: Frame, command: str, argument: object = None, *, takes_s: float = 0) -> Any:
        """Run one of the page script's commands. A frame that hangs in a process of its own is not asked again."""
        if frame is self.page.main_frame:
            return await script.call_directly(self.cdp, command, argument)
        try:
            return await asyncio.wait_for(script.call(frame, command, argument), takes_s + _PULSE_S)
        except TimeoutError:
            self._silent.add(frame)
            self.note("A frame on the page does not answer.")
            raise Error("The frame does not answer") from None

    async def navigate(self, url: str) -> None:
        """Start to load an address. Chromium answers only once the site has, and `settle` keeps that time."""
        asking = asyncio.ensure_future(self.cdp.send("Page.navigate", {"url": url}))
        try:
            while not (await asyncio.wait([asking], timeout=_PULSE_S / 2))[0]:
                if self._awaits_document:
                    return
            asking.result()
        finally:
            asking.cancel()

    async def withdraw_pointer(self) -> None:
        """Take the pointer off the page, so that where it was opens no menu on the next one."""
        if self.pointed_at:
            self.pointed_at = False
            await self.page.mouse.move(-1, -1)

    async def settle(self, frames: Sequence[Frame] = (), *, photographed: bool = False) -> None:
        """Wait until the page has done what the last action set off. Of its frames, these are watched first.

        With `photographed`, the camera has begun its screenshot by then, unless the page was slow to come to rest.
        """
        deadline = time.monotonic() + LOAD_LIMIT_S + _SCRIPT_LIMIT_S
        first, rounds = self.documents, 0
        # A round that a new document has ended is not counted, since the guard bounds those.
        while (rounds := rounds + 1) <= _MOST_ROUNDS + min(self.documents - first, MOST_LOADS):
            self.camera.discard()
            await self.unless_hung(asyncio.ensure_future(self._loaded()), patient=True)
            if self.gone or time.monotonic() > deadline:
                return
            inner = [frame for frame in dict.fromkeys([*frames, *self.page.frames]) if frame.parent_frame]
            live = [self.page.main_frame, *[frame for frame in inner if self.can_ask(frame)][:_MOST_FRAMES]]
            if await self.unless_hung(asyncio.ensure_future(self._at_rest(live, photographed))):
                return
        self.camera.discard()

    async def _at_rest(self, frames: list[Frame], photographed: bool) -> bool:
        """Wait for the scripts of these frames. False if something began to load meanwhile."""
        changes = self._changes

        def undisturbed(answers: list[bool | None]) -> bool:
            return None not in answers and changes == self._changes and not self._permit.paused and not self._loading

        if photographed:
            still = await asyncio.gather(*(self._wait("payUp", frame) for frame in frames))
            if not undisturbed(still):
                return False
            if all(still):
                self.camera.begin()
        settling = asyncio.gather(*(self._wait("settle", frame) for frame in frames))
        still, gained_roots = await asyncio.gather(settling, self._open_roots())
        if not all(still):
            self.camera.discard()
        return undisturbed(still) and not gained_roots

    async def _loaded(self) -> None:
        while not self.gone and (self._loading or self._permit.paused):
            now = time.monotonic()
            if self._permit.paused and self._main in self._loading:
                # Time spent waiting for a turn is not the site's.
                self._loading[self._main] = now + LOAD_LIMIT_S
            workers = self._permit.worker_scripts
            for what in [w for w, until in self._loading.items() if until <= now or getattr(w, "url", "") in workers]:
                del self._loading[what]
                if what == self._main:
                    await self._stop_loading()
            self._changed.clear()
            if self._loading or self._permit.paused:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), min(self._loading.values(), default=now + 1) - now)

    async def _stop_loading(self) -> None:
        unanswered, unfinished = self._awaits_document, self._is_parsing
        self._is_parsing = False
        await self.cdp.send("Page.stopLoading")
        if unanswered:
            self.note(f"The site did not answer within {LOAD_LIMIT_S:.0f} s.")
            # The page before it must not pass for the answer.
            await self.cdp.send("Page.navigate", {"url": "about:blank"})
        elif unfinished:
            self.note(f"The page was still arriving after {LOAD_LIMIT_S:.0f} s, and only its beginning was read.")

    async def _open_roots(self) -> bool:
        """Once for each document, look for closed shadow roots. True if the script has gained one."""
        if self._opened != self.documents:
            self._opened = self.documents
            with suppress(Error):
                return await script.adopt_closed_roots(self.cdp)
        return False

    async def _wait(self, command: str, frame: Frame) -> bool | None:
        """Whether a frame was still, or None if its document was replaced while it was being watched."""
        page, changes = canonical(frame.url).path, self._changes
        limit_s = _FRAME_LIMIT_S if frame.parent_frame else _SCRIPT_LIMIT_S
        options = {"idleKeys": self._lessons.idle(page), "limit": limit_s * 1000}
        try:
            answer = await self.call(frame, command, options, takes_s=limit_s)
        except Error:
            return False if frame.parent_frame and not self.can_ask(frame) else None
        # The page cannot tell that a timer imported a script, or left for another address.
        loaded = changes != self._changes
        self._lessons.learn(
            page, {key: mattered for key, mattered in answer["learnt"].items() if mattered or not loaded}
        )
        return bool(answer["still"])

    async def unless_hung[T](self, work: asyncio.Future[T], *, patient: bool = False, reading: bool = False) -> T:
        """Await work in the page, and stop any script that keeps the page from answering.

        Work that keeps its own time is awaited with `patient`. Otherwise a tab that never answers counts as crashed.
        """
        try:
            deadline = time.monotonic() + LOAD_LIMIT_S + _SCRIPT_LIMIT_S
            first_pulse = time.monotonic() + _PULSE_S * _PULSES_TO_READ * reading
            while patient or time.monotonic() < deadline:
                if (await asyncio.wait([work], timeout=_PULSE_S / 2))[0]:
                    return work.result()
                if self.gone:
                    break
                if time.monotonic() > first_pulse:
                    await self._check_pulse()
            self.crashed |= not self.page.is_closed()
            raise Error("The page does not answer")
        finally:
            work.cancel()
            # Work that is given up may still fail, and asyncio would print that.
            work.add_done_callback(lambda done: done.cancelled() or done.exception())

    async def _is_silent(self) -> bool:
        try:
            await asyncio.wait_for(self.cdp.send("Runtime.evaluate", {"expression": "0"}), _PULSE_S)
        except TimeoutError:
            # A page is also silent while its next document is on the way.
            return not (self._main in self._loading and self._awaits_document)
        return False

    async def _check_pulse(self) -> None:
        if await self._is_silent() and not self.gone:
            self.note("A script on the page hung, and was stopped.")
            with suppress(TimeoutError):
                await asyncio.wait_for(self.cdp.send("Runtime.terminateExecution"), _PULSE_S)

    async def close_if_silent(self) -> None:
        """Count the tab as crashed, unless it answers."""
        with suppress(Error):
            if await self._is_silent():
                self.crashed = True
                await self.page.close()
