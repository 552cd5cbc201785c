"""What the ageing model adds to the 3D front."""

from collections.abc import Sequence

import numpy as np

from paretoscope.components.ageing.design import critical_error
from paretoscope.components.core.context import Context, cached
from paretoscope.components.core.figures import Trace
from paretoscope.components.core.model_views import BENEATH, Ranges
from paretoscope.components.explore.axes import Axis, thinned
from paretoscope.components.explore.traces import MOST_VERTICES, mesh_of, points
from paretoscope.engine.ageing.settings import AgeingSettings
from paretoscope.engine.pareto.front import Front

SWITCHES = {
    "show_plane": ("The plane of acceptable error", True),
    "show_path": ("Figure 5's path of optima", False),
    "show_exact": ("The exact front", False),
}


@cached(8)
def _exact_front(settings: AgeingSettings) -> Front:
    from paretoscope.engine.gallery.exact_fronts import exact_front

    return exact_front(settings)


def scenery(context: Context, columns: Sequence[str], ranges: Ranges) -> list[Trace]:
    """The plane ε = ε_c, Figure 5's optima and the exact front, as far as they are switched on."""
    front, palette = context.front, context.palette
    shown = {key for key, (_, default) in SWITCHES.items() if context.view.option(key, default)}
    axes = [Axis(column, front.measure(column).label, False, ranges[column]) for column in columns]
    traces = []
    if "show_plane" in shown and "error" in columns and len(set(columns)) == 3:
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
    if "show_path" in shown and len(front.optimal):
        from paretoscope.engine.ageing.analysis import figure_5_path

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
    if "show_exact" in shown and set(columns) == {measure.name for measure in front.objectives}:
        settings = context.model.settings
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
