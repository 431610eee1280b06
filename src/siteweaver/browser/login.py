"""Logs in through a form, and tells when a login has been lost."""

import re
from typing import NoReturn
from urllib.parse import parse_qsl, urlsplit

from playwright.async_api import ElementHandle, Error

from siteweaver.browser import script
from siteweaver.browser.secrets import Secrets
from siteweaver.browser.windows import Windows
from siteweaver.errors import BadInputError, LoginError
from siteweaver.v1.page_pb2 import HeldRequest, Page
from siteweaver.v1.site_pb2 import Site

_LOG_IN = re.compile(
    r"^\s*(log ?[io]n|sign ?in|anmelden|se connecter|connexion|iniciar sesi[oó]n|entrar|accedi|inloggen|войти|ログイン|登录|로그인)\b",
    re.IGNORECASE,
)
_LOGIN_ADDRESS = re.compile(r"log_?-?[io]n|sign_?-?in|/auth|oauth|/sso|saml|sessions?/new", re.IGNORECASE)
_BY_HAND = "For single sign-on or a second factor, use `siteweaver login`."


async def log_in(windows: Windows, site: Site, secrets: Secrets) -> None:
    """Fill and submit the login form, starting from the login page, which is loaded."""
    login = site.login

    async def field(selector: str, command: str) -> ElementHandle | None:
        for frame in windows.current.page.frames:
            try:
                found = await (
                    frame.query_selector(f"{selector} >> visible=true") if selector else script.element(frame, command)
                )
            except Error as error:
                if "selector" in error.message:
                    raise BadInputError(f"[login]: {selector} is not a valid selector.") from None
                continue
            if found:
                return found
        return None

    async def fields() -> tuple[ElementHandle | None, ElementHandle | None]:
        return await field(login.username_field, "usernameField"), await field(login.password_field, "passwordField")

    async def submit(element: ElementHandle) -> None:
        await script.call(windows.current.page.main_frame, "beginAction")
        await element.focus()
        await windows.current.page.keyboard.press("Enter")
        await windows.settle(windows.current.page.frames)

    async def fail(problem: str, advice: str) -> NoReturn:
        said = await script.call(windows.current.page.main_frame, "complaint")
        where = windows.current.page.url
        raise LoginError(
            secrets.redact(f"Could not log in at {where}: {problem}{f' (“{said}”)' if said else ''}. {advice}")
        )

    user, password = await fields()
    link = windows.current.page.get_by_role("link", name=_LOG_IN).or_(
        windows.current.page.get_by_role("button", name=_LOG_IN)
    )
    if not password and not (user and login.url) and await link.count():
        await submit(await link.first.element_handle())
        user, password = await fields()
    if login.username_field and not user:
        await fail(f"no field matches username_field {login.username_field}", "Mend it, or leave it out.")
    if user:
        await user.fill(login.username)
    if user and not password:
        await submit(user)
        password = (await fields())[1]
    if not password:
        await fail("no password field was found", f"Check [login] url, username and password_field. {_BY_HAND}")
    await password.fill(secrets.password)
    await submit(password)
    if await _still_waiting(password):
        # Without a <form>, Enter may do nothing.
        button = windows.current.page.get_by_role("button", name=_LOG_IN)
        if await button.count():
            await submit(await button.last.element_handle())
    if (
        await field(login.password_field, "passwordField")
        or await script.call(windows.current.page.main_frame, "status") >= 400
    ):
        await fail(
            "the site refused the user name or the password", f"Check [login] username and ${login.password_env}."
        )
    if await script.call(windows.current.page.main_frame, "asksForCode"):
        await fail("the site asks for a code", _BY_HAND)


async def _still_waiting(password: ElementHandle) -> bool:
    try:
        return await password.is_visible() and not await password.evaluate("field => !!field.form")
    except Error:
        return False


def is_login_page(site: Site, url: str) -> bool:
    """Whether an address is the one that the settings name, whatever it adds to the query."""
    given, asked = urlsplit(site.login.url), urlsplit(url)
    same_page = (given.netloc, given.path.rstrip("/"), given.fragment) == (
        asked.netloc,
        asked.path.rstrip("/"),
        asked.fragment,
    )
    return same_page and site.login.url != site.url and set(parse_qsl(given.query)) <= set(parse_qsl(asked.query))


def logged_out_signs(site: Site, page: Page, held: list[HeldRequest]) -> set[str]:
    """What a page shows that a logged-out visitor would see."""
    controls = [node for node in page.nodes if node.control]
    passwords = sum(node.markup.get("type") == "password" for node in controls)
    signs = {
        "form": passwords == 1 or (passwords > 1 and is_login_page(site, page.url)),
        "address": is_login_page(site, page.url),
        "link": any(_LOG_IN.search(node.name) and len(node.name) < 30 for node in controls),
        "status": page.status == 401,
        "provider": any(one.reason == "scope" and _LOGIN_ADDRESS.search(one.url) for one in held),
    }
    return {sign for sign, shown in signs.items() if shown}
