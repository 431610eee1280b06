"""What the forms accept. Each check returns the messages to show, and none when the input is good."""

import re

from siteweaver.demo._shop import Address, Message, Product, Shop

TOPICS = ("An order", "A product", "A return", "Something else")


def check_quantity(shop: Shop, product: Product, quantity: str) -> list[str]:
    if not re.fullmatch(r"[1-9][0-9]{0,3}", quantity):
        return ["Enter a quantity of 1 or more."]
    if shop.basket.get(product.slug, 0) + int(quantity) > product.stock:
        return [f"We have only {product.stock} in stock." if product.stock else "This product is sold out."]
    return []


def check_review(stars: str, title: str, text: str) -> list[str]:
    rating = [] if stars in ("1", "2", "3", "4", "5") else ["Choose a rating."]
    return rating + _length("title", title, 60) + _length("review", text, 500)


def check_address(shop: Shop, address: Address) -> list[str]:
    errors = _length("street", address.street, 80) + _length("city", address.city, 40)
    if not re.fullmatch(r"[0-9][0-9A-Za-z -]{3,9}", address.postcode):
        errors.append("Enter a postcode such as 1012 AB.")
    if all(rate.country != address.country for rate in shop.rates):
        errors.append("Choose a country that we deliver to.")
    return errors


def check_message(message: Message) -> list[str]:
    return ([] if message.topic in TOPICS else ["Choose a topic."]) + _length("message", message.text, 1000)


def _length(label: str, value: str, most: int) -> list[str]:
    if not value.strip():
        return [f"Fill in the {label}."]
    return [f"Keep the {label} to {most} characters."] if len(value) > most else []
