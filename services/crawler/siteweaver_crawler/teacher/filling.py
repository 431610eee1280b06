"""Form filling by a teacher, in one call for a whole form. Nothing is typed that its field could not take."""

import re
from collections.abc import Sequence

from siteweaver.pages.addresses import canonical
from siteweaver.pages.forms import Form, is_search_box, is_select
from siteweaver.teacher.client import Answer, Prompt, Teacher
from siteweaver.v1.page_pb2 import Node, Page
from siteweaver_crawler.filling import Filler

_MOST_FIELDS = 30
_MOST_CHARACTERS = 300
_WORDS_BEFORE, _MOST_WORDS = 12, 60
"""Counted in pieces of the page's text."""
# Control characters, which a field takes as keys, and those that break or reorder a line.
_STEERING = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_FORMATS = {
    "email": (r"[^@\s]+@[^@\s]+", "name@example.com"),
    "url": (r"https?://\S+", "https://example.com/"),
    "number": (r"-?\d+(\.\d+)?", "12 or 12.5"),
    "date": (r"\d{4}-\d\d-\d\d", "2024-05-31"),
    "time": (r"\d\d:\d\d(:\d\d)?", "09:30"),
    "datetime-local": (r"\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d)?", "2024-05-31T09:30"),
    "month": (r"\d{4}-\d\d", "2024-05"),
    "week": (r"\d{4}-W\d\d", "2024-W18"),
}


class Filling(Answer):
    values: list[str]


_PROMPT = Prompt(__package__, "filling.jinja", Filling)


class TeacherFiller:
    """Reads the labels and hints around a form, where rules know only the types of its fields."""

    def __init__(self, teacher: Teacher, rules: Filler) -> None:
        self._teacher = teacher
        self._rules = rules

    def notice(self, page: Page, *, is_record: bool) -> None:
        self._rules.notice(page, is_record=is_record)

    async def value(self, page: Page, field: Node) -> str:
        values = await self._ask(page, [field], None)
        return values[0] if values else await self._rules.value(page, field)

    async def values(self, page: Page, form: Form) -> list[tuple[Node, str]]:
        fields = [field for field in form.fields if field.markup.get("type") != "password"]
        if len(fields) > _MOST_FIELDS:
            fields = sorted(fields, key=lambda field: not _is_needed(field))[:_MOST_FIELDS]
        values = await self._ask(page, fields, form) if fields else []
        if values is None:
            return await self._rules.values(page, form)
        return [(field, value) for field, value in zip(fields, values, strict=True) if value not in ("", field.value)]

    async def _ask(self, page: Page, fields: Sequence[Node], form: Form | None) -> list[str] | None:
        """A field with no form is all that will be entered, so it needs a value."""
        needed = [form is None or _is_needed(field) for field in fields]
        searches = [field for field in fields if is_search_box(field)]
        values = {
            "page": page,
            "buttons": [submit.name for submit in form.submits[:4]] if form else [],
            "fields": [_shown(field, must) for field, must in zip(fields, needed, strict=True)],
            "around": _text_around(page, fields[0]),
            "known": await self._rules.value(page, searches[0]) if searches else "",
        }
        # What to look for depends on the page. What to write does not, so the forms of like pages share an answer.
        place = canonical(page.url).path if form is None or form.reads else ""
        about = [place, needed, [(field.slot, field.name, list(field.options)) for field in fields]]
        filling = await self._teacher.ask(
            _PROMPT, values, about=about, check=lambda filling: _check(filling.values, fields, needed)
        )
        return filling.values if filling else None


def _is_needed(field: Node) -> bool:
    return "required" in field.states and not field.value


def _shown(field: Node, needed: bool) -> dict[str, object]:
    """What the prompt says about a field, less whatever is empty."""
    kind = "select" if is_select(field) else field.markup.get("type") or "long text"
    facts = {
        "label": field.name[:120],
        "kind": "search" if is_search_box(field) else kind,
        "name": field.markup.get("name"),
        "placeholder": field.markup.get("placeholder"),
        "holds": field.value[:80],
        "options" if is_select(field) else "suggestions": field.options[:30],
        "written like": _FORMATS.get(kind, ("", ""))[1],
        "needed": needed,
    }
    return {key: fact for key, fact in facts.items() if fact}


def _text_around(page: Page, field: Node) -> list[str]:
    """Hints lie beside their fields, and what a search can find lies after its box."""
    start = next((place for place, node in enumerate(page.nodes) if node == field), 0)
    before, after = (
        list(dict.fromkeys(node.name[:160] for node in nodes if node.role in ("text", "heading", "link") and node.name))
        for nodes in (page.nodes[:start], page.nodes[start:])
    )
    return [*before[-_WORDS_BEFORE:], *after][:_MOST_WORDS]


def _check(values: Sequence[str], fields: Sequence[Node], needed: Sequence[bool]) -> None:
    if len(values) != len(fields):
        raise ValueError(f"it had {len(values)} values for {len(fields)} fields")
    for number, (value, field, must) in enumerate(zip(values, fields, needed, strict=True), 1):
        if problem := _problem(value, field, must):
            raise ValueError(f"value {number} {problem}")


def _problem(value: str, field: Node, needed: bool) -> str:
    if _STEERING.search(value):
        return "holds a line break or a control character"
    if not value.strip():
        return "is blank" if needed or value else ""
    if is_select(field):
        return "" if value in field.options else "is not one of the field's options"
    pattern, example = _FORMATS.get(field.markup.get("type", ""), (".*", ""))
    if not re.fullmatch(pattern, value, re.ASCII):
        return f"is not written like {example}"
    return f"is longer than {_MOST_CHARACTERS} characters" if len(value) > _MOST_CHARACTERS else ""
