"""What is exported or labelled is what is on screen."""

import base64
import json

import numpy as np
import pytest

from paretoscope.cli import run_command
from paretoscope.components.library.uploads import add_file
from paretoscope.engine.imports.choice import Choice
from paretoscope.engine.pareto.choice import pick
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.workspace import GALLERY
from tests.support import rows_of, small_run, wait_for


@pytest.fixture
def export(act):
    def export(what, **view):
        file = act("export", {"what": what}, **view)["download"]
        return file["name"], base64.b64decode(file["content"]).decode("utf-8-sig")

    return export


def test_a_reservoirs_what_if_reaches_its_front_and_its_files(workspace, finished, export):
    run = finished["reservoir"]
    workspace.mounts["opened"] = run.path
    noisy = run.front(noise=1.0)
    model = run.model(noise=1.0)
    regrown = [
        model.evaluator.objectives(model.evaluator.grow(genome))["te"] for genome in noisy.table["genome"]
    ]
    assert noisy.table["te"].tolist() == regrown
    assert (noisy.table["te"] != run.front().table["te"]).all()

    name, text = export("front", run="opened", if_noise=1.0)
    assert "what-if-noise-1.0" in name
    assert [float(row["te"]) for row in rows_of(text)] == noisy.table["te"][noisy.optimal].tolist()
    design = json.loads(export("design", run="opened", if_noise=1.0)[1])[0]
    assert design["te"] == noisy.table["te"][pick(noisy, [1, 1, 1], normalize=True)]
    assert design["noise"] == 1.0


def test_a_design_with_cut_links_scores_what_the_page_says(export, ask, tmp_path, capsys):
    front = Run(GALLERY / "ageing").front()
    row = pick(front, [4, 0.009, 2])
    cells = np.flatnonzero(front.table["wiring"][row])[:2].tolist()
    view = {"run": "gallery/ageing", "cuts": [row, *cells], "if_damage": 0.02}
    name, text = export("design", selected=row, **view)
    assert "2-links-cut" in name
    design = json.loads(text)[0]
    assert (design["task"], design["damage"], design["lifespan"]) == ("mux", 0.02, 300)

    (tmp_path / "design.json").write_text(text)
    run_command(["score", str(tmp_path / "design.json")])
    error = float(rows_of(capsys.readouterr().out)[0]["error"])
    assert error == design["error"] > Run(GALLERY / "ageing").front(damage=0.02).table["error"][row]
    caption = ask("cuts", selected=row, **view)["figure"]["layout"]["annotations"][0]["text"]
    assert f"<b>{error:.4f}</b> with 2 cut" in caption


def test_a_steered_run_is_named_for_its_last_settings(workspace, export):
    changes = [{"generation": 10, "values": {"damage": 0.3}}]
    run = small_run(workspace.root / "steered", "paper", changes=changes)
    evolve(run)
    assert run.title() == "mux, δ 0.3, τ 70, steered"
    assert export("front", run="steered")[0] == "mux-δ-0.3-τ-70-steered-front.csv"


def test_titles_in_3d_are_the_columns_names(workspace, ask):
    key = add_file(workspace, b"Yield (%),R&D,c\n1,2,3.5\n2,1,0.5\n", "a.csv", choice=Choice(["all"]))
    scene = ask("surface", run=key)["figure"]["layout"]["scene"]
    assert [scene[f"{axis}axis"]["title"]["text"] for axis in "xyz"] == ["Yield (%)", "R&D", "c"]


def test_running_a_run_again_says_if_its_seeds_are_gone(workspace, act):
    reply = act("rerun", {}, run="gallery/exact/mux_0.7_50")
    assert "will not reproduce" in reply["notice"]
    run = Run(workspace.path(reply["job"]))
    run.request("stop")
    wait_for(lambda: run.status().state in ("stopped", "finished"))
