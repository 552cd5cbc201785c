"""Floats read to the last bit. pandas does that by itself only from version 3.1 on."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

_IS_EXACT = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
CSV_OPTIONS: dict[str, Any] = {} if _IS_EXACT else {"float_precision": "round_trip"}


def to_floats(cells: np.ndarray) -> np.ndarray:
    """NaN for the cells that are not bare numbers."""
    values = pd.to_numeric(cells, errors="coerce").astype(float)
    if not _IS_EXACT:
        is_number = ~np.isnan(values)
        with suppress(ValueError):  # pandas also takes oddities such as "1e 5"
            values[is_number] = cells[is_number].astype(float)
    return values
