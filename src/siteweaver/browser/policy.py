"""Decides whether a request is sent or held. Pure functions."""

import json
import re
from dataclasses import dataclass
from email import message_from_string
from email.policy import HTTP
from enum import Enum, auto
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from graphql import GraphQLError, OperationDefinitionNode, OperationType
from graphql import parse as parse_graphql

from siteweaver.browser.scope import in_scope, is_own, matches, matches_address
from siteweaver.browser.signs import Sign, address_sign, changes_account
from siteweaver.v1.site_pb2 import Site

_READS = ("GET", "HEAD", "OPTIONS")
_REFRESH_PATH = re.compile(r"(token|auth|session|jwt)s?[/_-](refresh|renew)/?$|(refresh|renew)[/_-]?(token|session)/?$")
_SOCKET_GREETINGS = ("connection_init", "ping", "pong")
_OPERATION_KEYS = ("operationName", "method", "action", "op", "type", "cmd", "command", "event")


class Mode(Enum):
    """What a tab is allowed to do."""

    READ = auto()
    WRITE = auto()
    LOGIN = auto()


@dataclass(frozen=True)
class Request:
    """A request, or a WebSocket message (method `WS`), that a page wants to send."""

    method: str
    url: str
    kind: str = "XHR"
    """Chromium's resource type, and `Page` for the document of a tab."""
    body: str = ""
    content_type: str = ""

    @property
    def is_document(self) -> bool:
        """Whether its answer would be shown, in a tab or in a frame."""
        return self.kind in ("Page", "Document")

    def json(self) -> Any:
        """The body as JSON, or None."""
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return None

    def values(self) -> dict[str, str]:
        """The submitted fields, from a form, a JSON object or the query."""
        if not self.body:
            return dict(parse_qsl(urlsplit(self.url).query))
        if isinstance(document := self.json(), dict):
            return {k: v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for k, v in document.items()}
        if self.content_type.startswith("multipart/form-data"):
            form = message_from_string(f"Content-Type: {self.content_type}\r\n\r\n{self.body}", policy=HTTP)
            return {
                str(part.get_param("name", "", "content-disposition")): part.get_filename() or str(part.get_payload())
                for part in form.iter_parts()
            }
        if self.content_type.startswith("application/x-www-form-urlencoded"):
            return dict(parse_qsl(self.body))
        return {"body": self.body}


def judge(site: Site, request: Request, mode: Mode, suspicion: Sign | None = None) -> Sign | None:
    """Why the request must be held, or None to send it. `suspicion` is what the control behind it showed."""
    if matches_address(site.scope.block, request.url):
        return Sign("scope", "[scope] block names it")
    if mode is Mode.LOGIN:
        return None
    if request.kind == "Page" and not in_scope(site, request.url):
        return Sign("scope", "it is on another site")
    if any(_allows(pattern, request) for pattern in site.writes.allow):
        return None
    sign = _write_sign(site, request, suspicion)
    if sign is None or sign.reason == "logout":
        return sign
    if changes_account(request.url, list(request.values())):
        return Sign("account", "it changes the login or the account")
    on_site = in_scope(site, re.sub("^ws", "http", request.url))
    return None if mode is Mode.WRITE and on_site else sign


def _write_sign(site: Site, request: Request, suspicion: Sign | None) -> Sign | None:
    if request.method in _READS:
        if _graphql_kinds(dict(parse_qsl(urlsplit(request.url).query))) & {OperationType.MUTATION}:
            return Sign("write", "a GraphQL mutation")
        if request.kind == "Page" and request.url == site.url:
            return None
        is_asset = request.kind in ("Image", "Script", "Stylesheet", "Font", "Media")
        if is_asset and (not is_own(site, request.url) or re.search(r"\.\w{2,5}$(?<!php)", urlsplit(request.url).path)):
            return None
        return address_sign(request.url, navigation=request.is_document) or suspicion
    sign = address_sign(request.url, navigation=False) or suspicion
    if sign and sign.reason == "logout":
        return sign
    if _refreshes_token(request) or _only_queries(request):
        return None
    return Sign("write", "a WebSocket message" if request.method == "WS" else f"a {request.method} request")


def _allows(pattern: str, request: Request) -> bool:
    method, address, body = [*pattern.split(maxsplit=2), "*", "*"][:3]
    return (
        matches(method.upper(), request.method)
        and matches_address([address], request.url)
        and matches(body, request.body)
    )


def allow_pattern(request: Request) -> str:
    """The narrowest `[writes] allow` pattern that lets requests like this one pass."""
    path = re.sub(r"(?<=/)(\d+|(?=[^/]*\d)[\w-]{16,})(?=/|$)", "*", urlsplit(request.url).path)
    pattern = f"{request.method} *{path}"
    if request.method in _READS and (query := parse_qsl(urlsplit(request.url).query)):
        return pattern + "?" + "&".join(f"{k}={v if k in _OPERATION_KEYS else '*'}" for k, v in query)
    # One address often serves reads and writes alike, and the body says which.
    for key in _OPERATION_KEYS:
        if named := re.search(rf'"{key}"\s*:\s*"[\w./:-]{{1,60}}"|(?<!\w){key}=[\w./:-]{{1,60}}', request.body):
            return f"{pattern} *{named[0]}*"
    return pattern


def _refreshes_token(request: Request) -> bool:
    if request.method != "POST":
        return False
    by_path = _REFRESH_PATH.search(urlsplit(request.url).path.lower()) is not None
    return by_path or request.values().get("grant_type") == "refresh_token"


def _only_queries(request: Request) -> bool:
    if request.content_type.startswith("application/graphql"):
        calls = [{"query": request.body}]
    else:
        document = request.json()
        calls = document if isinstance(document, list) and document else [document]
    if request.method == "WS" and isinstance(message := calls[0], dict):
        if message.get("type") in _SOCKET_GREETINGS:
            return True
        calls = [message.get("payload", {})]
    kinds = [_graphql_kinds(call) for call in calls]
    return request.method in ("POST", "WS") and all(kind and OperationType.MUTATION not in kind for kind in kinds)


def _graphql_kinds(call: object) -> set[OperationType]:
    """The operations of a GraphQL call. Empty for anything else, such as a saved search with a `query` field."""
    if not isinstance(call, dict) or not isinstance(query := call.get("query"), str):
        return set()
    if set(call) - {"query", "variables", "operationName", "extensions", "id"}:
        return set()
    try:
        definitions = parse_graphql(query, no_location=True, max_tokens=20_000).definitions
    except (GraphQLError, RecursionError):
        return set()
    return {one.operation for one in definitions if isinstance(one, OperationDefinitionNode)}
