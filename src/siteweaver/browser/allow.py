"""`[writes] allow` patterns: `METHOD ADDRESS [BODY]`. Matches them, and suggests them. Pure functions."""

import json
import re
from urllib.parse import urlsplit

from siteweaver.browser.request import MESSAGE_KEYS, READS, Call, Request, fields
from siteweaver.browser.scope import ANY_ID, matches, permits
from siteweaver.browser.secrets import is_secret_name
from siteweaver.browser.signs import names_a_read
from siteweaver.pages.addresses import names_operation

_NO_BODY = "(empty)"
_NAME = r"[\w.$@:\[\]-]+"
_CONDITIONS = re.compile(rf"{_NAME}=[^&]*(&{_NAME}=[^&]*)*")
_OPERATION = re.compile(r"[\w./:@-]{0,80}")
_RECORD = re.compile(r"(?<=/)(\d+|(?=[^/]*\d)[\w-]{16,})(?=/|$)")


def allows(pattern: str, request: Request) -> bool:
    """Whether a pattern lets a request pass. Every call of a batch must match."""
    method, address, body = [*pattern.split(maxsplit=2), "*", "*"][:3]
    if not matches(method.upper(), request.method) or not permits(address, request.url):
        return False
    if body == _NO_BODY:
        return not request.body and not _operations(request.query)
    if _CONDITIONS.fullmatch(body):
        conditions = dict(condition.split("=", 1) for condition in body.split("&"))
        return all(_meets(conditions, request.query, call) for call in request.calls)
    if len(request.calls) > 1 and not body.startswith("["):
        return all(matches(body, json.dumps(call, separators=(",", ":"), ensure_ascii=False)) for call in request.calls)
    return matches(body, request.body)


def is_exact(pattern: str) -> bool:
    """Whether a pattern names where its address ends, so that its writer knew what it lets through."""
    return not [*pattern.split(), "*"][1].endswith("*")


def _meets(conditions: dict[str, str], query: Call, call: Call) -> bool:
    given = [*fields(query), *fields(call)]
    names = {name for name, _ in given}
    # `page=*` must not let `page=1&action=delete` through.
    if not set(conditions) <= names or any(map(names_operation, names - set(conditions))):
        return False
    return all(
        any(matches(choice, value) for choice in conditions[name].split("|"))
        for name, value in given
        if name in conditions
    )


def _operations(call: Call, *, loosely: bool = False) -> dict[str, str]:
    """The fields of a call that say what it does. `loosely` takes those too that only may."""

    def says(name: str) -> bool:
        last = name.rpartition(".")[2]
        inner = name.count(".") == 1 and (names_operation(last) or last == "event")
        return names_operation(name) or (loosely and (name in MESSAGE_KEYS or inner))

    return {name: value for name, value in fields(call) if says(name) and _OPERATION.fullmatch(value)}


def suggest(request: Request) -> str:
    """The narrowest pattern that lets requests like this one pass. Empty if any would let writes through too."""
    pattern = "" if request.saves else _narrowest(request)
    return pattern if pattern and allows(pattern, request) else ""


def _narrowest(request: Request) -> str:
    split = urlsplit(request.url)
    path = _RECORD.sub(ANY_ID, split.path)
    # `*/` would match every address that ends in a slash.
    address = f"*{path}" if path.strip("/") else f"{split.scheme}://{split.netloc.rpartition('@')[2]}/"
    pattern = f"{request.method} {address}"
    only_reads = not request.is_message and names_a_read(request.url)
    calls = [request.query | call for call in request.calls]
    named = [_operations(call, loosely=not only_reads) for call in calls]
    if shared := [name for name in named[0] if all(name in one for one in named)]:
        conditions = {name: "|".join(dict.fromkeys(one[name] for one in named)) for name in shared}
        if any(request.graphql) and not re.fullmatch(r"(?!null$)[\w|]+", conditions.get("operationName", "")):
            return ""
        return pattern + " " + "&".join(f"{name}={value}" for name, value in conditions.items())
    if any(request.graphql):
        return ""
    if only_reads or (request.method in READS and not request.query):
        return pattern
    # With no operation named, only its shape tells a read from a write to the same address.
    shape = dict(fields(request.calls[0] if request.body else request.query))
    if "body" in shape:
        return "" if request.is_message else pattern
    if any(map(names_operation, shape)):
        return ""
    if name := next((one for one in shape if re.fullmatch(_NAME, one) and not is_secret_name(one)), ""):
        return f"{pattern} {name}=*"
    return pattern if shape else f"{pattern} {request.body or _NO_BODY}"
