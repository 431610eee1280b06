"""Asks a real site, over plain HTTP and logged in, which of its own routes answers an address.

A reading page answers a GET with status 200 and a whole HTML document, after any redirects. Nothing here uses
Siteweaver's idea of a template, since that is what is being measured.
"""

import html
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import httpx
from real_sites import RealSite

# The sites' known writes by GET, and their logouts.
NEVER = re.compile(r"/wishlists/(.+/)?add/\d|/default_for_|action=rollback|logout", re.IGNORECASE)
_LOGIN_FIELDS = {
    "shop": ("login-username", "login-password", {"login_submit": "1"}),
    "cms": ("username", "password", {}),
    "forge": ("user_name", "password", {}),
    "wiki": ("wpName", "wpPassword", {}),
}
# A recipe builds its route table on the way to serving, so the server's loop is swapped for the resolver's.
_RESOLVER = """
import runpy, sys
from django.core.servers import basehttp

def answer(*arguments, **options):
    from django.urls import resolve
    for path in sys.stdin:
        print(resolve(path.rstrip("\\n")).view_name, flush=True)

basehttp.run = answer
runpy.run_path(sys.argv[1])["serve"]()
"""
_MOST_REDIRECTS = 8

Namer = Callable[[httpx.Response], str]


def local(url: str) -> str:
    """An address less its origin and fragment. Each start of a site has another port."""
    parts = urlsplit(url)
    return (parts.path or "/") + (f"?{parts.query}" if parts.query else "")


@dataclass(frozen=True)
class ReadingPage:
    route: str
    address: str
    markup: str


class Reader:
    """A logged-in HTTP client that never leaves its site."""

    def __init__(self, real: RealSite, client: httpx.Client, name: Namer) -> None:
        self.origin = urljoin(real.site.url, "/")
        self._client = client
        self._name = name
        self._routes: dict[str, str] = {}

    def read(self, address: str) -> ReadingPage | None:
        """The reading page that finally answers, if one does."""
        url = urljoin(self.origin, address)
        for _ in range(_MOST_REDIRECTS):
            if not url.startswith(self.origin) or NEVER.search(unquote(url)):
                break
            with self._client.stream("GET", url) as response:
                if response.has_redirect_location:
                    url = urljoin(url, response.headers["location"])
                    continue
                if response.status_code != 200 or "text/html" not in response.headers.get("content-type", ""):
                    break
                response.read()
            if not re.search(r"<!doctype html|<html", response.text[:2000], re.IGNORECASE):
                break
            return ReadingPage(self._name(response), local(url), response.text)
        return None

    def route(self, address: str) -> str:
        """The route of an address, or an empty string if it is no reading page."""
        if address not in self._routes:
            self._routes[address] = page.route if (page := self.read(address)) else ""
        return self._routes[address]


@contextmanager
def reader(real: RealSite) -> Iterator[Reader]:
    """Lasts until the site is reset."""
    namer = {"shop": _django, "cms": _django, "forge": _gitea, "wiki": _mediawiki}[real.name]
    with namer(real) as name, closing(httpx.Client(timeout=120, trust_env=False)) as client:
        _log_in(real, client)
        yield Reader(real, client, name)


def _log_in(real: RealSite, client: httpx.Client) -> None:
    login = real.site.login
    user_field, password_field, fields = _LOGIN_FIELDS[real.name]
    tokens = {}
    for tag in re.findall(r"<input[^>]*>", client.get(login.url).text):
        given = {key: html.unescape(value) for key, value in re.findall(r'(\w+)="([^"]*)"', tag)}
        if given.get("type") == "hidden" and "name" in given:
            # The wiki has a search form further down, with a field of the same name as one of the login form.
            tokens.setdefault(given["name"], given.get("value", ""))
    account = {user_field: login.username, password_field: os.environ[login.password_env]}
    if not client.post(login.url, data=tokens | fields | account).has_redirect_location:
        raise RuntimeError(f"{real.name} refused the login.")


@contextmanager
def _django(real: RealSite) -> Iterator[Namer]:
    """The view's name, from the URL resolver in the site's own environment."""
    root = real.home / real.name
    recipes = os.environ.get("SITES_RECIPES") or Path(os.environ["SITEWEAVER_TEST_SITES"]).resolve().parent / "recipes"
    command = [root / "app/bin/python", "-I", "-c", _RESOLVER, Path(recipes, f"{real.name}.py")]
    variables = os.environ | {"SITE_DATA": str(root / "data"), "SITE_PORT": str(urlsplit(real.site.url).port)}
    with subprocess.Popen(command, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as resolver:

        def name(response: httpx.Response) -> str:
            print(response.url.path, file=resolver.stdin, flush=True)
            if not (view := resolver.stdout.readline().strip()):
                raise RuntimeError(f"Django's resolver gave no name for {response.url.path}.")
            return view

        yield name


@contextmanager
def _gitea(real: RealSite) -> Iterator[Namer]:
    """The handler's name, from the router's log, which a running server can be told to write."""
    root = real.home / real.name
    gitea = [root / "app/bin/gitea", "--work-path", root / "data", "--config", root / "data/app.ini"]
    # Gitea may replace git's global settings, so it must never be shown the user's.
    variables = os.environ | {"GIT_CONFIG_GLOBAL": str(root / "data/gitconfig")}
    handlers: dict[str, str] = {}
    with tempfile.NamedTemporaryFile("rb", suffix=".log") as log:
        add = ["manager", "logging", "add", "file", "--logger", "router", "--level", "info", "--filename", log.name]
        subprocess.run([*gitea, *add, "--writer", Path(log.name).stem], env=variables, capture_output=True, check=True)

        def name(response: httpx.Response) -> str:
            # The line is written a moment after the answer.
            address, deadline, unread = response.url.raw_path.decode(), time.monotonic() + 10, ""
            while address not in handlers:
                if time.monotonic() > deadline:
                    raise RuntimeError(f"Gitea's router logged nothing for {address}.")
                time.sleep(0.002)
                lines, _, unread = (unread + log.read().decode(errors="replace")).rpartition("\n")
                handlers.update(re.findall(r"completed GET (\S+) for .*, 200 OK .* @ [^(]*\((.*)\)", lines))
            return handlers[address]

        yield name


@contextmanager
def _mediawiki(real: RealSite) -> Iterator[Namer]:
    """What the page tells its own scripts that it is."""

    def name(response: httpx.Response) -> str:
        def said(key: str) -> object:
            found = re.search(rf'"{key}":\s*("[^"]*"|\w+)', response.text)
            return found and json.loads(found[1])

        if special := said("wgCanonicalSpecialPageName"):
            return f"Special:{special}"
        if not (action := said("wgAction")):
            return response.url.path
        if action == "view" and said("wgDiffNewId"):
            return "view:diff"
        if action == "view" and said("wgRevisionId") not in (0, said("wgCurRevisionId")):
            return "view:old-revision"
        return f"action={action}"

    yield name
