"""The commands that come before a run: `init`, `login` and `doctor`."""

import asyncio
import json
import os
import sys
import tempfile
from pathlib import Path

from siteweaver.cli.signals import complete
from siteweaver.cli.terminal import command, note, say, say_json
from siteweaver.errors import BadInputError
from siteweaver.limits import DEFAULT_BUDGET_USD
from siteweaver.place import Place
from siteweaver.settings import load_spec, load_teachers, starter_file
from siteweaver.v1.crawler_pb2 import Finding, ProbeRequest
from siteweaver.v1.teacher_gateway_pb2 import ProbeTeachersRequest


def init(url: str, path: Path) -> None:
    text = starter_file(url)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise BadInputError(f"{path} exists already. Edit it, or name another file with --out.") from None
    say(f"Wrote {path}. If the site needs a login, fill in [login].\nNext: {command('doctor', path)}")


def login(target: str, out: Path | None) -> None:
    from siteweaver.browser import login_by_hand

    spec = load_spec(target)
    folder = Path(spec.settings_file).parent.absolute()
    configured = spec.site.login.storage_state
    path = (out or Path(configured or folder / "login-state.json")).absolute()
    if path.exists() and not _is_saved_login(path):
        raise BadInputError(f"{path} exists and is not a saved login. Name another file with --out.")
    complete(login_by_hand(spec.site, path, _enter_pressed))
    say(f"Saved the login to {path}. It is as good as a password: keep it out of version control.")
    if str(path) != configured:
        relative = json.dumps(os.path.relpath(path, folder), ensure_ascii=False)
        start = "" if spec.settings_file else f"url = {json.dumps(spec.site.url)}\n\n"
        where = f"Make this the [login] table of {target}" if spec.settings_file else "Put this in a site.toml here"
        say(f"{where}:\n\n{start}[login]\nstorage_state = {relative}")


def doctor(target: str | None, as_json: bool) -> None:
    findings = complete(_probe(target))
    healthy = all(finding.ok for finding in findings)
    if as_json:
        say_json({"findings": [{"subject": each.subject, "ok": each.ok, "detail": each.detail} for each in findings]})
    else:
        for finding in findings:
            detail = finding.detail.replace("\n", "\n" + " " * 16)
            say(f"{'ok' if finding.ok else 'FAIL':<5} {finding.subject:<9} {detail}")
        if healthy:
            say(f"\nNext: {command('run', target, '--out', 'runs/first') if target else command('demo')}")
    if not healthy:
        raise SystemExit(1)


async def _probe(target: str | None) -> list[Finding]:
    spec, teachers = (load_spec(target), load_teachers(target)) if target else (None, None)
    with tempfile.TemporaryDirectory() as unused:
        place = Place(Path(unused))
        async with place.run("crawler", gateway=place.gateway(teachers)) as run:
            findings = [*(await run.client.call(ProbeRequest(site=spec.site if spec else None))).findings]
            if spec and teachers:
                cap = spec.budget_usd if spec.HasField("budget_usd") else DEFAULT_BUDGET_USD
                findings += (await run.client.call(ProbeTeachersRequest(budget_usd=cap))).findings
            return findings


def _is_saved_login(path: Path) -> bool:
    try:
        return "cookies" in json.loads(path.read_bytes())
    except OSError, ValueError, TypeError:
        return False


async def _enter_pressed() -> None:
    """Waits in the event loop. A thread blocked on the terminal would outlive Ctrl-C."""
    note("Log in in the window that has opened. Then come back here and press Enter.")
    loop, typed = asyncio.get_running_loop(), asyncio.Event()
    try:
        loop.add_reader(sys.stdin, typed.set)
    except PermissionError:
        # A file or /dev/null cannot be watched, and never blocks.
        typed.set()
    try:
        await typed.wait()
    finally:
        loop.remove_reader(sys.stdin)
    if not sys.stdin.readline():
        raise BadInputError("`login` waits for Enter, and its input is closed. Run it in a terminal.")
