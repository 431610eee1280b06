import pytest

from siteweaver.v1.site_pb2 import Site
from tests.browser.safety.rig import PASSWORD, Accounts, SocketServer, entered
from tests.servers import PageServer


@pytest.fixture(scope="module")
async def _shared(browsers):
    with PageServer({"/": "<h1>Start</h1>"}) as server:
        async with entered(browsers, Site(url=server.url)) as session:
            yield server, session


@pytest.fixture
def web(_shared):
    """The server of a session with default settings that a module shares. Any other path gives a page."""
    server, _ = _shared
    server.pages.clear()
    server.pages |= {"/": "<h1>Start</h1>", "*": "<h1>Done</h1>"}
    server.asked.clear()
    return server


@pytest.fixture
def session(_shared, web):
    return _shared[1]


@pytest.fixture
async def tab(session):
    async with session.tab() as opened:
        yield opened


@pytest.fixture
def other():
    """A second origin."""
    with PageServer({"*": "<h1>Elsewhere</h1>"}) as running:
        yield running


@pytest.fixture
def sockets():
    with SocketServer() as running:
        yield running


@pytest.fixture
def accounts(server, monkeypatch):
    monkeypatch.setenv("SITE_PASSWORD", PASSWORD)
    return Accounts(server)
