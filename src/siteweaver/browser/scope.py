"""Where a browser may go. Pure functions."""

import ipaddress
import re
from collections.abc import Iterable
from urllib.parse import urlsplit

from siteweaver.v1.site_pb2 import Site

_DEFAULT_PORTS = {"http": 80, "https": 443, "ws": 80, "wss": 443}


def matches(pattern: str, text: str) -> bool:
    """Match a whole text, where `*` stands for anything and all else is literal."""
    return re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), text, re.DOTALL) is not None


def matches_address(patterns: Iterable[str], url: str) -> bool:
    """A pattern that leaves the query out matches the address with any query."""
    return any(matches(pattern, form) for pattern in patterns for form in (url, url.partition("?")[0]))


def origin(url: str) -> tuple[str, str, int]:
    """Scheme, host and port. All empty for an address that cannot be read."""
    try:
        split = urlsplit(url)
        host = (split.hostname or "").encode("idna").decode()
        return split.scheme, host, split.port or _DEFAULT_PORTS.get(split.scheme, 0)
    except ValueError:
        return "", "", 0


def is_own(site: Site, url: str) -> bool:
    """Whether an address is on the start origin, or where sites redirect it: with `www.`, or over https."""
    (scheme, host, port), (own_scheme, own_host, own_port) = origin(url), origin(site.url)
    upgraded = (own_scheme, own_port, scheme, port) == ("http", 80, "https", 443)
    same_host = host.removeprefix("www.") == own_host.removeprefix("www.")
    return same_host and ((scheme, port) == (own_scheme, own_port) or upgraded)


def in_scope(site: Site, url: str) -> bool:
    """Whether a tab may show this address."""
    if origin(url)[0] not in ("http", "https") or matches_address(site.scope.block, url):
        return False
    return is_own(site, url) or matches_address(site.scope.allow, url)


def is_public(address: str) -> bool:
    """Whether an IP address is on the open internet: not loopback, private, link-local or reserved."""
    ip = ipaddress.ip_address(address.partition("%")[0])
    return (getattr(ip, "ipv4_mapped", None) or ip).is_global


def is_loopback(host: str) -> bool:
    """Whether a host name or address means this machine."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
