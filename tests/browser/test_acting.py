"""Controls are found however they are built, and an action lands on its element or on nothing."""
# A page is easier to compare with its neighbours on one line.
# ruff: noqa: E501

import pytest

from tests.browser.stage import cases
from tests.servers import Reply

DONE = "const done = () => (document.title = 'Done');"
BUTTON = "<button onclick='this.textContent = `Pressed`'>Go</button><input aria-label=Field>"


def shadowed(mode, inner, light=""):
    return (
        f"<x-box id=host>{light}</x-box><script>host.attachShadow({{ mode: '{mode}' }}).innerHTML = {inner!r}</script>"
    )


def declared(mode, inner, light="", tag="div"):
    return f"<{tag}><template shadowrootmode={mode}>{inner}</template>{light}</{tag}>"


def frame(url, style=""):
    return f"<p>Before</p><iframe src='{url}' width=500 style='margin: 30px; border: 5px solid; padding: 7px; {style}'></iframe>"


@pytest.mark.parametrize(
    "build",
    **cases(
        open_root=lambda s: shadowed("open", BUTTON),
        closed_root=lambda s: shadowed("closed", BUTTON),
        declared_open_root=lambda s: declared("open", BUTTON),
        declared_closed_root=lambda s: declared("closed", BUTTON),
        declared_closed_roots_nested=lambda s: declared("closed", declared("closed", BUTTON, tag="span"), tag="x-a"),
        slotted=lambda s: shadowed("closed", "<p><slot></slot></p>", BUTTON),
        same_origin_frame=lambda s: frame(s.serve(BUTTON)),
        cross_origin_frame=lambda s: frame(s.elsewhere(BUTTON)),
        scaled_frame=lambda s: frame(s.serve(f"<p style='height: 80px'></p>{BUTTON}"), "transform: scale(.6)"),
        frames_nested=lambda s: frame(s.elsewhere(f"<iframe src={s.serve(BUTTON)} height=90></iframe>")),
        closed_root_in_a_frame=lambda s: frame(s.elsewhere(shadowed("closed", BUTTON))),
        frame_in_a_closed_root=lambda s: shadowed("closed", frame(s.elsewhere(BUTTON))),
    ),
)
async def test_controls_in_shadow_roots_and_frames_are_usable(stage, build):
    await stage.show(build(stage))
    assert stage.offered == ["Go", "Field"]
    assert 'value="kettle"' in (await stage.type("Field", "kettle")).text
    await stage.click("Go")
    assert stage.offered == ["Pressed", "Field"]


@pytest.mark.parametrize("build", [shadowed, declared])
@pytest.mark.parametrize("mode", ["open", "closed"])
@pytest.mark.parametrize("label", ["Save", "<span>Save</span>"])
async def test_a_component_s_button_is_named_by_what_is_slotted_into_it(stage, build, mode, label):
    await stage.show(build(mode, "<button onclick='document.title = `Done`'><slot></slot></button>", label))
    assert (await stage.click("Save")).page.title == "Done"


def delegated(test, on="document"):
    return f"""<div id=list><p>Intro</p><div class=go id=go data-row-id=3>Go</div></div>
        <script>{on}.addEventListener("click", (event) => {{ {test} }})</script>"""


