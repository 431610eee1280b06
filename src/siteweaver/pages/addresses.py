"""Compares addresses by what they mean."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

_NOISE = re.compile(
    r"utm_\w+|[fg]b?clid|_|_?ts|timestamp|rnd|rand(om)?|cache_?bust\w*|next|ref|referr?er|"
    r"(return|redirect|back|came_?from|continue)_?(to|ur[il])?(query)?",
    re.IGNORECASE,
)


class Address(NamedTuple):
    """An address less what does not choose the page: order, empty and tracking parameters, anchors."""

    origin: str
    path: str
    """With the route of a single-page app, where the fragment holds one."""
    query: frozenset[tuple[str, str]]

    @property
    def segments(self) -> list[str]:
        """The parts of the path."""
        return [part for part in self.path.split("/") if part]

    @property
    def page(self) -> str:
        """The address without its origin, as text."""
        return self.path + ("?" + "&".join(f"{key}={value}" for key, value in sorted(self.query)) if self.query else "")


@lru_cache(maxsize=20_000)
def canonical(url: str) -> Address:
    """Equal for two addresses that ask for the same page."""
    try:
        split = urlsplit(url)
    except ValueError:
        return Address("", url, frozenset())
    path, query = unquote(split.path).rstrip("/"), split.query
    route, _, route_query = split.fragment.removeprefix("!").partition("?")
    if route.startswith("/") or split.fragment.startswith("!"):
        path += "/#" + unquote(route).rstrip("/") if route.strip("/") else ""
        query += "&" + route_query
    parameters = ((k, v) for k, v in parse_qsl(query) if not _NOISE.fullmatch(k) and v != "REDACTED")
    return Address(f"{split.scheme}://{split.netloc.lower()}", path or "/", frozenset(parameters))
