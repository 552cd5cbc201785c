"""The chosen network's truth table."""

from dataclasses import dataclass

import numpy as np
from dash import html

from paretoscope.components.ageing.chosen import Network, chosen_network, settings_of
from paretoscope.components.core import widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import region
from paretoscope.engine.ageing.lifetime import history
from paretoscope.engine.ageing.settings import AgeingSettings

PATTERNS = [f"{pattern:03b}" for pattern in range(8)]  # of the three inputs
SAMPLED_STEPS = 20_000
MOST_LIFETIMES = 200


@dataclass(frozen=True)
class TruthRow:
    pattern: str
    wanted: int
    at_birth: int
    wrong_share: float  # of the sampled steps


@region(
    "truth-table",
    "Truth table",
    "What the task asks, what the network answers at birth, and how often it errs in its life.",
)
def truth_table(context: Context) -> html.Div:
    network = chosen_network(context).after_cuts()
    return draw_truth_table(truth_rows(network, settings_of(context)))


def wanted_outputs(settings: AgeingSettings) -> list[int]:
    """For each of `PATTERNS`."""
    return [int(digit) for digit in settings.truth_table]


def truth_rows(network: Network, settings: AgeingSettings) -> list[TruthRow]:
    lifetimes = max(1, min(MOST_LIFETIMES, SAMPLED_STEPS // settings.lifespan))
    rng = np.random.default_rng(0)
    lives = history(network.wiring, network.regeneration, settings.replace(lifetimes=lifetimes), rng)
    return [
        TruthRow(pattern, wanted, at_birth=int(outputs[0]), wrong_share=np.mean(outputs != wanted))
        for pattern, wanted, outputs in zip(
            PATTERNS, wanted_outputs(settings), lives["outputs"].T, strict=True
        )
    ]


def draw_truth_table(rows: list[TruthRow]) -> html.Div:
    return widgets.table(["i₁ i₂ i₃", "Task", "At birth", "Wrong, sampled"], map(_line, rows))


def _line(row: TruthRow) -> html.Tr:
    cells = [
        html.Td(" ".join(row.pattern)),
        html.Td(row.wanted),
        html.Td(row.at_birth, className=widgets.css_classes(wrong=row.at_birth != row.wanted)),
        html.Td(f"{row.wrong_share:.0%}"),
    ]
    return html.Tr(cells)
