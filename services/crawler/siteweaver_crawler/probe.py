"""What `doctor` tries, in the order in which a run would need it."""

import json
from collections.abc import AsyncIterator

from siteweaver.browser import Browsers, Seen, Session
from siteweaver.errors import BadInputError, BrowserError, LoginError, SiteError
from siteweaver.pages.addresses import canonical
from siteweaver.pages.layout import is_furniture
from siteweaver.pages.outline import outline
from siteweaver.v1.crawler_pb2 import Finding
from siteweaver.v1.site_pb2 import Site

_MOST_PAGES = 8


async def probe(browsers: Browsers, site: Site | None) -> AsyncIterator[Finding]:
    """Findings, up to the first failure."""
    try:
        yield Finding(subject="browser", ok=True, detail=f"Chromium {await browsers.version()}")
        if site:
            session = await browsers.session(site)
            pages = await _first_pages(session)
            yield Finding(subject="site", ok=True, detail=f"{pages[0].url} answers: “{pages[0].page.title}”")
            if site.HasField("login"):
                yield Finding(
                    subject="login", ok=True, detail=f"Logged in with {site.login.username or 'the saved state'}"
                )
            yield _held_reads(pages)
    except (BrowserError, SiteError, LoginError, BadInputError) as error:
        subjects = {BrowserError: "browser", SiteError: "site", LoginError: "login", BadInputError: "settings"}
        yield Finding(subject=subjects[type(error)], ok=False, detail=str(error))


async def _first_pages(session: Session) -> list[Seen]:
    """The start page, and a few that its menus lead to."""
    async with session.tab() as tab:
        pages = [await tab.open(session.site.url, whole=True, screenshot=False)]
        links = [branch for branch in outline(pages[0].page.nodes).walk() if branch.role == "link"]
        urls = {
            canonical(link.node.href): link.node.href for link in sorted(links, key=lambda one: not is_furniture(one))
        }
        urls.pop(canonical(pages[0].url), None)
        for url in [url for url in urls.values() if not session.guard.verdict(url)][:_MOST_PAGES]:
            pages.append(await tab.open(url, screenshot=False))
    return pages


def _held_reads(pages: list[Seen]) -> Finding:
    broken = [seen for seen in pages if seen.page.broken]
    if not broken:
        return Finding(subject="requests", ok=True, detail=f"{len(pages)} pages load whole with writes held")
    return Finding(subject="requests", ok=False, detail=broken_advice(broken))


def broken_advice(broken: list[Seen]) -> str:
    """Says which lines of site.toml would let these pages load whole."""
    patterns = sorted({held.allow for seen in broken for held in seen.held if held.allow})
    lines = "".join(f"\n    {json.dumps(pattern, ensure_ascii=False)}," for pattern in patterns)
    return (
        f"{broken[0].url} needs requests that look like writes, so they were held. "
        f"Add those that only read to site.toml:\n[writes]\nallow = [{lines}\n]"
    )
