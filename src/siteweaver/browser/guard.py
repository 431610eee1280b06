"""Stands between a browser and the network, and holds what `policy` says to hold.

It intercepts on the browser's own target, so pop-ups, frames in other processes and workers
are covered from their first request, and the HTTP cache stays on.
"""

import asyncio
import base64
import socket
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urldefrag

from playwright.async_api import Browser, CDPSession, Error

from siteweaver.browser.manners import Manners
from siteweaver.browser.policy import Mode, Request, allow_pattern, judge
from siteweaver.browser.scope import in_scope, is_own, is_public, origin
from siteweaver.browser.secrets import Secrets
from siteweaver.browser.signs import Sign, address_sign, control_sign, is_report
from siteweaver.v1.page_pb2 import HeldRequest, Node
from siteweaver.v1.site_pb2 import Site

# Every kind of request that can carry a body, and images, by which old pages send commands.
_GUARDED_KINDS = ("Document", "XHR", "Fetch", "Ping", "Other", "EventSource", "CSPViolationReport")
_COMMAND_IMAGES = {"resourceType": "Image", "urlPattern": r"*\?*"}
_NO_SOCKETS = {"name": "Content-Security-Policy", "value": "connect-src http: https: data: blob:"}
_MOST_REMEMBERED = 20_000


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
    held: list[HeldRequest] = field(default_factory=list)
    sent: list[HeldRequest] = field(default_factory=list)
    """The writes that went through, in `Mode.WRITE`."""
    broken: bool = False
    paused: int = 0
    """Requests that are waiting for a verdict, or for their turn."""
    worker_scripts: set[str] = field(default_factory=set)
    """Addresses that workers were started from. The page is not told when those have loaded."""
    on_change: Callable[[], None] = lambda: None


async def resolves_to_public(host: str) -> bool | None:
    """Whether every address of a host is public. None when it has no address."""
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return None
    return all(is_public(str(address[4][0])) for address in found)


