"""Compares addresses by what they mean."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

_PAGE_KEYS = frozenset({"action", "do", "view", "tab", "section", "template"})
_OPERATION_KEYS = frozenset(
    {"action", "act", "do", "op", "operation", "operationname", "cmd", "command", "method", "fn", "intent"}
)
_PAGING = re.compile(r"p|pg|paged?|page_?(no|num(ber)?|size)|per_?page|offset|start_?with|limit|cursor", re.IGNORECASE)
_NOISE = re.compile(
    r"utm_\w+|[fg]b?clid|_|_?ts|timestamp|rnd|rand(om)?|cache_?bust\w*|next|referr?er|"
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


def is_id(part: str) -> bool:
    """Whether a path segment or a value is a record's number, hash or date, and not a word."""
    return bool(re.search(r"(?<![a-z])\d+$|^\d|^(?=.*\d)[0-9a-f-]{7,}$", part, re.IGNORECASE))


def settings(url: str) -> frozenset[tuple[str, str]]:
    """The parameters that narrow or order a page, without those that say "no filter" or "first page"."""
    return frozenset(
        (key, value)
        for key, value in canonical(url).query
        if value.lower() not in ("0", "all", "any", "default") and not (value == "1" and is_paging(key))
    )


def bare(key: str) -> str:
    """A parameter's name without the mark by which a framework sets its own apart: `@action`, `_sort`, `$top`."""
    return key.lstrip("@:$_")


def names_operation(key: str) -> bool:
    """Whether a parameter or a field says what to do, where one address serves reads and writes alike."""
    return bare(key).lower() in _OPERATION_KEYS


def picks_page(key: str) -> bool:
    """Whether a parameter picks a page, where others filter or order one."""
    return bare(key) in _PAGE_KEYS


def is_paging(key: str) -> bool:
    """Whether a parameter picks a page of a list."""
    return _PAGING.fullmatch(bare(key)) is not None


def differences(one: str, other: str) -> list[tuple[str, str]] | None:
    """The parts in which two addresses of one shape differ, in order. None if their shapes differ."""
    a, b = canonical(one), canonical(other)
    queries = dict(a.query), dict(b.query)
    if a.origin != b.origin or len(a.segments) != len(b.segments) or queries[0].keys() != queries[1].keys():
        return None
    pairs = [*zip(a.segments, b.segments, strict=True), *((queries[0][k], queries[1][k]) for k in sorted(queries[0]))]
    return [(x, y) for x, y in pairs if x != y]
