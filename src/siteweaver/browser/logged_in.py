"""Tells from what a page shows whether the login still holds, and which control ended it. No I/O."""

import re
from urllib.parse import parse_qsl, urlsplit

from siteweaver.browser.signs import LOGIN_ADDRESS
from siteweaver.v1.page_pb2 import HeldRequest, Node, Page
from siteweaver.v1.site_pb2 import Site

LOG_IN = re.compile(
    r"^\s*(log ?[io]n|sign ?in|anmelden|einloggen|se connecter|connexion|iniciar sesi[oó]n|entrar|accedi|inloggen|"
    r"войти|ログイン|登录|로그인)(\s*[/|·»→].*| (or|with|to|here|now|again|oder|ou|o)( .*)?)?\s*$",
    re.IGNORECASE,
)
DEFINITE = frozenset({"address", "status", "provider"})
"""The signs by which a site turns a visitor away. It may show the others to anyone."""
_SAYS_SO = re.compile(
    r"(logged|signed) out|session (has )?(expired|ended)|(please|must|need to) (be )?(log|sign)(ged|ed)? ?in"
    r"|abgemeldet",
    re.IGNORECASE,
)
_MOST_NODES_OF_A_NOTICE = 30
_MOST_REMEMBERED = 20_000


def is_login_page(site: Site, url: str) -> bool:
    """Whether an address is the one that the settings name, whatever it adds to the query."""
    if site.login.url in ("", site.url):
        return False
    given, asked = urlsplit(site.login.url), urlsplit(url)
    pages = {(one.netloc, one.path.rstrip("/"), one.fragment.partition("?")[0]) for one in (given, asked)}
    return len(pages) == 1 and set(parse_qsl(given.query)) <= set(parse_qsl(asked.query))


def logged_out_signs(site: Site, page: Page, held: list[HeldRequest]) -> frozenset[str]:
    """What a page shows that a logged-out visitor would see."""
    controls = [node for node in page.nodes if node.control]
    passwords = [node.slot for node in controls if node.markup.get("type") == "password"]
    signs = {
        # Two fields of one form change a password.
        "form": any(passwords.count(slot) == 1 for slot in passwords),
        "address": is_login_page(site, page.url),
        "link": any(len(node.name) < 30 and LOG_IN.search(node.name) for node in controls),
        "words": len(page.nodes) < _MOST_NODES_OF_A_NOTICE and any(_SAYS_SO.search(node.name) for node in page.nodes),
        "status": page.status == 401,
        "provider": any(one.reason == "scope" and LOGIN_ADDRESS.search(one.url) for one in held),
    }
    return frozenset(sign for sign, shown in signs.items() if shown)


def shows_more(site: Site, page: Page, stranger: Page, *, alike: bool) -> bool:
    """Whether a page shows a user something that it keeps from a stranger.

    When both ask for a login (`alike`), other text is not enough, since pages also vary by themselves.
    """
    if (page.status, urlsplit(page.url).path) != (stranger.status, urlsplit(stranger.url).path):
        return True
    if {node.slot for node in page.nodes if node.control} - {node.slot for node in stranger.nodes}:
        return True
    new = {node.name for node in page.nodes} - {node.name for node in stranger.nodes}
    return any(site.login.username and site.login.username in text for text in new) if alike else bool(new)


def _is_bare(page: Page) -> bool:
    """A page with none of the site around it, as a farewell in any language is."""
    return page.status > 0 and not page.above and not page.below and sum(node.control for node in page.nodes) <= 2


class LoginWatch:
    """What one site's pages have shown about its login so far."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._usual: frozenset[str] = frozenset()
        """The signs that the start page shows even to a user who is logged in."""
        self._false_alarms: set[tuple[str, str, frozenset[str]]] = set()
        self._needless_cookies: set[str] = set()
        self._harmless: set[str] = set()
        """Addresses that were loaded with no sign of harm."""
        self._banned: set[tuple[str, str]] = set()

    def start_page(self, page: Page, held: list[HeldRequest]) -> None:
        """Learn how the start page looks to a user who is logged in."""
        self._usual = self._signs(page, held)

    def _signs(self, page: Page, held: list[HeldRequest]) -> frozenset[str]:
        return logged_out_signs(self._site, page, held) | ({"bare"} if _is_bare(page) else set())

    def is_unusual(self, start_page: Page, held: list[HeldRequest]) -> bool:
        """Whether the start page now looks logged out. An error of the server's shows nothing either way."""
        return start_page.status < 500 and bool(self._signs(start_page, held) - self._usual)

    def alarm(self, page: Page, held: list[HeldRequest], dropped_cookies: set[str]) -> frozenset[str]:
        """The reasons to doubt a tab's login."""
        signs = self._signs(page, held) - self._usual
        if (page.url, page.title, signs) in self._false_alarms:
            signs = frozenset()
        if dropped_cookies - self._needless_cookies:
            signs |= {"cookie"}
        if not signs and len(self._harmless) < _MOST_REMEMBERED:
            self._harmless.add(page.url)
        return signs

    def false_alarm(self, page: Page, signs: frozenset[str], dropped_cookies: set[str]) -> None:
        """Take no notice of this again, unless it is also how the site turns a visitor away."""
        self._needless_cookies |= dropped_cookies
        if not signs & DEFINITE and len(self._false_alarms) < _MOST_REMEMBERED:
            self._false_alarms.add((page.url, page.title, signs - {"cookie"}))

    def blame(self, control: Node, page: Page) -> bool:
        """Ban the control that led to a logged-out page, unless the login must have expired by itself."""
        path = urlsplit(control.href).path
        # `?next=/orders` says that the site wanted a login before it would show /orders.
        refused = bool(path) and any(urlsplit(value).path == path for _, value in parse_qsl(urlsplit(page.url).query))
        if refused or (control.href in self._harmless and "#" not in control.href):
            return False
        if control.slot:
            self._banned.add((control.slot, control.name))
        return True

    def is_banned(self, control: Node) -> bool:
        """Whether the login was once lost after this control was used."""
        return (control.slot, control.name) in self._banned
