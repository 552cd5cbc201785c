"""The frame around every page: the header, and the choice of page."""

from typing import Any

from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Answer, region
from paretoscope.components.core.view import Patch
from paretoscope.components.explore import page as explore
from paretoscope.components.exports import files as exports
from paretoscope.components.library import listing
from paretoscope.components.papers import page as papers
from paretoscope.components.server.guard import MOST_UPLOAD_BYTES
from paretoscope.components.studies import page as studies
from paretoscope.components.talks import present
from paretoscope.engine.gallery import OPENING_RUN
from paretoscope.engine.studies.folder import Study

PAGES: dict[Any, str] = {"explore": "Explore", "studies": "Studies", "papers": "Papers"}


@region("page")
def page(context: Context) -> Answer:
    """All other panels lie within this one. It is drawn again only when the user goes elsewhere."""
    context.view.watch(keys.PAGE, keys.RUN, keys.STUDY, keys.VISIT)
    patch = _opening(context.unwatched())
    context = context.unwatched(patch)
    context.view.values_of(context.registry.keys.values())  # raises if one does not fit
    present.require_scene(context)

    name = context.view[keys.PAGE]
    if name == "explore":
        content, identity = explore.layout(context)
        patch |= explore.signals(context)
    else:
        content = (studies if name == "studies" else papers).layout(context)
        identity = f"{name} {context.view[keys.STUDY]}"
    body = html.Div(
        [
            _header(context),
            html.Main(content),
            present.caption.slot(eager=True),
            listing.dialog(),
            present.dialog(),
        ],
        className=widgets.css_classes(
            "one-screen" if name == "explore" else "", "" if context.may_change else "read-only"
        ),
        id=f"page {identity}".replace(".", "·"),
    )
    return Answer(children=body, patch=patch, identity=identity, extra={"scopes": context.registry.scopes()})


def _opening(context: Context) -> Patch:
    """What to show if the link does not say."""
    view = context.view
    workspace = context.workspace
    name = view[keys.PAGE]
    has_opened_a_study = workspace.opened in workspace.mounts and Study.is_at(
        workspace.mounts[workspace.opened]
    )
    if name == "explore" and has_opened_a_study and not (view[keys.RUN] or view[keys.STUDY]):
        name = "studies"
    if name == "studies":
        return keys.PAGE.to(name) | keys.STUDY.to(view[keys.STUDY] or studies.opening_key(workspace))
    if name == "papers" or view[keys.RUN]:
        return {}
    key = listing.opening_key(workspace)
    return keys.RUN.to(key) | (workspace.opening_view if key == workspace.opened else {})


def lost(reason: str) -> Answer:
    """The page for a link that leads nowhere."""
    ways = widgets.row(
        widgets.link("Open the gallery", keys.RUN.to(OPENING_RUN), "button primary"),
        widgets.link("Studies", keys.PAGE.to("studies")),
        widgets.link("Papers", keys.PAGE.to("papers")),
    )
    words = [
        html.H1("This link cannot be opened"),
        html.P(reason, role="alert"),
        widgets.hint("Nothing has been changed or lost."),
        ways,
    ]
    return Answer(
        children=html.Div([html.Header(_brand()), html.Main(words, className="sheet narrow")], id="lost")
    )


def _brand() -> html.A:
    return widgets.link([html.Img(src="assets/icon.svg", alt=""), "Paretoscope"], {}, "brand")


def _header(context: Context) -> html.Header:
    current = context.view[keys.PAGE]
    pages = []
    for name, words in PAGES.items():
        view = keys.PAGE.to(name) | keys.RUN.to(context.view[keys.RUN])
        mark = {"aria-current": "page"} if name == current else {}
        pages.append(widgets.link(words, view, "button quiet", **mark))
    return html.Header(
        [
            _brand(),
            listing.chooser.slot(eager=True),
            widgets.button(
                "Runs", quiet=True, data={"open": "library"}, title="Open, rename and delete runs"
            ),
            widgets.button(
                "Open file",
                quiet=True,
                css_class="changes",
                data={"upload": MOST_UPLOAD_BYTES},
                title="A table of results, or a run archive",
            ),
            html.Nav(pages),
            widgets.button("Copy link", quiet=True, data={"copy": ""}),
            exports.menu(context) if current == "explore" else None,
            widgets.button("Present", quiet=True, data={"open": "tours"}),
            widgets.button("◐", quiet=True, data={"dim": ""}, label="Light or dark"),
        ]
    )


PARTS = (page,)
