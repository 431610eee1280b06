"""What `doctor` asks a teacher: one small question that needs the key, the model, an image and a schema to work."""

from io import BytesIO
from typing import Literal

from PIL import Image

from siteweaver.errors import SiteweaverError
from siteweaver.runtime import Context
from siteweaver.teacher.account import cost_usd, dollars, read_account
from siteweaver.teacher.client import Answer, Prompt, Teacher
from siteweaver.v1.crawler_pb2 import Finding
from siteweaver.v1.teacher_gateway_pb2 import Route, TeacherSettings


class Colour(Answer):
    colour: Literal["red", "green", "blue", "yellow", "unseen"]


_PROMPT = Prompt(__package__, "probe.jinja", Colour)


async def probe(context: Context, run: str, route: Route.ValueType, settings: TeacherSettings) -> Finding:
    """Goes through the client, as a judgement would."""
    subject, picture = Route.Name(route).removeprefix("ROUTE_").lower(), BytesIO()
    Image.new("RGB", (128, 128), "yellow").save(picture, "JPEG")
    image = await context.store(run).put_blob(picture.getvalue(), ".jpg")
    teacher = Teacher(context, run, subject, route)
    try:
        answer = await teacher.ask(_PROMPT, {}, images=[image], about=subject)
    except SiteweaverError as error:
        return Finding(subject=subject, detail=str(error))
    (spent,) = (row for row in (await read_account(context, run)).spending if row.stage == subject)
    if answer is None:
        return Finding(subject=subject, detail=f"{settings.model} gave no usable answer: {spent.problem}")
    if answer.colour != "yellow":
        return Finding(subject=subject, detail=f"{settings.model} did not see the image. Choose a vision model.")
    detail = f"{settings.model} reads images and answers in JSON (this check cost {dollars(cost_usd([spent]))})"
    return Finding(subject=subject, ok=True, detail=detail)