@pytest.mark.parametrize(
    "html",
    **cases(
        listener="<div id=a>Go</div><script>a.addEventListener('click', done)</script>",
        mousedown="<span id=a>Go</span><script>a.addEventListener('mousedown', done)</script>",
        attribute="<div onclick='done()'>Go</div>",
        property_as_react_sets="<div id=a>Go</div><script>a.onclick = () => {}; document.onclick = done</script>",
        property_as_solid_sets="<div id=a>Go</div><script>a.$$click = done; onclick = (e) => e.target.$$click()</script>",
        pointer="<div style='cursor: pointer'><span>Go</span></div><script>onclick = done</script>",
        role="<div role=button>Go</div><script>onclick = done</script>",
        anchor_without_address="<a onclick='done()'>Go</a>",
        closest=delegated("if (event.target.closest('.go')) done()"),
        early_return=delegated("if (!event.target.matches('div.go')) return; done()", on="window"),
        through_a_variable=delegated("const { target: t } = event, row = t.closest('[data-row-id]'); row && done()"),
        class_list=delegated("if (event.target.classList.contains('go')) done()", on="document.body"),
        identifier=delegated("if (event.target.id === 'go') done()", on="list"),
        dataset=delegated("if (event.target.dataset.rowId) done()"),
        get_attribute=delegated("if (event.target.getAttribute('data-row-id')) done()"),
        handler_property="<p class=go>Go</p><script>document.onclick = (e) => e.target.matches('.go') && done()</script>",
        opaque_dispatcher="<div data-action=open>Go</div><script>addEventListener('click', done.bind(null))</script>",
        like_children="<ul id=a><li>Stay<li>Go</ul><script>a.onclick = (e) => e.target.innerText == 'Go' && done()</script>",
        card_around_a_button="<div id=a style='cursor: pointer; width: 90px' aria-label=Go>Card <button>Delete it now</button></div>"
        "<script>a.addEventListener('click', (e) => e.target === a && done())</script>",
        hidden_checkbox="<input type=checkbox id=a hidden onchange='done()'><label for=a>Go</label>",
        clipped_radio="<input type=radio id=a style='position: absolute; clip: rect(0 0 0 0); pointer-events: none' onchange='done()'>"
        "<label for=a>Go</label>",
        clear_checkbox="<label><input type=checkbox style='position: absolute; opacity: 0' onchange='done()'>Go</label>",
        wrapped_link="<p style='width: 90px'>Some text <a href='javascript:void done()' aria-label=Go>a b c d e</a> more text",
    ),
)
async def test_whatever_takes_a_click_is_listed_and_clicked(stage, html):
    await stage.show(f"<script>{DONE}</script>{html}", screenshot=False)
    assert "Intro" not in stage.offered
    assert (await stage.click("Go")).page.title == "Done"


ITEM = "<a href='javascript:void done()'>Go</a>"


@pytest.mark.parametrize(
    "html",
    **cases(
        nested_list=f"<style>li ul {{ display: none }} li:hover > ul {{ display: block }}</style><ul><li>Shop<ul><li>{ITEM}</ul></ul>",
        sibling_panel="<style>.b { visibility: hidden; position: absolute } @media screen { .a:hover .b { visibility: visible } }</style>"
        f"<div class=a><span>Shop</span><div class=b>{ITEM}</div></div>",
        fading_panel="<style>.b { opacity: 0; transition: opacity .2s } .a:hover + .b, .b:hover { opacity: 1 }</style>"
        f"<div class=a>Shop</div><div class=b>{ITEM}</div>",
        link=f"<style>p span {{ display: none }} p:hover span {{ display: inline }}</style><p><a href=/>Shop</a><span>{ITEM}</span>",
        shown_by_script=f"<div id=a><b>Shop</b><div id=b hidden>{ITEM}</div></div><script>a.onmouseenter = () => (b.hidden = false)</script>",
        built_after_a_pause="<span id=a>Shop</span><script>a.addEventListener('mouseover', () => "
        f'setTimeout(() => a.insertAdjacentHTML("afterend", "{ITEM}"), 200), {{ once: true }})</script>',
    ),
)
async def test_hover_opens_a_menu_whose_item_can_be_clicked(stage, html):
    await stage.show(f"<script>{DONE}</script>{html}", screenshot=False)
    assert stage.offered == ["Shop"]
    await stage.hover("Shop")
    assert (await stage.click("Go")).page.title == "Done"


WATCH = "<script>addEventListener('click', (event) => (event.preventDefault(), (document.title = 'Clicked')))</script>"
ROWS = "<table><tr><td id=a>Order 1001<td><button id=b>Open</button><tr><td>Order 1002<td><button>Open</button></table>"
CARDS = "<div class=c><h3 id=a>Ann</h3><p><button>Open</button></div><div class=c><h3>Bob</h3><p><button>Open</button></div>"


