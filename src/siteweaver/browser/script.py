"""The script that runs in every document, and calls into it."""

from functools import cache
from importlib.resources import files
from typing import Any

from playwright.async_api import ElementHandle, Frame

_PARTS = ("hooks", "settle", "sockets", "names", "controls", "observe", "login", "act")
_CALL = "([name, argument]) => window.__siteweaver(name, argument)"


def source(name: str) -> str:
    """One file of the scripts folder."""
    return files(__package__).joinpath("scripts", f"{name}.js").read_text(encoding="utf-8")


@cache
def page_script() -> str:
    """The parts share one scope, and nothing of it is left on `window` but one hidden function."""
    return "(() => { if (window.__siteweaver) return;\n" + "\n".join(map(source, _PARTS)) + "\n})();"


async def call(frame: Frame, command: str, argument: object = None) -> Any:
    """Run one of the script's commands."""
    return await frame.evaluate(_CALL, [command, argument])


async def element(frame: Frame, command: str, argument: object = None) -> ElementHandle | None:
    """Run a command that returns an element."""
    return (await frame.evaluate_handle(_CALL, [command, argument])).as_element()
