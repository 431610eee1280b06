"""Tabs, history, dialogs, and what can go wrong with a page: each is noted, and the run goes on."""
# A page is easier to compare with its neighbours on one line.
# ruff: noqa: E501

import asyncio
from contextlib import suppress

import pytest
from playwright.async_api import Error

import siteweaver
from siteweaver.browser import observe, window
from tests.browser.stage import cases
from tests.servers import Reply, redirect


async def still_works(stage):
    await stage.show("<button onclick='this.innerText = `Pressed`'>Go</button>")
    return "Pressed" in (await stage.click("Go")).text


async def test_browse_gives_a_tab_at_the_start_page(server):
    server.pages.update({"/": "<a href=/next>Next</a>", "/next": "<h1>There</h1>"})
    async with siteweaver.browse(server.url) as tab:
        seen = await tab.step("click [1]")
    assert (seen.url, seen.screenshot[:2]) == (server.url + "next", b"\xff\xd8")
    assert 'heading "There"' in seen.text


async def test_goto_and_history(stage):
    first, second = stage.serve("<title>First</title>"), stage.serve("<title>Second</title>")
    async with stage.session.tab() as tab:
        await tab.open(first)
        assert "no page to go back" in (await tab.step("go_back")).error
        assert (await tab.step(f"goto [/{second.rpartition('/')[2]}]")).page.title == "Second"
        assert (await tab.step("go_back")).page.title == "First"
        assert (await tab.step("go_forward")).page.title == "Second"
        assert "no page to go forward" in (await tab.step("go_forward")).error


async def test_history_inside_a_single_page_application(stage):
    await stage.show(
        """<button onclick="history.pushState(0, '', '#/b'); document.title = 'B'">Go</button>
        <script>onpopstate = () => setTimeout(() => (document.title = location.hash ? "B" : "A"), 150)</script>"""
    )
    assert (await stage.click("Go")).url.endswith("#/b")
    assert (await stage.step("go_back")).page.title == "A"
    assert (await stage.step("go_forward")).page.title == "B"


async def test_tabs_are_opened_listed_focused_and_closed(stage):
    await stage.show("<title>One</title><button>Go</button>")
    assert (await stage.step("new_tab")).url == "about:blank"
    seen = await stage.step(f"goto [{stage.serve('<title>Two</title>')}]")
    assert 'tab 0 "One"\ntab 1 "Two" current' in seen.text
    assert 'tab 0 "One" current' in (await stage.step("tab_focus [0]")).text
    assert "There is no tab 2" in (await stage.step("tab_focus [2]")).error
    seen = await stage.step("close_tab")
    assert (seen.page.title, seen.tabs) == ("Two", 1)
    assert (await stage.step("close_tab")).url == "about:blank"


async def test_endings_and_mistakes_leave_the_page_alone(stage):
    before = await stage.show("<button>Go</button>")
    for ending in ("none [42]", "stop [no way]"):
        assert (await stage.step(ending)).text == before.text
    assert "no element [9]" in (await stage.step("click [9]")).error
    assert "is not an action" in (await stage.step("dance")).error


@pytest.mark.parametrize(
    "opener",
    **cases(
        link="<a href={} target=_blank>Open</a>",
        script="<button onclick='window.open(`{}`, `w`, `width=400`)'>Open</button>",
        after_a_pause="<button onclick='setTimeout(() => window.open(`{}`), 200)'>Open</button>",
        form="<form action={} target=_blank><button>Open</button></form>",
    ),
)
async def test_a_new_tab_is_followed(stage, opener):
    popup = stage.slow("<title>Popup</title><button onclick='window.close()'>Close</button>", 0.2)
    await stage.show("<title>Opener</title>" + opener.format(popup))
    seen = await stage.click("Open")
    assert (seen.page.title, seen.tabs, list(seen.page.notes)) == ("Popup", 2, ["A new tab opened."])
    seen = await stage.click("Close")
    assert (seen.page.title, seen.tabs, seen.error) == ("Opener", 1, "")


@pytest.mark.parametrize(
    ("call", "answer"), [("alert", "undefined"), ("confirm", "false"), ("prompt", "null")], ids=lambda text: text
)
async def test_a_dialog_is_answered_safely_and_its_text_is_told_once(stage, call, answer):
    await stage.show(f"<button onclick='document.title = {call}(`Are you there?`)'>Go</button>")
    seen = await stage.click("Go")
    assert seen.page.title == answer
    assert "Are you there?" in seen.text
    assert "Are you there?" not in (await stage.step("none")).text


async def test_a_dialog_while_loading_and_a_warning_on_leaving_do_not_stop_the_tab(stage):
    seen = await stage.show(
        f"<script>alert('Welcome'); onbeforeunload = (e) => e.preventDefault()</script><a href={stage.serve('Gone')}>Leave</a>"
    )
    assert "Welcome" in seen.text
    seen = await stage.click("Leave")
    assert "beforeunload" in seen.text
    assert '"Gone"' in seen.text


ATTACHMENT = Reply("a,b", headers={"Content-Disposition": "attachment; filename=report.csv"})
PDF = Reply(b"%PDF-1.4\n%%EOF", headers={"Content-Type": "application/pdf"})


