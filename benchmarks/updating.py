"""Updates a run on an unchanged site and, on the demo and the real shop, again after the site has changed.

python benchmarks/updating.py [--sites demo shop] [--max-states 60] [--max-tasks 30] [--keep DIR]

The teacher is scripted (tests/synthesis/reader.py), and bills four characters a token and 1,100 an image. The demo
gains a section, renames a button, changes a price and loses a page. In the real shop's dashboard, an administrator
adds a category, renames another, changes a price and deletes a product. Each is picked where the run has pairs.
"""

import argparse
import json
import re
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from fastapi import Response
from playwright.sync_api import sync_playwright
from real_sites import NAMES, SKIPPED, available, real_site
from runs import folder_for_runs, siteweaver

sys.path.insert(0, str(Path(__file__).parents[1]))

from siteweaver import demo
from siteweaver.browser.launch import find_chromium
from siteweaver.formats.rows import read_rows
from siteweaver.site_secrets import secret_value
from tests.synthesis.reader import Reader
from tests.teacher_gateway.scripted import ScriptedTeacher

GIFTS = "<title>Gift cards</title><main><h1>Gift cards</h1><dl><dt>Validity<dd>24 months<dt>Fee<dd>€2.00</dl>"


def ends(folder, pattern):
    """The mapped addresses that pairs end on, with those of questions about a price first."""
    mapped = {state["url"] for state in json.loads((folder / "map.json").read_bytes())["states"]}
    pairs = sorted(read_rows(folder / "trajectories.jsonl"), key=lambda pair: not re.search("[€£]", pair["answer"]))
    urls = [*(pair["steps"][-1]["url"] for pair in pairs), *sorted(mapped)]
    return [url for url in dict.fromkeys(urls) if url in mapped and re.search(pattern, url)]


@contextmanager
def demo_shop():
    app, edits = demo.create_open_app(), {}

    @app.middleware("http")
    async def edited(request, answer):
        if edits and request.url.path == "/gifts":
            return Response(GIFTS, media_type="text/html")
        response = await answer(request)
        if not edits or "html" not in response.headers.get("content-type", ""):
            return response
        body = b"".join([chunk async for chunk in response.body_iterator])
        for old, new in edits.items():
            body = body.replace(old, new, 1)
        return Response(body, response.status_code, media_type="text/html")

    def change(folder):
        shop = app.state.shop
        edits.update({b"</nav>": b'<a href="/gifts">Gifts</a></nav>', b">Save to wish list<": b">Keep for later<"})
        shop.product(ends(folder, r"/products/[^/]+$")[0].rpartition("/")[2]).price += 700
        lost = ends(folder, r"/recipes/[^/]+$")[0].rpartition("/")[2]
        shop.recipes[:] = [recipe for recipe in shop.recipes if recipe.slug != lost]

    with demo.serve(app=app) as url:
        yield f'url = "{url}"\n', change


def in_the_dashboard(site, folder):
    def number(url):
        return re.search(r"_(\d+)/$", urlsplit(url).path)[1]

    def save(path, **fields):
        page.goto(urljoin(site.url, f"/dashboard/catalogue/{path}"))
        for name, value in fields.items():
            page.locator(f"[name$={name}]").first.evaluate("(field, value) => field.value = value", value)
        with page.expect_navigation():
            page.locator("form[method=post]").last.evaluate("form => form.submit()")
        assert path not in page.url, f"The dashboard did not take {path}"

    priced, lost, *_ = map(number, ends(folder, r"/catalogue/(?!category)[^/]+_\d+/$"))
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
        page.goto(site.login.url)
        page.fill("#id_login-username", "admin@example.com")
        page.fill("#id_login-password", secret_value(site, site.login.password_env))
        with page.expect_navigation():
            page.keyboard.press("Enter")
        save("categories/create/", name="Gift ideas")
        save(f"categories/{number(ends(folder, r'/category/[^/]+/[^/]+/$')[0])}/update/", name="Our picks")
        save(f"products/{priced}/", price="77.77")
        save(f"products/{lost}/delete/")


@contextmanager
def real(name):
    with real_site(name) as running:
        yield running.toml, (lambda folder: in_the_dashboard(running.site, folder)) if name == "shop" else None


def measured(label, *words):
    began = time.monotonic()
    done = siteweaver(*words, "--json")
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    report = json.loads(done.stdout)
    tokens = sum(row["input_tokens"] + row["output_tokens"] for row in report.get("spending", ()))
    if label:
        print(
            f"  {label}: {report['states']} states, {report['kept']} pairs, {report['teacher_calls']} calls, "
            f"{tokens:,} tokens, {report['browser_steps']} steps, {time.monotonic() - began:.0f} s",
            flush=True,
        )
    for change in (report.get("update") or {}).get("changes", ()):
        print(f"    {change['kind']}: {change['title'][:60]} | {change['detail'][:150]} (+{change['also_on']})")
    return report, tokens


def measure(name, folder, options):
    with ExitStack() as stack:
        toml, change = stack.enter_context(demo_shop() if name == "demo" else real(name))
        (teacher := stack.enter_context(ScriptedTeacher())).script = [Reader()]
        (settings := folder / f"{name}.toml").write_text(f"{toml}\n{teacher.table}")
        run, limits = folder / name, ("--max-states", options.max_states, "--max-tasks", options.max_tasks)
        print(name, flush=True)
        _, fresh = measured("fresh run", "run", settings, "--out", run, *limits)
        before = (run / "trajectories.jsonl").read_bytes()
        measured("unchanged", "update", run)
        print(
            f"  the pairs are {'the same' if before == (run / 'trajectories.jsonl').read_bytes() else 'NOT the same'}"
        )
        if change:
            change(run)
            _, tokens = measured("changed", "update", run)
            replayed, _ = measured("", "replay", run)
            print(f"  {tokens / fresh:.2f} of its tokens; {replayed['passed']} of {replayed['replayed']} replay")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sites", nargs="+", choices=["demo", *NAMES], default=["demo", "shop"])
    parser.add_argument("--max-states", type=int, default=60)
    parser.add_argument("--max-tasks", type=int, default=30)
    parser.add_argument("--keep", type=Path, metavar="DIR")
    options = parser.parse_args()
    with folder_for_runs(options.keep) as folder:
        for name in options.sites:
            measure(name, folder, options) if name == "demo" or available() else print(SKIPPED)


if __name__ == "__main__":
    main()
