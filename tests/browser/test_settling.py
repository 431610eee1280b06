"""A step waits for what its action set off, and not for what goes on for ever."""
# A page is easier to compare with its neighbours on one line.
# ruff: noqa: E501

import asyncio
import threading
import time
from io import BytesIO

import pytest
from PIL import Image

from siteweaver.browser.window import Lessons
from tests.servers import Reply

HELPERS = """<p id=out>Nothing yet</p><script>
    const show = (text = "Arrived") => (out.textContent = text);
    const sleep = (delay) => new Promise((done) => setTimeout(done, delay));
    </script>"""
JS = {"Content-Type": "text/javascript"}


def streamed(stage, *chunks, kind="text/plain"):
    def body():
        for chunk in chunks:
            yield chunk.encode()
            time.sleep(0.25)

    return stage.serve(lambda _: Reply(body(), headers={"Content-Type": kind}))


def blob_script(delay):
    """Its `load` is held back by a clock that settling does not follow, so it takes as long on any machine."""
    return f"""const script = Object.assign(document.createElement('script'), {{ src: URL.createObjectURL(new Blob(['0'])), onload: () => show() }});
        const later = () => ((window.late = AbortSignal.timeout({delay})).onabort = () => script.dispatchEvent(new Event('load')));
        document.addEventListener('load', (event) => (event.stopPropagation(), later()), {{ capture: true, once: true }});
        document.head.append(script)"""


LATE = {
    "timer": lambda s: "setTimeout(show, 1000)",
    "chained timers": lambda s: "let n = 0; const next = () => (++n < 8 ? setTimeout(next, 80) : show()); next()",
    "awaited sleeps": lambda s: "await sleep(200); await sleep(200); await sleep(200); show()",
    "interval": lambda s: "let n = 0; const id = setInterval(() => ++n == 4 && (clearInterval(id), show()), 150)",
    "animation frames": lambda s: "const end = Date.now() + 500, next = () => (Date.now() < end ? requestAnimationFrame(next) : show()); next()",
    "idle callback": lambda s: "requestIdleCallback(() => setTimeout(show, 300))",
    "message channel": lambda s: "const c = new MessageChannel(); c.port1.onmessage = () => setTimeout(show, 400); c.port2.postMessage(0)",
    "slow fetch": lambda s: f"show(await (await fetch('{s.slow('Arrived', 3)}')).text())",
    "fetches in turn": lambda s: f"await fetch('{s.slow('', 0.3)}'); await sleep(100); show(await (await fetch('{s.slow('Arrived', 0.3)}')).text())",
    "XHR": lambda s: f"const x = new XMLHttpRequest(); x.open('GET', '{s.slow('', 0.5)}'); x.onload = () => setTimeout(show, 200); x.send()",
    "dynamic import": lambda s: f"show((await import('{s.slow('export default `Arrived`', 0.6, **JS)}')).default)",
    "added script": lambda s: f"document.head.append(Object.assign(document.createElement('script'), {{ src: '{s.slow('show()', 0.6, **JS)}' }}))",
    "script at a blob": lambda s: blob_script(900),
    "slow body": lambda s: f"show(await (await fetch('{streamed(s, 'Ar', 'riv', 'ed')}')).text())",
    "read stream": lambda s: f"const r = (await fetch('{streamed(s, 'a', 'b', 'c')}')).body.getReader(); while (!(await r.read()).done); show()",
    "iterated stream": lambda s: f"for await (const _ of (await fetch('{streamed(s, 'a', 'b', 'c')}')).body.pipeThrough(new TextDecoderStream())); show()",
    "server-sent events": lambda s: "const e = new EventSource('{}'); e.onmessage = (m) => m.data == 3 && (e.close(), show())".format(
        streamed(s, *(f"data: {n}\n\n" for n in (1, 2, 3)), kind="text/event-stream")
    ),
    "worker": lambda s: f"const w = new Worker('{s.serve(Reply('onmessage = () => setTimeout(postMessage, 300, 0)', headers=JS))}'); w.onmessage = () => show(); w.postMessage(0)",
    "transition": lambda s: "out.ontransitionend = () => show(); out.offsetTop; out.style.cssText = 'transition: 0.5s; translate: ' + (parseInt(out.style.translate || 0) + 50) + 'px'",
    "new frame": lambda s: f"out.innerHTML = '<iframe src={s.elsewhere(HELPERS + '<script>setTimeout(show, 400)</script>')}></iframe>'",
    "navigation": lambda s: f"await sleep(300); location = '{s.slow('Arrived', 0.3)}'",
    "refresh": lambda s: "location = '{}'".format(s.serve(f"<meta http-equiv=refresh content='1; url={s.serve('Arrived')}'>")),
}  # fmt: skip


