"""Stands between a browser and the network, and holds what `policy` says to hold.

It intercepts on the browser's own target, so pop-ups, frames in other processes and workers
are covered from their first request, and the HTTP cache stays on.
"""

import asyncio
import base64
import re
import socket
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urldefrag

from playwright.async_api import Browser, CDPSession, Error

from siteweaver.browser import allow, script
from siteweaver.browser.manners import Manners
from siteweaver.browser.policy import Mode, breaks_page, is_unasked, judge
from siteweaver.browser.request import Request
from siteweaver.browser.scope import is_blocked, is_named, is_own, is_public
from siteweaver.browser.secrets import Secrets
from siteweaver.browser.signs import TELLTALES, Sign, control_sign
from siteweaver.hosts import is_loopback, origin
from siteweaver.v1.page_pb2 import HeldRequest, Node
from siteweaver.v1.site_pb2 import Site

# Every kind of request that can carry a body. Images and scripts are too many to stop for no reason, but old pages
# send commands by them, so those whose address could show one are stopped too.
_GUARDED_KINDS = ("Document", "XHR", "Fetch", "Ping", "Other", "EventSource", "CSPViolationReport")
_GUARDED = [
    *({"resourceType": kind} for kind in _GUARDED_KINDS),
    {"resourceType": "Image", "urlPattern": r"*\?*"},
    *({"urlPattern": f"*://*/{form}*"} for word in TELLTALES for form in (word, word.title())),
    *({"urlPattern": f"*{verb}?{end}*"} for verb in ("og", "ign") for end in ("out", "Out", "off", "Off")),
    *({"urlPattern": f"*{piece}*"} for piece in ("elete", "emove")),
]
_NO_SOCKETS = {"name": "Content-Security-Policy", "value": "connect-src http: https: data: blob:"}
_PRIVATE = Sign("private", "it is a private address")
_MOST_REMEMBERED = 20_000
_MOST_IN_BACKGROUND = 100
_LOOKUP_LASTS_S = 10.0
MOST_LOADS = 30
_LONGEST_WORKER_SCRIPT = 50_000_000
"""Encoded, it must fit the 100 MB that Chromium takes in one message."""


@dataclass
class Permit:
    """What one tab may do, and what was held for it."""

    mode: Mode
    context_id: str = ""
    frames: set[str] = field(default_factory=set)
    acting: bool = False
    """An action that may submit something is under way, on the document where it began."""
    suspicion: Sign | None = None
    """What the control of that action showed."""
    typed: str = field(default="", repr=False)
    """What was last entered in the login form, in `Mode.LOGIN`."""
    submitted: int = 0
    """How many requests with a body have gone through."""
    unasked: Counter[int] = field(default_factory=Counter)
    """How often the page has tried each request by itself."""
    held: list[HeldRequest] = field(default_factory=list)
    sent: list[HeldRequest] = field(default_factory=list)
    """The writes that went through, in `Mode.WRITE`."""
    broken: bool = False
    paused: int = 0
    """Requests that are waiting for a verdict, or for their turn."""
    loads: int = 0
    """The pages that one action has led to, by redirects, refreshes, scripts and pop-ups."""
    worker_scripts: set[str] = field(default_factory=set)
    """Addresses that workers were started from. The page is not told when those have loaded."""
    on_change: Callable[[], None] = lambda: None


async def resolves_to_public(host: str) -> bool | None:
    """Whether every address of a host is public. None when it has no address."""
    if is_loopback(host):
        return False
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError, UnicodeError:
        return None
    return all(is_public(str(address[4][0])) for address in found)


