from siteweaver.pages.targets import find_in_view, target_of
from siteweaver.v1.page_pb2 import Node, Page


def page(*controls):
    """Each control is a name, or a name and a destination."""
    pairs = [(control, "") if isinstance(control, str) else control for control in controls]
    return Page(
        nodes=[
            Node(id=n, role="link" if href else "button", name=name, href=href, slot="s", control=True, in_view=True)
            for n, (name, href) in enumerate(pairs, 1)
        ]
    )


def rebound(before, number, after):
    found = find_in_view(after, target_of(before, before.nodes[number - 1]))
    return found and found.id


def test_a_control_is_found_again_under_another_id():
    assert rebound(page("Save"), 1, page("New", "Save")) == 2


def test_twins_are_told_apart_by_their_order():
    assert rebound(page("Edit", "Edit"), 2, page("New", "Edit", "Edit")) == 3
    assert rebound(page("Edit", "Edit"), 2, page("Edit")) is None


def test_a_link_is_known_by_its_destination():
    before = page(("Issues 7", "http://a/issues?utm_source=x"))
    assert rebound(before, 1, page(("Issues 7", "http://a/other"), ("Issues 8", "http://a/issues"))) == 2
    assert rebound(before, 1, page(("Issues 7", "http://a/other"))) is None


def test_a_counter_may_move_but_a_sibling_is_no_substitute():
    assert rebound(page("Basket 2"), 1, page("Basket 3")) == 1
    assert rebound(page("Page 2", "Page 3"), 1, page("Page 3", "Page 4")) is None
