import pytest

from siteweaver.runtime import FolderStore, embedded
from siteweaver.v1.crawler_pb2 import CrawlRequest
from siteweaver.v1.map_pb2 import SiteMap
from siteweaver.v1.site_pb2 import Site
from siteweaver_crawler.service import Crawler


@pytest.fixture
def crawl(tmp_path):
    """Maps a site. A second call goes on from the first one's checkpoint."""

    async def run(site, max_states=200, **options):
        site = Site(url=site) if isinstance(site, str) else site
        async with embedded(FolderStore(tmp_path), {}) as runtime:
            request = CrawlRequest(site=site, max_states=max_states, **options)
            response = await Crawler(runtime.context).Crawl(request)
            return await runtime.context.store("").get_message(response.map, SiteMap)

    return run