class Guard:
    """The one gate for all the tabs of a site's browser."""

    def __init__(self, site: Site, secrets: Secrets, *, public: bool) -> None:
        self._site = site
        self._secrets = secrets
        self._public = public
        self._suspects: dict[str, Sign] = {}
        self._plain: set[str] = set()
        self._cdp: CDPSession
        self.manners: Manners | None = None
        self.permits: list[Permit] = []

    async def attach(self, browser: Browser) -> None:
        """Start guarding. Called before the browser has a page."""
        self._cdp = await browser.new_browser_cdp_session()
        self._cdp.on("Fetch.requestPaused", self._on_request)
        everything = self._public or self._secrets.headers or self._site.scope.block
        patterns = (
            [{"urlPattern": "*"}] if everything else [*({"resourceType": k} for k in _GUARDED_KINDS), _COMMAND_IMAGES]
        )
        await self._cdp.send("Fetch.enable", {"patterns": patterns})

    def notice(self, nodes: Iterable[Node]) -> None:
        """Remember the links that look like writes, so that `goto` and scripts cannot reach them either."""
        if len(self._plain) > _MOST_REMEMBERED:
            self._plain.clear()
        links = [(urldefrag(n.href).url, control_sign(n), n) for n in nodes if n.control and n.href.startswith("http")]
        # "Delete" may point at the list that it returns to. Another link to that address shows that it only reads.
        self._plain.update(url for url, sign, _ in links if not sign)
        for url, sign, node in links:
            if sign and (url not in self._plain or "confirm" in node.markup) and "#" not in node.href:
                self._suspects[url] = sign

    def ban(self, url: str, sign: Sign) -> None:
        """Never request this address again."""
        self._suspects[urldefrag(url).url] = sign

    def verdict(self, url: str, mode: Mode = Mode.READ) -> Sign | None:
        """Why a tab would not be allowed to load an address, if it would not."""
        return self._judge(Request("GET", urldefrag(url).url, "Page"), Permit(mode))

    def may_send(self, permit: Permit, url: str, message: str) -> bool:
        """Decide on a WebSocket message."""
        return self._admit(Request("WS", url, "WebSocket", message), permit) is None

    def _judge(self, request: Request, permit: Permit) -> Sign | None:
        by_script = request.kind in ("Page", "Document", "XHR", "Fetch", "WebSocket", "Image")
        suspicion = self._suspects.get(request.url) or (permit.suspicion if by_script else None)
        sign = judge(self._site, request, permit.mode, suspicion)
        bound = self.manners and permit.mode is not Mode.LOGIN and request.kind == "Page"
        if (
            not sign
            and bound
            and self.manners
            and is_own(self._site, request.url)
            and not self.manners.allows(request.url)
        ):
            return Sign("robots", "robots.txt disallows it")
        return sign

    def _admit(self, request: Request, permit: Permit, sign: Sign | None = None) -> Sign | None:
        if sign := sign or self._judge(request, permit):
            record = self._record(request, permit, sign)
            permit.held.append(record)
            # The page goes on without an answer that it was waiting for.
            waited = request.kind in ("XHR", "Fetch", "WebSocket") and not is_report(request.url, request.body)
            permit.broken |= waited and (not record.background or self._is_kin(request.url))
        elif permit.mode is Mode.WRITE and (write := self._judge(request, replace(permit, mode=Mode.READ))):
            permit.sent.append(self._record(request, permit, write))
        return sign

    def _is_kin(self, url: str) -> bool:
        return origin(url)[1].split(".")[-2:] == origin(self._site.url)[1].split(".")[-2:]

    def _record(self, request: Request, permit: Permit, sign: Sign) -> HeldRequest:
        by_itself = request.kind in ("Ping", "CSPViolationReport") or (
            not request.is_document and is_report(request.url, request.body)
        )
        return HeldRequest(
            method=request.method,
            url=self._secrets.redact(request.url)[:2000],
            values=self._secrets.redact_fields(request.values()),
            reason=sign.reason,
            sign=self._secrets.redact(sign.detail),
            background=by_itself or not permit.acting,
            allow=self._secrets.redact(allow_pattern(request)) if sign.reason == "write" else "",
        )

    async def _on_request(self, event: dict[str, Any]) -> None:
        # A request that nothing below lets through stays paused, so a fault here sends nothing.
        with suppress(Error):
            if "responseStatusCode" in event or "responseErrorReason" in event:
                await self._deny_sockets(event)
                return
            request = _request_of(event)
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
        if self._admit(request, permit, Sign("private", "it is a private address") if private else None):
            if target.get("openerId") and target["url"] in ("", "about:blank"):
                await self._cdp.send("Target.closeTarget", {"targetId": target["targetId"]})
            elif request.is_document:
                # "No content" leaves the page as it is, where a failure would show an error page.
                await self._cdp.send("Fetch.fulfillRequest", {**answer, "responseCode": 204})
            else:
                await self._cdp.send("Fetch.failRequest", {**answer, "errorReason": "BlockedByClient"})
            return
        if is_own(self._site, request.url):
            if self.manners:
                await self.manners.turn(is_page=request.kind == "Page")
            if self._secrets.headers:
                # Chromium does not carry these over a redirect, so they reach no other origin.
                headers = {k: v for k, v in event["request"]["headers"].items() if k.lower() != "cookie"}
                answer["headers"] = [{"name": k, "value": v} for k, v in (headers | self._secrets.headers).items()]
        if request.kind == "Page" and request.method == "GET" and not address_sign(request.url):
            self._plain.add(request.url)
        if request.kind == "Other":
            permit.worker_scripts.add(request.url)
            answer["interceptResponse"] = permit.mode is not Mode.LOGIN
        await self._cdp.send("Fetch.continueRequest", answer)

    async def _deny_sockets(self, event: dict[str, Any]) -> None:
        """No script of ours runs in a worker to ask about its WebSocket messages, so it may not open one."""
        answer = {"requestId": event["requestId"]}
        if event.get("responseStatusCode") != 200:
            await self._cdp.send("Fetch.continueRequest", answer)
            return
        body = await self._cdp.send("Fetch.getResponseBody", answer)
        encoded = body["body"] if body["base64Encoded"] else base64.b64encode(body["body"].encode()).decode()
        headers = [*event["responseHeaders"], _NO_SOCKETS]
        await self._cdp.send(
            "Fetch.fulfillRequest", {**answer, "responseCode": 200, "responseHeaders": headers, "body": encoded}
        )

    async def _reaches_private(self, url: str) -> bool:
        if not self._public or in_scope(self._site, url) or origin(url) == origin(self._site.login.url):
            return False
        return await resolves_to_public(origin(url)[1]) is False


def _request_of(event: dict[str, Any]) -> Request:
    sent = event["request"]
    body = b"".join(base64.b64decode(entry.get("bytes", "")) for entry in sent.get("postDataEntries", []))
    content_type = next((value for name, value in sent["headers"].items() if name.lower() == "content-type"), "")
    return Request(sent["method"], sent["url"], event["resourceType"], body.decode(errors="replace"), content_type)
