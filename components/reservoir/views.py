"""Where the reservoir model's views go."""

from paretoscope.components.core.model_views import ModelViews
from paretoscope.components.reservoir import dynamics, measures, population, space, study, wiring

VIEWS = ModelViews(
    design=(wiring.wiring, measures.audit, dynamics.trajectory),
    tabs={
        "Circuits": (wiring.wirings, measures.information, measures.strengths, measures.graph_measures),
        "Dynamics": (
            dynamics.trajectories,
            dynamics.in_time,
            dynamics.tuning,
            dynamics.geometry,
        ),
        "Population": (population.all_circuits, wiring.consensus),
        "Set-up": (space.space, population.signal),
    },
    study=study.cards,
    colour="density",
    parts=(
        dynamics.PART,
        dynamics.OWN_SCALE,
        dynamics.time_player,
        dynamics.stimulus,
        study.progress,
        study.consensus,
    ),
)
