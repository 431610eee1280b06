"""The shop's content. Money is in euro cents and weight in grams."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Protocol

from pydantic import TypeAdapter


@dataclass
class Category:
    slug: str
    name: str
    shape: str
    colour: str


@dataclass
class Brand:
    slug: str
    name: str
    country: str
    founded: int
    summary: str


@dataclass
class Review:
    author: str
    stars: int
    title: str
    text: str
    posted: date


@dataclass
class Product:
    slug: str
    name: str
    category: str
    brand: str
    material: str
    price: int
    stock: int
    weight: int
    warranty: int
    code: str
    shape: str
    colour: str
    summary: str
    reviews: list[Review]

    @property
    def rating(self) -> float:
        return round(sum(review.stars for review in self.reviews) / len(self.reviews), 1)


@dataclass
class Care:
    material: str
    cleaning: str
    dishwasher_safe: bool
    max_heat: int


@dataclass
class Line:
    product: str
    quantity: int
    price: int

    @property
    def total(self) -> int:
        return self.quantity * self.price


@dataclass
class Order:
    number: int
    placed: date
    status: str
    shipping: int
    carrier: str | None
    tracking: str | None
    lines: list[Line]

    @property
    def total(self) -> int:
        return self.shipping + sum(line.total for line in self.lines)


@dataclass
class Recipe:
    slug: str
    name: str
    minutes: int
    serves: int
    difficulty: str
    tools: list[str]
    ingredients: list[str]
    method: list[str]


@dataclass
class Store:
    slug: str
    name: str
    city: str
    street: str
    service: str
    hours: dict[str, str]


@dataclass
class Rate:
    country: str
    standard: int
    express: int
    days: int


@dataclass
class Article:
    slug: str
    title: str
    summary: str
    facts: dict[str, str]


@dataclass
class Address:
    street: str
    postcode: str
    city: str
    country: str


@dataclass
class Message:
    topic: str
    text: str


@dataclass
class Shop:
    """Everything that a form can change. It compares by value, so a `copy.deepcopy` is a snapshot."""

    # The shop's clock stands still, so that the same actions always lead to the same pages.
    today: date
    categories: list[Category]
    brands: list[Brand]
    products: list[Product]
    care: list[Care]
    orders: list[Order]
    recipes: list[Recipe]
    stores: list[Store]
    rates: list[Rate]
    articles: list[Article]
    address: Address
    basket: dict[str, int]
    wish_list: list[str]
    messages: list[Message]

    @property
    def materials(self) -> list[str]:
        return sorted({product.material for product in self.products})

    def product(self, slug: str) -> Product:
        return find(self.products, slug)

    def brand(self, slug: str) -> Brand:
        return find(self.brands, slug)

    def category(self, slug: str) -> Category:
        return find(self.categories, slug)

    def next_order(self) -> Order:
        """The order that the basket would become."""
        return Order(
            number=max(order.number for order in self.orders) + 1,
            placed=self.today,
            status="Processing",
            shipping=next(rate.standard for rate in self.rates if rate.country == self.address.country),
            carrier=None,
            tracking=None,
            lines=[Line(slug, quantity, self.product(slug).price) for slug, quantity in self.basket.items()],
        )


class NotFoundError(LookupError):
    """An address names something that the shop does not have."""


class _Slugged(Protocol):
    slug: str


def find[Item: _Slugged](items: Iterable[Item], slug: str) -> Item:
    for item in items:
        if item.slug == slug:
            return item
    raise NotFoundError(slug)


def load_shop() -> Shop:
    return TypeAdapter(Shop).validate_json(Path(__file__).with_name("shop.json").read_bytes())