async def each(stage, kinds, scenario):
    """Run a scenario for each kind, in a few tabs at once since most of it is waiting. Returns the kinds that fail."""
    waiting, failed = list(kinds.items()), {}

    async def work():
        async with stage.session.tab() as tab:
            while waiting:
                kind, build = waiting.pop(0)
                if problem := await scenario(tab, build(stage)):
                    failed[kind] = problem

    await asyncio.gather(*(work() for _ in range(5)))
    return failed


def on_click(code):
    return f"{HELPERS}<button id=b>Go</button><script>b.onclick = async () => {{ show('Wait'); {code} }}</script>"


async def test_a_late_result_of_a_click_is_waited_for_each_time(stage):
    async def scenario(tab, code):
        await tab.open(stage.serve(on_click(code)), screenshot=False)
        texts = [(await tab.step("click [1]")).text]
        if "button" in texts[0] and "import" not in code:
            texts.append((await tab.step("click [1]")).text)
        return [text for text in texts if "Arrived" not in text]

    assert await each(stage, LATE, scenario) == {}


async def test_a_late_result_of_loading_is_waited_for_each_time(stage):
    async def scenario(tab, code):
        url = stage.serve(f"{HELPERS}<script type=module>(async () => {{ {code} }})()</script>")
        texts = [(await tab.open(url, screenshot=False)).text for _ in range(2)]
        return [text for text in texts if "Arrived" not in text]

    assert await each(stage, LATE, scenario) == {}


@pytest.mark.parametrize(
    "upset",
    ["slide.finish()", "slide.playbackRate = 0.4"],
    ids=["it ends between two frames", "it falls behind"],
)
async def test_the_end_of_a_transition_is_waited_for_as_on_a_busy_machine(stage, upset):
    code = f"""out.ontransitionend = () => setTimeout(show, 200); out.offsetTop; out.style.cssText = 'transition: 0.7s linear; margin-left: 90px';
        const [slide] = out.getAnimations();
        const watcher = new ResizeObserver(() => out.offsetLeft > 30 && (watcher.disconnect(), {upset})); watcher.observe(out)"""
    await stage.show(on_click(code))
    assert "Arrived" in (await stage.click("Go")).text


async def test_a_script_at_a_blob_is_waited_for_as_on_a_busy_machine(stage):
    await stage.show(on_click(blob_script(2200)))
    assert "Arrived" in (await stage.click("Go")).text


@pytest.mark.parametrize("mark", ["type: 'text/plain'", "noModule: true"])
async def test_a_script_that_will_not_run_is_not_waited_for(stage, mark):
    script = f"Object.assign(document.createElement('script'), {{ src: 'data:,0', {mark} }})"
    await stage.show(on_click(f"document.head.append({script}); show('Saved'); setTimeout(show, 6000)"))
    assert "Saved" in (await stage.click("Go")).text


async def test_a_long_timer_is_waited_for_while_the_page_says_that_it_is_busy(stage):
    await stage.show(on_click("show('Loading…'); setTimeout(show, 2300)"))
    assert "Arrived" in (await stage.click("Go")).text


@pytest.mark.parametrize("when", ["requestAnimationFrame({})", "setTimeout({}, 100)", "fetch('/').then({})"])
async def test_the_screenshot_shows_the_late_result_too(stage, when):
    await stage.show(on_click(when.format("() => (document.body.style.background = 'black')")))
    seen = await stage.click("Go")
    assert Image.open(BytesIO(seen.screenshot)).getpixel((600, 400)) == (0, 0, 0)


async def test_a_timer_that_fills_a_field_is_waited_for_each_time(stage):
    url = stage.serve(
        "<input id=a><script>setTimeout(() => setTimeout(() => (a.value = 'Arrived'), 150), 150)</script>"
    )
    for _ in range(2):
        assert "Arrived" in (await stage.open(url)).text


async def test_a_toast_is_seen_before_its_timer_hides_it(stage):
    await stage.show(on_click("show('Saved'); setTimeout(show, 3000)"))
    assert "Saved" in (await stage.click("Go")).text


