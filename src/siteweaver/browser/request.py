"""What a request or a WebSocket message says, whatever its encoding. Pure functions."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from email import message_from_bytes
from email.policy import HTTP
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from graphql import GraphQLError, OperationDefinitionNode, parse

from siteweaver.browser.signs import names_a_save

Call = dict[str, Any]

READS = ("GET", "HEAD", "OPTIONS")
MESSAGE_KEYS = ("type", "event", "msg", "kind", "target", "mode")
"""Fields that say what to do in a message, but that are often plain data in a form."""
_GRAPHQL_KEYS = {"query", "variables", "operationName", "extensions", "id"}
_DEEPEST_FIELD = 4


@dataclass(frozen=True)
class Request:
    """A request, or a WebSocket message (method `WS`), that a page wants to send."""

    method: str
    url: str
    kind: str = "XHR"
    """Chromium's resource type, and `Page` for the document of a tab."""
    body: str = ""
    content_type: str = ""
    """For a message, its socket's subprotocol."""
    sender: str = ""
    """The origin of the page that asks, where the browser says."""

    @property
    def is_document(self) -> bool:
        """Whether its answer would be shown, in a tab or in a frame."""
        return self.kind in ("Page", "Document")

    @cached_property
    def path(self) -> str:
        """The path of the address."""
        return urlsplit(self.url).path

    @cached_property
    def query(self) -> dict[str, str]:
        """The parameters of the address."""
        return dict(parse_qsl(urlsplit(self.url).query))

    @property
    def is_message(self) -> bool:
        """Whether it goes over a socket, or over Socket.IO's stand-in for one."""
        return self.method == "WS" or "EIO" in self.query

    @property
    def saves(self) -> bool:
        """Whether its method or its address says that it stores something, as an autosave's does."""
        return self.method in ("PUT", "PATCH", "DELETE") or (self.method == "POST" and names_a_save(self.url))

    @cached_property
    def calls(self) -> list[Call]:
        """The body as named fields. A batch has several calls, and each must be judged."""
        if self.is_message:
            return [call for part in self.body.rstrip("\x1e").split("\x1e") for call in _message_calls(part)]
        if not self.body:
            return [{}]
        if calls := _json_calls(_json(self.body)):
            return calls
        if self.content_type.startswith("application/graphql"):
            return [{"query": self.body}]
        if self.content_type.startswith("multipart/form-data"):
            return [_multipart(self.content_type, self.body)]
        is_form = self.content_type.startswith("application/x-www-form-urlencoded")
        if is_form or re.fullmatch(r"[\w.%\[\]-]+=\S*", self.body):
            return [dict(parse_qsl(self.body))]
        return [{"body": self.body}]

    def values(self) -> dict[str, str]:
        """The submitted fields, from the body or else the query."""
        if not self.body:
            return self.query
        call = self.calls[0] if len(self.calls) == 1 else {"body": self.calls}
        return {_text(name): _text(value) for name, value in call.items()}

    @cached_property
    def graphql(self) -> list[list[OperationDefinitionNode]]:
        """The GraphQL operations of each call. None for a call that is anything else."""
        if self.method in READS:
            return [_operations({"query": self.query.get("query")})]
        return [_operations(call.get("payload") if self.method == "WS" else call) for call in self.calls]


def fields(call: Call, prefix: str = "") -> Iterator[tuple[str, str]]:
    """Every value of a call as text. Nested ones have dotted names."""
    for name, value in call.items():
        if isinstance(value, dict) and value and prefix.count(".") < _DEEPEST_FIELD:
            yield from fields(value, f"{prefix}{name}.")
        else:
            yield prefix + name, _text(value)


def _text(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # JSON can spell half a character, which no record can hold.
    return text.encode(errors="replace").decode()


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError, RecursionError:
        return None


def _json_calls(document: Any) -> list[Call]:
    calls = document if isinstance(document, list) else [document]
    return calls if all(isinstance(call, dict) for call in calls) else []


def _message_calls(message: str) -> list[Call]:
    # Socket.IO puts a packet type, a namespace and an acknowledgement number before the JSON.
    document = _json(re.sub(r"^42(/[^,]*,)?\d*(?=\[)", "", message))
    if calls := _json_calls(document):
        return calls
    match document:
        case [str() | None, str() | None, str(topic), str(event), dict(payload)]:  # Phoenix channels
            return [{"event": event, "topic": topic, "payload": payload}]
        case [str(first), *rest] if first.startswith("{"):  # SockJS
            return [call for inner in [first, *rest] for call in _json_calls(_json(_text(inner))) or [{"body": inner}]]
        case [str(event), *rest]:
            return [{"event": event, "data": rest[0] if len(rest) == 1 else rest}]
    verb = re.match(r"[A-Za-z][\w./-]*", message)
    return [{"command": verb[0], "body": message} if verb else {"body": message}]


def _multipart(content_type: str, body: str) -> Call:
    form = message_from_bytes(f"Content-Type: {content_type}\r\n\r\n{body}".encode(errors="replace"), policy=HTTP)
    call = {}
    for part in form.iter_parts():
        content = part.get_payload(decode=True)
        text = content.decode(errors="replace") if isinstance(content, bytes) else ""
        call[str(part.get_param("name", "", "content-disposition"))] = part.get_filename() or text
    return call


def _operations(call: object) -> list[OperationDefinitionNode]:
    # A saved search has a `query` too, but other fields beside it.
    if not isinstance(call, dict) or not isinstance(query := call.get("query"), str) or set(call) - _GRAPHQL_KEYS:
        return []
    try:
        definitions = parse(query, no_location=True, max_tokens=20_000).definitions
    except GraphQLError, RecursionError:
        return []
    return [one for one in definitions if isinstance(one, OperationDefinitionNode)]
