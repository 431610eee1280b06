"""A guarded browser context that takes the 13 actions and answers each with an observation."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from playwright.async_api import Error

from siteweaver import actions
from siteweaver.browser import act, entry, observe, selectors
from siteweaver.browser.act import ActionError, TakesNoTextError
from siteweaver.browser.observe import Capture, Place
from siteweaver.browser.windows import Windows
from siteweaver.errors import BadInputError, SiteError
from siteweaver.pages import images, tree
from siteweaver.pages.targets import target_of
from siteweaver.v1.page_pb2 import Action, HeldRequest, Node, Page

if TYPE_CHECKING:
    from siteweaver.browser.session import Session

_LOGIN_LOST = "The login was lost and has been renewed. The action was not completed."


@dataclass
class Seen:
    """What a tab shows after an action."""

    page: Page
    screenshot: bytes
    """A JPEG of the viewport."""
    error: str = ""
    """Why the action was not done. It is in `text` too."""
    held: list[HeldRequest] = field(default_factory=list)
    """The requests that were recorded and not sent, since the last observation."""
    sent: list[HeldRequest] = field(default_factory=list)
    """The writes that went through, in a tab that may write."""
    tabs: int = 1

    @property
    def url(self) -> str:
        """The address, without secrets."""
        return self.page.url

    @property
    def text(self) -> str:
        """The tree of what is in view, with an `[id]` before each control."""
        return self.page.text

    @property
    def request(self) -> HeldRequest | None:
        """The held or sent request that the action itself asked for."""
        return self.held_request or self.sent_request

    @property
    def held_request(self) -> HeldRequest | None:
        """The action's own request, if it was held."""
        return _asked_for(self.held)

    @property
    def sent_request(self) -> HeldRequest | None:
        """The action's own write, if it went through."""
        return _asked_for(self.sent)

    @property
    def login_lost(self) -> bool:
        """Whether the action found the login gone. The tab is logged in again, at the start page."""
        return self.error == _LOGIN_LOST

    def marked(self) -> bytes:
        """The screenshot with every control's box and id drawn on it."""
        return images.mark(self.screenshot, [node for node in self.page.nodes if node.id])


