"""A cache for what several panels need."""

from collections.abc import Callable
from threading import Condition
from typing import Any, TypeVar

import cachetools

Function = TypeVar("Function", bound=Callable[..., Any])


def cached(count: int) -> Callable[[Function], Function]:
    """Keep the latest results. Panels that ask at the same moment share one computation.

    Pass a cached function values, never a context: a panel must read its keys also when the cache answers.
    """
    return cachetools.cached(cachetools.LRUCache(count), condition=Condition())  # type: ignore[return-value]