class Guard:
    """The one gate for all the tabs of a site's browser."""

    def __init__(self, site: Site, secrets: Secrets, *, public: bool) -> None:
        self._site = site
        self._secrets = secrets
        self.public = public
        self._suspects: dict[str, Sign] = {}
        self._plain: set[str] = set()
        """Addresses that are known to only read."""
        self._banned: dict[str, Sign] = {}
        self._lookups: dict[str, tuple[float, bool]] = {}
        self._cdp: CDPSession
        self.manners: Manners | None = None
        self.permits: list[Permit] = []

    async def attach(self, browser: Browser) -> None:
        """Start guarding. Called before the browser has a page."""
        self._cdp = await browser.new_browser_cdp_session()
        self._cdp.on("Fetch.requestPaused", self._on_request)
        everything = self.public or self._secrets.headers or self._site.scope.block
        await self._cdp.send("Fetch.enable", {"patterns": [{"urlPattern": "*"}] if everything else _GUARDED})

    def notice(self, nodes: Iterable[Node]) -> None:
        """Remember the links that look like writes, so that `goto` and scripts cannot reach them either."""
        if len(self._plain) > _MOST_REMEMBERED:
            self._plain.clear()
        for node in nodes:
            if not node.control or not node.href.startswith("http") or "#" in node.href:
                continue
            if sign := control_sign(node):
                self._suspects[node.href] = sign
            elif len(node.name) > 1:
                # "Delete" may share its address with "Show", and "Clear all" with a list. Such an address only reads.
                self._plain.add(node.href)

    def ban(self, url: str, sign: Sign) -> None:
        """Never request this address again."""
        self._banned[urldefrag(url).url] = sign

    def verdict(self, url: str, mode: Mode = Mode.READ) -> Sign | None:
        """Why a tab would not be allowed to load an address, if it would not."""
        return self._judge(Request("GET", urldefrag(url).url, "Page"), Permit(mode))

    async def may_send(self, permit: Permit, url: str, message: str | None, protocol: str) -> bool:
        """Decide on a WebSocket message or, with no message, on connecting."""
        request = Request("WS", url, "WebSocket", message or "", protocol)
        if message is not None:
            return self._admit(request, permit) is None
        if await self._reaches_private(url):
            return self._admit(request, permit, _PRIVATE) is None
        blocked = is_blocked(self._site, url) or is_blocked(self._site, re.sub("^ws", "http", url))
        return not blocked or self._admit(request, permit, Sign("scope", "[scope] block names it")) is None

    def _judge(self, request: Request, permit: Permit) -> Sign | None:
        sign = judge(self._site, request, permit.mode, self._suspicion(request, permit), permit.typed)
        visits = request.kind == "Page" and permit.mode in (Mode.READ, Mode.WRITE) and is_own(self._site, request.url)
        if not sign and visits and self.manners and not self.manners.allows(request.url):
            return Sign("robots", "robots.txt disallows it")
        return sign

    def _suspicion(self, request: Request, permit: Permit) -> Sign | None:
        """What the control behind a request showed: the one in use, or a link seen earlier with its address."""
        if request.url in self._banned:
            return self._banned[request.url]
        by_script = request.kind in ("Page", "Document", "XHR", "Fetch", "WebSocket", "Image")
        in_use = permit.suspicion if by_script else None
        if request.method != "GET":
            return in_use
        return None if request.url in self._plain else in_use or self._suspects.get(request.url)

    def _admit(self, request: Request, permit: Permit, sign: Sign | None = None) -> Sign | None:
        if sign := sign or self._judge(request, permit):
            record = self._record(request, permit, sign)
            _add(permit.held, record)
            permit.broken |= sign is not _PRIVATE and breaks_page(self._site, request, background=record.background)
        elif permit.mode is Mode.WRITE and (write := self._judge(request, replace(permit, mode=Mode.READ))):
            _add(permit.sent, self._record(request, permit, write))
        permit.submitted += bool(request.body) and not sign
        return sign

    def _record(self, request: Request, permit: Permit, sign: Sign) -> HeldRequest:
        # A poll goes on during an action too, with only its counters and times changed.
        likeness = hash((request.method, re.sub(r"\d+", "", request.url + request.body)))
        polls = permit.unasked[likeness] > 1 and not request.is_document
        if not permit.acting and len(permit.unasked) < _MOST_REMEMBERED:
            permit.unasked[likeness] += 1
        return HeldRequest(
            method=request.method,
            url=self._secrets.redact(request.url)[:2000],
            values=self._secrets.redact_fields(request.values()),
            reason=sign.reason,
            sign=self._secrets.redact(sign.detail),
            background=polls or is_unasked(request) or not permit.acting,
            allow=self._secrets.redact(allow.suggest(request))[:2000] if sign.reason == "write" else "",
        )

    async def _on_request(self, event: dict[str, Any]) -> None:
        # A request that nothing below lets through stays paused, so a fault here sends nothing.
        with suppress(Error):
            if "responseStatusCode" in event or "responseErrorReason" in event:
                await self._gate_worker(event)
                return
            headers = {name.lower(): value for name, value in event["request"]["headers"].items()}
            if "prefetch" in headers.get("sec-purpose", ""):
                # It comes before the page's links have been seen, and nothing waits for it.
                await self._fail(event)
                return
            self._secrets.learn_headers(headers)
            request = _request_of(event, headers)
            permit, target = await self._owner(event)
            if request.kind == "Document" and target.get("type") == "page":
                request = replace(request, kind="Page")
            permit.paused += 1
            try:
                await self._decide(event, request, permit, target)
            finally:
                permit.paused -= 1
                permit.on_change()

    async def _owner(self, event: dict[str, Any]) -> tuple[Permit, dict[str, Any]]:
        """The tab that a request comes from, and the target if it loads one. A stranger may only read."""
        frame = event.get("frameId", "")
        permit = next((one for one in self.permits if frame in one.frames), None)
        target: dict[str, Any] = {}
        if frame and (not permit or event["resourceType"] == "Document"):
            # A frame that shares its parent's process is no target.
            with suppress(Error):
                target = (await self._cdp.send("Target.getTargetInfo", {"targetId": frame}))["targetInfo"]
        permit = permit or next((one for one in self.permits if one.context_id == target.get("browserContextId")), None)
        return permit or Permit(Mode.READ), target

    async def _decide(self, event: dict[str, Any], request: Request, permit: Permit, target: dict[str, Any]) -> None:
        answer: dict[str, Any] = {"requestId": event["requestId"]}
        private = await self._reaches_private(request.url)
        permit.loads += request.kind == "Page" and permit.mode is not Mode.BY_HAND
        runs_away = request.kind == "Page" and permit.loads > MOST_LOADS
        if runs_away or self._admit(request, permit, _PRIVATE if private else None):
            if target.get("openerId") and target["url"] in ("", "about:blank"):
                await self._cdp.send("Target.closeTarget", {"targetId": target["targetId"]})
            elif request.is_document:
                # "No content" leaves the page as it is, where a failure would show an error page.
                await self._cdp.send("Fetch.fulfillRequest", {**answer, "responseCode": 204})
            else:
                await self._fail(event)
            return
        if is_own(self._site, request.url):
            if self.manners:
                await self.manners.turn(is_page=request.kind == "Page")
            if self._secrets.headers:
                # Chromium does not carry these over a redirect, so they reach no other origin.
                headers = {k: v for k, v in event["request"]["headers"].items() if k.lower() != "cookie"}
                answer["headers"] = [{"name": k, "value": v} for k, v in (headers | self._secrets.headers).items()]
        if request.kind == "Page" and request.method == "GET" and permit.mode is Mode.READ:
            self._plain.add(request.url)
        if request.kind == "Other":
            permit.worker_scripts.add(request.url)
            answer["interceptResponse"] = True
        await self._cdp.send("Fetch.continueRequest", answer)

    async def _fail(self, event: dict[str, Any]) -> None:
        await self._cdp.send("Fetch.failRequest", {"requestId": event["requestId"], "errorReason": "BlockedByClient"})

    async def _gate_worker(self, event: dict[str, Any]) -> None:
        """Make what may be a worker's script ask before it uses a WebSocket."""
        answer = {"requestId": event["requestId"]}
        headers = event.get("responseHeaders", [])
        content_type = next((one["value"] for one in headers if one["name"].lower() == "content-type"), "")
        if not 200 <= event.get("responseStatusCode", 0) < 300 or content_type.startswith("image/"):
            await self._cdp.send("Fetch.continueRequest", answer)
            return
        if (body := await self._body(event)) is None:
            await self._fail(event)
            return
        if "script" in content_type:
            prologue = re.match(rb"(#!.*\n)?(\s*[\"']use strict[\"'];?)?", body)
            start = prologue.end() if prologue else 0
            body = b"%s;%s%s" % (body[:start], script.source("gate").encode(), body[start:])
        else:
            # This may be data, which must stay as it is. If it does run as a worker, it gets no sockets at all.
            headers = [*headers, _NO_SOCKETS]
        reply = {"responseCode": 200, "responseHeaders": headers, "body": base64.b64encode(body).decode()}
        await self._cdp.send("Fetch.fulfillRequest", answer | reply)

    async def _body(self, event: dict[str, Any]) -> bytes | None:
        """The body of a paused answer, or None if it is too long. Asked for in one piece, it would have no bound."""
        taken = await self._cdp.send("Fetch.takeResponseBodyAsStream", {"requestId": event["requestId"]})
        stream, body = {"handle": taken["stream"]}, bytearray()
        try:
            while len(body) <= _LONGEST_WORKER_SCRIPT:
                piece = await self._cdp.send("IO.read", {**stream, "size": 2**20})
                body += base64.b64decode(piece["data"]) if piece.get("base64Encoded") else piece["data"].encode()
                if piece["eof"]:
                    return bytes(body)
            return None
        finally:
            await self._cdp.send("IO.close", stream)

    async def _reaches_private(self, url: str) -> bool:
        if not self.public or is_named(self._site, url):
            return False
        host, now = origin(url)[1], time.monotonic()
        until, private = self._lookups.get(host, (0.0, False))
        if until < now:
            private = await resolves_to_public(host) is False
            self._lookups = {name: found for name, found in self._lookups.items() if found[0] > now}
            self._lookups[host] = (now + _LOOKUP_LASTS_S, private)
        return private


def _add(records: list[HeldRequest], record: HeldRequest) -> None:
    """A page that retries without end must not fill the list."""
    if record not in records and (not record.background or len(records) < _MOST_IN_BACKGROUND):
        records.append(record)


def _request_of(event: dict[str, Any], headers: dict[str, str]) -> Request:
    sent = event["request"]
    # Chromium does not show what comes from a file or a stream, but that must not pass for an empty body.
    entries = sent.get("postDataEntries") or [{}] * sent.get("hasPostData", False)
    body = b"".join(base64.b64decode(entry["bytes"]) if "bytes" in entry else b"(data)" for entry in entries)
    return Request(
        sent["method"],
        sent["url"],
        "Ping" if sent.get("urlFragment") == "#siteweaver-leaving" else event["resourceType"],
        body.decode(errors="replace"),
        headers.get("content-type", ""),
        headers.get("origin", ""),
    )
