import json
import shutil

import numpy as np
import pytest

from paretoscope.components.ageing import study as ageing
from paretoscope.components.reservoir import study as reservoir
from paretoscope.components.studies.results import draw_results, mean_and_deviation, results_of, table
from paretoscope.engine.ageing.model import AgeingModel
from paretoscope.engine.errors import UserError
from paretoscope.engine.studies.folder import Study, plan
from paretoscope.engine.studies.outcome import Outcome
from paretoscope.engine.studies.runner import run_study
from paretoscope.engine.workspace import GALLERY
from tests.components.visitor import options_of, specs


@pytest.fixture
def draw(context_of):
    return lambda panel, **view: panel.draw(context_of(**view))


def seeded(*values):
    """The outcome of a run for each seed."""
    members = [f"seed{seed}" for seed in range(len(values))]
    return Outcome({"damage": 0.1}, members, {"psi": np.mean(values)}, [{"psi": value} for value in values])


def single(name, damage, **summary):
    return Outcome({"damage": damage}, [name], summary, [summary])


def rows(answer):
    body = answer.children.children.children[1]
    return [[cell.children for cell in row.children[:-1]] for row in body.children]


def test_the_table_gives_a_deviation_only_to_the_mean_that_it_belongs_to(draw):
    outcome = Study(GALLERY / "pressure").outcomes()[1]
    singles = outcome.spread("psi")
    merged = rows(draw(table, study="gallery/pressure"))
    means = rows(draw(table, study="gallery/pressure", figures="single"))
    assert merged[1][3] == f"{outcome.summary['psi']:.2f}"
    assert "±" not in str(merged)
    assert means[1][3] == f"{np.mean(singles):.2f} ± {np.std(singles, ddof=1):.2f}"


def test_each_band_of_psi_holds_its_line_and_merged_lines_have_none(draw):
    traces = draw(ageing.pressure, study="gallery/pressure").figure["data"]
    bands = [index for index, trace in enumerate(traces) if "fill" in trace]
    assert {traces[index]["yaxis"] for index in bands} == {"y4", "y5", "y6"}
    for index in bands:
        low, high = np.split(traces[index]["y"], 2)
        line = traces[index + 1]["y"]
        assert (low <= line).all() and (line <= high[::-1]).all()
    merged = [value for trace in traces if trace["yaxis"] == "y" for value in trace["y"]]
    assert merged == [outcome.summary["psi"] for outcome in Study(GALLERY / "pressure").outcomes()]


@pytest.mark.parametrize("file", ["manifest.json", "state.npz"])
@pytest.mark.parametrize(
    ("name", "member", "panels"),
    [
        ("pressure", "mux_0.04_50", [ageing.pressure, *ageing.MAPS, ageing.across_damage]),
        ("objectives", "te", [reservoir.progress, reservoir.consensus]),
    ],
)
def test_panels_show_the_sound_runs_and_name_a_damaged_one(workspace, draw, name, member, panels, file):
    study = shutil.copytree(GALLERY / name, workspace.root / "study")
    count = len(rows(draw(table, study="study")))
    (study / member / file).write_bytes(b"junk")
    assert len(rows(draw(table, study="study"))) == count - 1
    for panel in [table, *panels]:
        answer = draw(panel, study="study")
        assert answer.note == f"Damaged, and left out: {member}."
        assert panel is table or answer.figure["data"]


def test_only_the_first_damaged_runs_are_named(workspace, draw):
    study = shutil.copytree(GALLERY / "pressure", workspace.root / "study")
    members = [member.name for member in Study(study).members()[:7]]
    for member in members:
        (study / member / "manifest.json").write_bytes(b"junk")
    assert draw(table, study="study").note == f"Damaged, and left out: {', '.join(members[:5])} and 2 more."


