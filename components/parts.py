"""Every feature's panels, actions and view keys. A part that is not listed here does not exist."""

from paretoscope.components import shell
from paretoscope.components.core import keys
from paretoscope.components.core.registry import Registry
from paretoscope.components.explore import page as explore
from paretoscope.components.exports import files as exports
from paretoscope.components.library import listing
from paretoscope.components.papers import page as papers
from paretoscope.components.running import progress
from paretoscope.components.studies import page as studies
from paretoscope.components.talks import present
from paretoscope.engine import catalogue


def build_registry() -> Registry:
    registry = Registry()
    for feature in (keys, shell, listing, progress, explore, studies, papers, present, exports):
        registry.add(feature.PARTS)
    for model in catalogue.known_models():
        registry.add_views_of(model)
    return registry
