"""What a model needs for views of its own. See `docs/panels.md`."""

from paretoscope.components.core import figures, widgets
from paretoscope.components.core.actions import Reply, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.model_views import ModelViews
from paretoscope.components.core.panel import Answer, panel, region
from paretoscope.components.core.view import Key

__all__ = [
    "Answer",
    "Context",
    "Key",
    "ModelViews",
    "Reply",
    "action",
    "figures",
    "panel",
    "region",
    "widgets",
]
