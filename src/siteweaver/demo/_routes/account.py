"""The customer's orders and address."""

from fastapi import APIRouter, Request, Response

from siteweaver.demo._forms import check_address
from siteweaver.demo._listing import paginate
from siteweaver.demo._login import Field
from siteweaver.demo._pages import CurrentShop, redirect, render
from siteweaver.demo._shop import Address, NotFoundError

router = APIRouter()


@router.get("/orders")
async def orders(request: Request, shop: CurrentShop, status: str = "", page: int = 1) -> Response:
    found = [order for order in shop.orders if status in ("", order.status.lower())]
    return render(request, "orders", page=paginate(found, page, 8))


@router.get("/orders/{number}")
async def order(request: Request, shop: CurrentShop, number: int) -> Response:
    for order in shop.orders:
        if order.number == number:
            return render(request, "order", order=order)
    raise NotFoundError(number)


@router.get("/address")
async def address(request: Request) -> Response:
    return render(request, "address")


@router.get("/address/edit")
async def address_form(request: Request, shop: CurrentShop) -> Response:
    return render(request, "address_form", address=shop.address, errors=[])


@router.post("/address/edit")
async def save_address(
    request: Request, shop: CurrentShop, street: Field = "", postcode: Field = "", city: Field = "", country: Field = ""
) -> Response:
    address = Address(street.strip(), postcode.strip(), city.strip(), country)
    if errors := check_address(shop, address):
        return render(request, "address_form", 422, address=address, errors=errors)
    shop.address = address
    return redirect("/address?done=address")
