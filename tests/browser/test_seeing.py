"""The tree holds what a person would see, and nothing else."""
# A page is easier to compare with its neighbours on one line.
# ruff: noqa: E501

import re
from io import BytesIO

import pytest
from PIL import Image

from siteweaver.pages.tree import MOST_CHARACTERS
from tests.browser.stage import cases
from tests.servers import Reply

VISIBLE = cases(
    contents="<div style='display: contents'>Plain words</div>",
    overflowing_a_flat_parent="<div style='height: 0'><p>Plain words</div>",
    fixed_inside_a_clip="<div style='overflow: hidden; height: 0'><p style='position: fixed; top: 9px'>Plain words</div>",
    absolute_escaping_a_clip="<div style='overflow: hidden; height: 0'><p style='position: absolute'>Plain words</div>",
    visible_inside_hidden="<div style='visibility: hidden'><p style='visibility: visible'>Plain words</div>",
    aria_hidden="<p aria-hidden=true>Plain words",
    aria_hidden_in_a_link="<a href=/ aria-label=Go><span aria-hidden=true>Plain words</span></a>",
    under_a_stretched_link="<div style='position: relative'>Plain words<a href=/ style='position: absolute; inset: 0'></a></div>",
    button_under_a_clear_layer="<button>Plain words</button><div style='position: fixed; inset: 0'></div>",
    switched_off_button="<button disabled style='pointer-events: none'>Plain words</button>",
    svg="<svg width=300 height=50><g><text x=5 y=20>Plain words</text></g></svg>",
    gradient="<h2 style='color: transparent; background: linear-gradient(red, blue); background-clip: text'>Plain words</h2>",
    bold_inside_a_word="<p>Pl<b>ai</b>n words",
    spaced_by_margins="<p><span>Plain</span><span style='margin-left: 6px'>words</span>",
    placeholder="<label>Name <input placeholder='Plain words'></label>",
    label_of_a_renamed_field="<label for=a>Plain words</label><input id=a aria-label=Other>",
    label_whose_field_is_below="<label for=a>Plain words</label><p style='height: 900px'></p><input id=a>",
    end_of_a_long_link=f"<a href=/>{'Long title. ' * 40}Plain words</a>",
    end_of_a_long_paragraph=f"<p>{'Some more prose. ' * 300}Plain words",
    end_of_a_textarea=f"<textarea rows=20 cols=90>{'Draft. ' * 100}Plain words</textarea>",
    half_under_a_banner="<p style='margin-top: 560px; width: 50px'>Plain words a b c d e f g h i j k l m n o p q r s t u v w</p>"
    "<div style='position: fixed; inset: 610px 0 0; background: grey'></div>",
    open_details="<details open><summary>More</summary>Plain words</details>",
    popover="<div popover id=p>Plain words</div><script>p.showPopover()</script>",
    slotted="<div><template shadowrootmode=open><p><slot></slot></p></template>Plain words</div>",
    slot_fallback="<div><template shadowrootmode=open><slot>Plain words</slot></template></div>",
)

HIDDEN = cases(
    display="<p style='display: none'>Secret",
    visibility="<p style='visibility: hidden'>Secret <a href=/>Secret</a>",
    opacity="<div style='opacity: 0'><p>Secret <button>Secret</button></div>",
    honeypot="<input name=Secret style='opacity: 0'><input name=Secret style='position: absolute; left: -9999px'>",
    for_screen_readers="<p style='position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0 0 0 0)'>Secret",
    clip="<a href=/ style='position: absolute; clip: rect(1px, 1px, 1px, 1px)'>Secret</a>",
    clip_path="<p style='clip-path: inset(50%)'>Secret",
    indented="<p style='text-indent: -9999px'>Secret",
    no_size="<p style='font-size: 0'>Secret",
    clear_ink="<p style='color: transparent'>Secret",
    scaled_away="<p style='transform: scale(0)'>Secret",
    collapsed="<div style='max-height: 0; overflow: hidden'><p>Secret <a href=/>Secret</a></div>",
    off_canvas="<nav style='position: fixed; width: 300px; transform: translateX(-110%)'><a href=/>Secret</a></nav>",
    next_slide="<div style='width: 300px; overflow: hidden'><p style='margin-left: 320px'>Secret</div>",
    closed_details="<details><summary>More</summary>Secret<p>Secret</details>",
    until_found="<div hidden=until-found>Secret<p>Secret</div>",
    closed_dialog="<dialog>Secret</dialog><template>Secret</template><noscript>Secret</noscript>",
    unslotted="<div><template shadowrootmode=open></template><p>Secret</p>Secret</div>",
    under_a_panel="<p>Secret</p><div style='position: absolute; inset: 0 0 50%; background: white'></div>",
    in_a_heading="<h2>Title <span style='position: absolute; left: -9999px'>Secret</span></h2>",
    svg_parts="<svg><title>Secret</title><defs><text>Secret</text></defs><desc>Secret</desc></svg>",
    hidden_frame="<iframe style='visibility: hidden' srcdoc='Secret'></iframe>",
    password="<input type=password value=Secret>",
)


