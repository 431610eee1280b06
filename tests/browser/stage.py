"""One server, browser and tab for a module's tests, each of which shows a page of its own."""

import itertools
import time
from contextlib import asynccontextmanager

from siteweaver.v1.site_pb2 import Site
from tests.servers import PageServer, Reply


class Stage:
    def __init__(self, server, session, tab):
        self.server, self.session, self.tab = server, session, tab
        self.seen = None
        self._numbers = itertools.count()

    def serve(self, page):
        """The address of a new page."""
        path = f"p{next(self._numbers)}"
        self.server.pages["/" + path] = page
        return self.server.url + path

    def elsewhere(self, page):
        """The same, on another site, whose frames Chromium may keep in another process."""
        return self.serve(page).replace("127.0.0.1", "localhost")

    def slow(self, body, seconds, **headers):
        def answer(_):
            time.sleep(seconds)
            return Reply(body, headers=headers)

        return self.serve(answer)

    async def show(self, page, **options):
        return await self.open(self.serve(page), **options)

    async def open(self, url, **options):
        self.seen = await self.tab.open(url, **options)
        return self.seen

    async def step(self, action, **options):
        self.seen = await self.tab.step(action, **options)
        return self.seen

    def node(self, name):
        """The one control in view with this name."""
        found = [node for node in self.seen.page.nodes if node.id and node.name == name]
        assert len(found) == 1, f"{len(found)} controls named {name!r} in\n{self.seen.text}"
        return found[0]

    async def click(self, name):
        return await self.step(f"click [{self.node(name).id}]")

    async def hover(self, name):
        return await self.step(f"hover [{self.node(name).id}]")

    async def type(self, name, text, *, enter=False):
        return await self.step(f"type [{self.node(name).id}] [{text}] [{int(enter)}]")

    @property
    def offered(self):
        """The names of the controls that have ids."""
        return [node.name for node in self.seen.page.nodes if node.id]

    @property
    def page(self):
        """The Playwright page, to change or inspect it behind the tab's back."""
        return self.session.browser.contexts[-1].pages[-1]


@asynccontextmanager
async def staged(browsers):
    with PageServer({"/": "<h1>Start</h1>"}) as server:
        site = Site(url=server.url)
        site.scope.allow.append(server.url.replace("127.0.0.1", "localhost") + "*")
        session = await browsers.session(site)
        try:
            async with session.tab() as tab:
                yield Stage(server, session, tab)
        finally:
            await session.close()


def cases(**pages):
    """Arguments for `parametrize` that name each case."""
    return {"argvalues": list(pages.values()), "ids": list(pages)}
