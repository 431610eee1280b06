"""The catalogue: listings, a product's pages, and brands."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from siteweaver.demo._forms import check_review
from siteweaver.demo._listing import SORTS, ProductQuery, paginate, select_products
from siteweaver.demo._login import USERNAME, Field
from siteweaver.demo._pages import CurrentShop, redirect, render
from siteweaver.demo._shop import Review

router = APIRouter()


@router.get("/")
async def home(request: Request) -> Response:
    return render(request, "home")


@router.get("/products")
async def products(request: Request, shop: CurrentShop, query: Annotated[ProductQuery, Query()]) -> Response:
    category = shop.category(query.category) if query.category else None
    page = paginate(select_products(shop, query), query.page, 9)
    return render(request, "products", page=page, query=query, category=category, sorts=SORTS)


@router.get("/products/{slug}")
async def product(request: Request, shop: CurrentShop, slug: str) -> Response:
    return render(request, "product_overview", product=shop.product(slug), errors=[])


@router.get("/products/{slug}/specifications")
async def specifications(request: Request, shop: CurrentShop, slug: str) -> Response:
    return render(request, "product_specifications", product=shop.product(slug))


@router.get("/products/{slug}/reviews")
async def reviews(request: Request, shop: CurrentShop, slug: str) -> Response:
    return render(request, "product_reviews", product=shop.product(slug))


@router.get("/products/{slug}/reviews/new")
async def review_form(request: Request, shop: CurrentShop, slug: str) -> Response:
    return render(request, "review_form", product=shop.product(slug), stars="", title="", text="", errors=[])


@router.post("/products/{slug}/reviews/new")
async def post_review(
    request: Request, shop: CurrentShop, slug: str, stars: Field = "", title: Field = "", text: Field = ""
) -> Response:
    product = shop.product(slug)
    if errors := check_review(stars, title, text):
        return render(request, "review_form", 422, product=product, stars=stars, title=title, text=text, errors=errors)
    product.reviews.insert(0, Review(USERNAME, int(stars), title.strip(), text.strip(), shop.today))
    return redirect(f"/products/{slug}/reviews?done=review")


@router.get("/brands")
async def brands(request: Request) -> Response:
    return render(request, "brands")


@router.get("/brands/{slug}")
async def brand(request: Request, shop: CurrentShop, slug: str, page: int = 1) -> Response:
    made = select_products(shop, ProductQuery(brand=slug))
    return render(request, "brand", brand=shop.brand(slug), page=paginate(made, page, 8))
