"""What an endpoint's reply means: an answer, a bill, or a reason to wait, to give up or to stop. Pure functions."""

import json
import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from pydantic import BaseModel, NonNegativeInt, PositiveInt, ValidationError

from siteweaver.teacher.pricing import Tokens
from siteweaver.v1.teacher_gateway_pb2 import AskResponse

_LONGEST_WAIT_S = 120
_WRONG_KEY = re.compile(r"api[ _-]?key.{0,20}(not valid|invalid|expired)|(invalid|incorrect|valid).api[ _-]?key", re.I)
_NO_MODEL = re.compile(r"model.{0,80}(not found|does not exist)|(unknown|invalid|not a valid) model|model_not_f", re.I)
_USED_UP = re.compile(r"per[ _-]?day|daily|insufficient_quota|credit balance", re.IGNORECASE)
_DELAY = re.compile(r"(?:retryDelay\W+|(?:retry|try again) in )(\d+(?:\.\d+)?)s")


class Trouble(Enum):
    """Why a try gave no answer."""

    PASSING = auto()
    """Worth another try."""
    UNREACHABLE = auto()
    """Worth another try. Nothing was sent."""
    REJECTED = auto()
    """This request will never be answered, but others may be."""
    KEY = auto()
    MODEL = auto()
    QUOTA = auto()


@dataclass(frozen=True)
class Reply:
    """The outcome of one try."""

    answer: AskResponse | None = None
    trouble: Trouble = Trouble.PASSING
    detail: str = ""
    billed: bool = True
    """False only where it surely was not."""
    tokens: Tokens | None = None
    wait_s: float = 0


class _Usage(BaseModel):
    prompt_tokens: PositiveInt
    completion_tokens: NonNegativeInt
    total_tokens: int | None = None


class _Part(BaseModel):
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


def read_reply(status: int, body: str, retry_after: str = "") -> Reply:
    """Servers differ, and some break the protocol, so nothing about the body is taken for granted."""
    document = _document(body)
    if status == 200:
        return _completion(document)
    delay = re.fullmatch(r"(\d+(?:\.\d+)?)", retry_after) or _DELAY.search(body)
    wait_s = float(delay[1]) if delay else 0
    trouble = _trouble(status, body, wait_s)
    # A provider may quote a part of the key that it refuses.
    said = "" if trouble is Trouble.KEY else _error_message(document)
    # Behind a proxy that has stopped waiting, the model may have gone on.
    billed = status in (408, 504, 524)
    detail = f"HTTP {status}: {said}" if said else f"HTTP {status}"
    return Reply(None, trouble, detail, billed, _tokens(document), min(wait_s, _LONGEST_WAIT_S))


def _document(body: str) -> dict[str, Any]:
    try:
        document = json.loads(body)
    except ValueError, RecursionError:
        return {}
    # Gemini may wrap an error in an array.
    document = document[0] if isinstance(document, list) and document else document
    return document if isinstance(document, dict) else {}


def _completion(document: dict[str, Any]) -> Reply:
    try:
        choice = _Choice.model_validate(document["choices"][0])
    except LookupError, TypeError, ValidationError:
        return Reply(detail=_error_message(document) or "the reply has no choices", tokens=_tokens(document))
    # vLLM and OpenRouter give status 200, and what text they have, when generation breaks off.
    if choice.finish_reason in ("abort", "error"):
        return Reply(detail=f"the server broke off its answer ({choice.finish_reason})", tokens=_tokens(document))
    content = choice.message.content or ""
    text = content if isinstance(content, str) else "".join(part.text for part in content)
    answer = AskResponse(text=text.encode(errors="replace").decode(), cut=choice.finish_reason == "length")
    return Reply(answer, tokens=_tokens(document))


def _tokens(document: dict[str, Any]) -> Tokens | None:
    try:
        usage = _Usage.model_validate(document.get("usage"))
    except ValidationError:
        return None
    # Gemini bills thinking tokens, and leaves them out of `completion_tokens`.
    return Tokens(usage.prompt_tokens, max(usage.completion_tokens, (usage.total_tokens or 0) - usage.prompt_tokens))


def _trouble(status: int, body: str, wait_s: float) -> Trouble:
    if status >= 500 or status in (408, 409):
        return Trouble.PASSING
    if status == 429:
        return Trouble.QUOTA if _USED_UP.search(body) or wait_s > _LONGEST_WAIT_S else Trouble.PASSING
    if status == 402 or "credit balance" in body:
        return Trouble.QUOTA
    # Gemini answers 400 to a wrong key, and OpenRouter 403 to a page that its moderation dislikes.
    if status == 401 or _WRONG_KEY.search(body) or (status == 403 and "moderation" not in body):
        return Trouble.KEY
    if status < 400 or status in (404, 405) or _NO_MODEL.search(body):
        return Trouble.MODEL
    return Trouble.REJECTED


def _error_message(document: dict[str, Any]) -> str:
    error = document.get("error", document)
    message = error.get("message") or error.get("detail") if isinstance(error, dict) else error
    return " ".join(str(message or "").encode(errors="replace").decode().split())[:300]