@pytest.mark.parametrize("html", **VISIBLE)
async def test_text_that_shows_is_in_the_tree(stage, html):
    assert "Plain words" in (await stage.show(html, screenshot=False)).text


@pytest.mark.parametrize("html", **HIDDEN)
async def test_text_that_is_hidden_is_in_neither_the_tree_nor_a_survey(stage, html):
    seen = await stage.show(f"<title>T</title>{html}<p style='position: fixed; bottom: 0'>End", screenshot=False)
    assert "End" in seen.text
    assert "Secret" not in seen.text
    survey = await stage.tab.observe(whole=True, screenshot=False)
    assert survey.text == seen.text


async def test_the_tree_has_values_states_and_table_structure(stage):
    seen = await stage.show(
        """<title>Order</title><h1>Order <b>7</b></h1>
        <table><tr><th>Item<th>Note<th>Price<tr><td><a href=/k>Kettle</a><td><td>€<b>24</b>.90</table>
        <dl><dt>Status<dd>Shipped</dl>
        <p><label>Name <input value=Ada required></label>
        <p><label><input type=checkbox checked> Gift</label>
        <p><select aria-label=Size><option>S<option selected>M<option disabled>L</select>
        <p><button disabled>Pay</button> <button aria-expanded=false>More</button>"""
    )
    assert seen.text.splitlines() == [
        'title "Order"',
        'heading "Order 7"',
        "table",
        '  | "Item" | "Note" | "Price" |',
        '  | [1] link "Kettle" |  | "€24.90" |',
        '"Status": "Shipped"',
        '[2] textbox "Name" value="Ada" required',
        '[3] checkbox "Gift" checked',
        '[4] combobox "Size" value="M" options="S"|"M"',
        'button "Pay" disabled [5] button "More" collapsed',
    ]


@pytest.mark.parametrize(
    "html",
    **cases(
        title="<button title=Settings><svg width=16 height=16></svg></button>",
        svg_title="<span style='cursor: pointer'><svg width=16 height=16><title>Settings</title></svg></span>",
        inner_title="<a href=/><i title=Settings style='display: inline-block; width: 16px; height: 16px'></i></a>",
        icon_class="<button><i class='fa fa-solid fa-settings'></i></button>",
        sprite="<button><svg width=16 height=16><use href='#icon-settings'/></svg></button>",
        image="<a href=/><img alt=Settings width=16 height=16></a>",
        for_screen_readers="<button><span style='position: absolute; clip: rect(0 0 0 0)'>Settings</span></button>",
        labelled_by="<p id=l hidden>Settings</p><button aria-labelledby=l>⚙</button>",
    ),
)
async def test_an_icon_has_a_name(stage, html):
    await stage.show(html, screenshot=False)
    assert [name.lower() for name in stage.offered] == ["settings"]


BEHIND = "<a href=/ style='position: fixed; bottom: 20px'>Behind</a>"


