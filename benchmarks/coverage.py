"""Measures how much of each real site a crawl maps, how cheaply, and whether its transitions replay.

python benchmarks/coverage.py [--sites shop wiki] [--max-states 200] [--parts crawl walk replay] [--keep DIR] [--json]

DIR/SITE keeps the link walk (links.json) and the random walk (walk-SEED.json), which do not depend on the crawler:
delete one to make it again. It also keeps the last crawl, which is scored again when `crawl` is not among the parts.
"""

import argparse
import asyncio
import json
import random
import shutil
import sys
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import link_walk
import map_replay
import random_walk
from real_sites import NAMES, SKIPPED, available, real_site
from routes import local, reader
from runs import folder_for_runs, siteweaver

from siteweaver.v1.crawler_pb2 import CrawlCheckpoint

PARTS = ("crawl", "walk", "replay")
DEFINITIONS = """\
routes     reading pages reached, of those that the link walk, the crawl or the random walk found
unheld     the same, less the routes whose every link the guard holds
walk       the routes that a random walk reaches in twice the crawl's browser steps
to match   the crawl's steps until it had as many routes, as a share of the walk's steps
redundant  a page state after two with its route and query parameter names; a menu or dialog after two that the same
           label opened on the same route
restoring  browser steps that were not a trigger's own actions, per control tried"""


def load(path):
    return json.loads(path.read_bytes())


def save(path, value):
    path.write_text(json.dumps(value, indent=1), encoding="utf-8")


@contextmanager
def harmless(real, what):
    """Each part starts from the seed, since reading leaves marks and preferences, and must leave the content alone."""
    real.reset()
    before, began = real.digest(), time.monotonic()
    yield
    if changed := real.changed_since(before):
        sys.exit(f"{real.name}: {what} changed {', '.join(changed)}.")
    print(f"{real.name}: {what} took {time.monotonic() - began:.0f} s", file=sys.stderr, flush=True)


def linked_routes(real, folder):
    if not (path := folder / "links.json").exists():
        with harmless(real, "the link walk"), reader(real) as site:
            found = link_walk.walk(real, site)
        save(path, found)
    return load(path)


def crawl(real, folder, max_states):
    # An earlier crawl would be resumed, and is bound to another port.
    shutil.rmtree(out := folder / "crawl", ignore_errors=True)
    (folder / "state-routes.json").unlink(missing_ok=True)
    (settings := folder / "site.toml").write_text(real.toml, encoding="utf-8")
    with harmless(real, "the crawl"):
        if (done := siteweaver("crawl", settings, "--out", out, "--max-states", max_states)).returncode:
            sys.exit(done.stderr)
    with reader(real) as site:
        routes = {state["id"]: site.route(local(state["url"])) for state in load(out / "map.json")["states"]}
    save(folder / "state-routes.json", routes)


def walked(real, path, steps, seed):
    """The address and the route after each step. A kept walk that is too short goes on from the start page."""
    trail = load(path) if path.exists() else []
    if len(trail) < steps:
        with harmless(real, "the random walk"):
            addresses = asyncio.run(random_walk.walk(real, steps - len(trail), f"{seed} {len(trail)}"))
        with reader(real) as site:
            trail += [[address, address and site.route(address)] for address in addresses]
        save(path, trail)
    return trail[:steps]


def arrivals(site_map):
    """The transition that found each state, with its number from one."""
    first = {}
    for number, transition in enumerate(site_map["transitions"], 1):
        first.setdefault(transition["target"], (number, transition))
    return first


def redundant_states(site_map, routes):
    """How many states of each kind came after two others of that kind."""
    first, kinds = arrivals(site_map), Counter()
    for state in site_map["states"]:
        address = urlsplit(state["url"])
        route = routes[state["id"]] or address.path
        if state["addressable"] or state["id"] not in first:
            names = sorted({name for name, _ in parse_qsl(address.query, keep_blank_values=True)})
            kinds[f"{route} ?{'&'.join(names)}"] += 1
        else:
            kinds[f"{route} “{first[state['id']][1]['action']['label']}”"] += 1
    return {kind: count - 2 for kind, count in kinds.most_common() if count > 2}


def steps_to_reach(count, site_map, routes, steps):
    """The crawl's steps until it had `count` routes, spread evenly over its transitions. None if it never had."""
    first, transitions = arrivals(site_map), len(site_map["transitions"])
    found = {routes[site_map["states"][0]["id"]]: 0}
    for state, (number, _) in first.items():
        found.setdefault(routes[state], number)
    numbers = sorted(number for route, number in found.items() if route)
    return round(steps * numbers[count - 1] / max(transitions, 1)) if len(numbers) >= count else None


def restoring(out, steps):
    """Only a transition records its fills, so those of a form that led nowhere count as restoring."""
    saved = CrawlCheckpoint.FromString((out / "store/saved/crawl").read_bytes())
    own = len(saved.attempts) + sum(len(transition.fills) for transition in saved.map.transitions)
    return {"controls_tried": len(saved.attempts), "restoring": round((steps - own) / max(len(saved.attempts), 1), 2)}


