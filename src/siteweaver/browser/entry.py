"""Says why a site cannot be entered, and what to do about it. Pure functions."""

import re

from siteweaver.errors import LoginError, SiteError
from siteweaver.v1.page_pb2 import HeldRequest, Page
from siteweaver.v1.site_pb2 import Site

_UNREACHABLE = {
    "ERR_CONNECTION_REFUSED": "nothing is listening there. Check the address and port, and that the site is running",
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
_CHALLENGE = re.compile(
    r"(verify|confirm|prove) (that )?you('re| are) (a |not a )?(human|robot|bot)|are you a (human|robot)|"
    r"checking your browser|unusual traffic|(complete|solve) the captcha",
    re.IGNORECASE,
)
_WALL_TITLE = re.compile(r"^(just a moment|attention required|captcha$|robot check)", re.IGNORECASE)
_MOST_NODES_OF_A_WALL = 30


def require_answer(failure: str, url: str) -> None:
    """Raise `SiteError` if a load failed in a way that says the site is down."""
    for code, cause in _UNREACHABLE.items():
        if code in failure:
            raise SiteError(f"Cannot reach {url}: {cause} ({failure}).")


def is_bot_wall(page: Page) -> bool:
    """Whether a page is a CAPTCHA or a bot check and nothing else. A contact form with a CAPTCHA is not."""
    if len(page.nodes) >= _MOST_NODES_OF_A_WALL:
        return False
    text = " ".join([page.title, *(node.name for node in page.nodes)])
    refuses = page.status in (403, 429, 503) and "captcha" in text.lower()
    fields = sum(node.role == "textbox" for node in page.nodes)
    return refuses or bool(_WALL_TITLE.search(page.title)) or (fields < 2 and bool(_CHALLENGE.search(text)))


def require_no_wall(site: Site, page: Page) -> None:
    """Raise `SiteError` if the start page is a bot wall."""
    if is_bot_wall(page):
        raise SiteError(f"{site.url} shows a CAPTCHA or a bot wall. Ask the site's owner to let Siteweaver through.")


def require_page(site: Site, page: Page, held: list[HeldRequest]) -> None:
    """Raise `SiteError` unless the start address gave a page."""
    if not page.url.startswith("http") and held:
        advice = {
            "robots": "If the site is yours, set `owned = true`",
            "scope": "Start there, or add it to [scope] allow",
        }.get(held[0].reason, "Start elsewhere")
        raise SiteError(f"{site.url} leads to {held[0].url}, which was held: {held[0].sign}. {advice}.")
    if not 200 <= page.status < 400:
        advice = "Check the [login] and [browser] settings" if page.status in (401, 403) else "Check the address"
        raise SiteError(f"{site.url} gives no page ({' '.join(page.notes).rstrip('.') or 'no answer'}). {advice}.")


def not_logged_in(site: Site, held: list[HeldRequest]) -> LoginError:
    """The error for a start page that treats the login as a stranger."""
    if site.login.storage_state:
        return LoginError(f"The saved login {site.login.storage_state} has expired. Run `siteweaver login` again.")
    return LoginError(
        f"Could not log in: afterwards {site.url} still looks as it does to a stranger. "
        f"Check [login] username and ${site.login.password_env}.{held_at_login(held)}"
    )


def held_at_login(held: list[HeldRequest]) -> str:
    """Advice on the first request that a failed login may have needed."""
    for one in held:
        if one.reason == "private":
            return f" {one.url} was held, since {one.sign}. If the login needs it, add it to [scope] allow."
        if one.allow:
            return f" A request was held. If the login needs it, add '{one.allow}' to [writes] allow."
    return ""
