import shutil

import numpy as np
import pytest

from paretoscope.components.ageing import study as ageing
from paretoscope.components.core.context import Context
from paretoscope.components.core.view import View
from paretoscope.components.parts import build_registry
from paretoscope.components.reservoir import study as reservoir
from paretoscope.components.studies.results import table
from paretoscope.engine.studies.folder import Study
from paretoscope.engine.workspace import GALLERY


def draw(panel, workspace, **view):
    return panel.draw(Context(workspace, View(view), build_registry()))


def rows(answer):
    body = answer.children.children.children[1]
    return [[cell.children for cell in row.children[:-1]] for row in body.children]


def test_the_table_gives_a_deviation_only_to_the_mean_that_it_belongs_to(workspace):
    outcome = Study(GALLERY / "pressure").outcomes()[1]
    singles = outcome.spread("psi")
    merged = rows(draw(table, workspace, study="gallery/pressure"))
    single = rows(draw(table, workspace, study="gallery/pressure", figures="single"))
    assert merged[1][3] == f"{outcome.summary['psi']:.2f}"
    assert "±" not in str(merged)
    assert single[1][3] == f"{np.mean(singles):.2f} ± {np.std(singles, ddof=1):.2f}"


def test_each_band_of_psi_holds_its_line_and_merged_lines_have_none(workspace):
    traces = draw(ageing.pressure, workspace, study="gallery/pressure").figure["data"]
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
def test_panels_show_the_sound_runs_and_name_a_damaged_one(workspace, name, member, panels, file):
    study = shutil.copytree(GALLERY / name, workspace.root / "study")
    count = len(rows(draw(table, workspace, study="study")))
    (study / member / file).write_bytes(b"junk")
    assert len(rows(draw(table, workspace, study="study"))) == count - 1
    for panel in [table, *panels]:
        answer = draw(panel, workspace, study="study")
        assert answer.note == f"Damaged, and left out: {member}."
        assert panel is table or answer.figure["data"]
