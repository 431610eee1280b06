import copy
import re
from collections.abc import Iterator
from html import unescape

import httpx
import pytest
from fastapi import FastAPI

from siteweaver import demo

KETTLE = "/products/blue-enamel-kettle"
ADDRESS = {"street": "2 Mill Lane", "postcode": "9000", "city": "Ghent", "country": "Belgium"}
REVIEW = {"stars": "1", "title": "Too <b>loud</b>", "text": "It wakes the house."}


@pytest.fixture
def app() -> FastAPI:
    return demo.create_app()


@pytest.fixture
def visitor(app: FastAPI) -> Iterator[httpx.Client]:
    with demo.serve(app=app) as url, httpx.Client(base_url=url, follow_redirects=True, trust_env=False) as client:
        yield client


@pytest.fixture
def customer(visitor: httpx.Client) -> httpx.Client:
    log_in(visitor)
    return visitor


def token(client: httpx.Client, path: str) -> str:
    return str(re.findall(r'name="csrf" value="([^"]+)"', client.get(path).text)[0])


def log_in(client: httpx.Client, password: str = demo.PASSWORD, target: str = "/") -> httpx.Response:
    form = {"username": demo.USERNAME, "password": password, "csrf": token(client, "/login")}
    return client.post("/login", params={"next": target}, data=form)


def submit(client: httpx.Client, path: str, form: dict[str, str] | None = None) -> httpx.Response:
    return client.post(path, data={"csrf": token(client, "/contact"), **(form or {})})


def listed(response: httpx.Response) -> list[str]:
    return re.findall(r'<h2><a href="/\w+/([^"]+)"', response.text)


def test_logging_in_returns_to_the_page_asked_for(visitor: httpx.Client) -> None:
    form = visitor.get("/orders?status=shipped")
    assert form.url.path == "/login"
    page = log_in(visitor, target=form.url.params["next"])
    assert page.url.raw_path == b"/orders?status=shipped"
    assert "HttpOnly" in page.history[0].headers["set-cookie"]


def test_a_wrong_password_is_refused(visitor: httpx.Client) -> None:
    assert "Wrong username or password" in log_in(visitor, "crème").text
    assert visitor.get("/").url.path == "/login"


def test_logging_in_needs_the_form_token(visitor: httpx.Client) -> None:
    assert visitor.post("/login", data={"username": demo.USERNAME, "password": demo.PASSWORD}).status_code == 403


def test_logging_in_never_leads_to_another_origin(visitor: httpx.Client) -> None:
    page = log_in(visitor, target=f"//{visitor.base_url.netloc.decode()}/orders")
    assert page.history[0].headers["location"] == "/"


def test_logging_out_ends_the_session_on_the_server(customer: httpx.Client) -> None:
    cookies = dict(customer.cookies)
    customer.get("/logout")
    customer.cookies.update(cookies)
    assert customer.get("/").url.path == "/login"


def test_every_link_works_and_reading_changes_nothing(app: FastAPI, customer: httpx.Client) -> None:
    before = copy.deepcopy(app.state.shop)
    queue, seen = ["/"], {"/", "/logout"}
    while queue:
        page = customer.get(queue.pop(), follow_redirects=False)
        assert page.status_code == 200, page.url
        assert demo.PASSWORD not in page.text
        for link in {unescape(link) for link in re.findall(r'(?:href|src)="([^"]+)"', page.text)} - seen:
            assert re.match(r"/(?!/)", link)
            seen.add(link)
            queue.append(link)
    assert {f"/products/{product.slug}/specifications" for product in before.products} <= seen
    assert {f"/orders/{order.number}" for order in before.orders} <= seen
    assert app.state.shop == before


def test_search_ignores_case_and_plurals(customer: httpx.Client) -> None:
    assert listed(customer.get("/products?q=BLUE+kettles")) == ["blue-enamel-kettle"]
    assert "No products match" in customer.get("/products?q=bicycle").text


def test_paging_keeps_the_filters_and_the_order(app: FastAPI, customer: httpx.Client) -> None:
    first = customer.get("/products?material=Steel&availability=in-stock&sort=price-desc")
    second = customer.get(unescape(re.findall(r'rel="next" href="([^"]+)"', first.text)[0]))
    steel = [product for product in app.state.shop.products if product.material == "Steel" and product.stock]
    steel.sort(key=lambda product: -product.price)
    assert listed(first) + listed(second) == [product.slug for product in steel[:18]]


