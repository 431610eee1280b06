"""Turning templates into responses."""

from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from siteweaver.demo._shop import Shop


def _euros(cents: int) -> str:
    return f"€{cents // 100}.{cents % 100:02}"


def _with_query(request: Request, **changes: object) -> str:
    """This page's address with some parameters changed. A changed filter starts again at the first page."""
    query = {**request.query_params, "page": "", **changes}
    kept = {key: value for key, value in sorted(query.items()) if value and (key, value) != ("page", 1)}
    return f"{request.url.path}?{urlencode(kept)}" if kept else request.url.path


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters["euros"] = _euros
_templates.filters["day"] = lambda day: f"{day.day} {day:%B %Y}"
_templates.globals["with_query"] = _with_query


async def _current_shop(request: Request) -> Shop:
    shop: Shop = request.app.state.shop
    return shop


CurrentShop = Annotated[Shop, Depends(_current_shop)]


def render(request: Request, template: str, status: int = 200, /, **context: object) -> HTMLResponse:
    html = _templates.get_template(f"{template}.html").render(request=request, shop=request.app.state.shop, **context)
    return HTMLResponse(html, status)


def redirect(address: str) -> RedirectResponse:
    return RedirectResponse(address, 303)
