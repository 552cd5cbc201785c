import pytest
from dash import dcc, html

from paretoscope.components.explore import evolve, preview
from paretoscope.components.explore.filters import Range, apply_filters, filters, form_of
from paretoscope.components.library.uploads import add_file
from paretoscope.engine.errors import SettingsError, UserError
from paretoscope.engine.imports.folder import Import
from tests.components.explore.support import AGEING, beams, data_of, find

CSV = b"name,mass,gain,feasible\na,1.5,10.5,True\nb,2.5,30.5,True\nc,0.5,60.5,False\n"


def test_the_filters_list_the_objectives_and_other_columns_once(showing):
    assert form_of(showing(beams(), ranges={"gain": [0, None]}, filter_columns=["stress"])).ranges == [
        Range("mass", "mass", None, None),
        Range("gain", "gain", 0, None),
        Range("stress", "stress", None, None),
    ]


def test_applying_an_untouched_form_keeps_the_filters_and_drops_the_click(showing):
    ranges = {"gain": (0, None), "stress": (6, 8)}
    context = showing(beams(), ranges=ranges, where=["mass<=4"], selected=1)
    values = {box.name: box.value for box in find(filters.draw(context).children, dcc.Input)}
    patch = apply_filters.perform(context, values).patch
    assert patch == {"ranges": ranges, "where": ["mass<=4"], "selected": None, "typed": None}


def test_conditions_are_added_once(showing):
    context = showing(beams(), where=["mass<=4", "gain>=5"])

    def after(condition):
        return apply_filters.perform(context, {"condition": condition}).patch["where"]

    assert after(" material=oak ") == ["mass<=4", "gain>=5", "material=oak"]
    assert after("mass<=4") == ["mass<=4", "gain>=5"]


def test_a_text_column_filters_by_a_menu(showing):
    context = showing(beams(), filter_columns=["material"])
    assert form_of(context).choices[0].texts == ["ash", "box", "elm", "fir", "oak", "yew"]
    where = apply_filters.perform(context, {"is material": "oak"}).patch["where"]
    assert showing(beams(), where=where).front.optimal.tolist() == [0]


def test_what_is_typed_outlasts_another_column_and_another_preset(showing, context_of):
    def boxes(panel, context):
        return {box.name: box.value for box in find(panel.draw(context).children, dcc.Input)}

    context = showing(beams(), filter_columns=["stress"], typed={"filters": {"to mass": "3."}})
    assert boxes(filters, context)["to mass"] == "3."
    context = context_of(run=AGEING, preset="Figure 5: high damage", typed={"run ageing": {"lifespan": "77"}})
    assert [boxes(evolve.form, context)[name] for name in ("damage", "lifespan")] == ["0.7", "77"]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({"from mass": "", "to mass": "1,5"}, "not a number"),
        ({"from mass": "inf"}, "not a number"),
        ({"from mass": "3", "to mass": "1"}, "reversed"),
        ({"condition": "size<3"}, "size"),
    ],
)
def test_a_bad_filter_is_refused(showing, typed, words):
    with pytest.raises(SettingsError, match=words):
        apply_filters.perform(showing(beams()), typed)


def test_confirmed_roles_make_the_front_and_return_in_the_preview(workspace, context_of):
    key = add_file(workspace, CSV, "beams.csv")
    imported = Import(workspace.path(key))
    before = preview.preview_of(imported)
    assert before.is_new
    assert before.introduction.startswith("3 rows and 4 columns.")
    assert before.columns[0].possible_roles == {}
    assert before.columns[1].first_values.tolist() == [1.5, 2.5, 0.5]
    assert before.columns[3].role == "rule"

    for constraint, optimal in {"rule": [0, 1], "": [2]}.items():
        roles = {"column-1": "min", "column-2": "max", "column-3": constraint}
        preview.confirm_objectives.perform(context_of(run=key), roles)
        assert context_of(run=key).front.optimal.tolist() == optimal
        form = preview.draw_preview(preview.preview_of(imported))
        menus = find(form, html.Select)
        assert {
            menu.name: option.value for menu in menus for option in menu.children if option.selected
        } == roles
        assert [button.children for button in find(form, html.Button)] == ["Show the front"]


def test_a_front_needs_an_objective(workspace, context_of):
    with pytest.raises(UserError, match="at least one"):
        preview.confirm_objectives.perform(context_of(run=add_file(workspace, CSV, "beams.csv")), {})


def test_the_decimal_mark_is_asked_for_and_can_be_changed(workspace, context_of):
    key = add_file(workspace, b"a;b\n1,234;2,345\n2,345;1,234\n", "doubt.csv")
    imported = Import(workspace.path(key))
    assert preview.preview_of(imported).decimal_question
    for mark, first in {",": 1.234, ".": 1234}.items():
        preview.set_decimal.perform(context_of(run=key), {"mark": mark})
        answered = preview.preview_of(imported)
        assert answered.columns[0].first_values[0] == first
        (pressed,) = [
            b for b in find(preview.draw_preview(answered), html.Button) if getattr(b, "disabled", 0)
        ]
        assert data_of(pressed, "arguments") == {"mark": mark}


def test_clear_all_removes_every_kind_of_filter(showing):
    def clearing(**view):
        buttons = find(filters.draw(showing(beams(), **view)).children, html.Button)
        return [data_of(button, "set") for button in buttons if button.children == "Clear all"]

    assert clearing() == []
    assert clearing(where=["mass<=4"]) == [{"where": None, "ranges": None, "lasso": None}]
