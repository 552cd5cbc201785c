import json
import shutil

import numpy as np
import plotly.graph_objects as go
import pytest
from plotly.io.json import to_json_plotly

from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import steady_range
from paretoscope.components.core.view import View
from paretoscope.components.explore import tabs
from paretoscope.components.explore.surface import surface
from paretoscope.components.exports import files as share
from paretoscope.components.library.uploads import add_file
from paretoscope.components.papers import page as papers
from paretoscope.components.parts import build_registry
from paretoscope.components.talks import present
from paretoscope.engine import catalogue
from paretoscope.engine.errors import UserError
from paretoscope.engine.gallery import findings, recipe, verdicts
from paretoscope.engine.imports.choice import Choice
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.studies.folder import Study
from paretoscope.engine.workspace import GALLERY
from tests.support import small_run

REGISTRY = build_registry()
PARTS = REGISTRY.panels
ACTIONS = REGISTRY.actions


def context_of(workspace, **view):
    return Context(workspace, View(view), REGISTRY)


def draw(panel, context):
    """Raises if the panel fails, or gives a figure that is empty or that Plotly refuses."""
    panel.card(context)
    answer = panel.answer(context)
    if panel.is_plot:
        assert go.Figure(json.loads(to_json_plotly(answer.figure))).data
    return answer


def explore_panels(context):
    own = ("page", "front", "details", "stage", "tabs", "chips", "replay", "columns", "standing", "filters")
    return [*(PARTS[key] for key in own), *context.model_views.design, *tabs.views_of(context).values()]


def refusals(context):
    """The panels that answer with a message. Any other error fails the test."""
    refused = set()
    for panel in explore_panels(context):
        try:
            draw(panel, context)
        except UserError:
            refused.add(panel.key)
    return refused


@pytest.mark.parametrize(
    "view",
    [
        {
            "run": "gallery/ageing",
            "show_path": True,
            "show_exact": True,
            "show_dominated": True,
            "show_knees": True,
            "pins": [1, 2],
            "overlay": ["gallery/ageing-majority"],
        },
        {
            "run": "gallery/ageing",
            "theme": "dark",
            "if_damage": 0.2,
            "frame": 1000,
            "ranges": {"connections": [8, None]},
            "rule": "chebyshev",
            "log_x": True,
        },
        {"run": "gallery/ageing", "best_known": True, "if_damage": 0.3, "pins": ["4000:7"], "compact": True},
        {"run": "gallery/exact/maj_0.1_300", "style": "surface", "if_lifespan": 20},
        {"run": "gallery/reservoir", "if_leak": 0.5, "if_stimulus_steps": 10, "part": "readouts"},
    ],
)
def test_every_panel_draws(workspace, view):
    assert refusals(context_of(workspace, **view)) == set()


@pytest.mark.parametrize("objectives", ["te+cost", "density"])
def test_fronts_of_one_or_two_objectives_draw_all_that_applies(workspace, objectives):
    context = context_of(workspace, run=f"gallery/objectives/{objectives}")
    assert refusals(context) == set()
    assert not {"phases", "reach", "projection-xz", "projection-yz"} & tabs.views_of(context).keys()


def test_nothing_acceptable_nothing_left_and_nothing_yet_are_messages(workspace):
    evolve(small_run(workspace.root / "young", "paper", generations=1, population=6))
    small_run(workspace.root / "unborn", "paper")
    assert "map" in refusals(context_of(workspace, run="young", critical=0.01))
    assert "surface" not in refusals(context_of(workspace, run="young", ranges={"error": [5, 6]}))
    assert not {"page", "stage", "tabs", "chips"} & refusals(context_of(workspace, run="unborn"))


@pytest.mark.parametrize(("rows", "objectives"), [(1, 3), (300, 10), (300, 3), (5, 1)])
def test_imported_fronts_draw(workspace, rows, objectives):
    values = np.random.default_rng(0).random((rows, objectives))
    values[:, -1] = 7.5 if rows == 5 else values[:, -1]
    key = add_file(
        workspace, "\n".join(" ".join(map(str, row)) for row in values).encode(), "front.txt", choice=Choice()
    )
    assert refusals(context_of(workspace, run=key)) == set()


