"""The model contract, from a plugin's side."""

import json
import os
import subprocess
import sys
from typing import ClassVar

import numpy as np
import pytest

import paretoscope
from paretoscope import AgeingSettings, Measure, Model, Run, Settings, UserError, evolve, setting
from paretoscope.engine import catalogue
from tests.components.client import act, ask
from tests.support import APP, ROOT, assert_same_state, install_models, rows_of, serving, wait_for

PLUGINS = """
from paretoscope import Measure, Model, Settings
from paretoscope.views import ModelViews, region


class Bare(Model):
    name = "bare"
    label = "Bare"
    settings_class = type("BareSettings", (Settings,), {})
    objectives = (Measure("a"), Measure("b"))
    views = "plugins:CLASHING"

    def step(self, state, rng, threads):
        return {"population": {"a": rng.random(9), "b": rng.random(9)}}, {}


class Half(Model):
    name = "half"


CLASHING = ModelViews(design=[region("surface")(print)])
"""


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """For other processes: the example, a model with no abilities, and four that are broken."""
    site = tmp_path / "site"
    targets = {
        "half": "plugins:Half",
        "absent": "nowhere:Model",
        "quits": "quits:Model",
        "ageing": "quits:Model",
    }
    install_models(site, beam="paretoscope_beam:Beam", bare="plugins:Bare", **targets)
    (site / "plugins.py").write_text(PLUGINS)
    (site / "quits.py").write_text("raise SystemExit(3)")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(site), str(ROOT)]))

    def call(arguments):
        return subprocess.run([*APP, *arguments.split()], cwd=tmp_path, capture_output=True, text=True)

    return call


@pytest.fixture
def beam(monkeypatch):
    """The example, registered in this process."""
    monkeypatch.syspath_prepend(ROOT / "examples" / "beam")
    monkeypatch.setattr(catalogue, "_registered", {})
    yield paretoscope.register(__import__("paretoscope_beam").Beam)
    del sys.modules["paretoscope_beam"]


def sag_under(load, front):
    width, height = front.table["section"].T
    return load / (width * height**3)


def test_a_broken_plugin_costs_only_itself(installed):
    assert "half" in installed("run --help").stdout
    assert installed("run ageing --population 4 --generations 1").returncode == 0
    for name, cause in (
        ("half", "does not declare its `label`"),
        ("absent", "nowhere"),
        ("quits", "SystemExit"),
    ):
        result = installed(f"run {name}")
        assert result.returncode == 1
        assert result.stderr.startswith(f"Error: The model '{name}'") and cause in result.stderr
        assert result.stderr.count("\n") == 1


def test_a_model_without_abilities_runs_and_is_refused_the_rest(installed, tmp_path):
    assert installed("run bare --generations 2 --out run").returncode == 0
    assert "has no sampled scores" in installed("front run --sampled").stderr
    assert rows_of(installed("study bare --generations 2 --seeds 3").stdout)[0]["runs"] == "3"

    with serving(tmp_path / "space", tmp_path / "run") as server:
        page = json.dumps(ask(server.url, "page"))
        assert (
            '"what-if"' not in page and '"columns"' in page
        )  # the generic card in place of its broken views
        form = json.dumps(ask(server.url, "new-run", run="opened"))
        assert [name for name in ("bare", "beam", "half") if f'"value": "{name}"' in form] == ["bare", "beam"]
        tiles = json.dumps(ask(server.url, "stage", run="opened", tab="progress"))
        assert '"settings-card"' in tiles and '"hypervolume"' not in tiles
        assert "cannot change" in act(server.url, "steer", {"seed": 1}, run="opened")["error"]
        assert "cannot start from" in act(server.url, "evolve-onward", {}, run="opened")["error"]
        key = act(server.url, "evolve", {"model": "bare", "generations": 3}, run="opened")["job"]
        wait_for(lambda: ask(server.url, "status", run=key)["patch"]["state"] == "finished")
        log = server.log.read_text()
    assert "The views of 'bare'" in log and "The model 'half'" in log and "Traceback" not in log


def test_steering_scores_the_survivors_again_and_resumes_to_the_same_result(beam, tmp_path):
    settings = beam.steer(beam.settings_class(generations=12, population=20), 12, {"load": 5})
    whole, broken = (Run.create(tmp_path / name, settings) for name in "ab")
    evolve(whole)
    evolve(broken, seconds=1e-9)
    evolve(broken)
    assert_same_state(whole.state(), broken.state())
    front = whole.front()
    np.testing.assert_allclose(front.table["sag"], sag_under(5, front))
    np.testing.assert_allclose(whole.front(load=2).table["sag"], sag_under(2, front))
    assert whole.progress()["hypervolume"][-1] == pytest.approx(front.hypervolume())
    assert whole.model().genome(front.table, 3) == {"section": front.table["section"][3].tolist()}


def test_a_run_starts_from_its_seeds(beam, tmp_path):
    seeds = {"section": np.array([[0.5, 0.5], [0.3, 0.9]])}
    run = Run.create(tmp_path / "run", beam.settings_class(generations=1, population=4), {"seeds": seeds})
    evolve(run)
    assert {tuple(section) for section in run.front().table["section"]} == {(0.5, 0.5), (0.3, 0.9)}


def test_a_subclass_of_settings_belongs_to_the_model_of_its_base(tmp_path):
    class Harsh(AgeingSettings):
        damage: float = 0.5

    class Extended(AgeingSettings):
        colour: str = "red"

    assert Run.create(tmp_path / "harsh", Harsh()).settings() == AgeingSettings(damage=0.5)
    with pytest.raises(UserError, match="no setting called 'colour'"):
        Run.create(tmp_path / "extended", Extended())
    with pytest.raises(UserError, match=r"paretoscope\.register"):
        Run.create(tmp_path / "none", Settings())


class SoundSettings(Settings):
    width: float = setting(1.0, "Width", "Without limits.")


class Sound(Model):
    name = "sound"
    label = "Sound"
    settings_class = SoundSettings
    objectives: ClassVar = (Measure("a"),)

    def step(self, state, rng, threads):
        return {"population": {"a": rng.random(3)}}, {}


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"name": "ageing"}, "is installed"),
        ({"name": "my model"}, "only letters"),
        ({"step": Model.step}, "does not define step"),
        ({"settings_class": dict}, "not a subclass of paretoscope.Settings"),
        ({"basic": ("depth",)}, "`basic` names 'depth'"),
        ({"presets": {"Big": {"width": "wide"}}}, "the preset 'Big'"),
        ({"what_if": {"width": (1, 2)}}, "needs a method `rescore`"),
        ({"steerable": ("width",)}, "needs limits"),
    ],
)
def test_a_mistake_in_a_declaration_is_named(monkeypatch, mistake, message):
    monkeypatch.setattr(catalogue, "_registered", {})
    assert paretoscope.register(Sound) is Sound
    with pytest.raises(UserError, match=message):
        paretoscope.register(type("Unsound", (Sound,), mistake))


def test_what_if_on_a_model_that_cannot_score_again_is_refused(monkeypatch, tmp_path):
    monkeypatch.setattr(catalogue, "_registered", {})
    paretoscope.register(Sound)
    run = Run.create(tmp_path / "run", SoundSettings(generations=1))
    evolve(run)
    with pytest.raises(UserError, match="cannot score its designs again"):
        run.front(width=2)