@pytest.mark.parametrize(
    ("html", "change", "problem"),
    **cases(
        removed=(ROWS, "b.closest('tr').remove()", "no longer on the page"),
        replaced_by_its_like=(ROWS, "b.replaceWith(b.cloneNode(true))", "no longer on the page"),
        relabelled=(ROWS, "b.textContent = 'Delete'", "has changed"),
        row_recycled=(ROWS, "a.textContent = 'Order 1009'", "has changed"),
        row_recycled_for_a_longer_number=(ROWS, "a.textContent = 'Order 10012'", "has changed"),
        row_recycled_around_a_menu=(ROWS.replace("<button", "<ul><li><p hidden>Edit</p><button"), "a.textContent = 'Order 7'", "has changed"),
        card_recycled=(CARDS, "a.textContent = 'Cy'", "has changed"),
        link_recycled=("<a id=a href=/1>Order 1</a>", "a.href = '/2', a.textContent = 'Order 2'", "has changed"),
        key_recycled=("<button id=b data-id=1>Open</button>", "b.dataset.id = 2", "has changed"),
        dialog_reused=("<dialog open><p id=a>Drop Ann?</p><button>Yes</button></dialog>", "a.innerText = 'Drop Bob?'", "has changed"),
        hidden=(ROWS, "b.hidden = true", "covered or out of view"),
        covered=(ROWS + "<dialog id=d>Wait</dialog>", "d.showModal()", "covered or out of view"),
        frame_removed=(f'<iframe id=f srcdoc="{ROWS}"></iframe>', "f.remove()", "no longer on the page"),
        document_rewritten=(ROWS, "document.body.innerHTML += ''", "no longer on the page"),
    ),
)  # fmt: skip
async def test_a_node_that_has_gone_or_been_reused_is_never_clicked(stage, html, change, problem):
    await stage.show(WATCH + html, screenshot=False)
    await stage.page.evaluate(f"void ({change})")
    seen = await stage.step("click [1]")
    assert problem in seen.error
    assert problem in seen.text
    assert seen.page.title != "Clicked"


async def test_an_id_does_not_carry_over_to_another_document(stage):
    await stage.show(WATCH + ROWS)
    await stage.page.reload()
    seen = await stage.step("click [1]")
    assert "no longer on the page" in seen.error
    assert seen.page.title != "Clicked"


@pytest.mark.parametrize(
    "reaction",
    **cases(
        covers="document.body.insertAdjacentHTML('beforeend', '<button style=\"position: fixed; inset: 0\">Buy</button>')",
        recycles="a.textContent = 'Order 1009'",
    ),
)
async def test_a_page_that_changes_as_the_pointer_arrives_gets_no_click(stage, reaction):
    await stage.show(f"{WATCH}{ROWS}<script>b.onmouseenter = () => {{ {reaction} }}</script>")
    seen = await stage.step("click [1]")
    assert seen.error
    assert seen.page.title != "Clicked"


@pytest.mark.parametrize(
    "script",
    **cases(
        moved="b.onmouseenter = () => (b.style.marginLeft = '300px')",
        clock_in_the_row="setInterval(() => (t.textContent = `12:00:${10 + (n++ % 50)}`), 10)",
        figure_in_the_row="setInterval(() => (t.textContent = `${n++}%`), 10)",
    ),
)
async def test_a_control_that_has_only_moved_or_whose_row_is_live_is_still_clicked(stage, script):
    await stage.show(
        f"""<ul><li><b>Job 1</b> <span id=t>0</span> <button id=b onclick='done()'>Open</button></ul>
        <script>{DONE} let n = 0;</script>"""
    )
    await stage.page.evaluate(f"() => {{ {script} }}")
    await stage.step("none")
    assert (await stage.click("Open")).page.title == "Done"


FORM = "<form action=/found><input name=q aria-label=Field value=old></form>"


