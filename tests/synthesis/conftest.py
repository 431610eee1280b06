import pytest

from siteweaver import demo
from siteweaver.v1.site_pb2 import Login, Site
from tests.synthesis.stage import staged


@pytest.fixture(scope="package")
def shop():
    """The demo shop's site record, and its content."""
    app = demo.create_app()
    with demo.serve(app=app) as url, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHOP_PASSWORD", demo.PASSWORD)
        login = Login(url=f"{url}login", username=demo.USERNAME, password_env="SHOP_PASSWORD")
        yield Site(url=url, login=login), app.state.shop


@pytest.fixture(scope="package")
async def stage(shop, tmp_path_factory):
    async with staged(shop[0], tmp_path_factory.mktemp("run")) as running:
        yield running
