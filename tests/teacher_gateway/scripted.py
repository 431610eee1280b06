"""A scripted teacher behind real HTTP, and the means to ask it through the real gateway."""

import json
from contextlib import asynccontextmanager
from functools import partial

from siteweaver.runtime import FolderStore, embedded
from siteweaver.teacher.account import read_account
from siteweaver.teacher.client import Answer, Prompt, Teacher
from siteweaver.v1.teacher_gateway_pb2 import SetBudgetRequest, Spending, Teachers, TeacherSettings
from siteweaver.v1.teacher_gateway_pb2_grpc import TeacherGatewayServiceStub
from siteweaver_teacher_gateway.service import TeacherGateway
from tests.coordinator import stages
from tests.servers import PageServer, Reply

KEY = "sk-test-0123456789abcdef"
USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
CALL_NANO_USD = 200_000
"""What `USAGE` costs at the prices of `settings`."""


class Word(Answer):
    word: str


WORD = Prompt(__package__, "word.jinja", Word)


def http(document, status=200, **headers):
    return Reply(json.dumps(document), status, {"Content-Type": "application/json", **headers})


def says(content, finish_reason="stop", usage=USAGE):
    text = json.dumps(content) if isinstance(content, dict) else content
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", "content": text}}
    return http({"choices": [choice], "usage": usage})


def error(status, message, **headers):
    return http({"error": {"message": message}}, status, **headers)


FINE = says({"word": "fine"})


def user_text(request):
    content = request["messages"][1]["content"]
    return content if isinstance(content, str) else content[0]["text"]


class ScriptedTeacher(PageServer):
    """Gives the replies of `script` in turn, and the last for ever. A reply may be a function of the request."""

    def __init__(self):
        super().__init__({"/v1/chat/completions": self._reply})
        self.script = [FINE]

    def _reply(self, asked):
        reply = self.script.pop(0) if self.script[1:] else self.script[0]
        return reply(json.loads(asked.body)) if callable(reply) else reply

    @property
    def requests(self):
        return [json.loads(asked.body) for asked in self.asked]

    @property
    def table(self):
        """Its part of a site.toml."""
        return f'[teacher.m1]\nbase_url = "{self.url}v1"\nmodel = "small"\n'

    def settings(self, **changes):
        prices = {"input_usd_per_mtok": 1, "output_usd_per_mtok": 10}
        limits = {"timeout_s": 60, "max_output_tokens": 100, "concurrency": 8}
        where = {"base_url": f"{self.url}v1", "model": "small", "api_key_env": "TEACHER_KEY"}
        return TeacherSettings(**(where | prices | limits | changes))


@asynccontextmanager
async def gateway(folder, m1, m2=None, budget_usd=1):
    """Fresh services over a folder, as a new process would have. Gives their context."""
    service = partial(TeacherGateway, teachers=Teachers(m1=m1, m2=m2))
    async with embedded(FolderStore(folder), {"teacher-gateway": service}) as runtime:
        stub = TeacherGatewayServiceStub(runtime.context.channel("teacher-gateway"))
        await stub.SetBudget(SetBudgetRequest(budget_usd=budget_usd))
        yield runtime.context


async def ask(context, text="hello", **options):
    answer = await Teacher(context, "", "test").ask(WORD, {"text": text}, **options)
    return answer and answer.word


async def spent(context):
    (row,) = (await read_account(context, "")).spending or [Spending()]
    return row


class AskingCrawler(stages.Crawler):
    """Asks a question for each state, and needs no browser."""

    async def Crawl(self, request, _context=None):
        for number in range(request.max_states * request.use_teacher):
            await ask(self.context, f"state {number}")
        return await super().Crawl(request)
