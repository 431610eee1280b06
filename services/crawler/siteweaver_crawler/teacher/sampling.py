"""List sampling by a teacher, for the runs of controls that rules can only guess at."""

from collections.abc import Sequence
from typing import Literal
from urllib.parse import urlsplit

from siteweaver.pages.forms import is_select, takes_text
from siteweaver.pages.lists import are_numbered
from siteweaver.teacher.client import Answer, Prompt, Teacher
from siteweaver.v1.page_pb2 import Node, Page
from siteweaver_crawler.compare import mark_of
from siteweaver_crawler.sampling import Sampler

_FEWEST = 4
"""Trying every entry of a shorter run costs less than asking."""
_MOST = 60
_CHOICES = ("radio", "checkbox", "option", "menuitemradio")


class ListVerdict(Answer):
    reason: str
    entries: Literal["alike", "distinct"]


_PROMPT = Prompt(__package__, "sampling.jinja", ListVerdict)


class TeacherSampler:
    """Asks once for each slot and set of labels, however many pages show them."""

    def __init__(self, teacher: Teacher, rules: Sampler) -> None:
        self._teacher = teacher
        self._rules = rules
        self._verdicts: dict[int, ListVerdict | None] = {}

    async def repeats(self, page: Page, controls: Sequence[Node], *, in_records: bool) -> bool:
        verdict = None if in_records or _is_plain(controls) else await self._verdict(page, controls)
        if verdict is None:
            return await self._rules.repeats(page, controls, in_records=in_records)
        return verdict.entries == "alike"

    async def _verdict(self, page: Page, controls: Sequence[Node]) -> ListVerdict | None:
        marks = sorted({mark_of(node) for node in controls})
        # By hash, so that a long crawl does not keep the labels of every list.
        if (key := hash(tuple(marks))) not in self._verdicts:
            entries = [{"role": node.role, "name": node.name[:80], "to": _short(node.href, page)} for node in controls]
            values = {"page": page, "heading": _heading_before(page, controls[0]), "entries": entries}
            self._verdicts[key] = await self._teacher.ask(_PROMPT, values, about=marks)
        return self._verdicts[key]


def _is_plain(controls: Sequence[Node]) -> bool:
    """Whether the run's length, labels, roles or addresses leave no doubt."""
    if not _FEWEST <= len(controls) <= _MOST or len({mark_of(node) for node in controls}) < _FEWEST:
        return True
    hrefs = [node.href for node in controls if node.href]
    are_fields = all(node.role in _CHOICES or takes_text(node) or is_select(node) for node in controls)
    return are_fields or (len(hrefs) > 1 and are_numbered(hrefs))


def _heading_before(page: Page, control: Node) -> str:
    heading = ""
    for node in page.nodes:
        if node == control:
            break
        heading = node.name if node.role == "heading" else heading
    return heading[:80]


def _short(href: str, page: Page) -> str:
    here = urlsplit(page.url)
    return href.removeprefix(f"{here.scheme}://{here.netloc}")[:120]
