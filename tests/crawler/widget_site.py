"""A site that hides a function behind each kind of widget, beside several families of pages that never end."""

import re
import zlib
from pathlib import Path

from tests.servers import Reply

WIDGETS = {path.stem: path.read_text(encoding="utf-8") for path in Path(__file__).parent.glob("widgets/*.html")}
FUNCTIONS = {name for html in WIDGETS.values() for name in re.findall(r"/go/([a-z-]+)", html)} | {"last-page"}
ENDLESS = ("/items", "/calendar", "/shoes", "/words")
WORDS = ["amber", "birch", "cedar", "dune", "ember", "fjord", "glade", "heath", "isle", "juniper"]


def layout(title, body):
    links = [*(f"/{name}" for name in sorted(WIDGETS)), "/items", "/calendar/2027-1", "/shoes", "/words/amber"]
    menu = " ".join(f'<a href="{link}">{link.split("/")[1].title()}</a>' for link in links)
    return f"<title>{title}</title><nav>{menu}</nav><main><h1>{title}</h1>{body}</main>"


def items(asked):
    if number := asked.path.removeprefix("/items").strip("/"):
        related = "".join(f'<li><a href="/items/{int(number) + n}">Item {int(number) + n}</a>' for n in (1, 7))
        return layout(f"Item {number}", f"<dl><dt>Weight<dd>{number} g</dl><ul>{related}</ul>")
    page = int(asked.query.get("page", 1))
    rows = "".join(f'<li><a href="/items/{n}">Item {n}</a> €{n}' for n in range(page * 10, page * 10 + 10))
    pager = " ".join(f'<a href="/items?page={n}">{n}</a>' for n in (1, 2, 3, 100))
    last = '<p><a href="/go/last-page">Discontinued items</a></p>' if page == 100 else ""
    return layout("Items", f'<ul>{rows}</ul><div>{pager}</div><p><a href="/items?page={page + 1}">Next</a></p>{last}')


def calendar(asked):
    year, month = map(int, asked.path.split("/")[2].split("-")[:2])
    days = "".join(f'<td><a href="/calendar/{year}-{month}-{day}">{day}</a>' for day in range(1, 29))
    following = f"{year + month // 12}-{month % 12 + 1}"
    name = WORDS[month % 10].title()
    return layout(
        f"Month {year}-{month}", f'<a href="/calendar/{following}">{name} {year} »</a><table><tr>{days}</table>'
    )


def shoes(asked):
    query = asked.target.partition("?")[2]
    facets = "".join(
        f"<h2>{facet}</h2><ul>"
        + "".join(f'<li><a href="/shoes?{query}&{facet}={word}">{word}</a>' for word in WORDS)
        + "</ul>"
        for facet in ("colour", "sole", "maker")
    )
    return layout("Shoes", facets)


def words(asked):
    seed = zlib.crc32(asked.path.encode())
    names = ["-".join(WORDS[(seed // 7**i + n * (i + 1)) % 10] for i in range(4)) for n in range(4)]
    links = "".join(f'<li><a href="/words/{name}">{name}</a>' for name in names)
    return layout(asked.path.split("/")[2], f"<p>A word in a dictionary without an end.</p><ul>{links}</ul>")


def answer(asked):
    section = asked.path.split("/")[1]
    if section in WIDGETS:
        return layout(section.title(), WIDGETS[section])
    if section == "go":
        return layout("Done", f"<p>You have reached {asked.path}.</p>")
    pages = {"items": items, "calendar": calendar, "shoes": shoes, "words": words}
    return pages[section](asked) if section in pages else Reply("", 404) if section else layout("Welcome", "")
