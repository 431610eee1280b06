import pytest

from siteweaver.browser import open_browsers
from tests.servers import PageServer


@pytest.fixture(scope="session")
async def browsers():
    async with open_browsers() as pool:
        yield pool


@pytest.fixture
def server():
    """A loopback site of the test's own, which records what it is asked."""
    with PageServer() as running:
        yield running
