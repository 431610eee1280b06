"""The parts of synthesis that need no browser."""

import itertools
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from siteweaver.checks import states
from siteweaver.likeness import Wordings
from siteweaver.teacher.edits import Edit, apply, task_text
from siteweaver.teacher.sampling import balanced_sample
from siteweaver.v1.data_pb2 import Anchor, Step, Task
from siteweaver.v1.map_pb2 import SiteMap, State, Transition
from siteweaver.v1.page_pb2 import Action, Page
from siteweaver_coordinator.anchoring import Proposals


@settings(max_examples=100, deadline=None)
@given(st.lists(st.integers(1, 7), unique=True))
def test_the_recorded_edits_give_the_edited_trajectory(keep):
    steps = [Step(action=Action(name="press", value=str(number))) for number in range(1, 8)]
    edit = Edit(diagnosis="", task="Go.", kind="navigation", keep=keep, thoughts=[])
    edited = apply(edit, Task(text="Go.", kind="navigation"), steps, [Page()] * 7)
    order = list(range(1, 8))
    for recorded in edited.edits:
        places = [order.index(int(number)) for number in re.findall(r"\d", recorded)]
        if recorded.startswith("Delete"):
            del order[places[0]]
        else:
            order[places[0]], order[places[1]] = order[places[1]], order[places[0]]
    assert order == keep == [int(step.action.value) for step in edited.steps]


@pytest.mark.parametrize("text", ["Click on Orders.", "Open [12].", "Mail [masked].", "...", "Find it. " * 50])
def test_no_person_would_ask_so(text):
    with pytest.raises(ValueError, match="the task"):
        task_text(text)


@pytest.mark.parametrize(
    ("text", "part", "is_stated"),
    [
        ("15 years", "5 years", False),
        ("5.2 kg", "5", False),
        ("€1,250", "250", False),
        ("a panel", "pan", False),
        ("Weight: 5.", "5", True),
        ("325g", "325", True),
        ("价格是25元", "25元", True),
    ],
)
def test_an_answer_is_not_found_inside_another_value(text, part, is_stated):
    assert states(text, part) == is_stated


def test_near_duplicates_are_found_in_scripts_without_spaces():
    wordings = Wordings()
    wordings.add("请告诉我蓝色水壶的重量是多少")
    assert wordings.has_like("告诉我蓝色水壶的重量是多少")
    assert not wordings.has_like("打开我的订单页面")


def test_later_rounds_expand_by_depth_then_degree_and_skip_an_anchor_that_gave_nothing_new():
    shapes = {"deep": (2, 9), "lonely": (1, 2), "barren": (0, 9), "repeats": (0, 9), "hub": (1, 7)}
    anchors = [Anchor(id=name, depth=depth, degree=degree) for name, (depth, degree) in shapes.items()]
    proposals, order = Proposals(), []
    for anchor, round_ in itertools.islice(proposals.schedule(anchors), 8):
        text = {"barren": "", "repeats": "lonely 0"}.get(anchor.id, f"{anchor.id} {round_}")
        if proposals.accept(task := Task(anchor=anchor.id, text=text, source="teacher")):
            proposals.know(task)
        order.append(anchor.id)
    assert order == [*shapes, "hub", "lonely", "deep"]
    assert proposals.replaced == {"unusable": 1, "duplicate": 1}
    assert proposals.earlier(anchors[0])[:2] == ["deep 1", "deep 0"]


def test_a_thousand_pages_of_one_design_do_not_crowd_out_the_others():
    states = [State(id=f"p{n}", template="product") for n in range(1000)] + [State(id="help", template="help")]
    transitions = [Transition(id=f"to-{state.id}", source="help", target=state.id) for state in states]
    sample = [one.id for one in balanced_sample(SiteMap(states=states, transitions=transitions))]
    assert set(sample[:4]) == {"p0", "help", "to-p0", "to-help"}
    assert len(sample) == 8
