import asyncio
import json
import stat

import pytest

from siteweaver.browser import login_by_hand
from siteweaver.browser import session as sessions
from siteweaver.errors import BadInputError, LoginError
from siteweaver.v1.site_pb2 import Login, Site
from tests.browser.safety.rig import LOGIN_FORM, MENU, PASSWORD, click, entered
from tests.servers import Reply, redirect

SEND = "fetch('/login', {method: 'POST', body: new URLSearchParams({user: u.value, pw: p.value})})"
FORMS = {
    "beside other forms": f"""<form action=/search><input name=q placeholder=Search></form>
        <form method=post action=/register><input name=email type=email><input type=password name=a>
        <input type=password name=b><button>Join</button></form>{LOGIN_FORM}
        <form method=post action=/newsletter><input name=email type=email></form>""",
    "on two screens": """<form onsubmit="event.preventDefault();
        this.outerHTML = second.innerHTML.replace('?', user.value)">
        <input name=user></form><template id=second><form method=post action=/login>
        <input type=hidden name=user value=?>
        <input type=password name=pw></form></template>""",
    "by script with no form": f"""<input id=u placeholder=User><input id=p type=password>
        <button onclick="{SEND}.then(() => location = '/')">Sign in</button>""",
    "behind a link": f"""<a href=# onclick="document.forms[0].hidden = false">Log in</a>
        {LOGIN_FORM.replace("<form", "<form hidden")}""",
}


async def start_text(session):
    async with session.tab() as tab:
        return (await tab.open(session.site.url, screenshot=False)).text


@pytest.mark.parametrize("form", FORMS)
async def test_logs_in_and_sends_nothing_else(browsers, server, accounts, form):
    server.pages["/form"] = FORMS[form]
    server.pages["/"] = accounts.private("<h1>Welcome</h1><script>fetch('/inbox/clear', {method: 'POST'})</script>")
    async with entered(browsers, accounts.site()) as session:
        assert "Welcome" in await start_text(session)
    assert [asked.path for asked in server.writes] == ["/login"]


async def test_logs_in_through_an_identity_provider(browsers, server, other, accounts):
    other.pages |= {
        "/start": LOGIN_FORM.replace("/login", "/check"),
        "/check": lambda asked: (
            f"""<form method=post action={server.url}acs><input type=hidden name=answer
            value={asked.form["pw"] == PASSWORD}></form><script>document.forms[0].submit()</script>"""
        ),
    }
    server.pages["/login"] = redirect(other.url + "start")
    server.pages["/acs"] = lambda asked: asked.form["answer"] == "True" and redirect("/", **accounts.issue())
    async with entered(browsers, accounts.site()) as session, session.tab() as tab:
        assert "Welcome" in (await tab.open(server.url)).text
        accounts.sessions.clear()
        server.pages["*"] = lambda asked: "Welcome" if accounts.token(asked) else redirect(other.url + "authorize")
        assert "Welcome" in (await tab.open(server.url + "orders")).text and accounts.logins == 2


async def test_a_token_in_storage_is_carried_kept_secret_and_renewed(browsers, server, accounts):
    server.pages["/"] = f"""<script>const send = () => {SEND}.then(() => {{
        localStorage.token = sessionStorage.auth = "k9Xw2mQ7vLp4Zr8T"; location.reload() }});
        document.write(localStorage.token && sessionStorage.auth
          ? `Welcome ${{localStorage.token}} <button onclick="localStorage.clear(); location.reload()">Tschüss</button>`
          : `<form onsubmit="send(); return false">
            <input id=u name=user><input id=p type=password><button>Go</button></form>`)
        </script>"""
    site = Site(url=server.url, login=Login(username="ann", password_env="SITE_PASSWORD"))
    async with entered(browsers, site) as session, session.tab() as tab:
        seen = await click(tab, await tab.open(server.url), "Tschüss")
        assert "renewed" in seen.error and "Welcome REDACTED" in seen.text


PUBLIC = f"{MENU}<h1>Shop</h1>"
REFUSALS = {
    "the form again": (f"<p role=alert>No such user</p>{LOGIN_FORM}", None),
    "a status": (Reply("Nein", 403), None),
    "a page with no form": ("<p>Nie.</p>", None),
    "no form, and a public start page": (Reply("Nie.", headers={"Set-Cookie": "tries=1"}), PUBLIC),
    "the start page, with a login link": (
        redirect("/", **{"Set-Cookie": "tries=1"}),
        PUBLIC + "<a href=/login>Log in</a>",
    ),
}


