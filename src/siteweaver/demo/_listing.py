"""Searching, filtering, sorting and paging."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from siteweaver.demo._shop import NotFoundError, Product, Shop


@dataclass(frozen=True)
class Sort:
    label: str
    key: Callable[[Product], float | str]


SORTS = {
    "": Sort("Featured", lambda _: 0),
    "price-asc": Sort("Lowest price", lambda product: product.price),
    "price-desc": Sort("Highest price", lambda product: -product.price),
    "rating": Sort("Best rated", lambda product: -product.rating),
    "name": Sort("Name", lambda product: product.name),
}


class ProductQuery(BaseModel):
    """An empty field leaves the list as it is."""

    q: str = ""
    category: str = ""
    brand: str = ""
    material: str = ""
    availability: str = ""
    sort: str = ""
    page: int = 1


def select_products(shop: Shop, query: ProductQuery) -> list[Product]:
    # Dropping the plural lets "kettles" find a kettle.
    words = [word.removesuffix("s") if len(word) > 3 else word for word in query.q.casefold().split()]
    found = [
        product
        for product in shop.products
        if all(word in f"{product.name} {product.brand} {product.code}".casefold() for word in words)
        and query.category in ("", product.category)
        and query.brand in ("", product.brand)
        and query.material in ("", product.material)
        and query.availability in ("", "in-stock" if product.stock else "sold-out")
    ]
    return sorted(found, key=SORTS.get(query.sort, SORTS[""]).key)


@dataclass(frozen=True)
class Page[Item]:
    items: Sequence[Item]
    number: int
    last: int
    total: int


def paginate[Item](items: Sequence[Item], number: int, size: int) -> Page[Item]:
    last = max(1, math.ceil(len(items) / size))
    if not 1 <= number <= last:
        raise NotFoundError(f"page {number}")
    return Page(items[(number - 1) * size : number * size], number, last, len(items))
