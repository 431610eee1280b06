"""Tasks proposed for a small tracker, which has the traps that real ones have."""

import pytest

from siteweaver.observations import load_page
from siteweaver.runtime import FolderStore, embedded
from siteweaver.v1.crawler_pb2 import CrawlRequest
from siteweaver.v1.map_pb2 import SiteMap
from siteweaver.v1.site_pb2 import Site
from siteweaver_crawler.service import Crawler
from siteweaver_proposer.rules.propose import candidates
from siteweaver_proposer.rules.selection import select
from siteweaver_proposer.rules.views import Views
from tests.servers import PageServer

TITLES = ["Broken hinge", "Loose wire", "Cracked lens", "Stuck valve", "Worn belt", "Dim lamp", "Noisy fan"]
MENU = '<nav><a href="/issues">Issues</a> <a href="/shop">Магазин</a> <a href="/blog">Блог</a></nav>'


def tracker(asked):
    section, _, rest = asked.path.strip("/").partition("/")
    if section in ("shop", "blog"):
        return f'{MENU}<main><h1>{asked.path}</h1><a href="/{section}/prefs">Настройки</a></main>'
    if section == "issues" and rest:
        return f"""{MENU}<main><h1>{TITLES[int(rest) - 10]}</h1><dl><dt>Severity<dd>Grade {rest}<dt>Team<dd>Works</dl>
            <div><form method="post" action="/project/star"><button>Star</button></form></div>
            <section><form method="post" action="/issues/{rest}/watch"><button>Watch</button></form></section></main>"""
    if section == "issues":
        rows = "".join(f'<li><a href="/issues/{n}">{title}</a><p>Logged</p>' for n, title in enumerate(TITLES, 10))
        models = '<select name="model" aria-label="Model"><option>Any<option>Pump 14<option>Pump 15</select>'
        return f"{MENU}<main><h1>Issues</h1><form>{models}<button>Apply</button></form><ul>{rows}</ul></main>"
    return f"{MENU}<main><h1>Home</h1></main>"


async def candidates_of(site, folder):
    with PageServer({"*": site}) as server:
        async with embedded(FolderStore(folder), {}) as runtime:
            store, request = runtime.context.store(""), CrawlRequest(site=Site(url=server.url), max_states=40)
            site_map = await store.get_message((await Crawler(runtime.context).Crawl(request)).map, SiteMap)
            pages = [await load_page(store, state.observation) for state in site_map.states]
    return list(candidates(Views(site_map, pages)))


@pytest.fixture(scope="module")
async def found(tmp_path_factory):
    return await candidates_of(tracker, tmp_path_factory.mktemp("map"))


def texts(found):
    return {one.text for one in found}


def test_items_that_were_never_opened_are_asked_about(found):
    assert {f"What is the severity of the issue “{title}”?" for title in TITLES} <= texts(found)


def test_a_fact_that_is_the_same_for_every_item_is_not_asked(found):
    assert not [text for text in texts(found) if "team" in text]


def test_a_write_is_proposed_only_for_the_item_that_it_changes(found):
    assert {one.text.split()[0] for one in found if one.kind == "write"} == {"Watch"}


def test_a_number_in_a_filters_value_is_kept(found):
    assert {one.text.rpartition("“")[2] for one in found if one.kind == "filter"} == {"Pump 14”.", "Pump 15”."}


async def test_a_section_of_a_list_is_a_filter(tmp_path):
    def news(asked):
        links = " ".join(f'<a href="/?section={name.lower()}">{name}</a>' for name in ("Tools", "Lights"))
        titles = {"tools": TITLES[:3], "lights": TITLES[3:]}.get(asked.query.get("section"), TITLES)
        rows = "".join(f'<li><a href="/issues/{TITLES.index(title) + 10}">{title}</a><p>Logged</p>' for title in titles)
        return f"<main><h1>News</h1><p>{links}</p><ul>{rows}</ul></main>" if asked.path == "/" else "<h1>Story</h1>"

    assert [one for one in await candidates_of(news, tmp_path) if one.kind == "filter" and "“Tools”" in one.text]


def test_two_pages_of_one_name_are_told_apart_by_their_sections(found):
    endings = {text.rpartition(" under ")[2] for text in texts(found) if "Настройки" in text}
    assert endings == {"“Магазин”.", "“Блог”."}


def test_a_second_round_repeats_nothing_of_the_first(found):
    first = select(found, 6, [])
    second = select(found, 6, first)

    assert [task.text for task in first] == [task.text for task in select(found, 6, [])]
    assert len({task.id for task in first + second}) == 12


async def test_an_entry_of_a_sidebar_is_not_said_to_be_in_the_page_that_shows_it(tmp_path):
    names = {f"/category/{n}": name for n, name in enumerate(["Audio", "Kitchen", "Lighting", "Outdoors"], 11)}
    sidebar = "".join(f'<li><a href="{path}">{name}</a>' for path, name in names.items())

    def shop(asked):
        if asked.path == "/":
            return '<nav><a href="/office">Office</a></nav><main><h1>Welcome</h1></main>'
        return f"<aside><ul>{sidebar}</ul></aside><main><h1>{names.get(asked.path, 'Office')}</h1></main>"

    about_audio = [text for text in texts(await candidates_of(shop, tmp_path)) if "Audio" in text]
    assert about_audio
    assert not [text for text in about_audio if "Office" in text]


async def test_a_tab_of_an_unvisited_item_has_that_items_address_although_its_page_adds_a_parameter(tmp_path):
    def board(asked):
        if asked.path == "/":
            cards = (f'<li><a href="/projects/{n}/data">{title}</a><p>Open' for n, title in enumerate(TITLES))
            return f"<main><h1>Projects</h1><ul>{''.join(cards)}</ul></main>"
        _, _, number, tab = asked.path.split("/")
        if tab == "settings":
            return "<main><h1>Settings</h1><form><label>Colour <input></label></form></main>"
        return f"""<main><h1>{TITLES[int(number)]}</h1><p>Tasks: 5 / {number}</p>
            <a href="/projects/{number}/settings">Settings</a></main>
            <script>history.replaceState(0, "", "?view={number}")</script>"""

    found = await candidates_of(board, tmp_path)
    ways = {(one.place.legs[0].label, one.place.legs[-1].href.split("/")[-2]) for one in found if one.place.tail}
    assert ways == {(title, str(number)) for number, title in enumerate(TITLES)}
    assert f"What is given as “Tasks” for the project “{TITLES[0]}”?" in texts(found)
