import pytest

from siteweaver.checks import Outcome, failure, same_address, same_answer
from siteweaver.splits import item_key, split_of
from siteweaver.v1.data_pb2 import Check, RequestCheck
from siteweaver.v1.map_pb2 import SPLIT_TEST, SPLIT_TRAIN, SPLIT_VALIDATION
from siteweaver.v1.page_pb2 import HeldRequest


@pytest.mark.parametrize(
    ("wanted", "given"),
    [
        ("€24.90", "24.9"),
        ("€24.90", "It costs € 24,90."),
        ("€24.90", "24.90 EUR"),
        ("4,442 people", "4442"),
        ("1.234,50 €", "€1,234.50"),
        ("Cast iron", "cast  IRON"),
        ("Red", "The colour of the kettle is red."),
        ("v1.1", "v1.1"),
        ("東京", "東京"),
        ("325 g", "325g"),
        ("-$5.00", "-5"),
    ],
)
def test_an_equivalent_answer_passes(wanted, given):
    assert same_answer(wanted, given, task="What is the colour of the kettle?")


@pytest.mark.parametrize(
    ("wanted", "given"),
    [
        ("€24.90", "€24.99"),
        ("€24.90", "$24.90"),
        ("€24.90", "€24.90 or €19.00"),
        ("1.5 kg", "1.5 g"),
        ("12", "112"),
        ("5", "-5"),
        ("Allowed", "not allowed"),
        ("Red", "red, green, blue"),
        ("Brand C", "Brand B"),
        ("Level 2", "2"),
        ("v1.1", "v1.10"),
        ("Red", ""),
        ("-$5.00", "$5.00"),
        ("3 March", "3"),
        ("2 million", "2"),
        ("1.10", "1.1"),
        ("A-", "A"),
        ("00123", "123"),
        ("B", "A and B"),
    ],
)
def test_a_different_or_hedged_answer_fails(wanted, given):
    assert not same_answer(wanted, given)


@pytest.mark.parametrize(
    ("reached", "same"),
    [
        ("http://other:9/issues/?label=bug&state=closed&page=1&q=&utm_source=x#top", True),
        ("http://a/issues?state=closed", False),
        ("http://a/issues?state=closed&label=bug&author=me", False),
        ("http://a/issues?state=closed&label=bug&page=2", False),
        ("http://a/pulls?state=closed&label=bug", False),
    ],
)
def test_an_address_is_compared_by_what_it_chooses(reached, same):
    assert same_address("http://a/issues?state=closed&label=bug&milestone=0", reached) is same


def test_a_request_must_go_to_the_right_place_with_the_right_values():
    check = Check(request=RequestCheck(method="POST", url="http://a/items/3/comments", values={"text": "Nice"}))

    def sending(url, text):
        return Outcome(request=HeldRequest(method="POST", url=url, values={"text": text, "draft": "no"}))

    assert failure(check, sending("http://a/items/3/comments", "Nice")) == ""
    assert failure(check, sending("http://a/items/4/comments", "Nice"))
    assert failure(check, sending("http://a/items/3/comments", "Awful"))
    assert failure(check, Outcome())


def test_an_item_keeps_its_split_across_hosts_and_tabs():
    assert item_key("http://a:1/products/kettle_7/reviews/?sort=new") == item_key("https://b/products/kettle_7")
    assert item_key("http://a/item.php?id=4&tab=specs") == item_key("http://a/item.php?id=4")
    assert item_key("http://a/org/42/help", "http://a/org/42/") != item_key(
        "http://a/org/42/orders", "http://a/org/42/"
    )
    splits = [split_of(f"/products/{n}") for n in range(2000)]
    assert [round(splits.count(one) / 200) for one in (SPLIT_TRAIN, SPLIT_VALIDATION, SPLIT_TEST)] == [8, 1, 1]


def test_a_filter_that_was_asked_for_counts_even_when_its_value_is_zero():
    check = Check(url="http://a/users?active=0", parameters=["active=0"])
    assert failure(check, Outcome(url="http://a/users?active=0&page=1")) == ""
    assert "without active=0" in failure(check, Outcome(url="http://a/users"))
