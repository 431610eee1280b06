"""General signs that a GET request or a control writes or logs out. Pure functions."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from siteweaver.pages.addresses import bare, names_operation
from siteweaver.v1.page_pb2 import Node


class Sign(NamedTuple):
    """Why something is held (a `HeldRequest.reason`), and what showed it."""

    reason: str
    detail: str


def _fold(text: str) -> str:
    bare = "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
    return bare.casefold().replace("ı", "i").replace("đ", "d")


def words(text: str) -> list[str]:
    """Split a label or a piece of an address, camel case included."""
    return re.findall(r"[^\W_]+", _fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)))


_LISTS = tomllib.loads(files(__package__).joinpath("signs.toml").read_text(encoding="utf-8"))


def _listed(name: str) -> frozenset[str]:
    return frozenset("".join(words(entry)) for entry in _LISTS[name])


_LOGOUT, _LOGOUT_ALONE, _LOGOUT_ICONS = map(_listed, ("logout", "logout_alone", "logout_icons"))
_STRONG, _WEAK, _WEAK_ALONE, _NOUNS = map(_listed, ("strong", "weak", "weak_alone", "nouns"))
_OBJECTS, _LISTINGS, _VIEWS, _LIBRARIES = map(_listed, ("objects", "listings", "views", "libraries"))
_WRITE_ICONS, _REPORTS, _READS, _SAVES = map(_listed, ("write_icons", "reports", "reads", "saves"))
_VERBS = _STRONG | _WEAK
_DELETES = ("delete", "remove", "destroy")
_UNSPACED = tuple(verb for verb in _STRONG if re.search(r"[\u1100-\u11ff\u3040-\u9fff]", verb))
_LOOSE_COMMAND_KEYS = {"mode", "a"}
_ROUTE_KEYS = {"r", "route", "controller"}
_FORGERY_KEY = re.compile(r"csrf|xsrf|nonce|sesskey|form_?key|authenticity|^_token$|^sesc$", re.IGNORECASE)
_ID = re.compile(r"\d+|(?=.*\d)[0-9a-f-]{8,}|[a-z]{1,4}-?\d{3,}|.+_\d+", re.IGNORECASE)
_ID_KEY = re.compile(r"(?i:^(id|pk|item|product|sku)$|[_-]id$)|[a-z]Id$|^[a-z]id$")
_DATE = re.compile(r"/(19|20)\d\d/\d\d(/\d\d)?(?=/)")
_ACCOUNT_CHANGE = re.compile(
    r"\b(delete|close|remove|deactivate|disable|cancel|destroy) ?(my |your |this )?(account|profile|me)$"
    r"|\b(change|update|reset|set|new) ?(my |your )?(e ?mail( address)?|user ?name|password)$"
    r"|\b(account|profile|me) (delete|close|remove|deactivate|destroy|email)$"
    r"|^(konto loschen|supprimer (mon|le) compte|(eliminar|borrar) (mi )?cuenta)$"
)
LOGIN_ADDRESS = re.compile(
    r"log[io]n|\blog[_-][io]n\b|sign[_-]?in(?!g)|auth(?!or(?!i[sz]))|/sso|saml|oidc|openid|callback|csrf"
    r"|/(sessions?|tokens?)(/new)?/?($|\?)",
    re.IGNORECASE,
)
TELLTALES = tuple(sorted(word for word in _LOGOUT | _VERBS if word.isascii()))
"""What a path segment begins with, for nearly every sign that an address without a query can show."""


def logs_out(parts: list[str], *, anywhere: bool = True) -> bool:
    """Whether these words say to log out. Without `anywhere` they may be a title, unless they begin so."""
    if "".join(parts) in _LOGOUT_ALONE:
        return True
    if not parts or len(parts) > (4 if anywhere else 3) or parts[0] in ("how", "why", "cannot", "cant"):
        return False
    # Whole words only, so that `catalog-outlet` is not `log-out`.
    starts = range(len(parts) if anywhere else 2 if len(parts[0]) <= 2 or len(parts) == 2 else 1)
    spans = ("".join(parts[i:j]) for i in starts for j in range(i + 1, i + 4))
    return any(span in _LOGOUT or span.removeprefix("user") in _LOGOUT for span in spans)


def changes_account(parts: list[str]) -> bool:
    """Whether these words say to delete the account, or to change what logs in to it."""
    return _ACCOUNT_CHANGE.search(" ".join(parts)) is not None


def _is_command(parts: list[str]) -> bool:
    """A verb and nothing but the small words that a command takes: `mark all as read`."""
    verb, rest = parts[0], parts[1:]
    if verb in _WEAK - {"clear", "empty", "flush", "reset", "set"} and len(rest) == 1 and rest[0] in _LISTINGS:
        return False
    return verb in _VERBS and bool(rest) and all(word in _OBJECTS or word.isdigit() for word in rest)


def _opens_form(parts: list[str]) -> bool:
    """`Add page` and `Send a message` show a form, where `Add to cart` writes."""
    return (parts[0] == "add" and "to" not in parts) or (parts[0] in _WEAK and parts[1:2] == ["a"])


def _changes_view(parts: list[str]) -> bool:
    """`Remove filter` leaves the site as it is. `Delete saved search` and `Remove menu item` do not."""
    if {"delete", "save", "saved", "item"} & set(parts):
        return False
    return bool(_VIEWS & set(parts))


class _Place(NamedTuple):
    """Where a segment stands in its address."""

    last: bool
    after_id: bool
    before_id: bool
    """An id follows, in the path or in the query."""
    after_name: bool
    """It follows a collection and one of its members, as in `/users/ann/block`."""
    may_be_slug: bool


def _segment_writes(parts: list[str], at: _Place) -> bool:
    if not parts or len(parts) > 4 or (len(parts) > 1 and _changes_view(parts)):
        return False
    verb = parts[0]
    if verb in _STRONG:
        return len(parts) == 1 or _is_command(parts) or not at.may_be_slug or (at.after_id and len(parts) == 2)
    if len(parts) == 2 and parts[1] in _STRONG:
        return verb in _OBJECTS or at.before_id or (parts[1] in _DELETES and (at.after_id or not at.may_be_slug))
    if verb not in _WEAK:
        return False
    if _opens_form(parts):
        return at.before_id and len(parts) == 1
    if len(parts) > 1:
        return _is_command(parts) or (at.after_id and at.last and len(parts) == 2 and not at.may_be_slug)
    if verb in _NOUNS:
        return at.after_id and at.last
    return at.after_id or at.before_id or (at.last and (at.after_name or verb in _WEAK_ALONE))


def _path_sign(path: str, *, aimed: bool, has_query: bool) -> Sign | None:
    pieces = [piece.partition(";")[0] for piece in _DATE.sub("", unquote(path)).split("/") if piece]
    segments = [re.sub(r"\.(php|aspx?|jsp|do|action|cgi|html?|json)$", "", piece) for piece in pieces]
    for i, segment in enumerate(segments):
        name = segment.rpartition(":")[2]
        parts, last = words(name), i == len(segments) - 1
        before = ["", "", *segments[:i]]
        is_page = before[-1].lower() in _LIBRARIES or (before[-1] == "index" and name.istitle())
        is_title = is_page and last and not aimed and name == segment
        if logs_out(parts) and not (is_title and len(parts) > 2):
            return Sign("logout", f"“{segment}” in the address")
        # Programs write `delete_note` and `deleteNote`. Titles become `remove-stains` and `Delete_key`.
        is_identifier = re.search(r"[a-z][A-Z]|^[a-z]+_|\.", name) or re.search(r"\.(?!html?$)", pieces[i])
        at = _Place(
            last=last,
            after_id=bool(_ID.fullmatch(before[-1])),
            before_id=aimed if last else bool(_ID.fullmatch(segments[i + 1])),
            after_name=before[-2].endswith("s") and before[-2] not in _LIBRARIES,
            may_be_slug=not is_identifier and (not has_query if last else len(parts) > 2),
        )
        if not is_title and _segment_writes(parts, at):
            return Sign("write", f"“{segment}” in the address")
    return None


def _parameter_sign(key: str, value: str, *, aimed: bool) -> Sign | None:
    named, said, lowered = words(key), words(value), bare(key).lower()
    is_command = names_operation(key) or lowered in ("task", *_LOOSE_COMMAND_KEYS)
    if lowered in _ROUTE_KEYS or (lowered in ("title", "page", "p", "view") and logs_out(said)):
        return _path_sign(value, aimed=aimed, has_query=aimed)
    if logs_out(named, anywhere=False) or (is_command and logs_out(said)):
        return Sign("logout", f"“{key}={value}” in the address")
    if _changes_view(named + said):
        return None
    if is_command and said:
        weak = said[0] in _WEAK - {"default"} and (aimed or not (_opens_form(said) or lowered in _LOOSE_COMMAND_KEYS))
        last = said[-1] in _STRONG or (len(said) > 1 and said[-1] in _WEAK - _NOUNS - {"add"})
        if said[0] in _STRONG or weak or last or (lowered.endswith("method") and said[0] in ("post", "put", "patch")):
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
    signs = [_path_sign(split.path, aimed=aimed, has_query=bool(query))]
    signs += [_parameter_sign(key, value, aimed=aimed) for key, value in query]
    # A page's scripts often read with a bearer token in the address. A link that carries one is meant to act.
    signs += [
        Sign("write", f"a token (“{key}”) in the address")
        for key, value in query
        if len(value) >= 6 and (_FORGERY_KEY.search(key) or (navigation and key.lower() == "token"))
    ]
    found = [sign for sign in signs if sign]
    return next((sign for sign in found if sign.reason == "logout"), next(iter(found), None))


@lru_cache(maxsize=4096)
def _label_reason(label: str, *, is_button: bool, is_icon: bool) -> str:
    if "🗑" in label:
        return "write"
    parts = words(label)
    if not parts:
        return ""
    # "Log out (ann@example.com)", "Sign out of all devices"
    lead = words(re.split(r"[(\[:|]| (?:of|from) | \S+@", label)[0])
    if logs_out(lead, anywhere=is_button) or (is_icon and "".join(parts) in _LOGOUT_ICONS):
        return "logout"
    if _changes_view(parts):
        return ""
    verb = parts[0]
    alone = len(parts) == 1 and verb in (_STRONG | _WEAK_ALONE) - {"toggle", "dismiss"}
    command = _is_command(parts) and not _opens_form(parts) and verb not in ("default", "close", "toggle")
    # On a button a verb is an order. On a plain link it may begin a title, such as "Remove dead code".
    ends_in_verb = parts[-1] in _STRONG and (parts[-1] in (*_DELETES, "sil") or parts[-1].endswith("en"))
    order = is_button and verb != "toggle" and (verb in _STRONG or ends_in_verb)
    icon = is_icon and len(parts) <= 3 and bool({verb, "".join(parts)} & _WRITE_ICONS)
    unspaced = len(label) <= 8 and any(one in _fold(label) for one in _UNSPACED)
    if changes_account(parts) and verb not in ("change", "update", "reset", "set", "new") and (is_button or command):
        return "account"
    return "write" if alone or command or order or icon or unspaced else ""


def control_sign(control: Node) -> Sign | None:
    """What on a link or button shows that using it is more than a read."""
    if control.role not in ("link", "button", "clickable", "menuitem"):
        return None
    markup = control.markup
    is_button = control.role != "link" or "button" in markup or "label" in markup
    is_icon = "label" in markup and "shown" not in markup
    if reason := _label_reason(control.name, is_button=is_button, is_icon=is_icon):
        return Sign(reason, f"the label “{control.name}”")
    if markup.get("method", "get").lower() != "get":
        return Sign("write", f"the link asks for {markup['method'].upper()}")
    if "confirm" in markup:
        return Sign("write", "the link asks for confirmation")
    # A cross also closes dialogs and drops filters, but those are not aimed at a record.
    if control.name in ("×", "✕", "✖", "❌", "x", "X") and re.search(r"/\d+(/|$)|[?&]id=", control.href):
        return Sign("write", f"the label “{control.name}”")
    return None


def _path_words(url: str) -> list[str]:
    return [word for word in words(urlsplit(url).path) if not word.isdigit() and word not in ("php", "json")]


def names_a_read(url: str) -> bool:
    """Whether an address says that it is asked for data, whatever the method."""
    return bool(_READS & set(_path_words(url)[-1:]))


def names_a_save(url: str) -> bool:
    """Whether an address says that it is given data, as by an autosave."""
    return bool(_SAVES & set(_path_words(url)[-1:]))


def is_report(url: str, body: str = "") -> bool:
    """Whether a request only tells the site about the visit, or saves the visitor's preferences."""
    named = _path_words(url)
    saves_preferences = re.search(r"(?:^|&)action=(options|prefs|preferences|heartbeat)(&|$)", body)
    return bool(_REPORTS & set(named[-3:]) or "ping" in named or saves_preferences) and not names_a_read(url)
