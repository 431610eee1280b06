"""How a crawl's time per state and peak memory grow from 100 to 1,000 states.

    python benchmarks/scale.py

The site is generated: sections of distinct pages behind menus, each page with a table and a dialog.
Memory is the proportional set size of the command and all its processes, Chromium's included.
"""

import itertools
import json
import subprocess
import sys
import tempfile
import threading
import time
import zlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil

WORDS = ["".join(parts) for parts in itertools.product("bdfgklmn", "aeiou", "rst")]


def page(path):
    seed = zlib.crc32(path.encode())
    names = [WORDS[(seed + 7 * i) % len(WORDS)] for i in range(6)]
    menu = "".join(f'<a href="{path.rstrip("/")}/{name}">{name.title()}</a> ' for name in names)
    head = "".join(f"<th>{name.title()}" for name in names[:4])
    rows = "".join(f"<tr><td>Row {i}" + "".join(f"<td>{seed % (97 + i + j)}" for j in range(3)) for i in range(20))
    # Classes of its own make each page a design of its own, which is the worst case for the crawler's memory.
    return (
        f"<!doctype html><title>{path}</title><main class='{'-'.join(names[:2])}'><h1>{path}</h1><nav>{menu}</nav>"
        f"<button onclick='note.showModal()'>About {names[0]}</button><dialog id='note'><h2>{names[1]}</h2></dialog>"
        f"<table><tr>{head}{rows}</table></main>"
    )


class Site(BaseHTTPRequestHandler):
    wbufsize = -1

    def log_message(self, *_):
        pass

    def do_GET(self):
        body = page(self.path).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def measure(url, states):
    with tempfile.TemporaryDirectory() as folder:
        command = [
            Path(sys.executable).with_name("siteweaver"),
            "crawl",
            url,
            "--out",
            folder,
            "--max-states",
            str(states),
        ]
        began, peak = time.monotonic(), 0
        process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(
                    peak, sum(one.memory_full_info().pss for one in [process, *process.children(recursive=True)])
                )
            time.sleep(0.5)
        seconds = time.monotonic() - began
        found = json.loads(Path(folder, "report.json").read_bytes())["states"]
    return {"states": found, "ms per state": round(1000 * seconds / found), "peak MB": round(peak / 1e6)}


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Site)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    for size in (100, 1000):
        print(json.dumps(measure(f"http://127.0.0.1:{server.server_port}/", size)), flush=True)
