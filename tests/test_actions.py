import pytest
from hypothesis import given
from hypothesis import strategies as st

from siteweaver import actions
from siteweaver.errors import BadInputError
from siteweaver.v1.page_pb2 import Action

TEXT = st.text(st.sampled_from('ab01[] \n"é'))
ELEMENT = st.integers(1, 10**6)
ACTIONS = st.one_of(
    st.builds(Action, name=st.sampled_from(["click", "hover"]), element=ELEMENT),
    st.builds(Action, name=st.just("type"), element=ELEMENT, value=TEXT, enter=st.booleans()),
    st.builds(Action, name=st.sampled_from(actions.WITH_VALUE), value=TEXT),
    st.builds(Action, name=st.sampled_from(actions.BARE)),
)


def test_there_are_thirteen_actions():
    assert len(set(actions.NAMES)) == 13


@given(ACTIONS)
def test_parse_reads_what_notation_writes(action):
    assert actions.parse(actions.notation(action)) == action


@pytest.mark.parametrize(
    ("text", "action"),
    [
        (" CLICK[12] ", Action(name="click", element=12)),
        ("type [3] [kettle]", Action(name="type", element=3, value="kettle", enter=True)),
        ("type [3] [a [b] c] [0]", Action(name="type", element=3, value="a [b] c")),
        ("type [3] [1]", Action(name="type", element=3, value="1", enter=True)),
        ("stop", Action(name="stop")),
    ],
)
def test_the_paper_s_notation_is_read(text, action):
    assert actions.parse(text) == action


@pytest.mark.parametrize("text", ["", "dance", "click", "click [x]", "click [-1]", "type [3]", "goto", "go_back [1]"])
def test_a_mistake_says_what_to_write(text):
    with pytest.raises(BadInputError, match=r"The actions are|Write it as"):
        actions.parse(text)
