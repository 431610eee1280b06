"""The pages for reading: recipes, stores and help."""

from fastapi import APIRouter, Request, Response

from siteweaver.demo._forms import TOPICS, check_message
from siteweaver.demo._listing import paginate
from siteweaver.demo._login import Field
from siteweaver.demo._pages import CurrentShop, redirect, render
from siteweaver.demo._shop import Message, find

router = APIRouter()


@router.get("/recipes")
async def recipes(request: Request, shop: CurrentShop, difficulty: str = "", page: int = 1) -> Response:
    found = [recipe for recipe in shop.recipes if difficulty in ("", recipe.difficulty.lower())]
    return render(request, "recipes", page=paginate(found, page, 9))


@router.get("/recipes/{slug}")
async def recipe(request: Request, shop: CurrentShop, slug: str) -> Response:
    return render(request, "recipe", recipe=find(shop.recipes, slug))


@router.get("/stores")
async def stores(request: Request) -> Response:
    return render(request, "stores")


@router.get("/stores/{slug}")
async def store(request: Request, shop: CurrentShop, slug: str) -> Response:
    return render(request, "store", store=find(shop.stores, slug))


@router.get("/help")
async def help_index(request: Request) -> Response:
    return render(request, "help")


@router.get("/help/{slug}")
async def article(request: Request, shop: CurrentShop, slug: str) -> Response:
    return render(request, "article", article=find(shop.articles, slug))


@router.get("/contact")
async def contact_form(request: Request) -> Response:
    return render(request, "contact", topics=TOPICS, message=Message("", ""), errors=[])


@router.post("/contact")
async def send_message(request: Request, shop: CurrentShop, topic: Field = "", text: Field = "") -> Response:
    message = Message(topic, text.strip())
    if errors := check_message(message):
        return render(request, "contact", 422, topics=TOPICS, message=message, errors=errors)
    shop.messages.append(message)
    return redirect("/help?done=sent")
