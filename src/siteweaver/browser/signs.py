"""General signs that a GET request or a control writes or logs out. Pure functions."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from siteweaver.v1.page_pb2 import Node


class Sign(NamedTuple):
    """Why something is held (a `HeldRequest.reason`), and what showed it."""

    reason: str
    detail: str


def _fold(text: str) -> str:
    bare = "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
    return bare.casefold().replace("ı", "i").replace("đ", "d")


_LISTS = tomllib.loads(files(__package__).joinpath("signs.toml").read_text(encoding="utf-8"))
_LOGOUT, _LOGOUT_ALONE, _STRONG, _WEAK, _WEAK_ALONE, _OBJECTS, _REPORTS = (
    frozenset(map(_fold, _LISTS[name]))
    for name in ("logout", "logout_alone", "strong", "weak", "weak_alone", "objects", "reports")
)
_VERBS = _STRONG | _WEAK
_UNSPACED = tuple(verb for verb in _STRONG if re.search(r"[\u1100-\u11ff\u3040-\u9fff]", verb))
_COMMAND_KEYS = {"action", "act", "do", "op", "operation", "cmd", "command", "task", "method", "_method", "mode", "a"}
_ROUTE_KEYS = {"r", "route", "controller"}
_FORGERY_KEY = re.compile(r"csrf|xsrf|nonce|sesskey|form_?key|authenticity|^_token$|^sesc$", re.IGNORECASE)
_ID = re.compile(r"\d+|(?=.*\d)[0-9a-f-]{8,}", re.IGNORECASE)
_ID_KEY = re.compile(r"(?i:^(id|pk|item|product|sku)$|[_-]id$)|[a-z]Id$|^[a-z]id$")
_CREDENTIAL = re.compile(r"passw|passwd|kennwort|2fa|two.?factor|totp|webauthn|api.?key|credential")
_ACCOUNT_CHANGE = re.compile(
    r"(delete|close|remove|deactivate|cancel|change|update) (my |your )?(account|profile|e ?mail)"
    r"|(account|profile|me) (delete|close|remove|deactivate|email)"
)


def words(text: str) -> list[str]:
    """Split a label or a piece of an address, camel case included."""
    return re.findall(r"[^\W_]+", _fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)))


def _logs_out(parts: list[str]) -> bool:
    if "".join(parts) in _LOGOUT_ALONE:
        return True
    # Whole words only, so that `catalog-outlet` is not `log-out`. A long text is a title that mentions it.
    spans = ("".join(parts[i:j]) for i in range(len(parts)) for j in range(i + 1, i + 4))
    return len(parts) <= 4 and any(span in _LOGOUT or span.removeprefix("user") in _LOGOUT for span in spans)


def _is_command(parts: list[str]) -> bool:
    """A verb and nothing but the small words that a command takes: `mark all as read`."""
    rest = parts[1:]
    return parts[0] in _VERBS and bool(rest) and all(word in _OBJECTS or word.isdigit() for word in rest)


def _opens_form(parts: list[str]) -> bool:
    """`Add a page` shows a form, where `Add to cart` writes."""
    return parts[0] == "add" and "to" not in parts


def _segment_writes(parts: list[str], *, last: bool, after_id: bool, before_id: bool) -> bool:
    if not parts or len(parts) > 4:
        return False
    if parts[0] in _STRONG:
        return len(parts) <= 2 or after_id or before_id or _is_command(parts)
    if len(parts) == 2 and parts[1] in _STRONG:
        return parts[0] in _OBJECTS or after_id or before_id or parts[1] in ("delete", "remove", "destroy")
    if parts[0] not in _WEAK:
        return False
    if _opens_form(parts):
        return before_id and len(parts) == 1
    if len(parts) > 1:
        return _is_command(parts) or (after_id and last and len(parts) == 2)
    if parts[0] in ("archive", "default", "run", "watch", "block", "set"):
        return after_id and last
    return after_id or before_id or (last and parts[0] in _WEAK_ALONE)


def _path_sign(path: str, *, aimed: bool) -> Sign | None:
    segments = [re.sub(r"\.(php|aspx?|jsp|do|action|cgi|html?|json)$", "", s) for s in unquote(path).split("/") if s]
    for i, segment in enumerate(segments):
        parts = words(segment.rpartition(":")[2])
        if _logs_out(parts):
            return Sign("logout", f"“{segment}” in the address")
        last = i == len(segments) - 1
        after_id = i > 0 and bool(_ID.fullmatch(segments[i - 1]))
        before_id = aimed if last else bool(_ID.fullmatch(segments[i + 1]))
        if _segment_writes(parts, last=last, after_id=after_id, before_id=before_id):
            return Sign("write", f"“{segment}” in the address")
    return None


def _parameter_sign(key: str, value: str, *, aimed: bool) -> Sign | None:
    named, said = words(key), words(value)
    is_command = key.lower() in _COMMAND_KEYS
    if key.lower() in _ROUTE_KEYS or (key.lower() in ("title", "page", "p", "view") and _logs_out(said)):
        return _path_sign(value, aimed=aimed)
    if _logs_out(named) or (is_command and _logs_out(said)):
        return Sign("logout", f"“{key}={value}” in the address")
    if is_command and said:
        verb = said[0] in _VERBS - {"default"} and (aimed or not _opens_form(said))
        if verb or said[-1] in _STRONG or said[0] in ("post", "put", "patch"):
            return Sign("write", f"“{key}={value}” in the address")
    if named and (named[0] in _STRONG or _is_command(named) or (len(named) == 1 and named[0] in _WEAK_ALONE | {"add"})):
        return Sign("write", f"“{key}” in the address")
    return None


@lru_cache(maxsize=4096)
def address_sign(url: str, *, navigation: bool = True) -> Sign | None:
    """What in an address shows that requesting it is more than a read."""
    split = urlsplit(url)
    query = parse_qsl(split.query, keep_blank_values=True)
    aimed = any(_ID_KEY.search(key) and value for key, value in query)
    signs = [_path_sign(split.path, aimed=aimed), *(_parameter_sign(key, value, aimed=aimed) for key, value in query)]
    # A page's scripts often read with a bearer token in the address. A link that carries one is meant to act.
    signs += [
        Sign("write", f"a token (“{key}”) in the address")
        for key, value in query
        if len(value) >= 6 and (_FORGERY_KEY.search(key) or (navigation and key.lower() == "token"))
    ]
    found = [sign for sign in signs if sign]
    return next((sign for sign in found if sign.reason == "logout"), next(iter(found), None))


@lru_cache(maxsize=4096)
def _label_sign(label: str, *, is_button: bool) -> Sign | None:
    parts = words(label)
    if not parts:
        return None
    if _logs_out(parts):
        return Sign("logout", f"the label “{label}”")
    if {"filter", "filters", "search", "menu", "navigation", "sidebar", "dropdown"} & set(parts):
        return None
    alone = len(parts) == 1 and parts[0] in (_STRONG | _WEAK_ALONE) - {"toggle", "dismiss"}
    command = _is_command(parts) and not _opens_form(parts) and parts[0] not in ("default", "close", "toggle")
    # On a button a verb is an order. On a plain link it may begin a title, such as "Remove dead code".
    order = is_button and parts[0] != "toggle" and bool({parts[0], parts[-1]} & _STRONG)
    unspaced = len(label) <= 8 and any(verb in _fold(label) for verb in _UNSPACED)
    return Sign("write", f"the label “{label}”") if alone or command or order or unspaced else None


def control_sign(control: Node) -> Sign | None:
    """What on a link or button shows that using it is more than a read."""
    if control.role not in ("link", "button", "clickable", "menuitem"):
        return None
    markup = control.markup
    is_button = control.role != "link" or "button" in markup or "label" in markup
    sign = _label_sign(control.name, is_button=is_button)
    if not sign and markup.get("method", "get").lower() != "get":
        return Sign("write", f"the link asks for {markup['method'].upper()}")
    if not sign and "confirm" in markup:
        return Sign("write", "the link asks for confirmation")
    return sign


def changes_account(url: str, fields: list[str]) -> bool:
    """Whether a write changes credentials or deletes the account, which no reset may be trusted to undo."""
    path = " ".join(words(unquote(urlsplit(url).path)))
    return bool(_ACCOUNT_CHANGE.search(path)) or any(_CREDENTIAL.search(_fold(text)) for text in [path, *fields])


def is_report(url: str, body: str = "") -> bool:
    """Whether a request only tells the site about the visit, or saves the visitor's preferences."""
    named = [word for word in words(urlsplit(url).path) if not word.isdigit()]
    saves_preferences = re.search(r"(?:^|&)action=(options|prefs|preferences|heartbeat)(&|$)", body)
    return bool(_REPORTS & set(named[-3:]) or "ping" in named or saves_preferences)
