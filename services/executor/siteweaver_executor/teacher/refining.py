"""Refinement: M2's edit when a task and its trajectory have parted."""

from typing import Literal

from siteweaver.teacher.client import Prompt
from siteweaver.teacher.edits import Edit, Editor


class Refinement(Edit):
    trouble: Literal["missing_detail", "conflict", "stall"]


REFINER = Editor(Prompt(__package__, "refine.jinja", Refinement), "refined")