def test_an_outlier_does_not_ruin_an_axis():
    assert steady_range(np.array([*np.linspace(1, 2, 50), 1e20]), padding=0) == [1, 2]
    assert steady_range(np.array([1, 2, 3, 1e20]), padding=0) == [1, 3]
    assert steady_range(np.array([1, 10, 1000.0]), padding=0) == [1, 1000]


def test_replay_and_what_if_keep_the_axes_still(workspace):
    def ranges(**view):
        scene = surface.draw(context_of(workspace, run="gallery/ageing", **view)).figure["layout"]["scene"]
        return [scene[f"{key}axis"]["range"] for key in "xyz"]

    assert ranges(frame=1) == ranges(frame=1000) == ranges(frame=4000)
    assert ranges(if_damage=0.01) == ranges()
    np.testing.assert_allclose(
        ranges(if_damage=0.9), ranges(), atol=0.03
    )  # it grows only to hold the new front


def test_users_text_stays_text_in_labels_and_in_the_exported_page(workspace):
    name = "<img></script>%{y}"
    key = add_file(workspace, f"{name},b,c\n1,2,3.5\n2,1,0.5\n".encode(), "<b>.csv", choice=Choice())
    context = context_of(workspace, run=key)
    assert (
        surface.draw(context).figure["layout"]["scene"]["xaxis"]["title"]["text"]
        == "<\u200bimg><\u200b/script>%\u200b{y}"
    )
    exported = share.standalone_page(context)
    assert "<img></script" not in exported and "<b>.csv" not in exported


@pytest.mark.parametrize("study", ["pressure", "exact", "objectives"])
def test_every_view_of_a_study_draws(workspace, study):
    context = context_of(workspace, page="studies", study=f"gallery/{study}")
    cards = REGISTRY.views_of(catalogue.model_class(Study(GALLERY / study).manifest().model)).study(context)
    keys = [card.id.removesuffix("-card") for card in cards if hasattr(card, "id")]
    assert len(keys) >= 2
    for key in keys:
        draw(PARTS[key], context)
    assert Study(GALLERY / study).title() in to_json_plotly(draw(PARTS["study-status"], context).children)


def test_every_figure_of_the_papers_draws(workspace):
    assert [finding.key for finding in verdicts.read(GALLERY)] == list(papers.EXHIBITS)
    for panel in papers.PARTS:
        draw(panel, context_of(workspace, page="papers"))


def test_the_stored_findings_are_what_the_gallery_gives():
    stored, computed = verdicts.read(GALLERY), findings.compute(GALLERY)
    assert [finding.checks for finding in stored] == [finding.checks for finding in computed]
    assert [finding for finding in stored if "ageing" in finding.key] == computed[
        :4
    ]  # the others round differently by processor


def test_a_verdict_follows_its_tests():
    found = [
        verdicts.finding("", "", "", "", dict(zip("ab", passed, strict=True))).verdict
        for passed in ((1, 1), (1, 0), (0, 0))
    ]
    assert found == ["reproduced", "partly", "not reproduced"]


def test_the_gallery_is_what_its_recipe_says_and_under_20_mb():
    assert all(Run(GALLERY / name).settings() == settings for name, (_, settings) in recipe.RUNS.items())
    assert all(
        Study(GALLERY / name).manifest().has_plan_of(plan) for name, (_, plan) in recipe.STUDIES.items()
    )
    assert sum(file.stat().st_size for file in GALLERY.rglob("*")) < 20e6


def test_bundled_runs_cannot_be_deleted_or_renamed(workspace, finished):
    shutil.copytree(finished["paper"].path, workspace.root / "mine")
    for name in ("delete", "rename"):
        with pytest.raises(UserError, match="stay as they are"):
            ACTIONS[name].perform(context_of(workspace), {"key": "gallery/ageing", "title": "x"})
    ACTIONS["delete"].perform(context_of(workspace), {"key": "mine"})
    assert not (workspace.root / "mine").exists()


@pytest.mark.parametrize("name", ["ageing", "reservoir"])
def test_every_scene_of_a_tour_is_a_valid_view(workspace, name):
    for scene in present.tour_named(context_of(workspace), name).scenes:
        context = context_of(workspace, **scene.view)
        assert draw(PARTS["page"], context).identity == f"run {scene.view['run']}"
        assert context.view.values_of(REGISTRY.keys.values()) == scene.view  # no key is unknown
