"""What a call costs, is likely to, and can at most."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO

from PIL import Image

from siteweaver.v1.teacher_gateway_pb2 import AskRequest, Spending, TeacherSettings

_CHAT_TEMPLATE_TOKENS = 100
_IMAGE_TOKENS = 4096
_PIXELS_PER_TOKEN = 256
_LIKELY_IMAGE_TOKENS = 1100
CHARACTERS_A_TOKEN = 3.5
"""Trees have more brackets and quotation marks than prose has."""


@dataclass(frozen=True)
class Tokens:
    input: int
    output: int


def likely_tokens(request: AskRequest) -> int:
    """Of its input."""
    characters = sum(map(len, (request.instructions, request.text, request.schema)))
    return round(characters / CHARACTERS_A_TOKEN) + _LIKELY_IMAGE_TOKENS * len(request.images)


def most_tokens(settings: TeacherSettings, request: AskRequest, images: Sequence[bytes]) -> Tokens:
    """No tokenizer makes more than a token of a byte. The bound on images is about three times the usual count."""
    text = sum(len(part.encode()) for part in (request.instructions, request.text, request.schema))
    pixels = (math.prod(Image.open(BytesIO(image)).size) for image in images)
    pictures = sum(max(_IMAGE_TOKENS, count // _PIXELS_PER_TOKEN) for count in pixels)
    return Tokens(_CHAT_TEMPLATE_TOKENS + text + pictures, settings.max_output_tokens)


def priced(settings: TeacherSettings, stage: str, tokens: Tokens) -> Spending:
    micro_usd = tokens.input * settings.input_usd_per_mtok + tokens.output * settings.output_usd_per_mtok
    return Spending(
        stage=stage,
        model=settings.model,
        calls=1,
        input_tokens=tokens.input,
        output_tokens=tokens.output,
        cost_nano_usd=round(1000 * micro_usd),
    )
