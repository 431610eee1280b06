import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from siteweaver.browser.allow import suggest
from siteweaver.browser.policy import Mode, breaks_page, judge
from siteweaver.browser.request import Request
from siteweaver.browser.scope import in_scope, is_named, is_public
from siteweaver.hosts import is_loopback
from siteweaver.v1.page_pb2 import HeldRequest
from siteweaver.v1.site_pb2 import Scope, Site, Writes

URL = "https://site.test"
FORM = "application/x-www-form-urlencoded"


def post(target, body="", method="POST", kind="XHR"):
    if isinstance(body, str):
        return Request(method, URL + target, kind, body, FORM)
    return Request(method, URL + target, kind, json.dumps(body), "application/json")


def message(body, target="/live", protocol=""):
    text = body if isinstance(body, str) else json.dumps(body)
    return Request("WS", "wss://site.test" + target, "WebSocket", text, protocol)


def get(target):
    return Request("GET", URL + target, "Page")


def reason(request, mode=Mode.READ, allow=(), typed=""):
    sign = judge(Site(url=URL + "/", writes=Writes(allow=allow)), request, mode, typed=typed)
    return sign and sign.reason


QUERY, MUTATION = {"query": "query A { items { id } }"}, {"query": "mutation B { drop(id: 1) }"}


@pytest.mark.parametrize(
    "request_",
    [
        post("/graphql", QUERY),
        post("/graphql", [QUERY, {"query": '{ search(text: "mutation { x }") }'}]),
        post("/graphql", "query=%7Bitems%7Bid%7D%7D"),
        Request("POST", URL + "/graphql", "XHR", "{ items { id } }", "application/graphql"),
        get("/graphql?query={items{id}}"),
        message({"type": "subscribe", "id": "1", "payload": {"query": "subscription { items }"}}),
        message({"type": "complete", "id": "1"}, protocol="graphql-transport-ws"),
        message({"type": "ping"}),
        message({"action": "ping"}),
        message("ping"),
        message("40", "/socket.io/?EIO=4"),
        post("/socket.io/?EIO=4&transport=polling", "3"),
        message([None, "1", "phoenix", "heartbeat", {}]),
        post("/api/auth/refresh"),
        post("/api/refresh", {"refreshToken": "x"}),
        post("/oauth/token", "grant_type=refresh_token&refresh_token=x"),
    ],
    ids=lambda request: request.body[:30],
)
def test_reads_with_a_body_pass(request_):
    assert reason(request_) is None


@pytest.mark.parametrize(
    "request_",
    [
        post("/graphql", MUTATION),
        post("/graphql", [QUERY, MUTATION]),
        post("/graphql", {"query": QUERY["query"] + MUTATION["query"], "operationName": "B"}),
        post("/graphql", {"extensions": {"persistedQuery": {"sha256Hash": "ab"}}}),
        post("/graphql", []),
        post("/graphql", [QUERY, {"extensions": {"persistedQuery": {"sha256Hash": "ab"}}}]),
        post("/searches", {"name": "mine", **QUERY}),
        post("/graphql", QUERY, method="PUT"),
        get("/graphql?query=mutation{drop}&v=2"),
        message({"type": "subscribe", "payload": MUTATION}),
        message({"type": "complete", "id": 5}),
        message({"type": "ping", "action": "wipe"}),
        message({"type": "ping", "Intent": "wipe"}),
        message({"intent": "ping", "user": 5}),
        message({"Action": "ping"}),
        message("3"),
        message(""),
        post("/settings/api-token/refresh"),
        post("/token/refresh", kind="Page"),
        post("/feeds/refresh"),
    ],
    ids=lambda request: request.body[:30],
)
def test_what_only_resembles_a_read_is_held(request_):
    assert reason(request_) == "write"