def test_orders_filter_by_status(customer: httpx.Client) -> None:
    assert re.findall(r'class="badge (\w+)"', customer.get("/orders?status=shipped").text) == ["shipped"] * 3


def test_names_and_prices_tell_products_apart(app: FastAPI) -> None:
    products = app.state.shop.products
    assert len({product.name for product in products}) == len({product.price for product in products}) == 90


@pytest.mark.parametrize("path", ["/nope", "/products/nope", "/products?page=99", "/products?page=x", "/orders/1"])
def test_an_unknown_address_gets_a_page_that_says_so(customer: httpx.Client, path: str) -> None:
    page = customer.get(path)
    assert page.status_code == 404
    assert "Page not found" in page.text


def test_a_basket_becomes_an_order(app: FastAPI, customer: httpx.Client) -> None:
    shop = app.state.shop
    kettle = shop.product("blue-enamel-kettle")
    stock = kettle.stock
    submit(customer, "/basket/speckled-breakfast-mug/remove")
    submit(customer, f"{KETTLE}/basket", {"quantity": "2"})
    assert shop.basket == {kettle.slug: 2}
    assert f"€{(2 * kettle.price + 490) / 100:.2f}" in submit(customer, "/basket/order").text
    assert (shop.basket, kettle.stock) == ({}, stock - 2)
    assert submit(customer, "/basket/order").status_code == 422


def test_a_review_is_shown_escaped_and_moves_the_rating(app: FastAPI, customer: httpx.Client) -> None:
    kettle = app.state.shop.product("blue-enamel-kettle")
    rating = kettle.rating
    assert "Too &lt;b&gt;loud" in submit(customer, f"{KETTLE}/reviews/new", REVIEW).text
    assert kettle.rating < rating


def test_the_wish_list_holds_a_product_once(app: FastAPI, customer: httpx.Client) -> None:
    submit(customer, f"{KETTLE}/wish-list")
    submit(customer, f"{KETTLE}/wish-list")
    assert app.state.shop.wish_list.count("blue-enamel-kettle") == 1
    assert "Blue enamel kettle" not in submit(customer, "/wish-list/blue-enamel-kettle/remove").text


def test_an_address_and_a_message_are_stored_in_this_copy_only(app: FastAPI, customer: httpx.Client) -> None:
    assert "2 Mill Lane" in submit(customer, "/address/edit", ADDRESS).text
    submit(customer, "/contact", {"topic": "An order", "text": "Where is it?"})
    assert [message.text for message in app.state.shop.messages] == ["Where is it?"]
    assert demo.create_app().state.shop.messages == []


@pytest.mark.parametrize(
    ("path", "form", "message"),
    [
        (f"{KETTLE}/basket", {"quantity": "0"}, "Enter a quantity"),
        (f"{KETTLE}/basket", {"quantity": "999"}, "We have only"),
        (f"{KETTLE}/reviews/new", {**REVIEW, "stars": "6"}, "Choose a rating."),
        (f"{KETTLE}/reviews/new", {**REVIEW, "title": "x" * 61}, "Keep the title"),
        ("/address/edit", {**ADDRESS, "postcode": "?"}, "Enter a postcode"),
        ("/address/edit", {**ADDRESS, "country": "Atlantis"}, "Choose a country"),
        ("/address/edit", {**ADDRESS, "csrf": "stale"}, "This form has expired"),
        ("/contact", {"topic": "An order", "text": " "}, "Fill in the message"),
    ],
)
def test_bad_input_is_explained_and_changes_nothing(
    app: FastAPI, customer: httpx.Client, path: str, form: dict[str, str], message: str
) -> None:
    before = copy.deepcopy(app.state.shop)
    page = submit(customer, path, form)
    assert page.is_client_error
    assert message in page.text
    assert app.state.shop == before


def test_static_files_are_cached_and_need_no_login(visitor: httpx.Client) -> None:
    assert "max-age" in visitor.get("/static/site.css").headers["cache-control"]