@pytest.mark.parametrize("answer", REFUSALS)
async def test_a_wrong_password_is_an_error(browsers, server, accounts, monkeypatch, answer):
    monkeypatch.setenv("SITE_PASSWORD", "not the password")
    accounts.refusal, start = REFUSALS[answer]
    if start:
        server.pages["/"] = start
    with pytest.raises(LoginError, match=r"\$SITE_PASSWORD") as raised:
        await browsers.session(accounts.site())
    assert "not the password" not in str(raised.value) and len(server.writes) == 1


async def test_a_second_factor_points_to_logging_in_by_hand(browsers, server, accounts):
    server.pages["/login"] = lambda asked: "<input autocomplete=one-time-code>" if asked.body else LOGIN_FORM
    with pytest.raises(LoginError, match="siteweaver login"):
        await browsers.session(accounts.site())


async def test_a_missing_password_names_its_variable(browsers, accounts, monkeypatch):
    monkeypatch.delenv("SITE_PASSWORD")
    with pytest.raises(BadInputError, match="SITE_PASSWORD"):
        await browsers.session(accounts.site())


async def test_an_expired_login_is_renewed_and_no_control_is_blamed(browsers, server, accounts):
    server.pages["/stock"] = accounts.private(MENU + "<label>PIN <input type=password></label>")
    async with entered(browsers, accounts.site()) as session, session.tab() as tab:
        # Neither a password field nor a visit to the login page is a lost login, nor hides one later.
        await tab.open(server.url + "login")
        seen = await tab.open(server.url + "stock")
        assert accounts.logins == 1
        accounts.sessions.clear()
        seen = await click(tab, seen, "Orders")
        assert "renewed" in seen.error and "Welcome" in seen.text
        assert (await click(tab, seen, "Orders")).url == server.url + "orders"
        server.pages["/late"] = lambda asked: MENU if accounts.token(asked) else redirect("/login")
        accounts.sessions.clear()
        assert (await tab.open(server.url + "late")).url == server.url + "late" and accounts.logins == 3


async def test_an_unmarked_logout_is_never_used_again(browsers, server, accounts):
    farewells = {
        "One": redirect("/login"),
        "Two": "<p>Do widzenia</p>",
        "Three": Reply(MENU, headers={"Set-Cookie": "sid=; Max-Age=0; Path=/"}),
    }
    server.pages["/"] = accounts.private(MENU + " ".join(f"<a href=/{name}>{name}</a>" for name in farewells))
    for name, page in farewells.items():
        server.pages[f"/{name}"] = lambda _, page=page: accounts.sessions.clear() or page
    async with entered(browsers, accounts.site()) as session, session.tab() as tab:
        seen = await tab.open(server.url)
        for name in farewells:
            seen = await click(tab, seen, name)
            assert "renewed" in seen.error, name
            assert "log out" in (await click(tab, seen, name)).error
            seen = await tab.step(f"goto [/{name}]")
            assert seen.request.reason == "logout" and server.targets.count(f"/{name}") == 1
        assert not (await tab.step("press [End]")).error


async def test_a_login_by_hand_is_saved_used_and_found_expired(browsers, server, accounts, tmp_path, monkeypatch):
    launch = sessions.launch
    monkeypatch.setattr(sessions, "launch", lambda playwright, site, windowed: launch(playwright, site))
    # The page plays the person, with a second factor that no rule would take for part of a login.
    server.pages["/form"] = "<script>fetch('/step2', {method: 'POST'}).then(() => location = '/')</script>"
    server.pages["/step2"] = lambda _: Reply(headers=accounts.issue())

    async def person():
        async with asyncio.timeout(15):
            while "/" not in server.targets:
                await asyncio.sleep(0.02)

    await login_by_hand(accounts.site(), path := tmp_path / "state.json", person)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600 and json.loads(path.read_text())["cookies"]
    async with entered(browsers, Site(url=server.url, login=Login(storage_state=str(path)))) as session:
        assert "Welcome" in await start_text(session)
        accounts.sessions.clear()
        server.pages["/form"] = LOGIN_FORM
        with pytest.raises(LoginError, match="expired"):
            await start_text(session)
        path.write_text("[]")
        with pytest.raises(BadInputError, match="not a saved login"):
            await session.log_in()
