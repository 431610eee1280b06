"""Asks a teacher for one judgement: a prompt, an answer model and images go in, and a valid answer comes out."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from importlib.resources import files
from typing import Any

import jinja2
from pydantic import BaseModel, ConfigDict, ValidationError

from siteweaver.formats.messages import defused
from siteweaver.runtime import Context
from siteweaver.runtime.run_store import digest
from siteweaver.teacher.account import add_to
from siteweaver.v1.teacher_gateway_pb2 import AskRequest, AskResponse, GiveUpRequest, Route, Spending
from siteweaver.v1.teacher_gateway_pb2_grpc import TeacherGatewayServiceStub

TRIES = 3
_LONGEST_PROBLEM = 400


class Answer(BaseModel):
    """The base of answer models. Give no field a default: strict JSON-schema mode wants every one required."""

    model_config = ConfigDict(json_schema_extra={"additionalProperties": False})


class Verbatim(str):
    """Text for a prompt in which everything from outside is in quotes already, as in a page's tree."""


def _quoted(value: object) -> str:
    return defused(value if isinstance(value, Verbatim) else json.dumps(value, ensure_ascii=False))


# Whatever a template prints is quoted, so no prompt can let page text pose as its own words.
_JINJA = jinja2.Environment(undefined=jinja2.StrictUndefined, finalize=_quoted, trim_blocks=True, lstrip_blocks=True)
_FRAME, _PARTS = (files(__package__).joinpath(name).read_text("utf-8") for name in ("frame.txt", "parts.jinja"))


def _verbatim(macro: Callable[..., str]) -> Callable[..., Verbatim]:
    return lambda *arguments: Verbatim(macro(*arguments).strip())


_JINJA.globals |= {
    name: _verbatim(macro) for name, macro in vars(_JINJA.from_string(_PARTS).module).items() if callable(macro)
}


def _plain(schema: dict[str, Any], definitions: Mapping[str, Any]) -> dict[str, Any]:
    """Without references, which not every server follows, and without the titles, which cost tokens at each call."""
    if "$ref" in schema:
        return _plain(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    plain = {key: value for key, value in schema.items() if key not in ("title", "description", "$defs")}
    if "items" in plain:
        plain["items"] = _plain(plain["items"], definitions)
    if "properties" in plain:
        plain["properties"] = {name: _plain(field, definitions) for name, field in plain["properties"].items()}
    return plain


def _outline(schema: Mapping[str, Any]) -> str:
    """A schema in a line: `{"steps": [{"thought": string}]}`."""
    if "properties" in schema:
        return "{" + ", ".join(f'"{name}": {_outline(field)}' for name, field in schema["properties"].items()) + "}"
    if "items" in schema:
        return f"[{_outline(schema['items'])}]"
    return "|".join(map(json.dumps, schema["enum"])) if "enum" in schema else str(schema["type"])


class Prompt[A: Answer]:
    """A template file, whose blocks are `instructions` and `data`, and the model of its answer."""

    def __init__(self, package: str, name: str, answer: type[A]) -> None:
        source = files(package).joinpath(name).read_text("utf-8")
        self.answer = answer
        whole = answer.model_json_schema()
        schema = {"title": answer.__name__, **_plain(whole, whole.get("$defs", {}))}
        self.schema, self._outline = json.dumps(schema, separators=(",", ":")), _outline(schema)
        self.version = digest((_FRAME + _PARTS + source + self.schema).encode())
        self._template = _JINJA.from_string(source)

    def render(self, values: Mapping[str, object]) -> tuple[str, str]:
        """The system message and the user message."""
        context = self._template.new_context(dict(values))
        instructions, data = ("".join(self._template.blocks[name](context)) for name in ("instructions", "data"))
        return _FRAME.format(instructions=instructions.strip(), shape=self._outline).strip(), data.strip()


def timeless(shown: object) -> str:
    """For `about`: clocks and counters move between a stop and a resume, and make no new question."""
    return re.sub(r"\d+", "0", repr(shown))


class Teacher:
    """One stage's way to a run's teacher."""

    def __init__(self, context: Context, run: str, stage: str, route: Route.ValueType = Route.ROUTE_M1) -> None:
        self._gateway = TeacherGatewayServiceStub(context.channel("teacher-gateway"))
        self._asker = AskRequest(run=run, stage=stage, route=route)
        self._spent = Spending()

    def bill(self) -> Spending:
        """What the answers since the last bill cost, whenever they were paid for."""
        spent, self._spent = self._spent, Spending()
        return spent

    async def ask[A: Answer](
        self,
        prompt: Prompt[A],
        values: Mapping[str, object],
        *,
        images: Sequence[str] = (),
        about: object = None,
        check: Callable[[A], object] = lambda _answer: None,
    ) -> A | None:
        """A valid answer, or None if the teacher gives none, which the run's report counts.

        `about` is JSON data that identifies the question, for a prompt that also shows things which do not change
        the answer, such as a page with a clock. `check` raises a `ValueError` that tells the teacher its mistake.
        A `TeacherError` means that the run must stop.
        """
        instructions, text = prompt.render(values)
        question = digest(json.dumps([prompt.version, [text, *images] if about is None else about]).encode())
        request = AskRequest(instructions=instructions, text=text, images=images, schema=prompt.schema)
        request.MergeFrom(self._asker)
        for attempt in range(TRIES):
            # Bad answers are stored too, so a resumed run goes through the same tries for nothing.
            request.id = f"{question}-{attempt}"
            response = await self._gateway.Ask(request)
            add_to(self._spent, response.spent)
            if problem := response.failure:
                break
            try:
                check(answer := parsed(response, prompt.answer))
            except ValueError as mistake:
                problem = str(mistake)[:_LONGEST_PROBLEM]
                earlier = _quoted(response.text[-_LONGEST_PROBLEM:])
                request.text = (
                    f"{text}\n\nAn earlier answer, {earlier}, could not be used: {_quoted(problem)}. Answer again."
                )
            else:
                return answer
        await self._gateway.GiveUp(
            GiveUpRequest(run=request.run, stage=request.stage, route=request.route, id=question, problem=problem)
        )
        return None


def parsed[A: Answer](response: AskResponse, kind: type[A]) -> A:
    """Raises a `ValueError` that says what is wrong with it."""
    # A server that ignores the schema lets the model think aloud, and fence its answer.
    text = response.text.rpartition("</think>")[2]
    try:
        return kind.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValidationError as error:
        first = error.errors()[0]
        if response.cut:
            raise ValueError("it was cut off at max_output_tokens") from None
        if not first["loc"]:
            raise ValueError("it was not one JSON object") from None
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