def replayed(real, site_map, most):
    transitions, login = site_map["transitions"], real.site.login
    if most and most < len(transitions):
        transitions = random.Random(0).sample(transitions, most)
    form = {"url": login.url, "username": login.username, "password_env": login.password_env}
    with harmless(real, "the replay"):
        failures = map_replay.replay(site_map, transitions, form)
    return {"tried": len(transitions), "passed": len(transitions) - len(failures), "failures": failures}


def measure(real, folder, options):
    known = linked_routes(real, folder)
    if "crawl" in options.parts:
        crawl(real, folder, options.max_states)
    if not (folder / "state-routes.json").exists():
        sys.exit(f"{real.name} has {len(known)} linked routes, and no crawl to score. Add `crawl` to --parts.")
    site_map, routes = load(folder / "crawl/map.json"), load(folder / "state-routes.json")
    steps = load(folder / "crawl/report.json")["browser_steps"]
    reached = set(routes.values()) - {""}
    row = {"site": real.name, "states": len(routes), "steps": steps, "linked": len(known), "walk": None, "replay": None}

    walk_file = folder / f"walk-{options.seed}.json"
    if "walk" in options.parts:
        trail = [route for _, route in walked(real, walk_file, 2 * steps, options.seed)]
        found = set(trail) - {""}
        row["walk"] = {
            "steps": len(trail),
            "routes": len(found),
            "last_new_route_at": max(map(trail.index, found)) + 1,
            "crawl_steps_to_match": steps_to_reach(len(found), site_map, routes, steps),
        }
    # All of a kept walk counts, so that the denominator does not move with the parts that were chosen.
    whole = load(walk_file) if walk_file.exists() else []
    for (previous, _), (address, route) in zip([["", ""], *whole], whole, strict=False):
        if route and (route not in known or known[route]["held"]):
            known[route] = {"address": address, "linked_from": previous, "label": "(random walk)", "held": ""}
    missed = {route: way for route, way in sorted(known.items()) if route not in reached}
    redundant = redundant_states(site_map, routes)
    row |= {
        "routes": len(reached) + len(missed),
        "reached": len(reached),
        "missed": {route: way for route, way in missed.items() if not way["held"]},
        "held": {route: way for route, way in missed.items() if way["held"]},
        "only_the_crawl_found": sorted(reached - set(known)),
        "redundant": sum(redundant.values()),
        "redundant_kinds": redundant,
        **restoring(folder / "crawl", steps),
    }
    if "replay" in options.parts:
        row["replay"] = replayed(real, site_map, options.replay_sample)
    return row


def share(part, whole):
    return f"{part}/{whole} {part / max(whole, 1):.0%}"


def details(row):
    yield f"\n{row['site']}"
    for kind in ("missed", "held"):
        for route, way in row[kind].items():
            yield f"  {kind} {route}  {way['address']}  from {way['linked_from']} “{way['label']}” {way['held']}"
    if row["only_the_crawl_found"]:
        yield f"  only the crawl found {', '.join(row['only_the_crawl_found'])}"
    for kind, count in row["redundant_kinds"].items():
        yield f"  {count} redundant: {kind}"
    if walk := row["walk"]:
        yield f"  the random walk found its last new route at step {walk['last_new_route_at']} of {walk['steps']}"
    for failure in row["replay"]["failures"] if row["replay"] else []:
        yield f"  no replay: {failure}"


def cells(row):
    walk, replay = row["walk"], row["replay"]
    match = walk and walk["crawl_steps_to_match"]
    return {
        "site": row["site"],
        "states": row["states"],
        "steps": row["steps"],
        "routes": share(row["reached"], row["routes"]),
        "unheld": share(row["reached"], row["routes"] - len(row["held"])),
        "walk": share(walk["routes"], row["routes"]) if walk else "-",
        "to match": "-" if not walk else "never" if match is None else share(match, walk["steps"]),
        "redundant": share(row["redundant"], row["states"]),
        "replay": share(replay["passed"], replay["tried"]) if replay else "-",
        "restoring": row["restoring"],
    }


def table(rows):
    lines = [list(cells(rows[0])), *([str(cell) for cell in cells(row).values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths, strict=True)).rstrip() for line in lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sites", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--max-states", type=int, default=200)
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--seed", type=int, default=0, help="of the random walk")
    parser.add_argument("--replay-sample", type=int, metavar="N", help="replay only N transitions, drawn by chance")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a folder for what later runs can use again")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each site")
    options = parser.parse_args()
    if not available():
        print(SKIPPED)
        return
    rows = []
    with folder_for_runs(options.keep) as kept:
        for name in options.sites:
            (folder := kept / name).mkdir(exist_ok=True)
            with real_site(name) as real:
                rows.append(row := measure(real, folder, options))
            print(json.dumps(row, ensure_ascii=False) if options.json else "\n".join(details(row)), flush=True)
    if not options.json:
        print(f"\n{table(rows)}\n\n{DEFINITIONS}")


if __name__ == "__main__":
    main()
