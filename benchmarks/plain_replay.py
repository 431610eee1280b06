"""Replays a trajectories.jsonl with plain Playwright. It imports nothing of Siteweaver's.

    python benchmarks/plain_replay.py runs/shop/trajectories.jsonl [site.toml]

site.toml is read for its [login] table only. A pair passes when every step starts at its recorded address,
every selector finds exactly one element, and the last page has the answer. A held write is not sent:
the replay ends once its control is found.
"""

import json
import os
import shutil
import sys
import tomllib
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import Error, sync_playwright

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def launch(playwright):
    chromium = (
        os.environ.get("SITEWEAVER_BROWSER") or shutil.which("chromium-headless-shell") or shutil.which("chromium")
    )
    return playwright.chromium.launch(executable_path=chromium, args=FLAGS)


def log_in(browser, login):
    context = browser.new_context()
    page = context.new_page()
    page.goto(login["url"])
    password = page.locator("input[type=password]:visible").first
    form = page.locator("form").filter(has=page.locator("input[type=password]")).first
    form.locator("input:is([type=text], [type=email], :not([type])):visible").first.fill(login["username"])
    password.fill(os.environ[login["password_env"]])
    with page.expect_navigation():
        password.press("Enter")
    state = context.storage_state()
    context.close()
    return state


def same_page(one, other):
    a, b = urlsplit(one), urlsplit(other)
    return a.path == b.path and set(parse_qsl(a.query)) == set(parse_qsl(b.query))


def act(page, action, held):
    if action["name"] == "scroll":
        page.mouse.wheel(0, 576 if action["value"] == "down" else -576)
    if not action["element"]:
        return
    frame = page
    for selector in action["frames"]:
        frame = frame.frame_locator(selector)
    control = frame.locator(action["selector"])
    control.wait_for()
    if held:
        return
    if action["name"] != "type":
        getattr(control, action["name"])()
    elif control.evaluate("control => control.localName") == "select":
        control.select_option(label=action["value"])
    else:
        control.fill(action["value"])
        if action["enter"]:
            control.press("Enter")


def failure(context, pair):
    """Why a pair does not replay, or an empty string."""
    page = context.new_page()
    page.goto(pair["start_url"])
    for number, step in enumerate(pair["steps"], 1):
        try:
            page.wait_for_url(lambda url, step=step: same_page(url, step["url"]))
            act(page, step["action"], held=pair["ending"] == "held_write" and number == len(pair["steps"]))
        except Error as error:
            return f"step {number} at {page.url}: {error.message.splitlines()[0]}"
    try:
        page.wait_for_function(
            "answer => document.body.innerText.replace(/\\s+/g, ' ').toLowerCase().includes(answer)",
            arg=pair["answer"].lower(),
        )
    except Error:
        return f"the last page does not have {pair['answer']!r}"
    return ""


def replay(trajectories, login=None):
    """The number of pairs, and a line for each that fails."""
    pairs = [json.loads(line) for line in Path(trajectories).read_text(encoding="utf-8").splitlines()]
    failures = []
    with sync_playwright() as playwright:
        browser = launch(playwright)
        state = log_in(browser, login) if login else None
        for pair in pairs:
            context = browser.new_context(storage_state=state)
            context.set_default_timeout(8000)
            context.route("**/*", lambda route: route.fallback() if route.request.method == "GET" else route.abort())
            if why := failure(context, pair):
                failures.append(f"{pair['task']}: {why}")
            context.close()
    return len(pairs), failures


if __name__ == "__main__":
    settings = tomllib.loads(Path(sys.argv[2]).read_text(encoding="utf-8")) if sys.argv[2:] else {}
    total, failed = replay(sys.argv[1], settings.get("login"))
    print(*failed, f"{total - len(failed)} of {total} pairs replay", sep="\n")
    sys.exit(bool(failed))
