"""Where the reservoir model's views go."""

from components.models import ModelViews
from components.reservoir import dynamics, population, study, wiring

VIEWS = ModelViews(
    design=(wiring.wiring, wiring.audit, dynamics.trajectory),
    tabs={
        "Circuits": (wiring.wirings, wiring.information, wiring.strengths, wiring.graph_measures),
        "Dynamics": (
            dynamics.trajectories,
            dynamics.in_time,
            dynamics.tuning,
            dynamics.geometry,
        ),
        "Population": (population.all_circuits, wiring.consensus),
        "Set-up": (wiring.space, population.signal),
    },
    study=study.cards,
    colour="density",
)