SOCKET_IO = "/socket.io/?EIO=4"
ENDPOINTS = {
    "a search": (post("/api/search", {"q": "a", "type": "book"}), post("/api/search", {"p": 2}), post("/api/search/5")),
    "a record": (post("/items/5", {"show": 1}), post("/items/77", {"show": 2}), post("/items/5/tags", {"show": 1})),
    "JSON-RPC": (
        post("/rpc", {"method": "items.list", "id": 1}),
        post("/rpc", {"id": 2, "method": "items.list", "params": {"page": 2}}),
        post("/rpc", {"method": "items.list_clear"}),
        post("/rpc", {"method": "items.save", "params": {"method": "items.list"}}),
        post("/rpc", [{"method": "items.list"}, {"method": "items.drop"}]),
    ),
    "a batch": (
        post("/rpc", [{"method": "a"}, {"method": "b"}]),
        post("/rpc", {"method": "b"}),
        post("/rpc", {"method": "c"}),
    ),
    "a form field": (
        post("/ajax", "action=list&p=1"),
        post("/ajax", "p=2&action=list"),
        post("/ajax", "action=listwipe"),
    ),
    "a marked field": (
        post("/issue", "@action=search&p=1"),
        post("/issue", "p=2&@action=search"),
        post("/issue", "@action=edit&p=1"),
    ),
    "the query": (
        post("/ajax?action=list", "p=1"),
        post("/ajax?action=list&t=9"),
        post("/ajax?action=save", "p=1"),
        post("/ajax?action=save", "action=list"),
    ),
    "a shape": (
        post("/items", {"page": 1}),
        post("/items", {"page": 2, "sort": "name"}),
        post("/items", {"name": "New"}),
        post("/items", {"page": 1, "action": "drop"}),
        post("/items", {"page": 1, "Action": "Drop"}),
        post("/items", {"page": 1, "intent": "drop"}),
    ),
    "no body": (post("/items"), post("/items?t=1"), post("/items", {"name": "New"})),
    "the root": (post("/", {"page": 1}), post("/", {"page": 2}), post("/items/", {"page": 1})),
    "a persisted query": (
        post("/graphql", {"operationName": "Items", "extensions": {}}),
        post("/graphql", {"operationName": "Items", "variables": {"page": 2}}),
        post("/graphql", {"operationName": "Drop"}),
    ),
    "a message": (
        message({"type": "call", "data": {"op": "list"}}),
        message({"type": "call", "data": {"op": "list", "page": 2}}),
        message({"type": "call", "data": {"op": "drop"}}),
    ),
    "a text message": (message("list 1"), message("list 2"), message("drop list")),
    "Socket.IO": (
        message('421["list",{}]', SOCKET_IO),
        message('427["list",{"page":2}]', SOCKET_IO),
        message('42["drop","list"]', SOCKET_IO),
    ),
    "a GET": (get("/r?action=run&id=1"), get("/r?id=2&action=run"), get("/r?action=delete&id=1")),
}


@pytest.mark.parametrize("name", ENDPOINTS)
def test_the_suggested_pattern_passes_the_read_and_its_like_but_no_write(name):
    read, alike, *writes = ENDPOINTS[name]
    allow = [suggest(read)]
    assert reason(read) == "write"
    assert [reason(one, allow=allow) for one in (read, alike)] == [None, None]
    assert [reason(one, allow=allow) for one in writes] == ["write"] * len(writes)


NAMES = st.sampled_from(["action", "type", "query", "body", "operationName", "payload", "a b", "password", ""])
DOCUMENTS = st.recursive(
    st.none() | st.integers() | NAMES | st.text("ab *&=|[é\ud800", max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
)


@given(DOCUMENTS, st.booleans())
def test_any_body_can_be_judged_and_recorded_and_its_suggestion_passes_it(document, by_socket):
    text = json.dumps(document)
    request = message(text) if by_socket else Request("POST", URL + "/api", "XHR", text, "application/json")
    record = HeldRequest(values=request.values(), allow=suggest(request))
    assert reason(request) != "write" or not record.allow or reason(request, allow=[record.allow]) is None


def test_suggestions_are_plain_or_absent():
    assert suggest(post("/api/search", {"q": "a"})) == "POST */api/search"
    assert suggest(post("/graphql", {"query": "mutation { drop }", "operationName": None})) == ""
    assert suggest(post("/pages/5/edit/", "title=New")) == suggest(post("/pages/5", "a=1", method="PUT")) == ""
    assert suggest(message("\x08\x01")) == ""


def test_patterns_that_users_write():
    assert reason(post("/rpc", {"op": "get_items"}), allow=['POST */rpc *"op": "get_*']) is None
    assert reason(post("/rpc", [{"op": "get"}, {"op": "put"}]), allow=['POST */rpc *"get"*']) == "write"
    assert reason(post("/wipe?next=/api/search"), allow=["POST */api/search"]) == "write"
    assert reason(post("/api/logout"), allow=["POST */api/*"]) == "logout"
    assert reason(get("/exit"), allow=["GET */exit"]) is None


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        (post("/items", {"name": "New", "email": "a@site.test"}), None),
        (post("/accounts/5/notes/7", method="DELETE"), None),
        (post("/users/5", {"name": "Bo", "password": ""}), None),
        (post("/profile", "bio=Hello"), None),
        (get("/items/5/delete"), None),
        (Request("POST", "https://elsewhere.test/items"), "write"),
        (post("/logout"), "logout"),
        (post("/api/session", method="DELETE"), "logout"),
        (post("/api.php", "action=logout"), "logout"),
        (post("/graphql", {"query": "mutation { signOut }"}), "logout"),
        (message({"type": "logout"}), "logout"),
        (post("/settings", {"user": {"newPassword": "x"}}), "account"),
        (post("/accounts/change-password/"), "account"),
        (post("/profile", "email=b%40site.test"), "account"),
        (post("/api/me", method="DELETE"), "account"),
        (post("/user/settings/account/delete"), "account"),
        (get("/account/delete"), "account"),
        (post("/graphql", {"query": "mutation { deleteAccount }"}), "account"),
        (post("/settings/api-keys/3/revoke"), "account"),
    ],
    ids=lambda value: getattr(value, "path", value),
)
def test_write_mode_keeps_the_login_and_the_account(request_, expected):
    assert reason(request_, Mode.WRITE) == expected


