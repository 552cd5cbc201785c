"""Evolve designs against several costs at once, and explore the Pareto fronts. See `docs/python.md`."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

__version__ = "0.2.0"

# In a clone, `engine`, `components` and `assets` stand beside this folder. A wheel has them inside it.
if not Path(__file__).with_name("engine").is_dir():
    __path__.append(str(Path(__file__).parents[1]))

# Each name is imported when it is first used, so that importing this package costs nothing.
_MODULES = {
    "AgeingSettings": "engine.ageing.settings",
    "Explorer": "explorer",
    "Front": "engine.pareto.front",
    "Measure": "engine.pareto.front",
    "Model": "engine.model",
    "Nsga2Model": "engine.nsga2_model",
    "Nsga2Settings": "engine.nsga2_model",
    "ReservoirSettings": "engine.reservoir.settings",
    "Run": "engine.runs.folder",
    "Settings": "engine.settings",
    "UserError": "engine.errors",
    "best_known": "engine.studies.libraries",
    "build_app": "explorer",
    "evolve": "engine.runs.runner",
    "explore": "explorer",
    "open_front": "engine.imports.objectives",
    "pick": "engine.pareto.choice",
    "register": "engine.catalogue",
    "setting": "engine.settings",
}

if TYPE_CHECKING:
    from paretoscope.engine.ageing.settings import AgeingSettings as AgeingSettings
    from paretoscope.engine.catalogue import register as register
    from paretoscope.engine.errors import UserError as UserError
    from paretoscope.engine.imports.objectives import open_front as open_front
    from paretoscope.engine.model import Model as Model
    from paretoscope.engine.nsga2_model import Nsga2Model as Nsga2Model
    from paretoscope.engine.nsga2_model import Nsga2Settings as Nsga2Settings
    from paretoscope.engine.pareto.choice import pick as pick
    from paretoscope.engine.pareto.front import Front as Front
    from paretoscope.engine.pareto.front import Measure as Measure
    from paretoscope.engine.reservoir.settings import ReservoirSettings as ReservoirSettings
    from paretoscope.engine.runs.folder import Run as Run
    from paretoscope.engine.runs.runner import evolve as evolve
    from paretoscope.engine.settings import Settings as Settings
    from paretoscope.engine.settings import setting as setting
    from paretoscope.engine.studies.libraries import best_known as best_known
    from paretoscope.explorer import Explorer as Explorer
    from paretoscope.explorer import build_app as build_app
    from paretoscope.explorer import explore as explore
else:
    __all__ = list(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'paretoscope' has no attribute {name!r}")
        return getattr(import_module(f"paretoscope.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return [*_MODULES, "__version__"]
