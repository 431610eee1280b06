"""Recognises the writes that end the login or take it away, which no reset can be trusted to undo. Pure functions."""

import re
from urllib.parse import unquote

from graphql import FieldNode

from siteweaver.browser.request import MESSAGE_KEYS, Request, fields
from siteweaver.browser.signs import Sign, changes_account, logs_out, words
from siteweaver.pages.addresses import names_operation

_CREDENTIAL = re.compile(
    r"passw|\bpwd\b|^(new|old|current) pass\b|kennwort|contrasena|mot de passe|senha|wachtwoord|2fa|\bmfa\b|two factor|"
    r"totp|webauthn|passkey|api ?key|credential|\b(api|access|personal) tokens?$"
)
_OWN_PAGE = re.compile(r"\b(me|my account|(?<!\d )account|profile|(user|account) settings|preferences|current user)$")
_SESSION = re.compile(r"\b(sessions?( current)?|login|auth( token)?)$")


def account_sign(request: Request) -> Sign | None:
    """What shows that a write logs out, changes credentials or deletes the account."""
    path = " ".join(words(unquote(request.path)))
    given = [(name, value) for call in [request.query, *request.calls] for name, value in fields(call) if value]
    orders = (value for name, value in given if names_operation(name) or name in MESSAGE_KEYS)
    verbs = [words(value) for value in orders if len(value) < 80]
    verbs += [words(name) for name in _graphql_fields(request)]
    names = [" ".join(words(name.rpartition(".")[2])) for name, _ in given]
    deletes = request.method == "DELETE" or ["delete"] in verbs
    if any(map(logs_out, verbs)) or (deletes and _SESSION.search(path)):
        return Sign("logout", "it ends the login")
    own = _OWN_PAGE.search(path)
    if (
        any(_CREDENTIAL.search(text) for text in [path, *names, *map(" ".join, verbs)])
        or any(map(changes_account, [path.split(), *verbs, *map(str.split, names)]))
        or (own and (deletes or any(re.search(r"\b(e ?mail|user ?name|login)$", name) for name in names)))
    ):
        return Sign("account", "it changes the login or the account")
    return None


def _graphql_fields(request: Request) -> list[str]:
    selections = (one for call in request.graphql for operation in call for one in operation.selection_set.selections)
    return [one.name.value for one in selections if isinstance(one, FieldNode)]