async def test_type_replaces_the_value_and_presses_enter_only_when_asked(stage):
    await stage.show(FORM)
    assert stage.node("Field").value == "old"
    await stage.type("Field", "")
    assert stage.node("Field").value == ""
    assert "found" not in (await stage.type("Field", "blue kettle")).url
    assert (await stage.step("type [1] [pan]")).url.endswith("/found?q=pan")


@pytest.mark.parametrize("text", ["\n", "a\n", "a\r\nb", "\na", "a\n\nb\r"])
async def test_a_line_break_never_submits_a_field(stage, text):
    await stage.show(FORM, screenshot=False)
    seen = await stage.type("Field", text)
    assert "found" not in seen.url
    assert stage.node("Field").value == " ".join(text.split())


@pytest.mark.parametrize("field", ["<textarea {}>old</textarea>", "<div contenteditable {}><p>old</p></div>"])
async def test_line_breaks_go_into_a_composer_that_sends_on_enter(stage, field):
    await stage.show(
        field.format("id=a aria-label=Field onkeydown='if (event.key == `Enter`) document.title = `Sent`'")
    )
    seen = await stage.type("Field", "one\ntwo\n")
    assert seen.page.title != "Sent"
    assert (await stage.page.evaluate("a.value ?? a.innerText")).split("\n")[0] == "one"
    assert stage.node("Field").value == "one two"


@pytest.mark.parametrize(
    ("field", "text", "value"),
    [
        ("type=date", "2027-01-31", "2027-01-31"),
        ("type=date", "1/31/2027", "2027-01-31"),
        ("type=number", "12.5", "12.5"),
        ("type=range", "30", "30"),
        ("type=email", "a+b@example.com", "a+b@example.com"),
        ("", "1+", "1+"),
        ("", "お茶", "お茶"),
    ],
)
async def test_each_kind_of_field_takes_its_text_and_tells_the_page(stage, field, text, value):
    event = "onchange" if "date" in field or "range" in field else "onkeyup"
    await stage.show(f"<input {field} aria-label=Field {event}='document.title = this.value'>", screenshot=False)
    assert (await stage.type("Field", text)).page.title == value


@pytest.mark.parametrize(
    ("html", "problem"),
    [
        ("<button>Field</button>", "does not take text"),
        ("<input readonly aria-label=Field>", "does not take text"),
        ("<input type=date aria-label=Field>", "does not take that as a date"),
        ("<select aria-label=Field><option>S<option disabled>text</select>", "has no such option"),
        ("<input aria-label=Field onfocus='b.focus()'><button id=b>Other</button>", "keyboard's focus"),
    ],
)
async def test_typing_that_cannot_be_done_says_why(stage, html, problem):
    await stage.show(WATCH + html, screenshot=False)
    seen = await stage.type("Field", "text", enter=True)
    assert problem in seen.error
    assert seen.page.title != "Clicked"


async def test_type_chooses_from_a_select_even_after_a_click_on_it(stage):
    await stage.show(
        """<form action=/found><select aria-label=Size onchange='document.title = this.value'>
        <option value=s>Small<optgroup label=Big><option value=l>Large  size</select></form><button onclick='this.remove()'>Next</button>"""
    )
    assert list(stage.node("Size").options) == ["Small", "Large size"]
    await stage.click("Size")
    seen = await stage.type("Size", "large size", enter=True)
    assert (seen.page.title, stage.node("Size").value) == ("l", "Large size")
    await stage.click("Next")
    assert stage.offered == ["Size"]


OPTIONS = """<ul id=list role=listbox style='position: absolute; max-height: 60px; overflow: auto; background: white'></ul><script>
    const offer = (start) => list.replaceChildren(...["Paris, Texas", "Parma", "Perth", "Porto", "Prague", "Paris"]
      .filter((city) => city.startsWith(start))
      .map((city) => Object.assign(document.createElement("li"), { role: "option", textContent: city })));
    list.onclick = (event) => { document.title = event.target.textContent; list.replaceChildren() };
    </script>"""
SUGGESTING = f"<form action=/found><input name=q role=combobox aria-label=City oninput='setTimeout(offer, 100, this.value)'></form>{OPTIONS}"
SELECT_ONLY = f"<div role=combobox tabindex=0 aria-label=City onclick='offer(``)'>None</div>{OPTIONS}"


