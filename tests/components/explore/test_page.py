import pytest

from paretoscope.components.explore import page
from paretoscope.components.library.uploads import add_file
from paretoscope.engine.errors import UserError
from tests.components.explore.support import AGEING, beams, bowl

FILTERS = {"where", "ranges", "lasso"}
CHOICE = {"weights", "selected", "row"}


def test_an_enlarged_panel_leaves_its_tab_for_the_stage(showing):
    context = showing(bowl(), tab="phases", focus="reach")
    assert page.on_stage.draw(context).id == "reach-card"
    assert [card.id for card in page.tab.draw(context)] == ["phases-card"]
    assert page.on_stage.draw(showing(bowl())).id == "surface-card"


def test_only_runs_have_progress(showing, context_of):
    assert list(page.tabs_of(showing(beams()))) == ["Trade-offs", "Table", "Phases"]
    assert list(page.tabs_of(context_of(run=AGEING)))[-1] == "Progress"


@pytest.mark.parametrize(
    "view", [{"tab": "progress"}, {"focus": "table"}, {"x": "size"}, {"where": ["size<3"]}, {"selected": 6}]
)
def test_a_link_that_does_not_fit_is_refused(showing, view):
    with pytest.raises(UserError):
        page.layout(showing(beams(), **view))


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
        ("phases", FILTERS | {"normalize", "rule"}, CHOICE),
        ("reach", FILTERS | {"normalize"}, CHOICE | {"rule"}),
        ("front", FILTERS | {"normalize", "rule"}, CHOICE | {"theme"}),
        ("table", FILTERS | {"row"}, {"weights"}),
        ("pinned", {"pins", "row"}, FILTERS | {"weights"}),
        ("details", {"pins", "row", "if_*"}, FILTERS | {"weights"}),
        ("hypervolume", {"version", "frame"}, FILTERS | CHOICE | {"sampled", "if_*"}),
        ("measures", {"version", "frame", "focus"}, FILTERS | CHOICE | {"sampled", "if_*"}),
        ("tab", {"tab", "focus", "run"}, FILTERS | CHOICE | {"version"}),
    ],
)
def test_what_a_panel_is_drawn_again_for(registry, context_of, key, watched, ignored):
    context = context_of(run=AGEING)
    registry.panels[key].draw(context)
    assert watched <= context.view.read
    assert not ignored & context.view.read
