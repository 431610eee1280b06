from contextlib import ExitStack

import pytest

from tests.shop import Shop


@pytest.fixture(scope="package")
def shop(tmp_path_factory):
    """The demo shop, and a small run on it."""
    shop = Shop(tmp_path_factory.mktemp("exports"))
    with ExitStack() as stack:
        shop.serve(stack)
        shop.keep_to_a_corner()
        shop.run("run", "site.toml", "--out", "out", "--max-states", "6", "--max-tasks", "6")
        yield shop
