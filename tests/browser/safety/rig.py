"""What the safety tests share: sessions that close, a WebSocket server, and a site with a login."""

import asyncio
import base64
import hashlib
import secrets
import socketserver
import threading
import time
from contextlib import asynccontextmanager
from http.cookies import SimpleCookie

from siteweaver.v1.site_pb2 import Login, Site
from tests.servers import Reply, redirect

PASSWORD = "correct horse&9"
LOGIN_FORM = (
    '<form method=post action="/login"><input name=user><input name=pw type=password><button>Go</button></form>'
)
MENU = '<nav><a href="/">Home</a> <a href="/orders">Orders</a> <a href="/stock">Stock</a></nav>'


@asynccontextmanager
async def entered(browsers, site):
    """A session that is closed afterwards, since each is a Chromium process."""
    session = await browsers.session(site)
    try:
        yield session
    finally:
        await session.close()


def id_of(seen, name):
    return next(node.id for node in seen.page.nodes if node.id and node.name == name)


async def click(tab, seen, name):
    return await tab.step(f"click [{id_of(seen, name)}]")


async def watch(tab, done):
    """Observe until `done(seen)`, for what no action waits on. `held` has all that was held meanwhile."""
    held, deadline = [], time.monotonic() + 15
    while True:
        seen = await tab.observe(screenshot=False)
        seen.held = held = held + seen.held
        if done(seen):
            return seen
        assert time.monotonic() < deadline, [(one.url, dict(one.values)) for one in held]
        await asyncio.sleep(0.02)


async def load(tab, url, done):
    """Open an address, and `watch` from its start."""
    await tab.act(f"goto [{url}]")
    return await watch(tab, done)


def javascript(source):
    return Reply(source, headers={"Content-Type": "text/javascript"})


class Accounts:
    """Gives a `PageServer` a login form, and pages that need it."""

    def __init__(self, server):
        self.server = server
        self.sessions = set()
        self.logins = 0
        self.refusal = "<p class=error>Try again</p>" + LOGIN_FORM
        server.pages |= {"/login": self._login, "*": self.private(f"{MENU}<h1>Welcome, Ann</h1>")}

    def site(self, **settings):
        login = Login(url=self.server.url + "login", username="ann", password_env="SITE_PASSWORD")
        return Site(url=self.server.url, login=login, **settings)

    def issue(self):
        """A new session, as a header that sets its cookie."""
        self.logins += 1
        self.sessions.add(token := secrets.token_hex(16))
        return {"Set-Cookie": f"sid={token}; Path=/; HttpOnly"}

    def token(self, asked):
        cookie = SimpleCookie(asked.headers.get("Cookie", "")).get("sid")
        return cookie.value if cookie and cookie.value in self.sessions else None

    def private(self, page):
        def answer(asked):
            if not self.token(asked):
                return redirect(f"/login?next={asked.path}")
            return page(asked) if callable(page) else page

        return answer

    def _login(self, asked):
        if asked.method == "GET":
            return self.server.pages.get("/form", LOGIN_FORM)
        return redirect("/", **self.issue()) if asked.form == {"user": "ann", "pw": PASSWORD} else self.refusal


class SocketServer:
    """Answers each short WebSocket message with `got MESSAGE`, and records it."""

    def __init__(self):
        self.connections = []
        self.messages = []
        outer = self

        class Handler(socketserver.StreamRequestHandler):
            def handle(self):
                outer._serve(self.rfile, self.wfile)

        self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
        self._server.daemon_threads = True
        self._server.handle_error = lambda *_: None
        self.url = f"ws://127.0.0.1:{self._server.server_address[1]}/live"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def _serve(self, reader, writer):
        self.connections.append(reader.readline().split()[1].decode())
        headers = dict(line.split(b": ", 1) for line in iter(lambda: reader.readline().strip(), b""))
        digest = hashlib.sha1(headers[b"Sec-WebSocket-Key"] + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest()
        writer.write(b"HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n")
        writer.write(b"Sec-WebSocket-Accept: %s\r\n\r\n" % base64.b64encode(digest))
        while (head := reader.read(6)) and head[0] & 0x0F != 8:
            message = bytes(byte ^ head[2 + i % 4] for i, byte in enumerate(reader.read(head[1] & 0x7F)))
            self.messages.append(message.decode())
            writer.write(bytes([0x81, len(message) + 4]) + b"got " + message)
