import json

import numpy as np
import pytest

from paretoscope import best_known
from paretoscope.components.ageing import strategy
from paretoscope.components.explore.best_known import Gap, gap_in_words, gap_of
from paretoscope.engine.ageing import model as ageing
from paretoscope.engine.pareto.choice import pick
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.studies import libraries
from paretoscope.engine.studies.runner import run_study
from paretoscope.engine.workspace import GALLERY
from tests.support import small_run

AGEING = "gallery/ageing"
RUN = Run(GALLERY / "ageing")
WEIGHTS = [4, 0.009, 2]


def test_the_switch_finds_the_optimum_anew_and_the_winner_grows_redundant(context_of):
    links = []
    for damage in (0.005, 0.04, 0.2):
        design = context_of(run=AGEING, best_known=True, if_damage=damage).design
        front = best_known(RUN, damage=damage)
        assert design.alone.costs[0].tolist() == front.costs[pick(front, WEIGHTS)].tolist()
        links.append(design["connections"])
    assert links == sorted(set(links))


@pytest.mark.parametrize(
    "view", [{}, {"if_damage": 0.2}, {"ranges": {"connections": [None, 12]}}, {"selected": 5}]
)
def test_the_gap_is_to_the_best_known_design_within_the_filters(context_of, view):
    context = context_of(run=AGEING, **view)
    rivals = best_known(RUN, **context.what_if).within(view.get("ranges", {}))
    gap = gap_of(context)
    assert gap.own == pytest.approx(context.design.alone.costs[0] @ WEIGHTS)
    assert gap.least == pytest.approx((rivals.costs[rivals.eligible] @ WEIGHTS).min())


def test_the_gap_of_a_sampled_design_is_in_exact_errors(context_of):
    assert gap_of(context_of(run=AGEING, selected=5, sampled=True)) == gap_of(
        context_of(run=AGEING, selected=5)
    )
    assert gap_of(context_of(run=AGEING, best_known=True)) is None


def test_the_gap_in_words():
    assert gap_in_words(Gap(1.0, 0.8)) == "Its Ω is 25.0% above the best known, 0.8."
    assert gap_in_words(Gap(0.1, -0.2)) == "Its Ω is 0.3 above the best known."
    assert gap_in_words(Gap(0.79, 0.8)).startswith("As good as")


def test_a_click_on_the_strategy_map_leads_to_the_design_that_its_cell_names(context_of):
    view = {"run": AGEING, "weights": [4, 0.01, 2], "ranges": {"connections": [None, 40]}}
    record = strategy.strategy_map_of(context_of(**view))
    traces = strategy.strategy_map.draw(context_of(**view))["data"]
    assert {winner.gives_up for row in record.winners for winner in row} == {False, True}
    for row, column in np.random.default_rng(0).integers((8, 11), size=(12, 2)):
        winner = record.winners[row][column]
        (trace,) = [trace for trace in traces if trace["customdata"][row][column]]
        design = context_of(**view | json.loads(trace["customdata"][row][column])["set"]).design
        assert trace["text"][row][column] == str(design["connections"])
        assert (trace.get("name") == "Giving up") == (design["error"] >= 0.2)
        rate = design["regeneration"]
        assert trace["z"][row][column] == pytest.approx(rate / (rate + design["connections"] / 100))
        assert (winner.error, winner.regeneration) == (design["error"], design["regeneration"])


def test_another_task_gets_its_library_from_a_job(workspace, context_of, registry, monkeypatch):
    monkeypatch.setattr(ageing, "LIBRARY_GRID", {"damage": [0.1], "lifespan": [20], "generations": [4]})
    run = small_run(workspace.root / "own", "paper", task="01101001")
    evolve(run)
    switch = registry.panels["library-switch"]
    assert "build-library" in str(switch.draw(context_of(run="own")).children)

    reply = registry.actions["build-library"].perform(context_of(run="own"), {})
    waiting = context_of(run="own", **reply.patch)
    assert not waiting.source.is_best_known and "library" in waiting.view.read
    assert switch.draw(waiting).again

    run_study(libraries.study_for(run.model(), workspace), workers=1)
    assert reply.job == "library-ageing-01101001"
    assert switch.draw(context_of(run="own")).patch == {"library": "finished"}
    assert context_of(run="own", **reply.patch).source.is_best_known
