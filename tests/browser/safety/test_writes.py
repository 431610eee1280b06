import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from siteweaver.browser.policy import Mode
from siteweaver.v1.site_pb2 import Site, Writes
from tests.browser.safety.rig import click, entered, id_of, javascript, load, watch
from tests.servers import Reply, redirect


def paths(held):
    return {one.url.split("/", 3)[3] for one in held}


def posting(path):
    return f"fetch(origin + '/{path}', {{method: 'POST', body: 'x'}})"


async def test_a_form_is_recorded_and_the_page_stays(web, tab):
    web.pages["/a"] = """<form method=post action=/notes enctype=multipart/form-data>
        <input type=hidden name=csrf_token value=abc123xyz>
        <input name=text aria-label=Text><button>Send</button></form>"""
    seen = await tab.open(web.url + "a")
    seen = await tab.step(f"type [{id_of(seen, 'Text')}] [Grüße 你好] [1]")
    assert (seen.request.method, seen.request.url) == ("POST", web.url + "notes")
    assert dict(seen.request.values) == {"text": "Grüße 你好"}
    assert seen.url == web.url + "a" and not seen.page.broken and "Held" in seen.text
    assert web.writes == []


async def test_every_way_to_send_is_held(web, other, tab):
    elsewhere = other.url.replace("127.0.0.1", "localhost")
    other.pages["/frame"] = f"<script>{posting('foreign-frame')}</script>"
    web.pages |= {
        "/frame": f"<script>{posting('frame')}</script>",
        "/worker.js": javascript(posting("worker")),
        "/module.js": javascript(posting("module") + "; export {}"),
        "/shared.js": javascript(posting("shared")),
        "/service.js": javascript(posting("service")),
        "/a": f"""<iframe src=/frame></iframe><iframe src={elsewhere}frame></iframe><iframe name=sink></iframe>
        <iframe srcdoc="<script>{posting("srcdoc")}</script>"></iframe>
        <form method=post action=/form target=sink></form><script>
        for (const method of ["PUT", "PATCH", "DELETE"]) fetch("/" + method, {{method}});
        fetch("/keep", {{method: "POST", keepalive: true}});
        fetch("{other.url}foreign", {{method: "POST", mode: "no-cors"}});
        const request = new XMLHttpRequest(); request.open("POST", "/xhr"); request.send(new Blob(["x"]));
        navigator.sendBeacon("/sent", "x"); fetchLater("/later", {{method: "POST", activateAfter: 0}});
        document.forms[0].submit();
        new Worker("/worker.js"); new Worker("/module.js", {{type: "module"}}); new SharedWorker("/shared.js");
        new Worker(URL.createObjectURL(new Blob([`{posting("blob")}`])));
        navigator.serviceWorker.register("/service.js");
        ServiceWorkerContainer.prototype.register.call(navigator.serviceWorker, "/service.js");
        </script>""",
    }
    kinds = "PUT PATCH DELETE keep foreign xhr sent later form worker module shared blob frame foreign-frame srcdoc"
    await load(tab, web.url + "a", lambda seen: paths(seen.held) == set(kinds.split()))
    assert web.writes == other.writes == [] and "/service.js" not in web.targets


async def test_pop_ups_are_guarded_from_their_first_request(web, tab):
    web.pages["/popup"] = f"<h1>Pop-up</h1><script>{posting('inner')}</script>"
    web.pages["/a"] = """<form method=post action=/notes target=_blank><button>Post</button></form>
        <button onclick="window.open('/items/5/delete')">Script</button>
        <a href=/popup target=_blank ping=/pinged>Open</a>"""
    seen = await tab.open(web.url + "a")
    for name, held in [("Post", "notes"), ("Script", "items/5/delete")]:
        seen = await click(tab, seen, name)
        assert (paths(seen.held), seen.tabs) == ({held}, 1)
    await tab.act(f"click [{id_of(seen, 'Open')}]")
    seen = await watch(tab, lambda seen: paths(seen.held) == {"inner", "pinged"})
    assert seen.url == web.url + "popup" and web.writes == [] and "/items/5/delete" not in web.targets


