"""Where the ageing model's views go."""

from paretoscope.components.ageing import (
    chosen,
    cutting,
    errors,
    landscape,
    layers,
    life,
    strategy,
    study,
    truth,
    wiring,
)
from paretoscope.components.core.model_views import ModelViews

VIEWS = ModelViews(
    design=(wiring.circuit, errors.errors, errors.lifetime),
    edited=errors.with_cuts,
    overview=(landscape.density_map, landscape.optima),
    tabs={
        "Landscape": (strategy.strategy_map, landscape.density_map, landscape.feasibility),
        "Network": (life.watch, cutting.cut, wiring.matrices, truth.truth_table),
    },
    study=study.cards,
    colour="feasibility",
    extra_traces=layers.extra_traces,
    layers=layers.LAYERS,
    parts=(chosen.CRITICAL, chosen.CUTS, landscape.FRONT_ONLY, *study.PARTS),
)
