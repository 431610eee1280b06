import pytest
import stamina

from siteweaver.browser import open_browsers
from tests.servers import PageServer
from tests.teacher_gateway.scripted import KEY, ScriptedTeacher


@pytest.fixture(scope="session")
async def browsers():
    async with open_browsers() as pool:
        yield pool


@pytest.fixture
def server():
    """A loopback site of the test's own, which records what it is asked."""
    with PageServer() as running:
        yield running


@pytest.fixture
def teacher(monkeypatch):
    """A scripted model on loopback. Retries in this process do not wait."""
    monkeypatch.setenv("TEACHER_KEY", KEY)
    with ScriptedTeacher() as running, stamina.set_testing(True, attempts=100, cap=True):
        yield running
