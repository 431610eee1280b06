"""A teacher's request, read as a model would read it: from its text alone."""

import json
import re
from dataclasses import dataclass

from tests.teacher_gateway.scripted import says, user_text

QUOTED = r'"(?:[^"\\]|\\.)*"'
IMAGE_TOKENS = 1100
"""About what Gemini 3 and OpenAI's models count for a 1280×720 screenshot."""


def quotes(text):
    return [json.loads(found) for found in re.findall(QUOTED, text)]


@dataclass(frozen=True)
class Deed:
    """One line of a list of steps."""

    name: str
    label: str = ""
    value: str = ""
    enter: bool = False

    @classmethod
    def read(cls, line):
        line = re.sub(rf"^on {QUOTED}: |( in {QUOTED})?( because {QUOTED})?$", "", line)
        name, said = line.split()[0], [*quotes(line), "", ""]
        if name == "type":
            return cls(name, said[1], said[0], line.endswith("then Enter"))
        return cls(name, said[0]) if name in ("click", "hover") else cls(name, value=said[0])


class Request:
    def __init__(self, body):
        self.body = body
        self.text = user_text(body)
        self.wants = body["response_format"]["json_schema"]["name"]
        content = body["messages"][1]["content"]
        self.images = 0 if isinstance(content, str) else len(content) - 1

    def after(self, opening):
        """What is quoted on the line that begins so."""
        return next((quotes(line) for line in self.text.splitlines() if line.startswith(opening)), [])

    @property
    def task(self):
        return self.after("Task")[-1]

    @property
    def kind(self):
        return self.after("Task")[0]

    @property
    def deeds(self):
        return [Deed.read(line) for line in re.findall(r"^\d+\. (.*)", self.text, re.MULTILINE)]

    @property
    def tree(self):
        return self.text[self.text.index('\ntitle "') :].partition("\n\n")[0]

    @property
    def facts(self):
        """Label and value pairs, from definitions and from tables of two columns."""
        value = rf"(?:(?:\[\d+] )?link )?({QUOTED})"
        pairs = re.findall(rf"^ *(?:\| )?({QUOTED})(?::| \|) {value}(?: \|)?$", self.tree, re.MULTILINE)
        return {json.loads(label): json.loads(value) for label, value in pairs}

    def element(self, label):
        """The id of the control with this name, if it is in view."""
        named = re.findall(rf"\[(\d+)] \w+(?: ({QUOTED}))?", self.tree)
        return next((int(number) for number, name in named if json.loads(name or '""') == label), None)

    def action(self, deed):
        """In the notation, or None if its control is not in view."""
        if deed.name not in ("click", "hover", "type"):
            return f"{deed.name} [{deed.value}]" if deed.value else deed.name
        if (element := self.element(deed.label)) is None:
            return None
        return f"{deed.name} [{element}]" + f" [{deed.value}] [{int(deed.enter)}]" * (deed.name == "type")

    def reply(self, answer):
        """With a bill for four characters a token. The schema is input too."""
        sent = self.body["messages"][0]["content"] + self.text + json.dumps(self.body["response_format"])
        usage = {
            "prompt_tokens": len(sent) // 4 + IMAGE_TOKENS * self.images,
            "completion_tokens": len(json.dumps(answer)) // 4,
        }
        return says(answer, usage=usage)
