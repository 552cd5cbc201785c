from dataclasses import replace

import numpy as np
import pytest
from dash import html

from paretoscope.components.explore import progress, replay
from paretoscope.components.explore.run_facts import facts_of
from paretoscope.components.explore.tabs import tiles_of
from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto.front import Measure
from paretoscope.engine.runs.folder import Run
from tests.components.explore.support import AGEING, LIGHT, RESERVOIR, beams, data_of, find


def steer(run, generation, **values):
    run.update(settings=run.settings().changed(generation, values).model_dump(mode="json"))


def test_a_long_curve_is_thinned_but_keeps_its_ends():
    generations = np.arange(1, 1001)
    table = {"generation": generations, "cost": 2 * generations}
    (curve,) = progress.curves_of(table, [Measure("cost")])
    assert len(curve.generations) == 400
    assert curve.generations[[0, -1]].tolist() == [1, 1000]
    np.testing.assert_array_equal(curve.values, 2 * curve.generations)


def test_only_a_pair_of_extremes_is_a_band():
    names = ["generation", "hypervolume", "a", "a_min", "a_max", "b", "b_min", "c_max"]
    table = {name: np.array([number]) for number, name in enumerate(names)}
    assert progress.statistic_names(table) == ["a", "b", "b_min", "c_max"]
    a, b = progress.curves_of(table, [Measure("a"), Measure("b")])
    assert a.band == ([3], [4])
    assert b.band is None


def test_each_measure_is_drawn_under_its_own_name(context_of):
    context = context_of(run=RESERVOIR)
    stored = context.run.progress()
    figure = progress.measures.draw(context)
    names = ["te", "cost", "density", "modularity"]
    labels = [context.front.measure(name).label for name in names]
    assert [title["text"] for title in figure["layout"]["annotations"]] == labels
    for name, band, line in zip(names, figure["data"][::2], figure["data"][1::2], strict=True):
        np.testing.assert_array_equal(line["x"], stored["generation"])
        np.testing.assert_array_equal(line["y"], stored[name])
        np.testing.assert_array_equal(band["y"], [*stored[f"{name}_min"], *stored[f"{name}_max"][::-1]])


def test_the_hypervolume_marks_steering_and_the_replay(own_run, context_of):
    steer(own_run, 100, damage=0.3)
    own_run.save_snapshot(40, own_run.state()["population"])
    figure = progress.hypervolume.draw(context_of(run="own", frame=40)).figure
    np.testing.assert_array_equal(figure["data"][1]["y"], own_run.progress()["hypervolume"])
    change, replayed = figure["layout"]["shapes"]
    (label,) = figure["layout"]["annotations"]
    assert (change["x0"], label["x"], label["text"]) == (100, 100, "δ → 0.3")
    assert (replayed["x0"], replayed["line"]["color"]) == (40, LIGHT.accent)


def test_the_box_runs_from_low_to_high():
    objectives = [Measure("gain", maximise=True, span=(9, 1)), Measure("error", symbol="ε", span=(0, 0.5))]
    assert progress.box_in_words(objectives) == "The box: gain 1 to 9, ε 0 to 0.5."
    assert progress.box_in_words([Measure("mass")]) == ""


@pytest.mark.parametrize(
    ("kept", "cards"),
    [
        (["hypervolume", "error"], ["hypervolume", "settings", "measures"]),
        (["hypervolume", "hypervolume_min", "hypervolume_max"], ["hypervolume", "settings"]),
        (["error"], ["settings", "measures"]),
        ([], ["settings", "surface"]),
    ],
)
def test_the_tab_leaves_out_what_the_model_does_not_record(own_run, context_of, kept, cards):
    state = own_run.state()
    own_run.save(
        state | {"progress": {name: state["progress"][name] for name in ["generation", *kept]}}, True
    )
    assert [tile.panel.key for tile in tiles_of(context_of(run="own", tab="progress"))] == cards


def test_the_tab_is_whole_until_the_first_checkpoint_and_waits_for_it(own_run, context_of):
    (own_run.path / "state.npz").unlink()
    own_run.update(generation=0)
    context = context_of(run="own", tab="progress")
    assert len(tiles_of(context)) == 3
    assert "version" in context.view.read


@pytest.mark.parametrize("panel", progress.PARTS)
def test_a_front_without_a_run_has_no_progress(showing, panel):
    with pytest.raises(UserError, match="not a run"):
        panel.draw(showing(beams()))


def test_the_facts_are_those_of_the_generation_on_show(own_run, context_of):
    steer(own_run, 100, damage=0.3)
    own_run.save_snapshot(40, own_run.state()["population"])
    title = own_run.settings().title_of("damage")
    early = facts_of(context_of(run="own", frame=40))
    late = facts_of(context_of(run="own"))
    assert early.settings[title] == "0.02"
    assert late.settings[title] == "0.3"
    assert not any("steered" in remark for remark in early.remarks)
    assert "δ 0.02" in late.remarks[0]
    assert "δ → 0.3 at generation 100" in late.remarks[0]
    assert list(late.results.values()) == list(own_run.summaries()[0].values())


def test_the_scrubber_steps_through_the_snapshots_to_the_end(context_of, showing):
    context = context_of(run=RESERVOIR, frame=5)
    slider, end = replay.scrubber.draw(context)
    assert data_of(slider, "slider")["values"] == [*context.run.snapshots(), 100]
    assert data_of(end, "set") == {"frame": None}
    assert find(replay.scrubber.draw(context_of(run=AGEING)), html.Button) == []
    assert replay.scrubber.draw(context_of(run="gallery/ageing-majority")) == []
    assert replay.scrubber.draw(showing(beams())) == []


def test_a_run_that_is_going_on_has_no_scrubber(own_run, context_of):
    own_run.save_snapshot(1, {"error": np.zeros(1)})
    assert replay.scrubber.draw(context_of(run="own"))
    with own_run.writing():
        own_run.update(state="running")
        assert replay.scrubber.draw(context_of(run="own")) == []


def test_guests_do_not_see_the_hosts_folders(workspace, context_of):
    run = Run(workspace.root / "own")
    run.path.mkdir(parents=True)
    manifest = context_of(run=RESERVOIR).run.manifest()
    run.write_manifest(manifest)
    run.update(settings=manifest.settings | {"images": "holiday"})
    context = context_of(run="own")
    assert "holiday" in facts_of(context).settings.values()
    assert "holiday" not in facts_of(replace(context, may_change=False)).settings.values()


def test_the_labels_of_steering_each_have_their_own_line(own_run, context_of):
    for generation in range(100, 112):
        steer(own_run, generation, damage=generation / 1000)
    labels = progress.hypervolume.draw(context_of(run="own")).figure["layout"]["annotations"]
    assert len({label["yshift"] for label in labels}) == len(labels) == 8
    assert labels[-1]["text"] == "δ → 0.111"