@pytest.mark.parametrize(
    "html",
    **cases(
        banner=f"{BEHIND}<div style='position: fixed; inset: 80% 0 0; background: #eee'><button>Accept</button></div>",
        backdrop=f"{BEHIND}<div style='position: fixed; inset: 0; background: #0008'><button>Accept</button></div>",
        clear_backdrop=f"{BEHIND}<div style='position: fixed; inset: 0'><button>Accept</button></div>",
        dialog=f"{BEHIND}<dialog id=d><button>Accept</button></dialog><script>d.showModal()</script>",
        inert=f"<div inert>{BEHIND}</div><button>Accept</button>",
        framed_banner=f"{BEHIND}<iframe style='position: fixed; left: 0; bottom: 0' srcdoc='<button>Accept</button>'></iframe>",
        in_one_shadow_root=f"<div><template shadowrootmode=open>{BEHIND}"
        "<div style='position: fixed; inset: 80% 0 0; background: #eee'><button>Accept</button></div></template></div>",
        over_part_of_a_frame=f'<iframe width=900 height=690 srcdoc="{BEHIND}"></iframe>'
        "<div style='position: fixed; inset: 80% 0 0; background: #eee'><button>Accept</button></div>",
    ),
)
async def test_a_covered_control_is_not_offered_and_its_cover_is(stage, html):
    await stage.show(html, screenshot=False)
    assert stage.offered == ["Accept"]


async def test_plain_content_is_not_offered_as_clickable(stage):
    await stage.show(
        """<div id=app><div class=card><h2>Title</h2><p>Text</p></div><p class=menu>Words</p><span id=old>Old</span>
        <time id=when title=2027>Today</time></div><div hidden><a href=/>Unrelated</a></div><script>
        document.addEventListener("click", (event) => { if (!event.target.closest(".menu")) console.log("outside") });
        app.addEventListener("click", () => {}); app.style.minHeight = "100vh";
        when.addEventListener("mouseenter", () => {});
        const handle = () => {}; old.addEventListener("click", handle); old.removeEventListener("click", handle);
        </script>"""
    )
    assert stage.offered == []


async def test_the_same_page_gives_the_same_ids_wherever_the_pointer_was(stage):
    url = stage.serve(
        """<style>nav ul { display: none } nav:hover ul { display: block }</style>
        <nav><a href=#a>Menu</a><ul><li><a href=#b>Inner</a></ul></nav><iframe srcdoc='<button>Framed</button>'></iframe>
        <script>document.write(`<button id="r${Math.random()}">Last</button>`)</script>"""
    )
    first = await stage.open(url)
    assert stage.offered == ["Menu", "Framed", "Last"]
    assert [node.id for node in first.page.nodes if node.id] == [1, 2, 3]
    await stage.hover("Menu")
    assert "Inner" in stage.offered
    again = await stage.open(url)
    assert again.page.nodes == first.page.nodes