@pytest.mark.parametrize(
    ("reply", "attributes", "note"),
    **cases(
        download=(ATTACHMENT, "", "report.csv was not downloaded"),
        download_in_a_new_tab=(ATTACHMENT, "target=_blank", "report.csv was not downloaded"),
        download_attribute=("text", "download=notes.html", "notes.html was not downloaded"),
        pdf=(PDF, "", "pdf"),
        server_error=(Reply("<h1>Oops</h1>", 500), "", "status 500"),
        empty_server_error=(Reply("", 500), "", "500"),
        redirect_loop=(lambda asked: redirect(asked.path), "", "ERR_TOO_MANY_REDIRECTS"),
        connection_dropped=(lambda _: 1 / 0, "", "did not load"),
    ),
)
async def test_a_link_that_gives_no_page_is_noted(stage, reply, attributes, note):
    await stage.show(f"<a href={stage.serve(reply)} {attributes}>Get</a>")
    seen = await stage.click("Get")
    assert note in " ".join(seen.page.notes).lower() or note in " ".join(seen.page.notes)
    assert await still_works(stage)


async def test_a_file_field_is_noted(stage):
    await stage.show("<label for=f>Upload</label><input type=file id=f hidden>")
    assert "asked for a file" in (await stage.click("Upload")).text


@pytest.mark.parametrize(
    "html",
    **cases(
        on_a_click="<button onclick='for (;;);'>Go</button>",
        in_a_timer="<button onclick='setTimeout(() => { for (;;); }, 50)'>Go</button>",
        while_loading="<script>for (;;);</script><button>Go</button>",
    ),
)
async def test_a_hung_script_is_stopped(stage, html, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(window, "_PULSE_S", 0.7)
        texts = (await stage.show(html)).text + (await stage.click("Go")).text
    assert "hung" in texts
    assert await still_works(stage)


async def test_a_slow_reading_is_not_taken_for_a_hung_script(stage, monkeypatch):
    async def slowly(tab, *arguments, **options):
        await tab.cdp.send(
            "Runtime.evaluate", {"expression": "for (const end = Date.now() + 2000; Date.now() < end; );"}
        )
        return await read(tab, *arguments, **options)

    await stage.show("<button>Go</button>")
    read = observe.read
    monkeypatch.setattr(observe, "read", slowly)
    monkeypatch.setattr(window, "_PULSE_S", 0.7)
    seen = await stage.tab.observe()
    assert 'button "Go"' in seen.text and not seen.page.notes


async def test_a_script_that_hangs_while_the_page_is_read_is_stopped(stage, monkeypatch):
    await stage.show("<button>Go</button>")
    await stage.page.evaluate("setTimeout(() => { for (;;); }, 100)")
    await asyncio.sleep(0.5)
    with monkeypatch.context() as patch:
        patch.setattr(window, "_PULSE_S", 0.7)
        assert 'button "Go"' in (await stage.tab.observe()).text


async def test_a_frame_that_hangs_leaves_the_page_around_it_usable(stage, monkeypatch):
    monkeypatch.setattr(window, "_PULSE_S", 0.7)
    monkeypatch.setattr(window, "_FRAME_LIMIT_S", 0.5)
    advert = stage.elsewhere("<script>onload = () => setTimeout(() => { for (;;); }, 50)</script>")
    async with stage.session.tab() as tab:
        seen = await tab.open(
            stage.serve(f"<button onclick='this.innerText = `Pressed`'>Go</button><iframe src={advert}></iframe>")
        )
        assert seen.page.notes
        assert "Pressed" in (await tab.step("click [1]")).text


async def test_a_crashed_tab_is_replaced(stage):
    await stage.show("<button>Go</button>")
    crashed = asyncio.Event()
    stage.page.on("crash", lambda _: crashed.set())
    cdp = await stage.page.context.new_cdp_session(stage.page)
    crash = asyncio.ensure_future(cdp.send("Page.crash"))
    await crashed.wait()
    crash.cancel()
    with suppress(Error, asyncio.CancelledError):
        await crash
    assert "crashed" in (await stage.click("Go")).text
    assert await still_works(stage)


async def test_frames_that_come_and_go_do_not_spoil_an_observation(stage):
    await stage.show(
        f"""<h1>Steady</h1><div id=box></div><button id=b>Go</button><script>b.onclick = () => setTimeout(() =>
        setInterval(() => (box.innerHTML = '<iframe src={stage.elsewhere("Ad")}></iframe><iframe srcdoc=Ad></iframe>'), 40), 0)</script>"""
    )
    await stage.page.evaluate("b.onclick()")
    for _ in range(6):
        seen = await stage.tab.observe()
        assert "Steady" in seen.text
        assert seen.screenshot


async def test_a_page_that_navigates_while_it_is_observed_is_observed_again(stage):
    target = stage.serve("<title>Second</title><p>Second")
    for delay in (0, 5, 15, 30):
        await stage.show("<title>First</title>" + "<p>First" * 2000, screenshot=False)
        await stage.page.evaluate(f"setTimeout(() => (location = '{target}'), {delay})")
        seen = await stage.tab.observe(whole=True)
        assert seen.page.nodes[0].name == seen.page.title
        assert (seen.url == target) == (seen.page.title == "Second")
