"""The view's filters. One that cannot apply to the designs on show is set aside, and the others stay."""

from dataclasses import dataclass

import numpy as np

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.cache import cached
from paretoscope.components.core.keys import Lasso
from paretoscope.components.core.view import Patch, View, cleared
from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto.front import Front

EXACT_DIGITS = 7  # as many as a brush keeps


@dataclass(frozen=True)
class Where:
    condition: str

    def applied_to(self, front: Front) -> Front:
        return front.where(self.condition)

    def in_words(self, front: Front) -> str:
        return self.condition

    def removal(self, view: View) -> Patch:
        return keys.WHERE.to([other for other in view[keys.WHERE] if other != self.condition])


@dataclass(frozen=True)
class Within:
    column: str
    least: float | None
    most: float | None

    def applied_to(self, front: Front) -> Front:
        return front.within({self.column: (self.least, self.most)})

    def in_words(self, front: Front) -> str:
        name = _brief_name(front, self.column)
        least, most = (widgets.shown(limit, EXACT_DIGITS) for limit in (self.least, self.most))
        if self.least is None:
            return f"{name} ≤ {most}"
        return f"{name} ≥ {least}" if self.most is None else f"{least} ≤ {name} ≤ {most}"

    def removal(self, view: View) -> Patch:
        return keys.RANGES.to({name: ends for name, ends in view[keys.RANGES].items() if name != self.column})


@dataclass(frozen=True)
class Inside:
    lasso: Lasso

    def applied_to(self, front: Front) -> Front:
        return front.inside(self.lasso.columns, np.array(self.lasso.corners), self.lasso.logs)

    def in_words(self, front: Front) -> str:
        across, up = (_brief_name(front, column) for column in self.lasso.columns)
        return f"A loop in {across} and {up}"

    def removal(self, view: View) -> Patch:
        return cleared(keys.LASSO)


Filter = Where | Within | Inside


@dataclass(frozen=True)
class Filtered:
    front: Front
    set_aside: dict[Filter, str]  # with the reasons


def filters_in(view: View) -> tuple[Filter, ...]:
    filters: list[Filter] = [Where(condition) for condition in view[keys.WHERE]]
    filters += [Within(name, *ends) for name, ends in view[keys.RANGES].items() if ends != (None, None)]
    if lasso := view[keys.LASSO]:
        filters.append(Inside(lasso))
    return tuple(filters)


def apply(filters: tuple[Filter, ...], front: Front) -> Filtered:
    set_aside = {}
    for each in filters:
        try:
            front = each.applied_to(front)
        except UserError as error:
            set_aside[each] = str(error)
    return Filtered(front, set_aside)


_cached_apply = cached(6)(apply)


def filtered(filters: tuple[Filter, ...], front: Front) -> Filtered:
    """`apply`, for a front that several panels need."""
    return _cached_apply(filters, front) if filters else Filtered(front, {})


def _brief_name(front: Front, column: str) -> str:
    measure = front.measure(column)
    return measure.symbol or measure.label
