"""A design keeps its identity while the run and the view change."""

import numpy as np
import pytest

from paretoscope.components.core.sources import Population
from paretoscope.components.explore import design as card
from paretoscope.components.explore import page
from paretoscope.components.explore.surface_layers import layers_of
from paretoscope.engine.ageing import exact
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.table import take
from paretoscope.engine.workspace import GALLERY
from tests.support import small_run

AGEING = "gallery/ageing"
RUN = Run(GALLERY / "ageing")


@pytest.mark.parametrize(
    "population", [Population(400), Population(7, is_snapshot=True), Population(9, best_under=(1e-05, 300))]
)
def test_a_populations_name_reads_back(population):
    assert Population.parse(str(population)) == population


def test_bare_rows_in_a_link_get_lasting_names(context_of):
    patch = page.signals(context_of(run=AGEING, frame=1000, selected=5, pins=[1, "4000:2"]))
    assert (patch["selected"], patch["pins"]) == ("replay1000:5", ["replay1000:1", "4000:2"])


def test_a_design_of_the_last_generation_is_shown_by_itself_in_a_replay(context_of):
    context = context_of(run=AGEING, frame=1000, selected="4000:5", pins=["4000:9"])
    final = RUN.front().table
    assert context.design.row is None
    np.testing.assert_array_equal(context.design["wiring"], final["wiring"][5])
    assert context.design["error"] == pytest.approx(final["error"][5])
    assert card.standing_of(context) == "From generation 4,000: it is not among the designs on show."
    assert layers_of(context).pins.points.coordinates[1].tolist() == [final["connections"][9]]


def test_a_design_is_found_by_its_genes_where_its_row_differs(workspace, context_of):
    run = small_run(workspace.root / "own", "reservoir")
    evolve(run)
    final = run.state()["population"]
    run.save_snapshot(2, take(final, [7, 4]))
    assert context_of(run="own", selected="replay2:1").design.row == 4
    assert context_of(run="own", selected="6:7", frame=2).design.row == 0


def test_a_best_known_design_is_scored_for_the_world_on_show(context_of):
    chosen = context_of(run=AGEING, best_known=True, if_damage=0.3).design
    elsewhere = context_of(run=AGEING, if_damage=0.01, selected=chosen.ref).design
    settings = RUN.settings().replace(damage=0.01)
    (expected,) = exact.errors(chosen["wiring"][None], np.array([chosen["regeneration"]]), settings)
    assert (elsewhere.row, elsewhere["connections"]) == (None, chosen["connections"])
    assert elsewhere["error"] == expected < chosen["error"]


def test_a_click_and_a_pin_outlast_the_checkpoint_that_they_were_made_in(workspace, context_of):
    run = small_run(workspace.root / "own", "paper", generations=5)
    evolve(run)
    before = context_of(run="own", selected=3).design
    run.update(state="stopped", settings=run.manifest().settings | {"generations": 40})
    evolve(run)
    later = context_of(run="own", selected=before.ref, pins=[before.ref])
    assert later.source.population == Population(40)
    for found in (later.design, *later.pinned):
        np.testing.assert_array_equal(found["wiring"], before["wiring"])
        assert found["regeneration"] == before["regeneration"]


@pytest.mark.parametrize(
    "ref", ["17:3", "replay17:3", "4000:4800", "4000:-1", "4000,0.1:3", "x:y", "", 10**30]
)
def test_the_weights_choose_in_place_of_a_lost_design(context_of, ref):
    context = context_of(run=AGEING, selected=ref)
    assert context.clicked is None and context.design.row == context_of(run=AGEING).design.row
