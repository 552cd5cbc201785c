"""Where the designs with an acceptable error lie, over regeneration ρ and connections C."""

from dataclasses import dataclass

import numpy as np

from paretoscope.components.core import figures
from paretoscope.components.core.figures import Trace
from paretoscope.components.core.theme import Palette
from paretoscope.components.explore.axes import Axis
from paretoscope.components.explore.density import density_traces
from paretoscope.engine.pareto.front import Front

REGENERATION_AXIS = Axis("regeneration", "Regeneration ρ", False, [0, 1.005])


@dataclass(frozen=True)
class AcceptableDesigns:
    """For an evolved population, whose designs are counted."""

    front: Front
    rows: np.ndarray


@dataclass(frozen=True)
class LeastErrors:
    """For an exact front, which has a design in each cell of a grid. The matrices are C by ρ."""

    rates: np.ndarray
    connections: np.ndarray
    errors: np.ndarray  # the least with at most C links; NaN in a cell that is filtered out
    rows: np.ndarray  # of the designs that have those errors
    critical: float


AcceptableMap = AcceptableDesigns | LeastErrors


def connections_axis(end: float) -> Axis:
    return Axis("connections", "Connections C", False, [0, end])


def acceptable_designs(front: Front, critical: float, front_only: bool) -> AcceptableDesigns:
    rows = front.optimal if front_only else np.flatnonzero(front.eligible)
    return AcceptableDesigns(front, rows[front.table["error"][rows] < critical])


def least_errors(front: Front, critical: float) -> LeastErrors:
    """The front's rows are in the order of C and then ρ."""
    connections = np.unique(front.table["connections"])
    shape = (len(connections), -1)
    rates = front.table["regeneration"].reshape(shape)[0]
    own = np.where(front.eligible, front.table["error"], np.nan).reshape(shape)
    least = np.fmin.accumulate(own)
    # Rows grow with C, so the running maximum is the last design that reached the least error.
    own_rows = np.arange(len(front)).reshape(shape)
    rows = np.maximum.accumulate(np.where(own == least, own_rows, 0))
    is_filtered_out = np.isnan(own)
    least[is_filtered_out] = np.nan
    rows[is_filtered_out] = own_rows[is_filtered_out]
    return LeastErrors(rates, connections, least, rows, critical)


def map_traces(record: AcceptableMap, up: Axis, palette: Palette, colour_bar: bool = True) -> list[Trace]:
    if isinstance(record, AcceptableDesigns):
        return density_traces(palette, record.front, record.rows, [REGENERATION_AXIS, up], colour_bar)
    cells = {"x": record.rates, "y": record.connections, "z": record.errors.round(4)}
    heatmap = {
        "type": "heatmap",
        "customdata": record.rows,
        "hovertemplate": "ρ %{x}, C %{y}: %{z}<extra></extra>",
        "hoverongaps": False,
        "colorscale": palette.merit_scale(maximise=False),
        "zmin": 0,
        "zmax": 0.5,
        "showscale": colour_bar,
        "colorbar": figures.colour_bar("Least error"),
    }
    boundary = figures.line(record.rates, fewest_links(record), "#ffffff", hoverinfo="skip")
    return [heatmap | cells, boundary]


def fewest_links(record: LeastErrors) -> np.ndarray:
    """For each ρ, that an acceptable design has. NaN where there is none."""
    is_acceptable = record.errors < record.critical
    return np.where(is_acceptable.any(axis=0), record.connections[is_acceptable.argmax(axis=0)], np.nan)
