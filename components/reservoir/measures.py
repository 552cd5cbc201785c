"""The numbers of the compared circuits: checks on their transfer entropy, and graph measures."""

from dataclasses import dataclass

from dash import html

from paretoscope.components.core import widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import region
from paretoscope.components.reservoir.compared import chosen_circuit, compared_circuits, settings_of
from paretoscope.engine.reservoir import wiring
from paretoscope.engine.reservoir.analysis import CircuitAnalysis

HEADINGS = {
    "te": "te",
    "fresh_te": "Fresh te",
    "te_floor": "te floor",
    "mutual_information": "Mutual information",
    "cost": "Cost",
    "density": "Density",
    "modularity": "Modularity",
    "clustering": "Clustering",
    "path_length": "Path length",
}


@dataclass(frozen=True)
class CircuitMeasures:
    te: float
    fresh_te: float  # on a signal that evolution has not seen
    te_floor: float  # with the input shifted in time
    mutual_information: float
    cost: float
    density: float
    modularity: float
    clustering: float
    path_length: float


def measures_of(circuit: CircuitAnalysis, side: int) -> CircuitMeasures:
    _, information = circuit.audit
    weights = circuit.weights
    return CircuitMeasures(
        te=information["te"],
        fresh_te=information["fresh_te"],
        te_floor=information["te_floor"],
        mutual_information=information["mutual_information"],
        cost=wiring.cost(weights, side),
        density=wiring.density(weights),
        modularity=wiring.modularity(weights),
        clustering=wiring.clustering(weights),
        path_length=wiring.path_length(weights),
    )


def draw_measures(circuits: dict[str, CircuitMeasures]) -> html.Div:
    rows = []
    for name, measures in circuits.items():
        values = [f"{getattr(measures, field):.3f}" for field in HEADINGS]
        rows.append(html.Tr(widgets.cells([name, *values])))
    return widgets.table(["Circuit", *HEADINGS.values()], rows)


@region(
    "graph-measures",
    "Measures",
    "Evolution can exploit one fixed signal, so te is also measured on a fresh one, and with the "
    "input shifted.",
    span=6,
    height=13,
)
def graph_measures(context: Context) -> html.Div:
    side = settings_of(context).side
    circuits = compared_circuits(context)
    return draw_measures({name: measures_of(circuit, side) for name, circuit in circuits.items()})


@region("audit")
def audit(context: Context) -> html.Dl:
    _, information = chosen_circuit(context).audit
    facts = {
        "te on a fresh signal": f"{information['fresh_te']:.3f}",
        "Its floor, input shifted": f"{information['te_floor']:.3f}",
    }
    return widgets.facts(facts)