async def test_a_combobox_s_suggestions_are_listed_and_can_be_clicked(stage):
    await stage.show(SUGGESTING)
    await stage.type("City", "Par")
    assert stage.offered == ["City", "Paris, Texas", "Parma", "Paris"]
    assert (await stage.click("Parma")).page.title == "Parma"


@pytest.mark.parametrize("html", **cases(suggesting=SUGGESTING, select_only=SELECT_ONLY))
async def test_type_chooses_the_option_of_a_combobox(stage, html):
    await stage.show(html)
    seen = await stage.type("City", "Paris", enter=True)
    assert (seen.error, seen.page.title) == ("", "Paris")


async def test_text_that_is_no_option_is_submitted_or_refused(stage):
    await stage.show(SUGGESTING)
    assert (await stage.type("City", "Par", enter=True)).url.endswith("/found?q=Par")
    await stage.show(SELECT_ONLY)
    assert "no such option" in (await stage.type("City", "Oslo")).error


async def test_press_sends_keys_and_chords_to_the_focused_control(stage):
    await stage.show(FORM)
    await stage.click("Field")
    for keys in ("ctrl+a", "Backspace", "x", "+"):
        assert not (await stage.step(f"press [{keys}]")).error
    assert "is not a key" in (await stage.step("press [Ctrl+Nothing]")).error
    await stage.step("press [y]")
    assert (await stage.step("press [enter]")).url.endswith("?q=x%2By")


APP = "<form><label>Field <input></label><button type=button onclick='setTimeout(() => (this.textContent = `Late`), 150)'>Go</button>{}</form>"
CLOBBERED = (
    "parentElement parentNode matches closest childNodes children localName nodeType getAttribute querySelector "
    "querySelectorAll getBoundingClientRect checkVisibility shadowRoot assignedSlot classList id action method title "
    "nextElementSibling previousElementSibling textContent isContentEditable onclick contains baseURI scrollTop"
)


@pytest.mark.parametrize(
    "page",
    **cases(
        fields_named_like_properties=APP.format("".join(f"<input type=hidden name={name}>" for name in CLOBBERED.split())),
        images_named_like_properties=APP.format("".join(
            f"<img name={name}>" for name in ("body", "title", "documentElement", "querySelectorAll", "elementFromPoint", "activeElement")
        )),
        globals_replaced=APP.format("""<script>function Map() {} function Set() {} function Node() {} function Range() {}
            var URL = "/", CSS = "", Promise = null, JSON = {}, performance = 0, getComputedStyle = null, event = 1;
            const innerWidth = 5, innerHeight = 5; requestAnimationFrame = eval = () => { throw 1 };</script>"""),
        prototypes_replaced=APP.format("""<script>Array.prototype.toJSON = Object.prototype.toJSON = () => "no";
            Array.from = Array.prototype.find = String.prototype.trim = Object.assign = JSON.stringify = () => 0;
            Element.prototype.matches = Element.prototype.getBoundingClientRect = () => { throw 1 };</script>"""),
        prototypes_frozen=APP.format("<script>[Object, Array, Element, Function].forEach((type) => Object.freeze(type.prototype))</script>"),
        strict_policy=Reply(
            APP.replace("onclick", "data-x").format("""<script nonce=n>document.querySelector("button").onclick =
                (event) => setTimeout(() => (event.target.textContent = "Late"), 150)</script>"""),
            headers={"Content-Security-Policy": "default-src 'none'; script-src 'nonce-n'; require-trusted-types-for 'script'"},
        ),
    ),
)  # fmt: skip
async def test_a_page_that_tampers_with_the_browser_is_seen_and_used_all_the_same(stage, page):
    await stage.show(page)
    assert stage.offered == ["Field", "Go"]
    await stage.type("Field", "kettle")
    seen = await stage.click("Go")
    assert seen.text.splitlines()[1:] == ['[1] textbox "Field" value="kettle" [2] button "Late"']
