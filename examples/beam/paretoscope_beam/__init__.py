"""A cantilever that should be both light and stiff."""

from typing import ClassVar

import numpy as np

from paretoscope import Measure, Nsga2Model, Nsga2Settings, setting

Table = dict[str, np.ndarray]


class BeamSettings(Nsga2Settings):
    load: float = setting(1.0, "Load", "Force at the tip.", "F", ge=0.1, le=10)


class Beam(Nsga2Model[BeamSettings]):
    name = "beam"
    label = "Beams"
    settings_class = BeamSettings
    views = "paretoscope_beam.views:VIEWS"
    objectives = (Measure("mass", "Mass", span=(0, 1)), Measure("sag", "Sag", span=(0, 100)))

    basic = ("load",)
    steerable = ("load",)
    what_if: ClassVar = {"load": (0.1, 10)}
    study_axes: ClassVar = {"load": [1.0, 2.0]}

    def random_designs(self, count: int, rng: np.random.Generator) -> Table:
        return {"section": rng.uniform(0.2, 1, (count, 2))}

    def breed(self, parents: Table, pairs: np.ndarray, rng: np.random.Generator) -> Table:
        blend = parents["section"][pairs].mean(axis=1)
        return {"section": rng.normal(blend, 0.05).clip(0.2, 1)}

    def evaluate(self, designs: Table) -> Table:
        width, height = designs["section"].T
        return {"mass": width * height, "sag": self.settings.load / (width * height**3)}
