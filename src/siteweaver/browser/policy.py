"""Decides whether a request is sent or held, and what holding it costs the page. Pure functions."""

import re
from enum import Enum, auto
from urllib.parse import unquote_plus

from graphql import OperationType

from siteweaver.browser import allow
from siteweaver.browser.account import account_sign
from siteweaver.browser.request import MESSAGE_KEYS, READS, Call, Request, fields
from siteweaver.browser.scope import in_scope, is_blocked, is_kin, is_own
from siteweaver.browser.signs import LOGIN_ADDRESS, Sign, address_sign, is_report, names_a_read
from siteweaver.pages.addresses import bare, names_operation
from siteweaver.v1.site_pb2 import Site

_ASSETS = ("Image", "Script", "Stylesheet", "Font", "Media")
_STATIC_FILE = re.compile(r"\.(?!php|asp|jsp|do$|cgi|html?$)\w{2,5}$")
_REFRESH_PATH = re.compile(r"(token|auth|session|jwt)s?[/_-](refresh|renew)/?$|(refresh|renew)[/_-]?(token|session)/?$")
_ROTATES_KEY = re.compile(r"setting|(api|access|personal)[_-]?(token|key)s?/|/\d+/")
_GREETINGS = {"ping", "pong", "heartbeat", "connection_init"}
_GREETING_KEYS = {*MESSAGE_KEYS, "action", "op", "operation", "method", "cmd", "command"}
"""Where protocols put a greeting. In any other field, `ping` may be an order to call someone."""
_SOCKET_IO_GREETING = re.compile(r"[235]|2probe|40([/{].*)?")
_LOGIN_FIELD = re.compile(r"passw|pwd|saml|^(code|ticket|id_token|wresult)$", re.IGNORECASE)


class Mode(Enum):
    """What a tab is allowed to do."""

    READ = auto()
    WRITE = auto()
    LOGIN = auto()
    """Read, and send what logging in takes."""
    BY_HAND = auto()
    """A person is at the window."""


def judge(site: Site, request: Request, mode: Mode, suspicion: Sign | None = None, typed: str = "") -> Sign | None:
    """Why the request must be held, or None to send it.

    `suspicion` is what the control behind it showed, and `typed` what was last entered in the login form.
    """
    if is_blocked(site, request.url):
        return Sign("scope", "[scope] block names it")
    if mode is Mode.BY_HAND or (mode is Mode.LOGIN and _logs_in(site, request, typed)):
        return None
    if request.kind == "Page" and not in_scope(site, request.url):
        return Sign("scope", "it is on another site")
    sign = _read_sign(site, request, suspicion) if request.method in READS else _write_sign(request, suspicion)
    if sign is None:
        return None
    if sign.reason == "write":
        sign = account_sign(request) or sign
    patterns = [pattern for pattern in site.writes.allow if sign.reason == "write" or allow.is_exact(pattern)]
    if any(allow.allows(pattern, request) for pattern in patterns):
        return None
    on_site = in_scope(site, re.sub("^ws", "http", request.url))
    return None if mode is Mode.WRITE and sign.reason == "write" and on_site else sign


def _read_sign(site: Site, request: Request, suspicion: Sign | None) -> Sign | None:
    if _mutates(request):
        return Sign("write", "a GraphQL mutation")
    if request.kind == "Page" and request.url == site.url:
        return None
    if request.kind in (*_ASSETS, "Other"):
        if not is_kin(site, request.url):
            return None
        # An icon may be called `delete.png`, and a script's address may carry a nonce.
        if _STATIC_FILE.search(request.path):
            return None
    return _gravest(address_sign(request.url, navigation=request.is_document), suspicion)


def _write_sign(request: Request, suspicion: Sign | None) -> Sign | None:
    sign = _gravest(address_sign(request.url, navigation=False), suspicion)
    if sign and sign.reason != "write":
        return sign
    if _mutates(request):
        return Sign("write", "a GraphQL mutation")
    if request.method in ("POST", "WS") and (all(request.graphql) or _renews_login(request)):
        return None
    if request.is_message and all(_greets(request, call) for call in request.calls):
        return None
    return Sign("write", "a WebSocket message" if request.method == "WS" else f"a {request.method} request")


def _gravest(*signs: Sign | None) -> Sign | None:
    return min(filter(None, signs), key=lambda sign: sign.reason == "write", default=None)


def _mutates(request: Request) -> bool:
    return any(one.operation is OperationType.MUTATION for call in request.graphql for one in call)


def _renews_login(request: Request) -> bool:
    if request.is_document or request.is_message:
        return False
    path, values = request.path.lower(), request.values()
    if values.get("grant_type") in ("refresh_token", "authorization_code"):
        return True
    only_the_token = [re.sub("[_-]", "", name.lower()) for name in values] in (["refreshtoken"], ["refresh"])
    named = _REFRESH_PATH.search(path) or (only_the_token and re.search(r"(refresh|token)/?$", path))
    return bool(named) and not _ROTATES_KEY.search(path)


def _greets(request: Request, call: Call) -> bool:
    """Whether a message only opens a connection, keeps it alive or ends a subscription."""
    if "EIO" in request.query and _SOCKET_IO_GREETING.fullmatch(str(call.get("body"))):
        return True
    said = {name: value.lower() for name, value in fields(call) if names_operation(name) or name in MESSAGE_KEYS}
    endings = {"complete", "stop", "connection_terminate"} if "graphql" in request.content_type else set()
    return any(bare(name) in _GREETING_KEYS for name in said) and set(said.values()) <= _GREETINGS | endings


def _logs_in(site: Site, request: Request, typed: str) -> bool:
    """The page after the login is the site itself, and what it sends unasked must be held like anything else."""
    if request.kind == "Page" and (request.method in READS or not is_own(site, request.url)):
        return True
    if (sign := address_sign(request.url, navigation=False)) and sign.reason == "logout":
        return False
    by_provider = request.sender.startswith("http") and not is_own(site, request.sender)
    address = request.path if is_own(site, request.url) else request.url
    if by_provider or LOGIN_ADDRESS.search(address) or (request.is_message and not typed):
        return True
    given = [field for call in request.calls for field in fields(call)]
    carries = bool(typed) and (typed in unquote_plus(request.body) or any(typed in value for _, value in given))
    return carries or any(_LOGIN_FIELD.search(name) for name, _ in given)


def is_unasked(request: Request) -> bool:
    """Whether it is of a kind that a page sends by itself, even while an action is under way."""
    reports = not request.is_document and is_report(request.url, request.body)
    return reports or request.kind in ("Ping", "CSPViolationReport")


def breaks_page(site: Site, request: Request, *, background: bool) -> bool:
    """Whether a page lacks something that it was waiting for, when this request is held."""
    if request.kind not in ("XHR", "Fetch", "EventSource", "WebSocket", "Document") or is_unasked(request):
        return False
    if not background:
        return request.kind != "Document"
    return not request.saves and (is_kin(site, request.url) or names_a_read(request.url))
