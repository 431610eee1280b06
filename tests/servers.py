"""A loopback web server whose pages a test writes."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Asked:
    method: str
    target: str
    headers: dict
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode()))


@dataclass
class Reply:
    body: str | bytes | Iterator[bytes] = ""
    """An iterator is sent piece by piece, as it yields."""
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(to, **headers):
    return Reply(status=302, headers={"Location": to, **headers})


class PageServer:
    """`pages` maps a path, or `*` for any other, to HTML, a `Reply`, or a function of `Asked` that returns one."""

    def __init__(self, pages=None):
        self.pages = dict(pages or {})
        self.asked = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}/"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def targets(self):
        return [asked.target for asked in self.asked]

    @property
    def writes(self):
        return [asked for asked in self.asked if asked.method not in ("GET", "HEAD", "OPTIONS")]

    def _handler(self):
        site = self

        class Handler(BaseHTTPRequestHandler):
            wbufsize = -1

            def log_message(self, *_):
                pass

            def answer(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                asked = Asked(self.command, self.path, dict(self.headers), body)
                site.asked.append(asked)
                page = site.pages.get(asked.path, site.pages.get("*", Reply("Not found", 404)))
                reply = page(asked) if callable(page) else page
                reply = reply if isinstance(reply, Reply) else Reply(f"<!doctype html>{reply}")
                data = reply.body.encode() if isinstance(reply.body, str) else reply.body
                self.send_response(reply.status)
                length = {"Content-Length": len(data)} if isinstance(data, bytes) else {}
                headers = {"Content-Type": "text/html; charset=utf-8", **length, **reply.headers}
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                for piece in [data] if length else data:
                    self.wfile.write(piece)
                    self.wfile.flush()

            do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = answer

        return Handler
