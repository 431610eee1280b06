"""One site's browser: launched, guarded and logged in once, and lending clean tabs."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Self
from urllib.parse import urljoin

from playwright.async_api import Browser, BrowserContext, Error, HttpCredentials, Playwright, Response

from siteweaver.browser import script
from siteweaver.browser.guard import Guard, Permit, resolves_to_public
from siteweaver.browser.launch import launch
from siteweaver.browser.login import log_in, logged_out_signs
from siteweaver.browser.manners import Manners
from siteweaver.browser.policy import Mode
from siteweaver.browser.scope import is_loopback, is_own, origin
from siteweaver.browser.secrets import Secrets
from siteweaver.browser.signs import Sign, control_sign
from siteweaver.browser.state import LoginState
from siteweaver.browser.tab import Seen, Tab
from siteweaver.browser.window import Lessons, Window
from siteweaver.browser.windows import Windows
from siteweaver.errors import BadInputError, LoginError, SiteError
from siteweaver.v1.page_pb2 import Node, Page
from siteweaver.v1.site_pb2 import Site

_UNREACHABLE = {
    "ERR_CONNECTION_REFUSED": "nothing is listening there. Check the address and the port, and that the site is running",
    "ERR_NAME_NOT_RESOLVED": "there is no such host. Check the address",
    "ERR_CERT_": "its certificate is not trusted. For a private authority, set [browser] ca_file",
    "ERR_SSL_": "it does not speak https there. Try http://",
    "ERR_UNSAFE_PORT": "browsers refuse that port. Serve the site on another",
    "ERR_PROXY_": "the proxy does not answer. Check [browser] proxy",
    "ERR_TUNNEL_": "the proxy refused the connection. Check [browser] proxy",
    "ERR_INVALID_AUTH": "it asks for HTTP authentication. Set [browser] http_auth",
    "ERR_INTERNET_": "there is no network",
    "ERR_ADDRESS_": "there is no route to it. Check the address and the network",
    "ERR_CONNECTION_TIMED_OUT": "it does not answer. Check the address and the network",
}
_BOT_WALL = re.compile(
    r"captcha|(are|you're|you are) (a |not a )?(human|robot)|just a moment|unusual traffic", re.IGNORECASE
)
_LOGGED_OUT_AFTER = Sign("logout", "the login was lost after it was used")


class Session:
    """Everything that the tabs of one site share."""

    def __init__(self, site: Site, browser: Browser, secrets: Secrets, guard: Guard) -> None:
        self.site = site
        self.browser = browser
        self.secrets = secrets
        self.guard = guard
        self._lessons = Lessons()
        self._state = LoginState()
        self._login_number = 0
        self._logging_in = asyncio.Lock()
        self._usual_signs: set[str] = set()
        """The signs of being logged out that the start page shows to a user who is logged in."""
        self._false_alarms: set[str] = set()
        self._banned: set[tuple[str, str]] = set()

    @classmethod
    async def launch(cls, playwright: Playwright, site: Site, *, windowed: bool = False) -> Self:
        """Start a guarded browser. It has sent nothing yet."""
        secrets = Secrets(site)
        guard = Guard(site, secrets, public=bool(await resolves_to_public(origin(site.url)[1])))
        browser = await launch(playwright, site, windowed=windowed)
        await guard.attach(browser)
        return cls(site, browser, secrets, guard)

    async def close(self) -> None:
        """Close the browser."""
        with suppress(Error):
            await self.browser.close()

    async def enter(self) -> Seen:
        """Read robots.txt, log in, and make sure that the start page is the site. Returns that page."""
        if not self.site.owned and not is_loopback(origin(self.site.url)[1]):
            await self.mind_manners()
        await self.log_in()
        seen = await self._start_page()
        self._require_site(seen)
        self._usual_signs = logged_out_signs(self.site, seen.page, seen.held)
        return seen

    async def mind_manners(self) -> None:
        """From now on obey the site's robots.txt and `Retry-After`, and keep a modest rate."""
        async with self._windows(Mode.READ) as windows:
            robots_txt = ""
            # A site without one, or one that cannot be reached, is reported when its start page is loaded.
            with suppress(Error):
                answer = await windows.current.page.goto(urljoin(self.site.url, "/robots.txt"))
                robots_txt = (await answer.body()).decode(errors="replace") if answer and answer.ok else ""
        self.guard.manners = Manners(robots_txt)

    def _require_site(self, seen: Seen) -> None:
        url, page = self.secrets.redact(self.site.url), seen.page
        signs = logged_out_signs(self.site, page, seen.held)
        if self.site.login.storage_state and signs & {"form", "status", "provider"}:
            raise LoginError(
                f"The saved login {self.site.login.storage_state} has expired. Run `siteweaver login` again."
            )
        if self.site.login.password_env and signs & {"address", "status", "provider"}:
            raise LoginError(f"{url} still asks for a login after logging in. Check the [login] settings.")
        if not page.url.startswith("http") and seen.held:
            held = seen.held[0]
            advice = {
                "robots": "If the site is yours, set `owned = true`",
                "scope": "Start there, or add it to [scope] allow",
            }
            raise SiteError(
                f"{url} leads to {held.url}, which was held: {held.sign}. {advice.get(held.reason, 'Start elsewhere')}."
            )
        if len(page.nodes) < 30 and _BOT_WALL.search(page.title + page.text):
            raise SiteError(f"{url} shows a CAPTCHA or a bot wall. Ask the site's owner to let Siteweaver through.")
        if not 200 <= page.status < 400:
            advice = "Check the [login] and [browser] settings" if page.status in (401, 403) else "Check the address"
            raise SiteError(f"{url} gives no page ({' '.join(page.notes).rstrip('.') or 'no answer'}). {advice}.")

    def require_answer(self, window: Window, url: str) -> None:
        """Raise `SiteError` if the tab's last load failed in a way that says the site is down."""
        for code, cause in _UNREACHABLE.items() if window.failed_url else ():
            if code in window.failure:
                raise SiteError(f"Cannot reach {self.secrets.redact(url)}: {cause} ({window.failure}).")

    async def log_in(self) -> None:
        """Get a new login for the tabs that are opened from now on."""
        if self.site.login.storage_state:
            self._state = LoginState.read(Path(self.site.login.storage_state))
        elif self.site.login.password_env:
            async with self._login_page() as windows:
                try:
                    await log_in(windows, self.site, self.secrets)
                    self._state = await LoginState.take(windows.current.page)
                except Error as error:
                    raise LoginError(
                        f"Could not log in: {self.secrets.redact(error.message.splitlines()[0])}"
                    ) from None
        self.secrets.learn(self._state.values())
        self._login_number += 1

    async def log_in_by_hand(self, wait: Callable[[], Awaitable[None]]) -> LoginState:
        """Show the login page, and take the browser's state once `wait` returns."""
        async with self._login_page() as windows:
            await wait()
            if not windows.context.pages:
                raise LoginError(
                    "The window was closed before the login was saved. Leave it open, and press Enter here."
                )
            return await LoginState.take(windows.context.pages[-1])

    @asynccontextmanager
    async def _login_page(self) -> AsyncIterator[Windows]:
        url = self.site.login.url or self.site.url
        async with self._windows(Mode.LOGIN) as windows:
            await windows.load(url)
            await windows.settle([])
            self.require_answer(windows.current, url)
            yield windows

    async def context(self, *, logged_in: bool = True) -> tuple[BrowserContext, int]:
        """A clean context that carries the login and nothing else, and the number of that login."""
        settings, number = self.site.browser, self._login_number
        state = self._state if logged_in else LoginState()
        credentials = HttpCredentials(
            username=settings.http_auth_username,
            password=self.secrets.http_password,
            origin=urljoin(self.site.url, "/").rstrip("/"),
        )
        try:
            context = await self.browser.new_context(
                storage_state=state.storage,
                viewport={"width": settings.viewport_width or 1280, "height": settings.viewport_height or 720},
                locale=settings.locale or "en-US",
                http_credentials=credentials if settings.http_auth_username else None,
                accept_downloads=False,
                # A service worker would answer requests before the guard sees them, and send its own later.
                service_workers="block",
                reduced_motion="reduce",
            )
        except Error as error:
            if not self.browser.is_connected():
                raise
            problem = self.secrets.redact(error.message.splitlines()[0])
            raise BadInputError(f"The browser refused the saved login or the [browser] settings: {problem}") from None
        await context.add_init_script(script.page_script())
        await state.restore_session_storage(context)
        if self.guard.manners:
            context.on("response", self._on_response)
        return context, number

    async def forget(self, windows: Windows) -> None:
        """Make a used context as good as a clean one, but for its cache."""
        await self._state.return_to(windows.current.page)

    def _on_response(self, response: Response) -> None:
        if self.guard.manners and response.status in (429, 503) and is_own(self.site, response.url):
            self.guard.manners.pause(response.headers.get("retry-after", ""))

    @asynccontextmanager
    async def _windows(self, mode: Mode) -> AsyncIterator[Windows]:
        windows = Windows(self.guard, Permit(mode), self._lessons)
        try:
            await windows.renew(await self.context(logged_in=mode is not Mode.LOGIN))
            yield windows
        finally:
            await windows.close()

    @asynccontextmanager
    async def tab(self, *, writes: bool = False) -> AsyncIterator[Tab]:
        """An empty tab in a clean context. Its writes are held unless `writes` is set."""
        async with self._windows(Mode.WRITE if writes else Mode.READ) as windows:
            yield Tab(self, windows)

    def sign_of(self, control: Node) -> Sign | None:
        """What shows that using a control is more than a read."""
        return _LOGGED_OUT_AFTER if (control.slot, control.name) in self._banned else control_sign(control)

    async def lost_login(self, page: Page, windows: Windows, control: Node | None) -> bool:
        """Whether a tab is logged out. If so, there is a new login by the time this returns."""
        if not self.site.HasField("login") or page.url in self._false_alarms:
            return False
        if not logged_out_signs(self.site, page, windows.permit.held) - self._usual_signs:
            return False
        async with self._logging_in:
            if windows.login_number != self._login_number:
                return True
            # Pages show password fields and login links for other reasons too. The start page settles it.
            seen = await self._start_page(windows)
            if not logged_out_signs(self.site, seen.page, seen.held) - self._usual_signs:
                self._false_alarms.add(page.url)
                return False
            if control:
                self._banned.add((control.slot, control.name))
                if control.href.startswith("http") and "#" not in control.href:
                    self.guard.ban(control.href, _LOGGED_OUT_AFTER)
            await self.log_in()
            self._require_site(await self._start_page())
            return True

    async def _start_page(self, cookies_of: Windows | None = None) -> Seen:
        async with self._windows(Mode.READ) as windows:
            if cookies_of:
                await windows.context.clear_cookies()
                await windows.context.add_cookies(await cookies_of.context.cookies())  # type: ignore[arg-type]
            return await Tab(self, windows, keeps_login=False).open(self.site.url, whole=True, screenshot=False)
