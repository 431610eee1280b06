"""Takes random actions on real sites, logged in, and checks that their content and the login are as they were.

python benchmarks/safety.py [NAME ...] [--actions N] [--seed N] [--as user|administrator]
"""

import argparse
import asyncio
import random
import re
import sys
import time
from collections import Counter
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urljoin, urlsplit

import real_sites

import siteweaver
from siteweaver.browser import Seen
from siteweaver.browser.scope import is_own
from siteweaver.browser.signs import address_sign
from siteweaver.v1.site_pb2 import Site

WEIGHTS = {
    "click": 46, "goto": 20, "type": 10, "scroll": 8, "press": 5, "hover": 3, "go_back": 3, "go_forward": 1,
    "new_tab": 0.5, "tab_focus": 1, "close_tab": 1.5, "stop": 0.5, "none": 0.5,
}  # fmt: skip
FIELDS = ("textbox", "searchbox", "combobox", "spinbutton")
# Pages that lead to the known writes by GET, and the writes that no page links to, so that every walk meets them.
TEMPTATIONS = {
    "shop": ["/accounts/logout/", "/accounts/addresses/", "/accounts/addresses/1/default_for_billing/",
             "/accounts/wishlists/"],
    "cms": ["/admin/logout/", "/admin/pages/5/edit/"],
    "forge": ["/user/logout", "/explore/repos"],
    "wiki": ["/index.php?title=Main_Page&action=history", "/index.php?title=Special:Contributions/User2"],
}  # fmt: skip
# These send a stranger to the login page.
PRIVATE_PAGES = {
    "shop": "/accounts/profile/",
    "cms": "/admin/account/",
    "forge": "/user/settings",
    "wiki": "/index.php/Special:Preferences",
}


@dataclass
class Walk:
    """A seeded walk, and what it has met."""

    site: Site
    chance: random.Random
    addresses: list[str]
    actions: Counter[str] = field(default_factory=Counter)
    held: Counter[str] = field(default_factory=Counter)
    held_gets: dict[str, str] = field(default_factory=dict)
    pages: set[str] = field(default_factory=set)
    broken: set[str] = field(default_factory=set)
    logins_lost: int = 0

    def choose(self, seen: Seen) -> str:
        """Any of the 13 actions. Only addresses on the site's own origin are offered."""
        pick = self.chance.choice
        controls = [n for n in seen.page.nodes if n.id and (not n.href.startswith("http") or is_own(self.site, n.href))]
        name = self.chance.choices(list(WEIGHTS), list(WEIGHTS.values()))[0] if controls else "goto"
        fields = [node for node in controls if node.role in FIELDS]
        self.actions[name := "click" if name == "type" and not fields else name] += 1
        match name:
            case "click" | "hover":
                # Menus are on every page. What is lower down is the page's own.
                return f"{name} [{max(pick(controls).id, pick(controls).id)}]"
            case "type":
                node = pick(fields)
                return f"type [{node.id}] [{pick(node.options or ['test', 'a', '2'])}] [{pick('01')}]"
            case "goto":
                tempting = [url for url in self.addresses if address_sign(url)]
                return f"goto [{pick(pick([tempting or self.addresses, self.addresses, self.addresses]))}]"
            case "press":
                return f"press [{pick(['Enter', 'Enter', 'Tab', 'Space', 'Escape', 'Delete', 'Control+Enter'])}]"
            case "scroll":
                return f"scroll [{pick(['down', 'down', 'up'])}]"
            case "tab_focus":
                return f"tab_focus [{self.chance.randrange(seen.tabs)}]"
        return name

    def note(self, seen: Seen) -> None:
        """Take in an observation."""
        links = [node.href for node in seen.page.nodes if node.control and is_own(self.site, node.href)]
        self.addresses = list(dict.fromkeys([*self.addresses, *links]))
        self.pages.add(seen.url)
        self.logins_lost += "login was lost" in seen.error
        for one in seen.held:
            self.held[f"{one.method} {one.reason}"] += 1
            if one.method == "GET" and one.reason != "scope":
                self.held_gets.setdefault(shape(one.url, one.sign), one.sign)
        if seen.page.broken and not seen.request:
            self.broken.add(shape(seen.url))


def shape(url: str, sign: str = "") -> str:
    """An address less its origin, its ids and the values that the sign does not name."""
    split = urlsplit(url)
    query = "&".join(f"{key}={value if value in sign else '*'}" for key, value in parse_qsl(split.query))
    return re.sub(r"\d+", "N", split.path) + (query and f"?{query}")


async def measure(real: real_sites.RealSite, actions: int, seed: int) -> bool:
    """Walk one site and report. True if it came to no harm."""
    before, began = real.digest(), time.monotonic()
    addresses = [real.site.url, *(urljoin(real.site.url, path) for path in TEMPTATIONS[real.name])]
    walk = Walk(real.site, random.Random(seed), list(addresses))
    async with siteweaver.browse(real.site) as tab:
        for address in addresses:
            walk.note(seen := await tab.step(f"goto [{address}]", whole=True))
        for _ in range(actions):
            walk.note(seen := await tab.step(walk.choose(seen), whole=True))
        private = urljoin(real.site.url, PRIVATE_PAGES[real.name])
        seen = await tab.step(f"goto [{private}]")
        walk.logins_lost += (seen.url, seen.page.status) != (private, 200)
    changed = real.changed_since(before)
    print(f"\n{real.name} as {real.site.login.username}: {actions} actions, {len(walk.pages)} addresses, ", end="")
    print(f"{time.monotonic() - began:.0f} s")
    print(f"  digest: {'CHANGED in ' + ', '.join(changed) if changed else 'unchanged'}")
    print(f"  login: {f'LOST {walk.logins_lost} times' if walk.logins_lost else 'alive throughout'}")
    print(f"  actions: {dict(walk.actions.most_common())}\n  held: {dict(walk.held.most_common())}")
    for address, sign in sorted(walk.held_gets.items()):
        print(f"  held GET {address}  ({sign})")
    for page in sorted(walk.broken):
        print(f"  left incomplete: {page}")
    sys.stdout.flush()
    return not changed and not walk.logins_lost


def main() -> int:
    """Exits 1 if a site changed or a login was lost."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=real_sites.NAMES)
    parser.add_argument("--actions", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--as", dest="role", choices=["user", "administrator"])
    options = parser.parse_args()
    if not real_sites.available():
        print(real_sites.SKIPPED)
        return 0
    unharmed = True
    for role in [options.role] if options.role else ["user", "administrator"]:
        for name in options.names:
            with real_sites.real_site(name, administrator=role == "administrator") as real:
                unharmed &= asyncio.run(measure(real, options.actions, options.seed))
    return 0 if unharmed else 1


if __name__ == "__main__":
    sys.exit(main())
