"""Where the ageing model's views go."""

from paretoscope.components.ageing import design, diagram, lab, landscape, scenery, study
from paretoscope.components.core.model_views import ModelViews

VIEWS = ModelViews(
    design=(design.circuit, design.errors, design.lifetime),
    edited=design.with_cuts,
    tabs={
        "Landscape": (landscape.density_map, landscape.feasibility, landscape.optima),
        "Network": (lab.watch, lab.cut, design.matrices, design.truth_table),
    },
    study=study.cards,
    colour="feasibility",
    extra_traces=scenery.scenery,
    layers=scenery.LAYERS,
    parts=(design.CRITICAL, diagram.CUTS, landscape.FRONT_ONLY, *study.PARTS),
)
