"""The frame around every page: the header, and the choice of page."""

from dataclasses import replace
from typing import Any

from dash import html

from paretoscope.components.core import widgets
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import Answer, region
from paretoscope.components.explore import page as explore
from paretoscope.components.explore.evolve import live_keys
from paretoscope.components.exports import files as share
from paretoscope.components.library import listing as library
from paretoscope.components.library import uploads
from paretoscope.components.papers import page as papers
from paretoscope.components.studies import page as studies
from paretoscope.components.talks import present
from paretoscope.engine.studies.folder import Study

PAGES = {"explore": "Explore", "studies": "Studies", "papers": "Papers"}


@region("page", ["page", "run", "study", "visit"])
def page(context: Context) -> Answer:
    view, workspace = context.view, context.workspace
    name = view.page
    if (
        workspace.opened
        and not (view.run or view.study)
        and name == "explore"
        and Study.is_at(workspace.path(workspace.opened))
    ):
        name = "studies"
    patch: dict[str, Any] = {}
    if name == "explore":
        patch = {"run": view.run or library.opening_key(workspace)}
        if not view.run and patch["run"] == workspace.opened:
            patch |= workspace.opening_view
    elif name == "studies":
        patch = {"page": name, "study": view.study or studies.opening_key(workspace)}
    context = replace(context, view=view.model_copy(update=patch))
    if name == "explore":
        content, identity = explore.layout(context)
        patch |= live_keys(context.run) if context.model_name else {}
    else:
        content, identity = (
            (studies if name == "studies" else papers).layout(context),
            f"{name} {context.view.study}",
        )
    if view.tour:
        present.scene_of(context)
    body = html.Div(
        [
            _header(context),
            html.Main(content),
            present.caption.slot(eager=True),
            library.dialog(),
            present.dialog(),
        ],
        className="" if context.local else "read-only",
        id=f"page {identity}".replace(".", "·"),
    )
    return Answer(children=body, patch=patch, identity=identity)


def lost(reason: str) -> Answer:
    """The page for a link that leads nowhere."""
    ways = widgets.row(
        widgets.link("Open the gallery", "button primary", run="gallery/ageing"),
        widgets.link("Studies", page="studies"),
        widgets.link("Papers", page="papers"),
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
    return widgets.link([html.Img(src="/assets/icon.svg", alt=""), "Paretoscope"], "brand")


def _header(context: Context) -> html.Header:
    view = context.view
    here = {"aria-current": "page"}
    pages = [
        widgets.link(
            name,
            "button quiet",
            here if key == view.page else None,
            page=None if key == "explore" else key,
            run=view.run,
        )
        for key, name in PAGES.items()
    ]
    return html.Header(
        [
            _brand(),
            library.chooser.slot(eager=True),
            widgets.button(
                "Runs", quiet=True, data={"open": "library"}, title="Open, rename and delete runs"
            ),
            widgets.button(
                "Open file",
                quiet=True,
                css_class="changes",
                data={"upload": uploads.MOST_BYTES},
                title="A table of results, or a run archive",
            ),
            html.Nav(pages),
            widgets.button("Copy link", quiet=True, data={"copy": ""}),
            share.menu(context) if view.page == "explore" else None,
            widgets.button("Present", quiet=True, data={"open": "tours"}),
            widgets.button("◐", quiet=True, data={"dim": ""}, label="Light or dark"),
        ]
    )