def test_logging_in_passes_only_what_belongs_to_it():
    needed = [post("/x", {"a": "s3 cret"}), post("/x", {"pwdHash": "ab"}), post("/acs", "SAMLResponse=ab", kind="Page")]
    assert [reason(one, Mode.LOGIN, typed="s3 cret") for one in needed] == [None] * 3
    assert reason(post("/inbox/mark-read", {"user": "ann"}), Mode.LOGIN, typed="s3 cret") == "write"


def test_only_a_held_read_breaks_a_page():
    def breaks(request):
        return breaks_page(Site(url=URL), request, background=True)

    assert breaks(post("/api/rows")) and breaks(post("/api/events/search")) and breaks(message("list"))
    assert breaks(Request("POST", "https://search.test/1/indexes/queries"))
    assert not any(map(breaks, [post("/track"), post("/doc/5/draft"), post("/doc/5", method="PUT")]))
    assert not breaks(post("/rows", kind="Ping")) and not breaks(Request("POST", "https://ads.test/bid"))


def test_scope():
    scope = Scope(allow=["https://*.help.test/*", "*/manual/*"], block=["*/billing/*", "*export=1*"])
    site = Site(url="http://site.test/app", scope=scope)
    inside = (
        "http://site.test/ http://SITE.test:80/x https://www.site.test/ https://a.help.test/x http://b.test/manual/1"
    )
    outside = """
    http://site.test:8080/ http://site.test.evil.test/ http://site.test@evil.test/ http://sub.site.test/ http://[bad/
    https://evil.test/.help.test/ https://evil.test/?x=/manual/ https://a.help.test:1@evil.test/ ftp://site.test/
    file:///manual/x http://site.test/billing/1 http://site.test/%62illing/1 http://site.test/x?export=1
    """
    assert [url for url in inside.split() if not in_scope(site, url)] == []
    assert [url for url in outside.split() if in_scope(site, url)] == []


def test_private_addresses():
    private = """
    127.0.0.1 127.8.8.8 0.0.0.0 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 224.0.0.1 255.255.255.255
    ::1 :: fe80::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::a9fe:a9fe 2002:7f00:1::
    """
    assert [address for address in private.split() if is_public(address)] == []
    assert all(map(is_public, ["8.8.8.8", "172.32.0.1", "2606:4700::1", "::ffff:8.8.8.8"]))
    assert all(map(is_loopback, ["localhost", "app.localhost.", "127.0.0.2", "::1"]))
    assert not any(map(is_loopback, ["localhost.test", "notlocalhost", "10.0.0.1"]))


def test_only_a_pattern_that_names_a_private_host_opens_it():
    site = Site(url=URL, scope=Scope(allow=["*/docs/*", "http://10.0.0.5/*"]))
    assert is_named(site, "http://10.0.0.5/x") and is_named(site, "ws://10.0.0.5/x")
    assert not is_named(site, "http://10.0.0.6/docs/x")