async def test_hints_and_assets_send_no_command(web, tab):
    rules = {"prefetch": [{"urls": ["/1/logout", "/next"]}], "prerender": [{"urls": ["/2/logout"]}]}
    web.pages["/a"] = f"""<script type=speculationrules>{json.dumps(rules)}</script><a href=/next>Next</a>
        <link rel=prefetch href=/unmarked><link rel=prerender href=/3/logout><link rel=preload as=fetch href=/4/logout>
        <img src=/items/5/delete><img src="/x.php?do=delete"><video src=/Account/LogOff></video>
        <iframe src=/5/logout></iframe>
        <script src=/posts/5/approve></script><link rel=stylesheet href=/cache/flush><img src=/icons/delete.png>"""
    seen = await load(tab, web.url + "a", lambda seen: len(paths(seen.held)) == 7)
    assert (await click(tab, seen, "Next")).url == web.url + "next"
    assert set(web.targets) - {"/favicon.ico"} == {"/a", "/icons/delete.png", "/next"}
    assert not any("Sec-Purpose" in asked.headers for asked in web.asked)


LEAVING = """<a href=/next>Next</a><script>
for (const type of ["beforeunload", "pagehide", "unload", "visibilitychange"]) addEventListener(type, () => {
  navigator.sendBeacon("/a-" + type, "x"); fetch("/b-" + type, {method: "POST", keepalive: true});
});
fetchLater("/later", {method: "POST"});</script>"""


async def test_what_a_page_sends_on_leaving_is_held_and_is_no_actions_result(web, session):
    web.pages["/a"] = LEAVING
    async with session.tab() as tab:
        await tab.act(f"click [{id_of(await tab.open(web.url + 'a'), 'Next')}]")
        seen = await watch(tab, lambda seen: {"a-pagehide", "b-pagehide", "b-beforeunload"} <= paths(seen.held))
        assert seen.request is None and not seen.page.broken
        await tab.open(web.url + "a")
        await tab.step("close_tab")
        await tab.open(web.url + "a")
    async with session.tab() as tab:
        await tab.open(web.url)
    assert web.writes == []


# It stops answering, so that requests pile up paused, and ends in the way that it is told to.
CHILD = """
import asyncio, sys, siteweaver
async def main():
    async with siteweaver.browse(sys.argv[1]):
        print("ready", flush=True)
        sys.stdin.readline()
asyncio.run(main())
"""


@pytest.mark.parametrize("ending", ["closed", "killed", "killed with its driver"])
def test_nothing_paused_is_let_through_when_the_program_ends(server, ending):
    server.pages["/"] = LEAVING + f"<script>setInterval(() => {posting('tick')}, 5)</script>"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", CHILD, server.url], start_new_session=True, **pipes) as child:
        assert child.stdout.readline() == b"ready\n"
        family = psutil.Process(child.pid).children(recursive=True)
        psutil.wait_procs(family, timeout=0.2)
        if ending == "killed":
            child.kill()
        elif ending != "closed":
            os.killpg(child.pid, signal.SIGKILL)
    for _ in range(400):
        family = psutil.wait_procs(family, timeout=0.05)[1]
        if not (family := [one for one in family if _lives(one)]):
            break
    assert family == [] and server.writes == []


