"""The 13 actions, and their notation: `click [12]`, `type [3] [kettle] [0]`, `go_back`."""

import re

from siteweaver.errors import BadInputError
from siteweaver.v1.page_pb2 import Action

ON_ELEMENT = ("click", "hover", "type")
WITH_VALUE = ("press", "scroll", "tab_focus", "goto", "stop", "none")
BARE = ("new_tab", "close_tab", "go_back", "go_forward")
ENDINGS = ("none", "stop")
NAMES = ON_ELEMENT + WITH_VALUE + BARE
STEP_BUDGET = 30
"""A trajectory must be shorter than this."""

_TYPING = re.compile(r"\[(\d{1,9})\]\s*\[(.*?)\](?:\s*\[([01])\])?", re.DOTALL)
_BRACKETED = re.compile(r"\[(.*)\]", re.DOTALL)


def notation(action: Action) -> str:
    """Write an action so that `parse` gives it back. The last field of `type` says whether Enter follows."""
    if action.name == "type":
        return f"type [{action.element}] [{action.value}] [{int(action.enter)}]"
    if action.name in ON_ELEMENT:
        return f"{action.name} [{action.element}]"
    if action.name in WITH_VALUE:
        return f"{action.name} [{action.value}]"
    return action.name


def parse(text: str) -> Action:
    """Read an action. `type` presses Enter unless it ends in `[0]`."""
    name, rest = re.findall(r"^(\w*)\s*(.*)", text.strip(), re.DOTALL)[0]
    name = name.lower()
    if name not in NAMES:
        raise BadInputError(f"{text!r} is not an action. The actions are {', '.join(NAMES)}.")
    if not rest and name in BARE + ENDINGS:
        return Action(name=name)
    if name == "type" and (typing := _TYPING.fullmatch(rest)):
        return Action(name=name, element=int(typing[1]), value=typing[2], enter=typing[3] != "0")
    if name != "type" and (field := _BRACKETED.fullmatch(rest)):
        if name in ON_ELEMENT and re.fullmatch(r"\d{1,9}", field[1]):
            return Action(name=name, element=int(field[1]))
        if name in WITH_VALUE:
            return Action(name=name, value=field[1])
    example = notation(Action(name=name, element=12, value="...", enter=True))
    raise BadInputError(f"Cannot read the action {text!r}. Write it as `{example}`.")
