"""What the ageing model adds to the 3D front."""

from collections.abc import Sequence

import numpy as np

from paretoscope.components.ageing.design import critical_error
from paretoscope.components.core.cache import cached
from paretoscope.components.core.context import Context
from paretoscope.components.core.figures import Trace
from paretoscope.components.core.model_views import BENEATH, AxisRanges
from paretoscope.components.core.view import Key
from paretoscope.components.explore.axes import Axis, thinned
from paretoscope.components.explore.traces import MOST_VERTICES, mesh_of, points
from paretoscope.engine.ageing.analysis import figure_5_path
from paretoscope.engine.ageing.model import AgeingModel
from paretoscope.engine.ageing.settings import AgeingSettings
from paretoscope.engine.gallery.exact_fronts import exact_front
from paretoscope.engine.pareto.front import Front

SHOW_PLANE = Key[bool]("show_plane", True)
SHOW_PATH = Key[bool]("show_path", False)
SHOW_EXACT = Key[bool]("show_exact", False)
LAYERS = {
    SHOW_PLANE: "The plane of acceptable error",
    SHOW_PATH: "Figure 5's path of optima",
    SHOW_EXACT: "The exact front",
}


@cached(8)
def _exact_front(settings: AgeingSettings) -> Front:
    return exact_front(settings)


def scenery(context: Context, columns: Sequence[str], ranges: AxisRanges) -> list[Trace]:
    """The plane ε = ε_c, Figure 5's optima and the exact front, as far as they are switched on."""
    front, palette = context.front, context.palette
    axes = [Axis(column, front.measure(column).label, False, ranges[column]) for column in columns]
    traces = []
    if context.view[SHOW_PLANE] and "error" in columns and len(set(columns)) == 3:
        floor = [column for column in columns if column != "error"]
        corners = {"error": [critical_error(context)] * 5} | {
            column: np.array(ranges[column])[order]
            for column, order in zip(floor, ([0, 1, 1, 0, 0], [0, 0, 1, 1, 0]), strict=True)
        }
        places: Trace = {key: corners[column] for key, column in zip("xyz", columns, strict=True)} | {
            "hoverinfo": "skip"
        }
        traces.append(
            {"type": "mesh3d", "i": [0, 0], "j": [1, 2], "k": [2, 3], "color": palette.soft, "opacity": 0.1}
            | places
        )
        traces.append(
            {
                "type": "scatter3d",
                "mode": "lines",
                "line": {"color": palette.soft, "width": 2},
                "name": f"Acceptable error {critical_error(context):g}",
            }
            | places
        )
    if context.view[SHOW_PATH] and len(front.optimal):
        rows = np.array(list(dict.fromkeys(figure_5_path(front))))
        traces.append(
            points(
                front,
                rows,
                axes,
                {"color": palette.excitatory},
                1.7,
                mode="lines+markers",
                line={"color": palette.excitatory, "width": 7},
                name="Optima as λ₁ goes from 0 to 5",
                meta=BENEATH,
            )
        )
    if context.view[SHOW_EXACT] and set(columns) == {measure.name for measure in front.objectives}:
        settings = context.model_as(AgeingModel).settings
        exact = _exact_front(
            AgeingSettings.parse(settings.model_dump(include={"task", "damage", "lifespan"}))
        )
        if mesh := mesh_of(exact, thinned(exact.optimal, MOST_VERTICES), axes):
            traces.append(
                mesh
                | {
                    "color": palette.series[1],
                    "opacity": 0.5,
                    "hoverinfo": "skip",
                    "name": "Exact front",
                    "showlegend": True,
                }
            )
    return traces
