import pytest

from siteweaver.actions import parse
from siteweaver.formats.messages import render_exchange, render_step
from siteweaver.v1.page_pb2 import Action, Target


def test_a_step_shows_the_task_the_history_by_name_and_the_page():
    typed = Action(name="type", element=41, value="kettle", enter=True, target=Target(role="searchbox", name="Search"))
    action = Action(name="click", element=7)
    step = render_step(
        task="Price of {{ the }} kettle?",
        history=[typed, Action(name="scroll", value="down")],
        url="http://shop.test/?q=kettle",
        tree='[7] link "Kettle"',
        screenshot="a.jpg",
        reasoning="It is listed.",
        action=action,
    )
    image, text = step.prompt[0]["content"]
    assert (image, step.images) == ({"type": "image"}, ["a.jpg"])
    assert text["text"].startswith(
        "Task: Price of {{ the }} kettle?\n\nEarlier actions:\n"
        '1. type "kettle" into searchbox "Search", then Enter\n2. scroll [down]\n\n'
        'Address: http://shop.test/?q=kettle\nPage:\n[7] link "Kettle"\n'
    )
    reasoning, said = step.completion[0]["content"][0]["text"].split("\nAction: ")
    assert (reasoning, parse(said)) == ("It is listed.", action)


@pytest.mark.parametrize("token", ["<image>", "<|im_end|>", "</s>", "<end_of_utterance>", "<｜User｜>", "[INST]"])
def test_a_special_token_in_page_text_stays_text(token):
    exchange = render_exchange([], f"a {token} b", token)
    for message in (*exchange.prompt, *exchange.completion):
        text = message["content"][0]["text"]
        assert token not in text
        assert token in text.replace(" ", "")


def test_ordinary_brackets_are_untouched():
    text = "[12] price <5, a < b > c, Ann <ann@shop.test>, none [OK]"
    assert render_exchange([], text, "").prompt[0]["content"] == [{"type": "text", "text": text}]
