"""Addresses as people type them."""

import re
from urllib.parse import quote

import httpx

from siteweaver.errors import BadInputError
from siteweaver.hosts import is_private

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*://", re.IGNORECASE)
_HOST = re.compile(r"[\w-]+(\.[\w-]+)*\.?|[0-9a-f:.]+", re.ASCII)
_AUTHORITY = re.compile(r"^([\w*]+://[^/]+|[^/]*\.[^/]*(?=/))")
_SECRET_PARAMETER = re.compile(
    r"[?&#;]((?:[\w-]*[_-])?(?:(?:access|auth)?token|api_?key|password|passwd|secret|j?sessionid|phpsessid|jwt))=[^&#]",
    re.IGNORECASE,
)


def read_address(typed: str) -> str:
    """One spelling of an http or https address. Its errors quote nothing that could be a secret."""
    text = typed.strip()
    has_scheme = bool(_SCHEME.match(text))
    try:
        url = httpx.URL(text if has_scheme else f"http://{text}")
        host = url.raw_host.decode()
    except httpx.InvalidURL, UnicodeError:
        raise _not_an_address(text) from None
    if url.userinfo:
        raise BadInputError(
            "The address holds a user name or password, which would be stored with the run. Take it out, and put "
            'http_auth = { username = "NAME", password_env = "VARIABLE" } under [browser] in a site.toml.'
        )
    if secret := _SECRET_PARAMETER.search(text):
        raise BadInputError(
            f"The address holds a secret ({secret[1]}=...), which would be stored with the run. Take it out, and log "
            "in with `siteweaver login`, or with [login] in a site.toml."
        )
    # `htp:/host` and `http//host` would otherwise read as a host named after the scheme.
    mistyped = not has_scheme and re.match(r"\w+:/|https?//", text)
    if mistyped or url.scheme not in ("http", "https") or not _HOST.fullmatch(host) or (url.port or 0) > 65535:
        raise _not_an_address(text)
    scheme = url.scheme if has_scheme else "http" if is_private(host) and url.port != 443 else "https"
    return str(url.copy_with(scheme=scheme, raw_path=url.raw_path))


def as_requested(address: str) -> str:
    """An address, or a pattern of them, as a browser spells it: the host in punycode, and the rest escaped."""
    return re.sub(r"[^\x00-\x7f]+", lambda letters: quote(letters[0]), with_ascii_host(address))


def with_ascii_host(address: str) -> str:
    def label(name: re.Match[str]) -> str:
        try:
            return name[0] if name[0].isascii() else httpx.URL(host=name[0]).raw_host.decode()
        except httpx.InvalidURL:
            raise BadInputError(f"{name[0]!r} cannot be part of a host's name. Write it whole, with no *.") from None

    return _AUTHORITY.sub(lambda authority: re.sub(r"[^.:/]+", label, authority[0]), address)


def _not_an_address(text: str) -> BadInputError:
    shown = "That" if re.search(r"[@?#]", text) else repr(text)
    return BadInputError(f"{shown} is not an http or https address. Write it as https://shop.example.com/.")
