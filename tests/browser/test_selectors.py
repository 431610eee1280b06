"""A selector finds exactly its element in plain Playwright, after a reload and with other data."""
# A page is easier to compare with its neighbours on one line.
# ruff: noqa: E501

import pytest

from siteweaver.v1.page_pb2 import Action
from tests.browser.stage import cases


async def bound_to_marked(stage):
    """The bound click on the control whose box holds the middle of the element marked `data-it`."""
    for frame in stage.page.frames:
        if await frame.locator("[data-it]").count():
            box = await frame.locator("[data-it]").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    node = next(
        n
        for n in stage.seen.page.nodes
        if n.id and 0 <= x - n.box.x <= n.box.width and 0 <= y - n.box.y <= n.box.height
    )
    return await stage.tab.bind(Action(name="click", element=node.id))


async def finds_marked(page, action):
    scope = page
    for frame in action.frames:
        scope = scope.frame_locator(frame)
    return await scope.locator(action.selector).evaluate_all("all => all.map(one => 'it' in one.dataset)") == [True]


def table(*names, control="<button {}>Edit</button>"):
    rows = (
        f"<tr><td>{n}<td>{name}<td>{control.format('data-it' * (name == 'Ann'), n)}" for n, name in enumerate(names)
    )
    return f"<table>{''.join(rows)}</table>"


def cards(*names):
    return "".join(
        f"<div class=card><h3>{name}</h3><div><button {'data-it' * (name == 'Pan')}>Add</button></div></div>"
        for name in names
    )


@pytest.mark.parametrize(
    ("before", "after"),
    **cases(
        made_up_id=("<button id=ember12 data-it>Save</button>", "<p><button>New</button><button id=ember97 data-it>Save</button>"),
        counter=("<a href=/b data-it>Basket (2)</a>", "<a href=/>Basket</a> <a href=/b data-it>Basket (13)</a>"),
        page_number=("<a href=?1>Page 1</a> <a href=?2 data-it>Page 2</a>", "<a href=?2 data-it>Page 2</a> <a href=?3>Page 3</a>"),
        field_value=("<label>Name <input data-it value=a></label>", "<input><label>Name <input data-it value=b></label>"),
        row=(table("Anna", "Ann", "Bob"), table("Cy", "Bob", "Anna", "Ann")),
        row_link=tuple(table(*names, control="<a {} href=/edit/{}>Edit</a>") for names in (["Ann", "Bob"], ["Bob", "Ann"])),
        row_with_a_menu=tuple(table(*names, control="<ul><li><button {}>More</button><p hidden>Edit</ul>") for names in (["Ann", "Bob"], ["Bob", "Ann"])),
        card=(cards("Pot", "Pan"), cards("Pan lid", "Wok", "Pan", "Pot")),
        region=tuple(f"{more}<nav><a href=/h>Help</a></nav><footer><a href=/h data-it>Help</a></footer>" for more in ("", "<a href=/h>Help</a>")),
        clickable=tuple(f"{more}<div class=tab onclick=0 data-it><b>Specs</b></div>" for more in ("", "<div class=tab onclick=0>New</div>")),
        icon_font=tuple(f"<style>i::before {{ content: '\\f007' }}</style>{more}<button data-it><i></i> Profile</button>" for more in ("", "<button>A</button>")),
        nameless=tuple(f"{more}<button class=close data-it style='padding: 9px'></button>" for more in ("", "<button>A</button>")),
        quotes=tuple(f"{more}<button data-it>Say \"hi\" >> it's a\\b</button>" for more in ("", "<button>A</button>")),
        stand_in_label=tuple(f"{more}<input type=checkbox id=c hidden><label for=c data-it>Gift</label>" for more in ("", "<label>A</label>")),
        hidden_twin=tuple(f"<button hidden>Go</button>{more}<button data-it>Go</button>" for more in ("", "<button hidden>Go</button>")),
        open_root=tuple(f"{more}<div><template shadowrootmode=open><button data-it>Go</button></template></div>" for more in ("", "<div></div>")),
        frame=tuple(f"{more}<iframe title=Pay srcdoc='<button data-it>Go</button>'></iframe>" for more in ("", "<iframe srcdoc='<button>Go</button>'></iframe>")),
    ),
)  # fmt: skip
async def test_a_selector_survives_changed_data(stage, before, after):
    await stage.show(before, screenshot=False)
    action = await bound_to_marked(stage)
    assert await finds_marked(stage.page, action), action
    await stage.show(after, screenshot=False)
    assert await finds_marked(stage.page, action), action


async def test_role_and_name_come_first_and_position_last(stage):
    await stage.show("<button id=save name=save data-it>Save</button>")
    assert (await bound_to_marked(stage)).selector == 'role=button[name="Save"]'
    await stage.show("<button>Go</button><button data-it>Go</button>")
    assert (await bound_to_marked(stage)).selector == 'role=button[name="Go"] >> nth=1'


async def test_a_control_in_a_closed_root_has_a_target_and_no_selector(stage):
    await stage.show("<div><template shadowrootmode=closed><button>Go</button></template></div><button>Go</button>")
    action = await stage.tab.bind(Action(name="click", element=1))
    assert (action.selector, action.target.name) == ("", "Go")
