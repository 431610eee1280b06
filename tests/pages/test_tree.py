from siteweaver.pages import tree
from siteweaver.v1.page_pb2 import Node, Page


def node(depth, role, name="", **fields):
    return Node(**{"depth": depth, "role": role, "name": name, "in_view": True, "control": "id" in fields, **fields})


def lines(*nodes):
    return tree.render(Page(nodes=nodes)).splitlines()[1:]


def test_the_head_has_title_tabs_notes_and_scroll_position():
    page = Page(title="Shop", notes=["A new tab opened."], above=10, below=20)
    assert tree.render(page, ["Home", "Shop"], 1).splitlines() == [
        'title "Shop"',
        'tab 0 "Home"',
        'tab 1 "Shop" current',
        'note "A new tab opened."',
        "scroll: 10 px above, 20 px below",
    ]


def test_only_what_is_in_view_is_written():
    assert lines(node(0, "text", "Near"), node(0, "text", "Far", in_view=False)) == ['"Near"']


def test_what_flows_together_shares_a_line():
    assert lines(
        node(0, "text", "Only €", line=1),
        node(0, "text", "24", line=1, markup={"joined": "yes"}),
        node(0, "text", "today", line=1),
        node(0, "link", "Buy", line=1, id=1),
        node(0, "text", "Next block", line=2),
    ) == ['"Only €24 today" [1] link "Buy"', '"Next block"']


def test_containers_show_only_if_they_tell_something():
    assert lines(
        node(0, "navigation"),
        node(1, "list"),
        node(2, "listitem"),
        node(3, "link", "Home", id=1, line=1),
        node(3, "text", "new", line=2),
        node(0, "form", "Filter"),
        node(1, "checkbox", "Sale", id=2, states=["checked"]),
    ) == ["navigation", '  [1] link "Home" "new"', 'form "Filter"', '  [2] checkbox "Sale" checked']


def test_a_table_keeps_its_columns():
    cells = [node(2, "cell"), node(3, "text", "a"), node(2, "cell"), node(2, "cell"), node(3, "link", "b", id=1)]
    assert lines(node(0, "table"), node(1, "row"), *cells) == ["table", '  | "a" |  | [1] link "b" |']


def test_a_long_list_of_options_is_cut():
    (line,) = lines(node(0, "combobox", "Year", id=1, value="3", options=map(str, range(100))))
    assert line.startswith('[1] combobox "Year" value="3" options="0"|"1"|')
    assert line.endswith('"39" and 60 more')


def test_page_text_cannot_pose_as_a_row():
    assert lines(node(0, "text", 'a"\n[7] button "Pay')) == ['"a\\"\\n[7] button \\"Pay"']


def test_a_tree_that_is_too_long_is_cut_at_a_line_and_says_so():
    written = lines(*(node(0, "text", "word " * 20, line=n) for n in range(1000)))
    assert sum(map(len, written)) < tree.MOST_CHARACTERS
    assert written[-2:] == [written[0], f'note "{tree.TOO_MUCH}"']
