import pytest
from dash import html

from paretoscope.components.explore import design
from paretoscope.components.explore.rows import comparison_of, page_of, pinned, table
from tests.components.explore.support import beams, data_of, find, front_of, line_of


def patches(tree):
    return {button.children: data_of(button, "set") for button in find(tree, html.Button)}


def rows_of(context):
    return [design.row for design in page_of(context).designs]


@pytest.mark.parametrize(
    ("view", "rows"),
    [
        ({}, [3, 1, 4, 2]),
        ({"table_falling": True}, [2, 4, 1, 3]),
        ({"table_all": True}, [3, 1, 4, 0, 2]),
        ({"table_sort": "material"}, [1, 2, 3, 4]),
        ({"table_sort": "stress"}, [4, 3, 1, 2]),
        ({"table_sort": "stress", "table_falling": True}, [1, 3, 4, 2]),
        ({"where": ["mass>=3"]}, [4, 2]),
    ],
)
def test_which_rows_in_which_order(showing, view, rows):
    assert rows_of(showing(beams(), **view)) == rows


def test_objectives_come_first(showing):
    page = page_of(showing(front_of("b", a=[1], b=[2])))
    assert [(column.name, column.values) for column in page.columns] == [("b", [2]), ("a", [1])]


def test_a_line_shows_and_selects_its_design(showing):
    lines = find(table.draw(showing(beams(), selected=4)), html.Tr)[1:]
    assert [line.className for line in lines] == ["", "", "chosen", ""]
    assert data_of(lines[0], "set") == {"selected": 3}
    assert patches(lines[0]) == {"4": {"selected": 3}}
    assert [cell.children for cell in lines[0].children[1:]] == ["1", "10", "8", "fir"]


def test_a_heading_sorts_and_then_turns_the_order_round(showing):
    rising = patches(table.draw(showing(beams())))
    assert rising["mass ↑"] == {"table_sort": "mass", "table_falling": True, "table_start": 0}
    assert rising["gain"] == {"table_sort": "gain", "table_falling": None, "table_start": 0}
    assert patches(table.draw(showing(beams(), table_falling=True)))["mass ↓"]["table_falling"] is None


def test_paging(showing):
    context = showing(line_of(50), table_start=999, selected=23)
    assert rows_of(context) == [23, *range(40, 50)]
    _, pager = table.draw(context)
    previous, following, chosen, count = pager.children
    assert (data_of(previous, "set"), data_of(chosen, "set")) == ({"table_start": 20}, {"table_start": None})
    assert following.disabled and not previous.disabled
    assert count.children == "41 to 50 of 50"


def test_the_chosen_design_is_always_in_the_table(showing):
    assert rows_of(showing(line_of(50), selected=23)) == list(range(20, 40))
    assert rows_of(showing(beams(), selected=0)) == [0, 3, 1, 4, 2]


def test_an_empty_table_says_so(showing):
    _, pager = table.draw(showing(beams(), where=["mass>=99"], selected=0))
    assert pager.children[-1].children == "No designs"


def test_pins_stand_beside_the_chosen_design(showing):
    context = showing(beams(), pins=[2, 99, 0], selected=1)
    assert comparison_of(context).columns[0].values == [5, 4, 2]
    assert patches(pinned.draw(context).children) == {"Pin 1 ✕": {"pins": [0]}, "Pin 2 ✕": {"pins": [2]}}


@pytest.mark.parametrize(
    ("pins", "expected"),
    [
        ([3], {"Pin": {"pins": [3, 7]}}),
        ([7, 3], {"Unpin": {"pins": [3]}}),
        ([0, 1, 2, 3, 4, 5], {"Pin": {"pins": [1, 2, 3, 4, 5, 7]}}),
    ],
)
def test_the_pin_button(showing, pins, expected):
    assert patches(design.details.draw(showing(line_of(9), selected=7, pins=pins)).children) == expected


def test_the_chosen_designs_numbers_and_other_columns(showing):
    context = showing(beams(), selected=2)
    described = design.details.draw(context).extra["design"]
    assert (described["row"], described["values"]) == (2, {"mass": 5, "gain": 50})
    facts, _ = design.columns.draw(context)
    assert [part.children for part in facts.children] == ["Row", "3", "stress", "–", "material", "elm"]


def test_a_clicked_design_says_why_it_cannot_win(showing):
    def complaints(**view):
        return [paragraph.children for paragraph in design.standing.draw(showing(beams(), **view))]

    assert complaints(selected=5) == ["Excluded: it broke."]
    assert complaints(selected=2, ranges={"mass": [0, 3]}) == ["Excluded: mass is out of range."]
    assert complaints(selected=0)[0].startswith("Dominated")
    assert complaints(selected=1) == complaints() == []
