"""Printing. Much of what is printed comes from the site, so none of it may steer the terminal."""

import json
import re
import shlex
import shutil
import sys

# Control characters but the line feed, and those that reorder or break a line.
_STEERING = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def one_line(text: str, width: int = 200) -> str:
    line = " ".join(_STEERING.sub(" ", text).split())
    return line if len(line) <= width else line[: width - 3] + "..."


def say(text: str) -> None:
    """A result, on standard output."""
    print(_STEERING.sub(" ", text), flush=True)


def note(text: str) -> None:
    """Progress or an error, on standard error."""
    print(_STEERING.sub(" ", text), file=sys.stderr, flush=True)


def say_json(value: object) -> None:
    say(json.dumps(value, indent=2))


def command(*words: object) -> str:
    """A command line that can be pasted. It names the program as the user did, since it may not be on PATH."""
    program = "siteweaver" if shutil.which("siteweaver") or not sys.argv[0].endswith("siteweaver") else sys.argv[0]
    return shlex.join([program, *map(str, words)])
