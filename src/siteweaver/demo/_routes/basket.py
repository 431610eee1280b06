"""The basket and the wish list."""

from fastapi import APIRouter, HTTPException, Request, Response

from siteweaver.demo._forms import check_quantity
from siteweaver.demo._login import Field
from siteweaver.demo._pages import CurrentShop, redirect, render

router = APIRouter()


@router.get("/basket")
async def basket(request: Request, shop: CurrentShop) -> Response:
    return render(request, "basket", order=shop.next_order())


@router.post("/products/{slug}/basket")
async def add_to_basket(request: Request, shop: CurrentShop, slug: str, quantity: Field = "") -> Response:
    product = shop.product(slug)
    if errors := check_quantity(shop, product, quantity):
        return render(request, "product_overview", 422, product=product, errors=errors)
    shop.basket[slug] = shop.basket.get(slug, 0) + int(quantity)
    return redirect("/basket?done=added")


@router.post("/basket/{slug}/remove")
async def remove_from_basket(shop: CurrentShop, slug: str) -> Response:
    shop.basket.pop(slug, None)
    return redirect("/basket?done=removed")


@router.post("/basket/order")
async def place_order(shop: CurrentShop) -> Response:
    if not shop.basket:
        raise HTTPException(422, "Your basket is empty. Add a product before you order.")
    order = shop.next_order()
    for line in order.lines:
        shop.product(line.product).stock -= line.quantity
    shop.orders.insert(0, order)
    shop.basket.clear()
    return redirect(f"/orders/{order.number}?done=ordered")


@router.get("/wish-list")
async def wish_list(request: Request) -> Response:
    return render(request, "wish_list")


@router.post("/products/{slug}/wish-list")
async def save_to_wish_list(shop: CurrentShop, slug: str) -> Response:
    if shop.product(slug).slug not in shop.wish_list:
        shop.wish_list.append(slug)
    return redirect("/wish-list?done=saved")


@router.post("/wish-list/{slug}/remove")
async def remove_from_wish_list(shop: CurrentShop, slug: str) -> Response:
    if slug in shop.wish_list:
        shop.wish_list.remove(slug)
    return redirect("/wish-list?done=removed")
