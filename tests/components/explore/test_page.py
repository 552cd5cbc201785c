import pytest
from dash import html

from paretoscope.components.core.panel import Panel
from paretoscope.components.explore import design, page, stage
from paretoscope.components.explore.chips import Chip, chips_of
from paretoscope.components.explore.tabs import tabs_of, tiles_of
from paretoscope.components.library.uploads import add_file
from tests.components.explore.support import AGEING, RESERVOIR, beams, bowl, data_of, find, front_of

FILTERS = {"where", "ranges", "lasso"}
CHOICE = {"weights", "selected", "row"}


def tiles(context):
    return [tile.panel.key for tile in tiles_of(context)]


def test_each_kind_of_front_opens_on_its_own_views(showing, context_of):
    assert tiles(context_of(run=AGEING)) == ["surface", "map", "optima"]
    assert tiles(context_of(run=RESERVOIR)) == ["surface", "wiring", "trajectory"]
    assert tiles(showing(beams())) == ["surface", "density", "table"]
    assert tiles(showing(front_of("abcd", a=[1], b=[1], c=[1], d=[1]))) == ["parallel", "surface", "density"]


def test_a_tab_is_there_only_if_its_views_apply(showing, context_of):
    assert list(tabs_of(showing(beams()))) == ["Overview", "Trade-offs", "Table"]
    assert list(tabs_of(showing(bowl())))[-1] == "Phases"
    assert list(tabs_of(context_of(run=AGEING)))[-1] == "Progress"


def test_any_view_can_take_a_tile_or_all_the_room(showing):
    assert tiles(showing(bowl(), tile_overview_2="reach")) == ["surface", "reach", "table"]
    assert tiles(showing(bowl(), tile_overview_2="reach", tab="phases")) == ["phases", "reach"]
    assert tiles(showing(bowl(), tab="phases", focus="table")) == ["table"]
    assert tiles(showing(beams(), tile_overview_1="phases", tile_overview_3="surface"))[2] == "surface"
    assert len(set(tiles(showing(bowl(), tile_overview_1="table", tile_overview_2="table")))) == 3


def test_choosing_a_view_that_is_on_stage_swaps_the_two(showing):
    first, *_ = find(stage.stage.draw(showing(bowl())), html.Select)
    spec = data_of(first, "select")
    patch = {spec["key"]: "table"} | spec["alsoByOption"]["table"]
    assert tiles(showing(bowl(), **patch)) == ["table", "density", "surface"]


@pytest.mark.parametrize(
    ("wide", "spans", "rows"),
    [
        ([0], [(12, 1)], 1),
        ([0, 0], [(6, 1)] * 2, 1),
        ([0, 0, 0], [(7, 2), (5, 1), (5, 1)], 2),
        ([0, 0, 0, 0], [(6, 1)] * 4, 2),
        ([1, 0, 0, 0], [(12, 1), (4, 1), (4, 1), (4, 1)], 2),
        ([1, 1, 1], [(12, 1)] * 3, 3),
    ],
)
def test_tiles_fill_the_stage(wide, spans, rows):
    found, heights = stage.arrangement_of([Panel("", print, span=6 if each else 2) for each in wide])
    assert (found, len(heights)) == (spans, rows)


def test_the_rail_leaves_out_what_is_on_stage(context_of):
    def in_rail(**view):
        return [panel.key for panel in design.panels_in_rail(context_of(run=RESERVOIR, **view))]

    assert in_rail() == ["audit", "tuning"]
    assert in_rail(tab="circuits") == ["wiring", "audit", "trajectory"]


