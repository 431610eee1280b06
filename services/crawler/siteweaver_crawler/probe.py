"""What `doctor` tries, in the order in which a run would need it."""

import json
from collections import deque
from collections.abc import AsyncIterator

from siteweaver.browser import Browsers, Seen, Session
from siteweaver.errors import BadInputError, BrowserError, LoginError, SiteError
from siteweaver.pages.addresses import canonical
from siteweaver.pages.layout import is_furniture
from siteweaver.pages.outline import outline
from siteweaver.v1.crawler_pb2 import Finding
from siteweaver.v1.site_pb2 import Site

_MOST_PAGES = 16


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
            yield _held_reads(site, pages)
    except (BrowserError, SiteError, LoginError, BadInputError) as error:
        subjects = {BrowserError: "browser", SiteError: "site", LoginError: "login", BadInputError: "settings"}
        yield Finding(subject=subjects[type(error)], ok=False, detail=str(error))


async def _first_pages(session: Session) -> list[Seen]:
    """The start page and its nearest neighbours: each entry of its menus, and one link of each list."""
    pages: list[Seen] = []
    waiting, known = deque([session.site.url]), {canonical(session.site.url)}
    async with session.tab() as tab:
        while waiting and len(pages) < _MOST_PAGES:
            pages.append(await tab.open(waiting.popleft(), whole=True, screenshot=False))
            links = [branch for branch in outline(pages[-1].page.nodes).walk() if branch.role == "link"]
            sampled = {link.node.href if is_furniture(link) else link.node.slot: link.node.href for link in links}
            for url in sampled.values():
                if canonical(url) not in known and not session.guard.verdict(url):
                    known.add(canonical(url))
                    waiting.append(url)
    return pages


def _held_reads(site: Site, pages: list[Seen]) -> Finding:
    broken = [seen for seen in pages if seen.page.broken]
    if not broken:
        return Finding(subject="requests", ok=True, detail=f"{len(pages)} pages load whole with writes held")
    return Finding(subject="requests", ok=False, detail=broken_advice(site, broken))


def broken_advice(site: Site, broken: list[Seen]) -> str:
    """Says which lines of site.toml would let these pages load whole."""
    patterns = sorted({held.allow for seen in broken for held in seen.held if held.allow})
    if not patterns:
        held = "; ".join(f"{one.method} {one.url} ({one.sign})" for one in broken[0].held[:3])
        cause = held or " ".join(broken[0].page.notes)
        return f"{broken[0].url} did not load whole, and no allow line would safely mend that: {cause}"
    lines = "".join(f"\n    {json.dumps(one, ensure_ascii=False)}," for one in [*site.writes.allow, *patterns])
    return (
        f"{broken[0].url} needs requests that look like writes, so they were held. Put those that only read in "
        f"site.toml, and run `siteweaver doctor` again for the pages behind them:\n[writes]\nallow = [{lines}\n]"
    )
