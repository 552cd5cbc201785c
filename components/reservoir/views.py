"""Where the reservoir model's views go."""

from paretoscope.components.core.model_views import ModelViews
from paretoscope.components.reservoir import study
from paretoscope.components.reservoir.geometry import geometry
from paretoscope.components.reservoir.information import information
from paretoscope.components.reservoir.measures import audit, graph_measures
from paretoscope.components.reservoir.playback import in_time, stimulus, time_player
from paretoscope.components.reservoir.population import all_circuits
from paretoscope.components.reservoir.signal import signal
from paretoscope.components.reservoir.space import space
from paretoscope.components.reservoir.strengths import strengths
from paretoscope.components.reservoir.trajectories import OWN_SCALE, PART, trajectories, trajectory
from paretoscope.components.reservoir.tuning import tuning
from paretoscope.components.reservoir.wiring import consensus, wiring, wirings

VIEWS = ModelViews(
    design=(wiring, audit, trajectory, tuning),
    overview=(wiring, trajectory),
    tabs={
        "Circuits": (wirings, information),
        "Measures": (strengths, geometry, graph_measures),
        "Dynamics": (trajectories, in_time, tuning),
        "Population": (all_circuits, consensus),
        "Set-up": (space, signal),
    },
    study=study.cards,
    colour="density",
    parts=(PART, OWN_SCALE, time_player, stimulus, study.progress, study.consensus),
)
