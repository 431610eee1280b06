"""Replays the transitions of a map.json with plain Playwright, each from a fresh page and the bare login."""

import time
from collections import deque
from contextlib import suppress
from urllib.parse import unquote, urljoin, urlsplit

from plain_replay import act, launch, log_in, same_page
from playwright.sync_api import Error, sync_playwright
from routes import NEVER, local

_PATIENCE_S = 8
# innerText stops at a shadow root.
_TEXT = """[...document.querySelectorAll("*")].flatMap((host) => [...(host.shadowRoot?.children ?? [])])
    .concat(document.body).map((part) => part?.innerText)"""


class ReplayError(Exception):
    """A transition did not do what the map says."""


def shortest_paths(site_map):
    """For each state that can be restored: the addressable state to load, and the transitions to take from it."""
    paths = {state["id"]: (state["id"], []) for state in site_map["states"] if state["addressable"]}
    leaving = {state["id"]: [] for state in site_map["states"]}
    for transition in site_map["transitions"]:
        if not transition["held"]:
            leaving[transition["source"]].append(transition)
    queue = deque(paths)
    while queue:
        start, path = paths[source := queue.popleft()]
        for transition in leaving[source]:
            if transition["target"] not in paths:
                paths[transition["target"]] = start, [*path, transition]
                queue.append(transition["target"])
    return paths


def _only_read(browser, origin):
    """`context.route` would turn the HTTP cache off, and a replay would take several times as long."""
    session = browser.new_browser_cdp_session()

    def decide(event):
        request, answer = event["request"], {"requestId": event["requestId"]}
        with suppress(Error):
            url = request["url"]
            if request["method"] == "GET" and url.startswith(origin) and not NEVER.search(unquote(url)):
                session.send("Fetch.continueRequest", answer)
            else:
                session.send("Fetch.failRequest", answer | {"errorReason": "Aborted"})

    session.on("Fetch.requestPaused", decide)
    kinds = ("Document", "XHR", "Fetch", "Ping", "Other")
    session.send("Fetch.enable", {"patterns": [{"resourceType": kind} for kind in kinds]})


def _key(cookie):
    return cookie["name"], cookie["domain"], cookie["path"]


def _text(page):
    return [frame.evaluate(_TEXT) for frame in page.frames]


def _do(page, action, held=False):
    if action["element"] and not action["selector"]:
        raise ReplayError("the control has no selector")
    if action["name"] == "press" and not held:
        page.keyboard.press(action["value"])
    else:
        act(page, action, held)


def _take(page, transition, urls):
    """Returns the page that shows the target, which may be a new tab."""
    source, target = urls[transition["source"]], urls[transition["target"]]
    for fill in transition["fills"]:
        _do(page, fill)
    # A control that a script draws late must not pass for the action's effect.
    _do(page, transition["action"], held=True)
    if transition["held"]:
        return page
    before = _text(page)
    _do(page, transition["action"])
    must_change = same_page(source, target) and transition["source"] != transition["target"]
    must_change &= urlsplit(source).fragment == urlsplit(target).fragment
    deadline = time.monotonic() + _PATIENCE_S
    while True:
        last = page.context.pages[-1]
        # Reading a page fails while it is being replaced.
        with suppress(Error):
            if same_page(last.url, target) and not (must_change and _text(last) == before):
                last.wait_for_load_state()
                return last
        if time.monotonic() > deadline:
            raise ReplayError(
                "the text did not change"
                if same_page(last.url, target)
                else f"it led to {local(last.url)}, not {local(target)}"
            )
        last.wait_for_timeout(50)


def replay(site_map, transitions, login):
    """A line for each of `transitions` that fails. The map may come from a start of the site on another port."""
    origin = urljoin(login["url"], "/")
    urls = {state["id"]: origin + state["url"].split("/", 3)[3] for state in site_map["states"]}
    paths, failures = shortest_paths(site_map), []
    with sync_playwright() as playwright:
        browser = launch(playwright)
        cookies = log_in(browser, login)["cookies"]
        _only_read(browser, origin)
        context = browser.new_context()
        context.set_default_timeout(_PATIENCE_S * 1000)
        context.set_default_navigation_timeout(30_000)
        for transition in transitions:
            # In one call: a worker's request between clearing and adding would be given a stranger's session.
            added = [one for one in context.cookies() if _key(one) not in map(_key, cookies)]
            context.add_cookies([*(one | {"expires": 1} for one in added), *cookies])
            page, stage = context.new_page(), "restoring: "
            stored = {"origin": origin.rstrip("/"), "storageTypes": "local_storage,indexeddb"}
            context.new_cdp_session(page).send("Storage.clearDataForOrigin", stored)
            try:
                if transition["source"] not in paths:
                    raise ReplayError("no path leads to its source")
                start, path = paths[transition["source"]]
                page.goto(urls[start])
                for step in path:
                    page = _take(page, step, urls)
                stage = ""
                _take(page, transition, urls)
            except (Error, ReplayError) as error:
                action = transition["action"]
                what = (
                    f"{transition['id']} {action['name']} {action['selector']} on {local(urls[transition['source']])}"
                )
                failures.append(f"{what}: {stage}{str(error).splitlines()[0]}")
            for one in context.pages:
                one.close()
    return failures