@pytest.mark.parametrize(
    ("view", "words", "removal"),
    [
        ({"tab": "progress"}, "The view “progress”", {"tab": None}),
        ({"focus": "phases"}, "The view “phases”", {"focus": None}),
        ({"where": ["size<3", "mass<9"]}, "size<3", {"where": ["mass<9"]}),
        ({"ranges": {"mass": [3, 1]}}, "3 ≤ mass ≤ 1", {"ranges": None}),
        ({"selected": 6}, "The clicked design", {"selected": None}),
        ({"pins": [1, 6, "x"]}, "2 pinned designs", {"pins": [1]}),
        ({"frame": 3}, "Generation 3", {"frame": None}),
        ({"overlay": ["gone"]}, "Overlay gone", {"overlay": None}),
    ],
)
def test_a_part_of_a_link_that_does_not_fit_steps_aside(showing, view, words, removal):
    context = showing(beams(), **view)
    assert [(chip.words, chip.removal) for chip in chips_of(context) if chip.problem] == [(words, removal)]
    assert context.design.row == showing(beams()).design.row
    assert tiles(context) == ["surface", "density", "table"]


def test_each_filter_has_a_chip_that_removes_it_alone(context_of):
    loop = {"columns": ["error", "regeneration"], "corners": [[0, 0], [1, 0], [1, 1]]}
    ranges = {"connections": [None, 30], "error": [0.01, None]}
    chips = chips_of(context_of(run=AGEING, where=["replicate=2"], ranges=ranges, lasso=loop))
    assert chips == [
        Chip("replicate=2", {"where": None}),
        Chip("C ≤ 30", {"ranges": {"error": (0.01, None)}}),
        Chip("ε ≥ 0.01", {"ranges": {"connections": (None, 30)}}),
        Chip("A loop in ε and ρ", {"lasso": None}),
    ]


def test_a_column_that_what_if_lacks_steps_aside_with_a_note(context_of, registry):
    uses = {"x": "feasibility", "table_sort": "feasibility", "ranges": {"feasibility": [0.9, None]}}
    assert context_of(run=AGEING, **uses).is_filtered
    for key in ("surface", "table"):
        context = context_of(run=AGEING, if_damage=0.2, **uses)
        assert registry.panels[key].answer(context).note.startswith("“feasibility” does not apply")
        assert not context.is_filtered


def test_a_new_file_opens_as_a_preview(workspace, context_of):
    key = add_file(workspace, b"a,b\n1.5,2.5\n2.5,1.5\n", "new.csv")
    form, identity = page.layout(context_of(run=key))
    assert "preview" in form.className
    assert identity.startswith("preview")


@pytest.mark.parametrize(
    ("key", "watched", "ignored"),
    [
        ("surface", FILTERS | {"colour", "style", "pins", "log_z", "theme"}, CHOICE | {"camera"}),
        ("projection-xy", FILTERS | {"x", "log_y"}, CHOICE | {"log_z"}),
        ("parallel", FILTERS, CHOICE | {"x"}),
        ("density", FILTERS | {"density_x", "density_front"}, CHOICE | {"x"}),
        ("phases", FILTERS | {"normalize", "rule", "selected"}, {"weights", "row"}),
        ("reach", FILTERS | {"normalize"}, CHOICE | {"rule"}),
        ("front", FILTERS | {"normalize", "rule"}, CHOICE | {"theme"}),
        ("table", FILTERS | {"row"}, {"weights"}),
        ("pinned", {"pins", "row"}, FILTERS | {"weights"}),
        ("details", {"pins", "row", "if_*"}, FILTERS | {"weights"}),
        ("hypervolume", {"version", "frame"}, FILTERS | CHOICE | {"sampled", "if_*"}),
        ("measures", {"version", "frame", "compact"}, FILTERS | CHOICE | {"sampled", "if_*"}),
        ("stage", {"tab", "focus", "run", "tile_overview_1"}, FILTERS | CHOICE | {"if_*"}),
    ],
)
def test_what_a_panel_is_drawn_again_for(registry, context_of, key, watched, ignored):
    context = context_of(run=AGEING)
    registry.panels[key].draw(context)
    assert watched <= context.view.read
    assert not ignored & context.view.read