@pytest.mark.parametrize(
    "debounce",
    [
        "let id; field.oninput = () => { clearTimeout(id); id = setTimeout(search, 300) }",
        """let id, last; const check = () => (Date.now() - last < 300 ? (id = setTimeout(check, 100)) : ((id = 0), search()));
        field.onkeyup = () => { last = Date.now(); id ||= setTimeout(check, 100) }""",
    ],
    ids=["cleared", "rearmed"],
)
async def test_a_debounced_search_is_waited_for(stage, debounce):
    found = stage.serve(lambda asked: Reply(f"Results for {asked.query['q']}"))
    await stage.show(
        f"""{HELPERS}<input id=field aria-label=Search><script>
        const search = async () => show(await (await fetch(`{found}?q=${{field.value}}`)).text()); {debounce}</script>"""
    )
    for word in ("kettle", "pan"):
        assert f"Results for {word}" in (await stage.type("Search", word)).text


async def test_a_shared_timer_with_nothing_to_do_on_one_page_is_still_waited_for_on_another(stage):
    shared = stage.serve(Reply("setTimeout(() => window.out && show(), 300)", headers=JS))
    await stage.show(f"<script src={shared}></script>")
    assert "Arrived" in (await stage.show(f"{HELPERS}<script src={shared}></script>")).text


async def test_a_poll_whose_first_turn_fills_the_page_is_waited_for_each_time(stage):
    url = stage.serve(f"{HELPERS}<script>setInterval(() => (out.innerHTML = '<b>Arrived</b>'), 800)</script>")
    for _ in range(2):
        assert "Arrived" in (await stage.open(url)).text


@pytest.fixture
def endless(stage):
    """Addresses that never answer, and that never finish answering."""
    over = threading.Event()

    def ticks():
        while not over.wait(0.1):
            yield b"data: tick\n\n"

    yield (
        stage.serve(lambda _: over.wait() and ""),
        stage.serve(lambda _: Reply(ticks(), headers={"Content-Type": "text/event-stream"})),
    )
    over.set()


async def test_work_that_goes_on_for_ever_does_not_hold_a_step_up(stage, endless):
    silent, stream = endless
    quick = stage.serve("")
    kinds = {
        "clock": "setInterval(() => show(Date.now()), 100)",
        "poll by interval": f"setInterval(async () => (await fetch('{quick}?t=' + Date.now()), show(Date.now())), 200)",
        "poll by timer": f"const poll = async () => {{ await fetch('{quick}'); show(Date.now()); setTimeout(poll, 200) }}; poll()",
        "poll with a cursor": f"for (let n = 0; ; n++) {{ await fetch('{quick}?after=' + n); await sleep(150) }}",
        "long poll": f"for (;;) await fetch('{silent}?poll')",
        "long poll with a plain name": f"for (;;) await fetch('{silent}')",
        "stream": f"const r = (await fetch('{stream}')).body.getReader(); for (;;) show((await r.read()) && Date.now())",
        "server-sent events": f"new EventSource('{stream}').onmessage = () => show(Date.now())",
        "animation frames": "const draw = (time) => (show(time), requestAnimationFrame(draw)); draw(0)",
        "bouncing": "const hop = out.animate({ translate: [0, '9px'] }, 300); hop.onfinish = () => hop.reverse()",
        "spinner": "out.className = 'spinner'; out.animate({ opacity: [1, 0.5] }, { duration: 500, iterations: Infinity })",
    }

    async def scenario(tab, code):
        # The page's own timer is the yardstick: it is too long to be waited for, and a step that is held up sees it.
        url = stage.serve(
            f"""{HELPERS}<button onclick="setTimeout(() => (document.title = 'Held up'), 2900); this.innerText = 'Pressed'">Go</button>
            <script type=module>(async () => {{ {code} }})()</script>"""
        )
        await tab.open(url, screenshot=False)
        seen = await tab.step("click [1]")
        return seen.text if "Pressed" not in seen.text or seen.page.title else ""

    assert await each(stage, {kind: lambda _, code=code: code for kind, code in kinds.items()}, scenario) == {}


async def test_a_clock_is_waited_for_only_on_the_first_visit(stage):
    url = stage.serve(f"{HELPERS}<script>setInterval(() => show('Tick'), 1400)</script>")
    assert "Tick" in (await stage.open(url, screenshot=False)).text
    assert "Tick" not in (await stage.open(url, screenshot=False)).text


def test_work_is_idle_on_its_own_page_at_once_and_everywhere_after_three():
    lessons = Lessons()
    lessons.learn("/a", {"timer": False})
    assert (lessons.idle("/a"), lessons.idle("/z")) == ("timer", "")
    for page in ("/b", "/c"):
        lessons.learn(page, {"timer": False})
    assert lessons.idle("/z") == "timer"
    lessons.learn("/d", {"timer": True})
    lessons.learn("/a", {"timer": False})
    assert lessons.idle("/a") == ""
