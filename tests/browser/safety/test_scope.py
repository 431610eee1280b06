import pytest

from siteweaver.browser import guard
from siteweaver.browser import session as sessions
from siteweaver.errors import SiteError
from siteweaver.v1.site_pb2 import Scope, Site
from tests.browser.safety.rig import click, entered, javascript, load
from tests.servers import PageServer, Reply, redirect


async def test_no_way_of_navigating_leaves_the_site(web, other, tab):
    controls = {
        "Link": f"<a href={other.url}>Link</a>",
        "Redirect": "<a href=/hop>Redirect</a>",
        "Blank": f"<a href={other.url} target=_blank rel=noopener>Blank</a>",
        "Pop-up": "<button onclick=\"window.open('/hop')\">Pop-up</button>",
        "Script": f"<button onclick=\"location = '{other.url}'\">Script</button>",
        "Form": f"<form action={other.url}><button>Form</button></form>",
    }
    web.pages |= {
        "/a": " ".join(controls.values()),
        "/hop": redirect(other.url),
        "/meta": f"<meta http-equiv=refresh content='0;url={other.url}'>",
        "/header": Reply("<p>Wait", headers={"Refresh": f"0;url={other.url}"}),
    }
    seen = await tab.open(web.url + "a")
    for name in controls:
        seen = await click(tab, seen, name)
        assert ([one.reason for one in seen.held], seen.url, seen.tabs) == (["scope"], web.url + "a", 1), name
    for url in [other.url, web.url + "hop", web.url + "meta", web.url + "header"]:
        seen = await load(tab, url, lambda seen: seen.held)
        assert seen.url.startswith(web.url)
    assert other.asked == []


async def test_only_http_and_https_are_opened(web, tab, tmp_path):
    (file := tmp_path / "private.html").write_text("Private")
    web.pages |= {"/a": f"<a href={file.as_uri()}>File</a> <a href=/hop>Hop</a>", "/hop": redirect(file.as_uri())}
    seen = await tab.open(web.url + "a")
    for url in [file.as_uri(), "chrome://version", "data:text/html,x", "javascript:1", f"view-source:{web.url}"]:
        seen = await tab.step(f"goto [{url}]")
        assert "Only http" in seen.error
    seen = await click(tab, seen, "File")
    assert seen.url == web.url + "a" and "Private" not in (await click(tab, seen, "Hop")).text


async def test_allow_and_block(browsers, server, other, sockets):
    server.pages["/"] = f"""<a href={other.url}help/1>Help</a><img src=/billing/a.png>
        <script>fetch("/billing/b"); new WebSocket("{sockets.url}")</script>"""
    site = Site(url=server.url, scope=Scope(allow=[other.url + "help/*"], block=["*/billing/*", "*/live"]))
    async with entered(browsers, site) as session, session.tab() as tab:
        seen = await load(tab, server.url, lambda seen: len(seen.held) == 3)
        assert (await click(tab, seen, "Help")).url == other.url + "help/1"
        for url in [other.url + "shop", other.url + "help/billing/1", server.url + "billing/c"]:
            assert (await tab.step(f"goto [{url}]")).request.reason == "scope"
    assert set(server.targets + other.targets) - {"/favicon.ico"} == {"/", "/help/1"} and sockets.connections == []


async def test_a_start_page_that_leaves_the_site_says_so(browsers, server, other):
    server.pages["/"] = redirect(other.url)
    with pytest.raises(SiteError, match=r"\[scope\] allow"):
        await browsers.session(Site(url=server.url))
    assert other.asked == []


async def test_a_public_site_cannot_reach_a_private_address(browsers, server, other, sockets, monkeypatch):
    async def resolve(host):
        return host == "127.0.0.1"

    for module in (guard, sessions):
        monkeypatch.setattr(module, "resolves_to_public", resolve)
    private, socket = (url.replace("127.0.0.1", "localhost") for url in (other.url, sockets.url))
    with PageServer({"*": "Fine"}) as public:
        server.pages |= {
            "/": "<h1>Start</h1>",
            "/hop": redirect(private + "redirect"),
            "/worker.js": javascript(f"fetch('{private}worker'); new WebSocket('{socket}-worker')"),
            "/a": f"""<img src={private}a.png><iframe src={private}frame></iframe><img src=/hop>
            <img src={public.url}b.png>
            <script src={private}a.js></script><link rel=stylesheet href={private}a.css><script>
            fetch("{private}fetch"); new WebSocket("{socket}"); new WebSocket("{sockets.url}-fine");
            new Worker("/worker.js")
            </script>""",
        }
        async with entered(browsers, Site(url=server.url)) as session, session.tab() as tab:
            seen = await load(tab, server.url + "a", lambda seen: len(seen.held) == 9 and sockets.connections)
    assert {one.reason for one in seen.held} == {"private"} and not seen.page.broken
    assert other.asked == [] and sockets.connections == ["/live-fine"] and public.targets == ["/b.png"]
