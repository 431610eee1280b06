"""Says what is wrong with a site.toml. It names keys and never quotes a value, which could be a secret."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from siteweaver.settings._schema import SiteFile, Table

Place = tuple[str, ...]

_EXPECTED = {
    "bool_type": "must be true or false, without quotes",
    "int_type": "must be a whole number, without quotes",
    "float_type": "must be a number, without quotes or a currency sign",
    "string_type": "must be text in quotes",
    "string_too_short": "must not be empty",
    "string_too_long": "is too long",
    "string_pattern_mismatch": "must be an http or https address",
    "list_type": 'must be a list, as in ["one", "two"]',
    "dict_type": "must be a table of keys and values",
    "model_type": "must be a table of keys and values",
    "missing": "is missing",
}


def first_mistake(error: ValidationError) -> str:
    """A misspelt key comes first, since it also makes the right one seem missing."""
    details = min(error.errors(), key=lambda details: details["type"] != "extra_forbidden")
    place = tuple(part for part in details["loc"] if isinstance(part, str))
    if details["type"] == "extra_forbidden":
        return _unknown(place)
    return f"{_named(place)} {_problem(details)}."


def _problem(details: ErrorDetails) -> str:
    message = details["msg"].removeprefix("Value error, ").replace("Input should", "must")
    return _EXPECTED.get(details["type"], message)


def _unknown(place: Place) -> str:
    *table, key = place
    unknown = f"{_named(place)} is not a known key."
    if key == "password":
        return f"{unknown} Did you mean password_env? It names the environment variable that holds the password."
    if key in ("api_key", "key") and place[0] in ("teacher", "student"):
        return f"{unknown} Did you mean api_key_env? It names the environment variable that holds the key."
    known = list(_places(SiteFile))
    siblings = [other[-1] for other in known if list(other[:-1]) == table]
    if elsewhere := [other for other in known if other[-1] == key]:
        where = "" if elsewhere[0][:-1] else ", above the first [table]"
        return f"{unknown} Did you mean {' or '.join(map(_named, elsewhere))}{where}?"
    if close := get_close_matches(key.lower(), siblings, n=1, cutoff=0.55):
        return f"{unknown} Did you mean {close[0]}?"
    return f"{unknown} The keys there are {', '.join(siblings)}."


def _places(table: type[Table]) -> Iterator[Place]:
    for key, field in table.model_fields.items():
        yield (key,)
        for kind in (field.annotation, *get_args(field.annotation)):
            if isinstance(kind, type) and issubclass(kind, Table):
                yield from ((key, *below) for below in _places(kind))


def _named(place: Place) -> str:
    if place[0] == "teacher" and place[1:2] in (("m1",), ("m2",)):
        return " ".join([f"[teacher.{place[1]}]", *place[2:]])
    return f"[{place[0]}] {'.'.join(place[1:])}" if place[1:] else place[0]
