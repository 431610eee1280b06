"""The last state comparison, by a teacher that sees both screenshots."""

from typing import Literal

from siteweaver.teacher.client import Answer, Prompt, Teacher
from siteweaver.v1.page_pb2 import Observation
from siteweaver_crawler.compare import Difference, Eyes

_MOST_SHOWN = 20


class StateVerdict(Answer):
    reason: str
    state: Literal["same", "new"]


_PROMPT = Prompt(__package__, "compare.jinja", StateVerdict)


class TeacherEyes:
    """Asks once for each difference: a notice that one page shows means the same on the next."""

    def __init__(self, teacher: Teacher, rules: Eyes) -> None:
        self._teacher = teacher
        self._rules = rules

    async def differ(self, base: Observation, other: Observation, difference: Difference) -> bool:
        values = {"page": base, "gained": difference.nodes[:_MOST_SHOWN], "more": len(difference.nodes[_MOST_SHOWN:])}
        images = [base.screenshot, other.screenshot]
        verdict = await self._teacher.ask(_PROMPT, values, images=images, about=sorted(difference.marks))
        return verdict.state == "new" if verdict else await self._rules.differ(base, other, difference)