def test_a_study_without_results_says_that_they_will_come(workspace, draw):
    Study.create(workspace.root / "study", plan("ageing", {}, {"damage": [0.1]}))
    with pytest.raises(UserError, match="Results appear here"):
        draw(table, study="study")


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ((1, 2, 6), "3.0 ± 2.6"),
        ((0.5, 0.502, 0.504), "0.5020 ± 0.0020"),
        ((1000, 3000, 5000), "3,000 ± 2,000"),
        ((1, 1 + 1e-9), "1.000000 ± 0.000000"),
        ((0.25, 0.25), "0.25 ± 0"),
        ((0.25,), "0.25"),
    ],
)
def test_a_mean_has_the_decimals_of_its_deviation(values, words):
    assert mean_and_deviation(seeded(*values), "psi") == words


def test_each_column_has_the_decimals_of_its_largest_value_and_an_empty_one_is_left_out():
    outcomes = [
        single("a", 0.1, psi=-12.3456, size=1200.0, nothing=None),
        single("b", 0.2, psi=0.5, size=None, nothing=None),
    ]
    results = results_of(outcomes, "single", AgeingModel, "s")
    assert results.headings == [AgeingModel.settings_class.title_of("damage"), "Ψ", "Size"]
    assert [(row.run, row.condition, row.figures) for row in results.rows] == [
        ("s/a", [0.1], ["-12.35", "1,200"]),
        ("s/b", [0.2], ["0.50", "–"]),
    ]
    assert results.notes == []


def test_seeds_are_never_shown_as_merged_and_open_their_first_run():
    results = results_of([seeded(1, 2, 6)], "merged", AgeingModel, "s")
    assert (results.rows[0].run, results.rows[0].figures) == ("s/seed0", ["3.0 ± 2.6"])
    assert results.notes == ["Each figure is the mean ± the standard deviation over the seeds."]


def test_a_long_table_is_cut_short_and_says_so():
    results = results_of([single("a", damage, psi=1) for damage in range(201)], "merged", AgeingModel, "s")
    assert [row.condition for row in results.rows] == [[damage] for damage in range(200)]
    assert results.notes[0].startswith("The first 200 of 201")


@pytest.mark.parametrize(
    ("marked", "words", "after"),
    [
        ([], "Mark", ["s/a"]),
        (["s/a"], "Marked", None),
        (["x", "s/a", "y"], "Marked", ["x", "y"]),
        (["w", "x", "y", "z"], "Mark", ["x", "y", "z", "s/a"]),
    ],
)
def test_the_buttons_mark_up_to_four_runs_open_one_and_overlay_the_marked(marked, words, after):
    results = results_of([single("a", 0.1, psi=1)], "merged", AgeingModel, "s")
    head, body = draw_results(results, marked).children.children
    mark, link = body.children[0].children[-1].children
    assert mark.children == words
    assert json.loads(getattr(mark, "data-set")) == {"together": after}
    assert json.loads(getattr(link, "data-go")) == {"run": "s/a"}
    overlay = head.children.children[-1].children
    if len(marked) < 2:
        assert overlay == ""
    else:
        assert json.loads(getattr(overlay, "data-go")) == {"run": marked[0], "overlay": marked[1:]}


def test_every_seed_opens_and_a_study_has_a_date_and_a_name_of_its_own(workspace, ask, act):
    sizes = {"population": 8, "generations": 2}
    study = Study.create(workspace.root / "mine", plan("ageing", sizes, {"damage": [0, 0.1]}, seeds=2))
    run_study(study, workers=1)
    view = {"page": "studies", "study": "mine"}
    menus = specs(ask("outcomes", **view)["children"], "select")
    offered = [key for menu, _ in menus for key in options_of(menu) if key]
    assert offered == [f"mine/{member.name}" for member in study.members()] and len(offered) == 4

    act("rename", {"key": "mine", "title": "Two seeds"})
    heading = str(ask("study-status", **view)["children"])
    assert "Two seeds" in heading and "Rename" in heading and "Made " in heading

    figure = ask("pressure", **view)["figure"]
    assert all(place > 0 for trace in figure["data"] for place in trace["x"])
    assert "δ = 0" in figure["layout"]["annotations"][-1]["text"]
