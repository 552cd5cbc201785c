import numpy as np
import pytest

from paretoscope.components.reservoir import study
from paretoscope.engine.reservoir.model import SCORES
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.studies.folder import Study, plan
from paretoscope.engine.workspace import GALLERY
from tests.components.reservoir.support import PALETTE, titles


def progress_table(generations, values):
    return {"generation": np.array(generations)} | dict.fromkeys(SCORES, np.array(values, float))


def test_a_curve_spans_the_seeds_at_the_generations_of_the_shortest():
    seeds = [
        progress_table([1, 2, 4, 5], [1, 2, 4, 5]),
        progress_table([1, 3], [8, 0]),
        progress_table([1, 2, 3], [0, 9, 9]),
    ]
    curve = study.curve_of(seeds, "te")
    assert curve.generations.tolist() == [1, 3]
    assert curve.mean.tolist() == [3, 4]
    assert curve.low.tolist() == [0, 0]
    assert curve.high.tolist() == [8, 9]


@pytest.mark.parametrize(("last", "ceiling"), [(1.2, 1.26), (1000, 2)])
def test_a_plot_holds_its_means_but_not_a_spike(last, ceiling):
    plots = study.progress_of({"te": [progress_table(range(20), [1] * 19 + [last])]})
    assert study.draw_progress(plots, PALETTE)["layout"]["yaxis"]["range"] == pytest.approx([0, ceiling])


def test_each_condition_has_a_band_and_a_line_in_a_colour_of_its_own():
    conditions = {
        "te": [progress_table([1, 2], [1, 2]), progress_table([1, 2], [3, 6])],
        "cost": [progress_table([1, 2], [7, 8])],
    }
    band, line, _, other = study.draw_progress(study.progress_of(conditions), PALETTE)["data"][:4]
    assert band["y"].tolist() == [1, 2, 6, 3]
    assert (line["name"], line["y"].tolist()) == ("te", [2, 4])
    assert (other["name"], other["y"].tolist()) == ("cost", [7, 8])
    assert band["line"]["color"] == line["line"]["color"] != other["line"]["color"]


def test_each_line_is_the_measure_and_the_run_that_it_is_named_for(context_of):
    figure = study.progress.draw(context_of(study="gallery/objectives")).figure
    assert titles(figure) == ["Transfer entropy", "Wiring cost", "Density", "Modularity"]
    measures = {"y": "te", "y2": "cost", "y3": "density", "y4": "modularity"}
    lines = figure["data"][1::2]
    assert len(lines) == 4 * 7
    for line in lines:
        run = Run(GALLERY / "objectives" / line["name"].replace(" ", ""))
        np.testing.assert_allclose(line["y"], run.progress()[measures[line["yaxis"]]])


@pytest.fixture
def leaks(workspace):
    """A study of three leaks, with two seeds of each."""
    settings = {"population": 4, "generations": 1, "scenes": 2, "side": 2}
    leaks = Study.create(workspace.root / "leaks", plan("reservoir", settings, {"leak": [0.1, 0.2, 0.4]}, 2))
    for member in leaks.members():
        evolve(Run.create(leaks.path / member.name, member.settings), 1)
    return leaks


def test_conditions_with_the_same_objectives_are_told_apart(context_of, leaks):
    answer = study.consensus.draw(context_of(study="leaks"))
    assert titles(answer.figure) == ["te + cost, leak 0.1", "te + cost, leak 0.2", "te + cost, leak 0.4"]
    assert answer.note == ""
    genomes = leaks.run("te+cost_0.2_seed0").state()["highest"]["genome"]
    np.testing.assert_allclose(answer.figure["data"][1]["z"], np.sign(genomes).mean(axis=0), atol=1e-3)

    line = study.progress.draw(context_of(study="leaks")).figure["data"][3]
    seeds = [leaks.run(f"te+cost_0.2_seed{seed}").progress()["te"] for seed in (0, 1)]
    assert line["name"] == "te + cost, leak 0.2"
    np.testing.assert_allclose(line["y"], np.mean(seeds, axis=0))


def test_conditions_that_are_left_out_are_counted(context_of, monkeypatch):
    assert len(PALETTE.series) >= study.MOST_CONDITIONS
    monkeypatch.setattr(study, "MOST_CONDITIONS", 2)
    answer = study.consensus.draw(context_of(study="gallery/objectives"))
    assert titles(answer.figure) == ["te + cost", "te"]
    assert answer.note == "The first 2 of 7 conditions."


def test_a_study_has_a_card_for_progress_and_one_for_consensus(context_of):
    cards = study.cards(context_of(study="gallery/objectives"))
    assert [card.id for card in cards] == ["conditions-card", "conditions-consensus-card"]
