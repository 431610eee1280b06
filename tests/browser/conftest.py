import pytest

from tests.browser.stage import staged


@pytest.fixture(scope="module")
async def stage(browsers):
    async with staged(browsers) as ready:
        yield ready
