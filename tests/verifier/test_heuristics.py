from hypothesis import given, settings
from hypothesis import strategies as st

from siteweaver.v1.data_pb2 import Step, Trajectory
from siteweaver.v1.page_pb2 import Action, HeldRequest, Observation, Target
from siteweaver_verifier.heuristics import is_looping, offline_drop


def loops_by_definition(actions):
    """Appendix B, word for word, with no care for speed."""
    n, candidates = len(actions), []
    for length in range(1, min(n // 2, 10) + 1):
        for start in range(n):
            block = actions[start : start + length]
            repeats = max(r for r in range(n) if r == 0 or actions[start : start + length * (r + 1)] == block * (r + 1))
            if len(block) == length and repeats >= 2:
                coverage = length * repeats / n
                candidates.append((round(coverage * (1 + 1 / length), 9), coverage, repeats))
    if n < 4 or not candidates:
        return False
    _, coverage, repeats = max(candidates, key=lambda candidate: candidate[0])
    return coverage > 0.4 + 1e-9 or repeats >= 4


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from("aab"), max_size=24))
def test_loop_detection_agrees_with_its_definition(actions):
    assert is_looping(actions) == loops_by_definition(actions)


def step(name, value="", page="same"):
    return Step(observation=Observation(page=page), action=Action(name=name, value=value, target=Target(name="Go")))


def reason(*steps, **fields):
    drop = offline_drop(Trajectory(steps=steps, **fields))
    return drop and drop.reason


def test_each_check_gives_its_reason():
    assert reason(step("click"), step("none")) is None
    assert reason() == "failed"
    assert reason(step("none"), failure="the tab crashed") == "failed"
    assert reason(step("click"), step("stop")) == "infeasible"
    assert reason(step("click")) == "unfinished"
    assert reason(*(step("type", str(n)) for n in range(29)), step("none")) == "too_long"
    assert reason(*[step("scroll", "down")] * 4, step("none")) == "loop"


def test_a_held_write_is_an_ending_and_scrolling_to_new_content_is_no_loop():
    assert reason(step("click"), held=HeldRequest(method="POST")) is None
    assert reason(*(step("scroll", "down", page=str(n)) for n in range(6)), step("none")) is None