async def test_observing_and_marking_leave_the_page_as_it_was(stage):
    await stage.show(
        """<input autofocus value=abc><a href=/>Link</a><iframe srcdoc='<button>In</button>'></iframe>
        <p style='height: 3000px'></p><button>Far</button><script>
        const log = [];
        addEventListener("load", () => setTimeout(() => {
          new MutationObserver((records) => log.push(records[0].type))
            .observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
          for (const type of ["scroll", "focusout", "resize", "mouseover", "selectionchange"]) addEventListener(type, () => log.push(type), true);
        }, 100));
        </script>"""
    )
    state = "[document.documentElement.outerHTML, Object.keys(window).join(), scrollY, log]"
    before = await stage.page.evaluate(state)
    seen = await stage.tab.observe(whole=True)
    marked = seen.marked()
    assert await stage.page.evaluate(state) == before
    assert before[-1] == []
    box = stage.node("Link").box
    red, green, _ = Image.open(BytesIO(marked)).getpixel((box.x + box.width // 2, box.y + box.height + 1))
    assert red > green + 60
    assert Image.open(BytesIO(seen.screenshot)).size == (1280, 720)


async def test_a_survey_lists_what_scrolling_could_show_and_numbers_only_the_view(stage):
    seen = await stage.show("<a href=#a>Near</a><p style='height: 3000px'></p><a href=#b>Far</a>", whole=True)
    near, far = (node for node in seen.page.nodes if node.control)
    assert (near.id, near.in_view, far.id, far.in_view) == (1, True, 0, False)
    assert "Far" not in seen.text
    await stage.tab.reveal(far)
    assert '[1] link "Far"' in (await stage.tab.observe()).text


@pytest.mark.parametrize("whole", [False, True])
async def test_fifty_thousand_nodes_give_a_bounded_observation(stage, whole):
    rows = "".join(
        f"<div><a href=/{n}>Item {n}</a> <span>a</span> <span>b</span> <i>c</i></div>" for n in range(10_000)
    )
    seen = await stage.show(f"{rows}<button style='position: fixed; top: 0; right: 0'>Help</button>", whole=whole)
    assert {"Item 0", "Item 30", "Help"} <= set(stage.offered)
    assert len(seen.page.nodes) < (7000 if whole else 200)


@pytest.mark.parametrize("html", **cases(words="lorem ipsum " * 420_000, one_line="<pre>" + "x" * 5_000_000))
async def test_five_megabytes_of_text_give_a_bounded_observation(stage, html):
    seen = await stage.show(f"<p>Start</p>{html}")
    assert '"Start"' in seen.text
    assert 1000 < len(seen.text) <= MOST_CHARACTERS
    assert seen.page.ByteSize() < 100_000


async def test_a_view_with_too_many_controls_is_cut_and_says_so(stage):
    seen = await stage.show("<body style='font-size: 5px'>" + "<a href=/>ab</a> " * 4000)
    assert len(seen.text) < MOST_CHARACTERS + 100
    assert "more in view than can be listed" in seen.text


@pytest.mark.parametrize("tags", [["div"], ["ul", "li"], ["span"]], ids="-".join)
async def test_text_that_fills_the_view_of_a_very_deep_document_is_all_there(stage, tags):
    seen = await stage.show(
        f"""<style>* {{ margin: 0; padding: 0; list-style: none }}</style><body><script>
        let parent = document.body;
        for (let n = 0; n < 600; n++) parent = parent.appendChild(document.createElement({tags}[n % {len(tags)}]));
        for (let n = 0; n < 100; n++) parent.appendChild(document.createElement("p")).append(`Line ${{n}}`);
        </script>"""
    )
    lines = [int(number) for number in re.findall(r"Line (\d+)", seen.text)]
    assert lines == list(range(len(lines)))
    assert 35 <= len(lines) <= 45


@pytest.mark.parametrize(
    ("text", "encoding", "direction"),
    [
        ("مرحبا بالعالم", "utf-8", "rtl"),
        ("می\u200cخواهم", "utf-8", "rtl"),
        ("שלום עולם", "windows-1255", "rtl"),
        ("日本語のページ", "shift_jis", "ltr"),
        ("中文页面", "gbk", "ltr"),
        ("Привет, мир", "windows-1251", "ltr"),
        ("Grüße 👩\u200d🍳", "utf-8", "ltr"),
    ],
)
async def test_other_scripts_and_legacy_charsets_stay_intact(stage, text, encoding, direction):
    html = f"<html dir={direction}><meta charset={encoding}><title>{text}</title><p>{text}</p><input aria-label=Field>"
    seen = await stage.show(Reply(html.encode(encoding), headers={"Content-Type": "text/html"}))
    assert seen.text.splitlines()[:2] == [f'title "{text}"', f'"{text}"']
    assert f'value="{text}"' in (await stage.type("Field", text)).text


async def test_half_a_surrogate_pair_does_not_spoil_the_observation(stage):
    seen = await stage.show(
        "<p id=p></p><a href=/ id=a></a><script>p.append('a\\ud83d'); a.append('\\udc00b')</script>"
    )
    assert '"a\ufffd"' in seen.text
    assert stage.offered == ["\ufffdb"]


@pytest.mark.parametrize(
    "reply",
    **cases(
        json=Reply('{"price": 24}', headers={"Content-Type": "application/json"}),
        text=Reply("price 24", headers={"Content-Type": "text/plain"}),
        sandboxed=Reply("<p>price 24", headers={"Content-Security-Policy": "sandbox"}),
        svg=Reply(
            '<svg xmlns="http://www.w3.org/2000/svg"><text y="20">price 24</text></svg>',
            headers={"Content-Type": "image/svg+xml"},
        ),
        frameset="<frameset cols='*'><frame src='data:text/html,price 24'></frameset>",
        sandboxed_frame="<iframe sandbox srcdoc='price 24'></iframe>",
        written_frame="<iframe id=f></iframe><script>const d = f.contentDocument; d.write('price 24'); d.close()</script>",
    ),
)
async def test_other_kinds_of_document_are_read(stage, reply):
    seen = await stage.show(reply)
    assert "price" in seen.text
    assert not seen.page.notes