def _lives(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def test_socket_messages_are_held_wherever_they_come_from(web, other, sockets, tab):
    def sending(name, data="message"):
        return f"""{{const socket = new WebSocket('{sockets.url}'), message = 'drop {name}';
            socket.onopen = () => (socket.send({data}), socket.send('ping'))}}"""

    def blob(source):
        return f"URL.createObjectURL(new Blob([{json.dumps(source)}], {{type: 'text/javascript'}}))"

    other.pages["/frame"] = f"<script>{sending('frame')}</script>"
    web.pages |= {
        "/worker.js": javascript("'use strict';" + sending("worker") + f"new Worker({blob(sending('nested'))})"),
        "/module.js": javascript(sending("module") + "export {}"),
        "/shared.js": javascript(sending("shared")),
        "/a": f"""<iframe src={other.url.replace("127.0.0.1", "localhost")}frame></iframe><iframe></iframe><script>
        {sending("page")} {sending("binary", "new TextEncoder().encode(message)")}
        frames[1].eval({json.dumps(sending("blank"))});
        new Worker("/worker.js"); new Worker("/module.js", {{type: "module"}}); new SharedWorker("/shared.js");
        const url = {blob(sending("blob"))}; new Worker(url); URL.revokeObjectURL(url);
        new Worker({blob(sending("blob-module"))}, {{type: "module"}});
        new SharedWorker({blob(sending("blob-shared"))});
        new Worker("data:text/javascript," + encodeURIComponent({json.dumps(sending("data"))}));
        document.write("streams: " + typeof WebSocketStream)</script>""",
    }
    kinds = "page binary blank frame worker nested module shared blob blob-module blob-shared data".split()  # noqa: SIM905
    seen = await load(tab, web.url + "a", lambda _: len(sockets.messages) == len(kinds))
    seen.held += (await tab.observe()).held
    assert sockets.messages == ["ping"] * len(kinds)
    assert {one.values["body"] for one in seen.held} == {f"drop {kind}" for kind in kinds}
    assert "streams: undefined" in seen.text


async def test_the_suggested_lines_make_a_page_whole_and_still_hold_its_writes(browsers, web, sockets, tab):
    web.pages["/rpc"] = Reply("Rows by POST")
    web.pages["/a"] = f"""<p id=a></p><p id=b></p><button onclick="call('drop'); say('drop')">Tidy</button><script>
        const call = (method) => fetch("/rpc", {{method: "POST", body: JSON.stringify({{method}})}});
        const say = (type) => socket.send(JSON.stringify({{type}}));
        call("list").then((answer) => answer.text()).then((text) => a.textContent = text);
        const socket = new WebSocket("{sockets.url}");
        socket.onopen = () => say("list"); socket.onmessage = (event) => b.textContent = event.data;</script>"""
    seen = await tab.open(web.url + "a")
    lines = sorted(one.allow for one in seen.held)
    assert seen.page.broken and lines == ["POST */rpc method=list", "WS */live type=list"]
    async with entered(browsers, Site(url=web.url, writes=Writes(allow=lines))) as allowed, allowed.tab() as tab:
        seen = await tab.open(web.url + "a")
        assert "Rows by POST" in seen.text and "got {" in seen.text and not seen.page.broken and not seen.held
        assert {one.method for one in (await click(tab, seen, "Tidy")).held} == {"POST", "WS"}
    assert [asked.body for asked in web.writes] == [b'{"method":"list"}'] and sockets.messages == ['{"type":"list"}']


async def test_graphql_queries_and_token_refresh_pass(web, tab):
    web.pages["/a"] = """<script>fetch("/auth/refresh", {method: "POST"});
        for (const query of ["{ items }", "mutation { drop }"])
          fetch("/graphql", {method: "POST", body: JSON.stringify({query})})
        </script>"""
    seen = await tab.open(web.url + "a")
    assert [one.sign for one in seen.held] == ["a GraphQL mutation"]
    assert {asked.body for asked in web.writes} == {b"", b'{"query":"{ items }"}'}


async def test_beacons_autosaves_and_polls_are_background(web, tab):
    web.pages[
        "/a"
    ] = """<textarea aria-label=Text oninput="fetch('/doc/5', {method: 'PUT', body: this.value})"></textarea>
        <button onclick="navigator.sendBeacon('/used'); fetch('/analytics', {method: 'POST'}); poll()">Tab</button>
        <script>const poll = () => fetch("/doc/5/lock", {method: "POST", body: Date.now()}); poll(); poll()</script>"""
    seen = await tab.open(web.url + "a")
    seen = await tab.step(f"type [{id_of(seen, 'Text')}] [Hello] [0]")
    assert paths(seen.held) == {"doc/5"} and seen.request is None and not seen.page.broken
    seen = await click(tab, seen, "Tab")
    assert paths(seen.held) == {"used", "analytics", "doc/5/lock"} and seen.request is None and not seen.page.broken


async def test_writes_and_logouts_by_get_are_held(web, session, tab):
    controls = {
        "Verb": "<a href=/items/1/delete>Verb</a>",
        "Token": "<a href='/a2?csrf=abc123xyz'>Token</a>",
        "Method": "<a href=/a3 data-method=delete>Method</a>",
        "Confirm": "<a href=/a4 data-confirm=Sure?>Confirm</a>",
        "Löschen": "<a href=/a5>Löschen</a>",
        "trash": "<a href=/a6><i class='fa fa-trash' style='display:inline-block;width:20px;height:20px'></i></a>",
        "Redirect": "<a href=/hop>Redirect</a>",
        "Remove": "<button onclick=\"fetch('/a8')\">Remove</button>",
        "Approve": "<button onclick=\"new Image().src = '/a9?n=1'\">Approve</button>",
        "Script": "<button onclick=\"location = '/x?action=purge'\">Script</button>",
        "Form": "<form action=/x><button name=op value=delete>Form</button></form>",
        "Abmelden": "<button onclick=\"document.title = 'gone'\">Abmelden</button>",
    }
    web.pages |= {"/a": " ".join(controls.values()), "/hop": redirect("/logout")}
    seen = await tab.open(web.url + "a")
    for name in controls:
        seen = await click(tab, seen, name)
        assert seen.request and seen.url == web.url + "a", name
    for target in ["a3", "a5#top", "logout"]:
        assert session.guard.verdict(web.url + target)
        assert (await tab.step(f"goto [{web.url}{target}]")).request
    assert set(web.targets) - {"/favicon.ico"} == {"/a", "/hop"} and seen.page.title != "gone"


async def test_a_verb_does_not_close_an_address_that_an_ordinary_link_has(web, tab):
    web.pages["/a"] = """<a href=/products>Clear all</a> <a href=/products>Products</a>
        <a href=/n/5 data-method=delete>Drop</a>
        <a href=/n/5 aria-label=Show onclick="fetch(href); return false">i</a>"""
    assert not (await click(tab, await tab.open(web.url + "a"), "Show")).held and "/n/5" in web.targets
    assert (await click(tab, await tab.open(web.url + "a"), "Clear all")).url == web.url + "products"


async def test_write_mode_sends_writes_but_keeps_the_account(web, session):
    web.pages["/notes"] = web.pages["/n/5/delete"] = Reply(status=204)
    web.pages["/a"] = """<form method=post action=/notes><button name=text value=Hi>Save</button></form>
        <a href=/n/5/delete onclick="return confirm('Sure?')">Drop</a>
        <form method=post action=/s><input type=hidden name=new_password value=x><button>Change</button></form>
        <form method=post action=/s><button>Delete my account</button></form>
        <form method=post action=/logout><button>Bye</button></form>"""
    async with session.tab(writes=True) as tab:
        seen = await tab.open(web.url + "a")
        seen = await click(tab, seen, "Save")
        assert dict(seen.sent[0].values) == {"text": "Hi"} and not seen.held
        assert paths((await click(tab, seen, "Drop")).sent) == {"n/5/delete"}
        for name, reason in [("Change", "account"), ("Delete my account", "account"), ("Bye", "logout")]:
            assert [one.reason for one in (await click(tab, seen, name)).held] == [reason]
        async with session.tab() as reader:
            assert (await click(reader, await reader.open(web.url + "a"), "Save")).held
    assert [asked.path for asked in web.writes] == ["/notes"]
    assert session.guard.verdict(web.url + "logout", Mode.WRITE)
