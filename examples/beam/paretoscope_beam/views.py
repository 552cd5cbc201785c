"""The chosen beam's cross-section, beside the front."""

from dataclasses import dataclass

from paretoscope.views import Context, Key, ModelViews, figures, panel, widgets

FILLED = Key[bool]("beam_filled", True)


@dataclass(frozen=True)
class Section:
    width: float
    height: float


def section_of(context: Context) -> Section:
    width, height = context.design["section"]
    return Section(width, height)


@panel("beam-section", "Cross-section", controls=lambda _: [widgets.switch("Filled", FILLED)])
def cross_section(context: Context) -> figures.Figure:
    section = section_of(context)
    across = [0, section.width, section.width, 0, 0]
    up = [0, 0, section.height, section.height, 0]
    fill = "toself" if context.view[FILLED] else "none"
    return figures.figure(
        context.palette,
        [figures.line(across, up, context.palette.accent, fill=fill)],
        xaxis=figures.axis("Width", range=[0, 1.05], constrain="domain"),
        yaxis=figures.axis("Height", range=[0, 1.05], constrain="domain", scaleanchor="x"),
    )


VIEWS = ModelViews(design=[cross_section], parts=[FILLED])