class Tab:
    """An agent's view of a site. Make one with `Session.tab` or `siteweaver.browse`."""

    def __init__(self, session: Session, windows: Windows, *, keeps_login: bool = True) -> None:
        self._keeps_login = keeps_login
        self._session = session
        self._windows = windows
        self._capture = Capture()
        self._error = ""
        self._last_control: Node | None = None
        self.steps = 0
        """Actions and navigations so far."""

    @property
    def document(self) -> tuple[int, int]:
        """Stays the same for as long as the tab shows one document, however a script changes its address."""
        return id(self._windows.current), self._windows.current.documents

    async def place_in_history(self) -> int | None:
        """Falls when a page goes back, by a script too. None if the tab does not answer."""
        with suppress(Error):
            return await self._windows.place_in_history()
        return None

    async def step(self, action: str | Action, *, whole: bool = False) -> Seen:
        """Do an action, wait for its effect, and observe. An action that cannot be done sets `error`."""
        await self._act(action, photographed=True)
        return await self.observe(whole=whole)

    async def open(self, url: str, *, whole: bool = False, screenshot: bool = True, clean: bool = False) -> Seen:
        """Load an address afresh, in the only tab. Raises `SiteError` if the site does not answer.

        With `clean`, the preferences that earlier pages left in cookies and storage are forgotten first.
        """
        if clean:
            with suppress(Error):
                await self._windows.current.unless_hung(asyncio.ensure_future(self._session.forget(self._windows)))
        for _ in range(2):
            self.steps += 1
            self._last_control = None
            await self._attempt(lambda: self._windows.load_alone(url), photographed=screenshot)
            self._session.require_answer(self._windows.current, url)
            seen = await self.observe(whole=whole, screenshot=screenshot)
            if not seen.login_lost:
                return seen
        raise SiteError(f"The login is lost each time that {self._session.secrets.redact(url)} is loaded.")

    async def act(self, action: str | Action) -> None:
        """Do an action and wait for its effect, without observing."""
        await self._act(action, photographed=False)

    async def _act(self, action: str | Action, *, photographed: bool) -> None:
        try:
            action = actions.parse(action) if isinstance(action, str) else action
        except BadInputError as error:
            self._error = str(error)
            return
        if action.name not in actions.ENDINGS:
            self.steps += 1
            await self._attempt(lambda: self._perform(action), photographed=photographed)

    async def _attempt(self, work: Callable[[], Awaitable[None]], *, photographed: bool = False) -> None:
        windows, permit = self._windows, self._windows.permit
        await windows.mend()
        window, permit.loads = windows.current, 0
        try:
            await window.unless_hung(asyncio.ensure_future(work()))
        except ActionError as error:
            self._error = str(error)
        except Error as error:
            # A click that closes its own page succeeds, although Playwright cannot finish it.
            if not window.page.is_closed():
                self._error = f"The browser could not do it: {error.message.splitlines()[0]}"
        with suppress(Error):
            await windows.settle([document.frame for document in self._capture.documents], photographed=photographed)
        permit.acting, permit.suspicion = False, None

    async def _perform(self, action: Action) -> None:
        windows = self._windows
        self._last_control = None
        match action.name:
            case "click":
                await self._click(*self._find(action.element))
            case "hover":
                await act.hover(self._find(action.element)[1])
            case "type":
                await self._type(*self._find(action.element), action.value, enter=action.enter)
            case "press":
                self._arm(await self._focused() or Node())
                await act.press(windows.current, action.value)
            case "scroll":
                await act.scroll(self._capture, action.value.strip().lower())
            case "goto":
                await self._goto(action.value.strip())
            case "go_back" | "go_forward":
                await windows.travel(-1 if action.name == "go_back" else 1)
            case "new_tab":
                await windows.add()
            case "tab_focus":
                windows.focus(action.value)
            case "close_tab":
                await windows.close_current()
            case _:
                raise ActionError(f"{action.name} is not an action.")

    async def _click(self, node: Node, place: Place) -> None:
        self._arm(node)
        await act.click(place)

    async def _type(self, node: Node, place: Place, text: str, *, enter: bool) -> None:
        self._windows.permit.acting = chooses = node.markup.get("tag") == "select"
        try:
            await act.type_text(place, text)
        except TakesNoTextError:
            if "expanded" not in node.states:
                await self._click(node, place)
            if not await self._choose(text):
                raise ActionError("The element has no such option.") from None
            return
        suggests = node.role == "combobox" and not node.options
        if enter and not chooses and not (suggests and await self._choose(text)):
            self._arm(node)
            await place.document.window.page.keyboard.press("Enter")

    async def _choose(self, label: str) -> bool:
        """Click the option with this label, in the list that a combobox has just opened."""
        await self._windows.current.settle()
        await self._capture_page(whole=True, screenshot=False)
        for node, place in zip(self._capture.page.nodes, self._capture.places, strict=True):
            if node.role == "option" and node.name.casefold() == label.strip().casefold():
                if not node.in_view:
                    await place.document.call("reveal", place.row)
                await self._click(node, place)
                return True
        return False

    def _find(self, element: int) -> tuple[Node, Place]:
        for node, place in zip(self._capture.page.nodes, self._capture.places, strict=True):
            if element and node.id == element and place.document.window is self._windows.current:
                return node, place
        raise ActionError(f"There is no element [{element}] in the latest observation.")

    async def _focused(self) -> Node | None:
        documents = [one for one in self._capture.documents if not one.frame.is_detached()]
        rows = {document: await document.call("focusedRow") for document in documents}
        pairs = zip(self._capture.page.nodes, self._capture.places, strict=True)
        return next((node for node, place in pairs if node.control and rows.get(place.document) == place.row), None)

    def _arm(self, control: Node) -> None:
        """Tell the guard that what the page sends next is this control's doing."""
        permit = self._windows.permit
        sign = self._session.sign_of(control)
        if sign and sign.reason == "logout":
            # A script can end the login without any request, so this is not even clicked.
            permit.held.append(HeldRequest(method="GET", url=control.href, reason=sign.reason, sign=sign.detail))
            raise ActionError("That would log out, so it was not done.")
        permit.acting, permit.suspicion = True, sign
        self._last_control = control

    async def _goto(self, address: str) -> None:
        current = self._windows.current.page.url
        try:
            url = urljoin(current if current.startswith("http") else self._session.site.url, address)
        except ValueError:
            url = ""
        if not url.lower().startswith(("http://", "https://")):
            raise ActionError("Only http and https addresses can be opened.")
        self._windows.permit.acting = True
        self._last_control = Node(href=url)
        await self._windows.load(url)

    async def observe(self, *, whole: bool = False, screenshot: bool = True) -> Seen:
        """Look at the current tab. With `whole`, the page's nodes include what is out of view."""
        image = await self._capture_page(whole=whole, screenshot=screenshot)
        windows, page = self._windows, self._capture.page
        if self._keeps_login and await self._session.lost_login(page, windows, self._last_control):
            await windows.renew(await self._session.context())
            await self._attempt(lambda: windows.load(self._session.site.url))
            self._error = _LOGIN_LOST
            image = await self._capture_page(whole=whole, screenshot=screenshot)
            page = self._capture.page
        permit = windows.permit
        seen = Seen(page, image, self._session.secrets.redact(self._error), permit.held, permit.sent, len(windows.all))
        walled = entry.is_bot_wall(page)
        page.broken = permit.broken or walled
        notes = [self._error, "The site shows a CAPTCHA or a bot wall." * walled, *windows.notes, *_outcome(seen)]
        page.notes.extend(self._session.secrets.redact(note) for note in notes if note)
        titles = [self._session.secrets.redact(title) for title in await windows.titles()]
        page.text = tree.render(page, titles, windows.all.index(windows.current))
        self._error, permit.held, permit.sent = "", [], []
        windows.notes.clear()
        return seen

    async def _capture_page(self, *, whole: bool, screenshot: bool) -> bytes:
        session = self._session
        for tries in range(5):
            await self._windows.mend()
            window = self._windows.current
            documents = window.documents
            # The page may navigate, or a frame go, while it is being read. Then it is read again.
            with suppress(Error):
                cookies, mask = self._windows.learn_cookies(session.secrets), ",".join(session.site.mask)
                reading = observe.read(window, session.secrets, mask, whole=whole, learning=cookies)
                picture = window.camera.take() if screenshot else asyncio.sleep(0, b"")
                # Later tries get no extra time, so that a page that cannot be read is given up soon.
                capture, image = await window.unless_hung(asyncio.gather(reading, picture), reading=tries < 2)
                if documents == window.documents:
                    break
            with suppress(Error):
                await window.settle()
        else:
            window.note("The page could not be read.")
            capture, image = Capture(Page(url=session.secrets.redact(window.page.url), status=0)), images.empty()
        if window.failed_url:
            capture.page.url, capture.page.status = session.secrets.redact(window.failed_url), 0
            window.note(f"The page did not load ({window.failure}).")
        session.guard.notice(capture.page.nodes)
        self._capture = capture
        return images.blank(image, capture.blanks) if image and capture.blanks else image

    async def bind(self, action: Action) -> Action:
        """The action with the selector, frames and target of its element, from the latest observation."""
        bound = Action()
        bound.CopyFrom(action)
        if action.name in actions.ON_ELEMENT:
            node, place = self._find(action.element)
            bound.target.CopyFrom(target_of(self._capture.page, node))
            # Playwright gives `evaluate` no time limit.
            finding = asyncio.ensure_future(selectors.path_to(place, self._session.secrets))
            with suppress(Error):
                bound.frames[:], bound.selector = await place.document.window.unless_hung(finding)
        return bound

    async def reveal(self, node: Node) -> None:
        """Scroll straight to a node of the latest survey. For mapping only: an agent has just `scroll`."""
        place = next(p for n, p in zip(self._capture.page.nodes, self._capture.places, strict=True) if n == node)
        await self._attempt(lambda: place.document.call("reveal", place.row))


def _asked_for(requests: list[HeldRequest]) -> HeldRequest | None:
    return next((one for one in requests if not one.background), None)


def _outcome(seen: Seen) -> list[str]:
    notes = [f"The site answered with status {seen.page.status}."] if seen.page.status >= 400 else []
    request = seen.held_request
    if request and not seen.error:
        notes.append(f"Held, not sent: {request.method} {request.url[:200]} ({request.sign}).")
    return notes
