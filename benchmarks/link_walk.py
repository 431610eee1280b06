"""Finds the routes that a logged-in user can click to, by following links over HTTP and without the crawler."""

import json
import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from html.parser import HTMLParser
from urllib.parse import parse_qsl, unquote, urlencode, urljoin, urlsplit

from real_sites import RealSite
from routes import Reader, local

from siteweaver.browser.guard import Guard
from siteweaver.browser.secrets import Secrets
from siteweaver.v1.page_pb2 import Node

# The forge's and the wiki's shapes keep the repository and the namespace, so fewer of each are needed.
_PAGES_PER_SHAPE = {"shop": 8, "cms": 10, "forge": 3, "wiki": 4}
_VIEW_KEYS = ("action", "tab")
_REVISION_KEYS = {"diff", "oldid"}
_FILE = re.compile(r"\.(zip|gz|bundle|png|jpe?g|svg|rss|atom)$")
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}


@dataclass
class Link:
    href: str
    label: str = ""


class Links(HTMLParser):
    """A page's links, its GET forms as submitted, and the entries of menus that a script builds from JSON.

    Closed menus count, since a click opens them. What is disabled, or shown only without scripts, does not.
    """

    def __init__(self, markup: str) -> None:
        super().__init__()
        self.found: list[Link] = []
        self._open: list[tuple[str, bool]] = []
        self._anchor: Link | None = None
        self._form: tuple[str, dict[str, str]] | None = None
        self._in_json = False
        self._row = ""
        self.feed(markup)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {key: value or "" for key, value in attrs}
        classes = set(given.get("class", "").split())
        off = tag == "noscript" or "disabled" in classes or any(off for _, off in self._open[-1:])
        if tag not in _VOID:
            self._open.append((tag, off))
        self._in_json = tag == "script" and given.get("type") == "application/json"
        if off:
            return
        if tag == "a" and not given.get("href", "#").startswith("#"):
            # Wagtail's bulk actions show once a row is ticked, and a script then adds that row to their address.
            if "data-bulk-action-button" in given:
                given["href"] = f"{given['href'].partition('?')[0]}?id={self._row}"
            self._anchor = Link(given["href"], given.get("aria-label", ""))
            self.found.append(self._anchor)
        elif tag == "form" and given.get("method", "get").lower() == "get":
            # Gitea's dialogs hold forms without a method, which a script posts.
            if "form-fetch-action" not in classes:
                self._form = given.get("action", ""), {}
        elif tag == "input":
            self._take_field(given)

    def _take_field(self, given: dict[str, str]) -> None:
        if "data-bulk-action-checkbox" in given:
            self._row = given.get("data-object-id") or given.get("value", "")
        kind = given.get("type", "text")
        if self._form and "name" in given and kind in ("hidden", "text", "search"):
            self._form[1][given["name"]] = given.get("value") or ("" if kind == "hidden" else "a")

    def handle_endtag(self, tag: str) -> None:
        while any(name == tag for name, _ in self._open) and self._open.pop()[0] != tag:
            pass
        self._in_json = False
        if tag == "a":
            self._anchor = None
        elif tag == "form" and self._form:
            action, fields = self._form
            self.found.append(Link(f"{action.partition('?')[0]}?{urlencode(fields)}"))
            self._form = None

    def handle_data(self, data: str) -> None:
        if self._in_json and data.strip():
            self.found.extend(_menu_entries(json.loads(data)))
        elif self._anchor:
            self._anchor.label = " ".join(f"{self._anchor.label} {data}".split())


def _menu_entries(value: object) -> Iterator[Link]:
    if isinstance(value, dict):
        if isinstance(value.get("url"), str) and isinstance(value.get("label"), str):
            yield Link(value["url"], value["label"])
        value = list(value.values())
    if isinstance(value, list):
        for part in value:
            yield from _menu_entries(part)


def _shape(address: str) -> str:
    """Addresses of one shape probably share a route. This only rations requests: the app names the routes."""
    parts = urlsplit(address)
    path, query = unquote(parts.path), dict(parse_qsl(parts.query))
    if path.startswith("/index.php"):
        title = query.get("title") or path.removeprefix("/index.php/")
        namespace, colon, _ = title.partition(":")
        path = re.sub("/.+", "/X", title) if namespace == "Special" else namespace * bool(colon)
    path = re.sub(r"(/(?:branch|tag|commit)/[^/]+/).+", r"\1X", path)
    path = re.sub(r"\b[0-9a-f]{10,}\b|[\w-]+_\d+(?=/)|(?<![a-z])\d+", "N", path)
    return " ".join([path, *(query.get(key, "") for key in _VIEW_KEYS), *sorted(_REVISION_KEYS & set(query))])


def walk(real: RealSite, reader: Reader) -> dict[str, dict[str, str]]:
    """Each route, with an `address`, the page that links to it, the `label`, and why it is `held` if it always is."""
    guard = Guard(real.site, Secrets(real.site), public=False)
    routes: dict[str, dict[str, str]] = {}
    queue = deque([{"address": local(real.site.url), "linked_from": "", "label": "", "held": ""}])
    met: set[str] = set()
    pages: Counter[tuple[str, bool]] = Counter()
    parameters: set[tuple[str, bool, str]] = set()
    while queue:
        way = queue.popleft()
        if not (page := reader.read(way["address"])):
            continue
        if page.route not in routes or (routes[page.route]["held"] and not way["held"]):
            routes[page.route] = way
        for link in Links(page.markup).found:
            url = urljoin(urljoin(reader.origin, page.address), link.href).partition("#")[0]
            if not url.startswith(reader.origin) or _FILE.search(urlsplit(url).path):
                continue
            guard.notice([Node(role="link", name=link.label, href=url, control=True)])
            # What lies behind a held page is out of a guarded tab's reach too.
            held = sign.detail if (sign := guard.verdict(url)) else way["held"] and f"behind {page.route}"
            address = local(url)
            if (key := f"{bool(held)} {address}") in met:
                continue
            met.add(key)
            shape = _shape(address)
            names = {(shape, bool(held), name) for name, _ in parse_qsl(urlsplit(url).query, keep_blank_values=True)}
            # Variants of one page's query must not use up the ration that its sibling pages need.
            is_variant = urlsplit(url).path == urlsplit(page.address).path and shape == _shape(page.address)
            if names - parameters or (not is_variant and pages[shape, bool(held)] < _PAGES_PER_SHAPE[real.name]):
                pages[shape, bool(held)] += not is_variant
                parameters |= names
                queue.append({"address": address, "linked_from": page.address, "label": link.label, "held": held})
    return routes
