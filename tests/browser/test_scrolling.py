"""`scroll` moves the right container, and skips nothing."""
# A page is easier to compare with its neighbours on one line.
# ruff: noqa: E501

import re

import pytest

from tests.browser.stage import cases

LINES = "".join(f"<p style='margin: 0; height: 40px'>Line {n}</p>" for n in range(45))
SIDE = "".join(f"<a href=#{n} style='display: block; height: 40px'>Side {n}</a>" for n in range(60))
SHELL = f"""<body style='margin: 0; height: 100vh; display: flex; overflow: hidden'>
    <nav style='width: 200px; overflow: auto'>{SIDE}</nav><main style='flex: 1; overflow: auto'>{LINES}</main>"""
TALL = "<div style='height: 1200px'></div>"
FEED = """<div id=feed></div><div id=end style='height: 1px'></div><script>let n = 0;
    const more = () => { for (const last = n + 15; n < Math.min(last, 45); n++) feed.insertAdjacentHTML("beforeend", `<p style="height: 50px">Line ${n}`) };
    more();"""


@pytest.mark.parametrize(
    "build",
    **cases(
        page=lambda s: LINES,
        under_a_sticky_header=lambda s: f"<header style='position: sticky; top: 0; height: 110px; background: grey'></header>{LINES}",
        smooth=lambda s: f"<html style='scroll-behavior: smooth'>{LINES}",
        body_as_scroller=lambda s: f"<html style='height: 100%; overflow: hidden'><body style='height: 100%; margin: 0; overflow: auto'>{LINES}",
        one_text_node=lambda s: "<body style='height: 100vh; white-space: pre; line-height: 40px'>" + "\n".join(f"Line {n}" for n in range(45)),
        application_shell=lambda s: SHELL,
        box_on_a_long_page=lambda s: f"<div style='height: 300px; overflow: auto'>{LINES}</div>{TALL}",
        dialog_over_a_long_page=lambda s: f"{TALL}<dialog id=d style='height: 500px'>{LINES}</dialog><script>d.showModal()</script>",
        in_a_shadow_root=lambda s: f"<div><template shadowrootmode=open><div style='height: 500px; overflow: auto'>{LINES}</div></template></div>",
        frame_on_a_long_page=lambda s: f"<iframe width=1000 height=500 src={s.elsewhere(LINES)}></iframe>{TALL}",
        loaded_on_scroll=lambda s: FEED + "onscroll = () => innerHeight + scrollY > feed.offsetHeight - 50 && setTimeout(more, 100)</script>",
        loaded_on_sight=lambda s: FEED + f"new IntersectionObserver(([e]) => e.isIntersecting && fetch('{s.slow('', 0.1)}').then(more)).observe(end)</script>",
    ),
)  # fmt: skip
async def test_scrolling_down_shows_every_line(stage, build):
    seen = await stage.show(build(stage))
    lines = set()
    for _ in range(12):
        lines.update(map(int, re.findall(r"Line (\d+)", seen.text)))
        if 44 in lines:
            break
        assert "px below" in seen.text
        seen = await stage.step("scroll [down]")
    assert lines == set(range(45))


async def test_the_position_is_told_and_the_ends_are_errors(stage):
    seen = await stage.show("<body style='margin: 0; height: 1000px'>")
    assert "scroll: 280 px below" in seen.text
    assert "does not scroll further up" in (await stage.step("scroll [up]")).error
    assert "scroll: 280 px above" in (await stage.step("scroll [down]")).text
    assert "does not scroll further down" in (await stage.step("scroll [down]")).error
    assert "`up` or `down`" in (await stage.step("scroll [left]")).error
    assert (await stage.step("scroll [up]")).page.above == 0


async def test_the_container_under_the_pointer_is_the_one_that_moves(stage):
    await stage.show(SHELL)
    seen = await stage.step("scroll [down]")
    assert ("Side 0" in seen.text, "Line 0" in seen.text) == (True, False)
    await stage.step("scroll [up]")
    await stage.hover("Side 3")
    seen = await stage.step("scroll [down]")
    assert ("Side 0" in seen.text, "Line 0" in seen.text) == (False, True)


async def test_a_chat_that_grows_upwards_scrolls_up(stage):
    seen = await stage.show(
        f"<div style='height: 600px; overflow: auto; display: flex; flex-direction: column-reverse'><div>{LINES}</div></div>"
    )
    assert (seen.page.above, seen.page.below) == (1200, 0)
    assert "Line 20" in (await stage.step("scroll [up]")).text
