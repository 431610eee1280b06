"""A seeded random walk in a guarded tab: the baseline that a crawl must beat."""

import random

from real_sites import RealSite
from routes import local

import siteweaver
from siteweaver.browser import Seen
from siteweaver.browser.scope import is_own

_WEIGHTS = {"click": 75, "scroll [down]": 12, "scroll [up]": 3, "go_back": 7, "start": 3}


def _choose(real: RealSite, seen: Seen, chance: random.Random) -> str:
    """Steps that plainly lead nowhere are not offered, so that the baseline is no straw man."""
    controls = [n for n in seen.page.nodes if n.id and (not n.href.startswith("http") or is_own(real.site, n.href))]
    possible = {"click": controls, "scroll [down]": seen.page.below, "scroll [up]": seen.page.above}
    weights = [weight * bool(possible.get(name, True)) for name, weight in _WEIGHTS.items()]
    name = chance.choices(list(_WEIGHTS), weights)[0] if is_own(real.site, seen.url) else "start"
    if name == "click":
        return f"click [{chance.choice(controls).id}]"
    return f"goto [{real.site.url}]" if name == "start" else name


async def walk(real: RealSite, steps: int, seed: str) -> list[str]:
    """The address after each browser step, from the start page. Empty where the tab shows no page of the site."""
    chance, addresses = random.Random(seed), []
    async with siteweaver.browse(real.site) as tab:
        seen = await tab.observe(screenshot=False)
        while True:
            addresses.append(local(seen.url) if is_own(real.site, seen.url) else "")
            if len(addresses) >= steps:
                return addresses
            await tab.act(_choose(real, seen, chance))
            seen = await tab.observe(screenshot=False)
