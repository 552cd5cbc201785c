"""The Studies page: the form for a new study on the left, the study on show on the right."""

from typing import Any

from dash import html

from components import forms, library, widgets
from components.actions import Reply, Values, action
from components.context import Context
from components.models import views_of
from components.panel import Answer, region
from components.progress import POLL_MILLISECONDS, gauge, stop_or_resume
from components.studies import results
from engine import catalogue
from engine.errors import UserError
from engine.runs.job import ACTIVE
from engine.search.crew import core_count
from engine.studies.folder import Study, StudyManifest, members_of, plan
from engine.words import counted, duration
from engine.workspace import Workspace

OPENING_STUDY = "gallery/pressure"
MOST_FAILURES = 5


def opening_key(workspace: Workspace) -> str:
    """The study that was opened, else the user's latest, else a bundled one."""
    keys = workspace.keys(Study.is_at)
    return (
        workspace.opened if workspace.opened in keys else next(filter(workspace.is_own, keys), OPENING_STUDY)
    )


def layout(context: Context) -> html.Div:
    study = results.study_of(context)
    cards = [*views_of(study.manifest().model).study(context), results.table.card(context)]
    menu = widgets.select(
        "Study",
        "study",
        library.titles(context.workspace, context.workspace.keys(Study.is_at)),
        look="",
        go=True,
        also={"page": "studies"},
    )
    rail = html.Aside(
        [
            menu,
            form.slot(eager=True, className="stack changes"),
            forecast.slot(eager=True, className="stack changes"),
        ],
        className="rail",
    )
    return html.Div(
        [
            rail,
            html.Div(
                [status.slot(eager=True, className="stack"), html.Div(cards, className="cards")],
                className="sheet",
            ),
        ],
        className="studies",
    )


@region("study-status", ["study", "changes"])
def status(context: Context) -> Answer:
    study, key = results.study_of(context), context.view.study or ""
    manifest = study.status()
    shared = {
        name: value
        for name, value in manifest.settings.items()
        if name in ("method", "population", "generations", "replicates")
    }
    about = ", ".join(
        f"{name} {value}"
        for name, value in (shared | ({"seeds": manifest.seeds} if manifest.seeds > 1 else {})).items()
    )
    own, idle = context.workspace.is_own(key), manifest.state not in ACTIVE
    remove = (
        widgets.action(
            "Delete",
            "delete",
            {"key": key},
            quiet=True,
            confirm="Delete this study and all its runs for good?",
        )
        if own and idle
        else None
    )
    children = [
        widgets.row(
            html.H1(study.title()),
            widgets.row(
                None if manifest.state == "finished" else stop_or_resume(key, manifest.state), remove
            ),
            look="apart",
        ),
        widgets.hint(f"{about.capitalize()}."),
    ]
    if manifest.state != "finished":
        failures = [
            html.P(f"{member}: {reason}", className="complaint")
            for member, reason in list(manifest.failures.items())[:MOST_FAILURES]
        ]
        children += [*gauge(manifest, manifest.done, manifest.total, "Run"), *failures]
    return Answer(
        children=children, patch={"version": study.version()}, again=None if idle else 2 * POLL_MILLISECONDS
    )


@region("study-form", ["model"])
def form(context: Context) -> Any:
    model = context.view.option("model", catalogue.model_names()[0], catalogue.model_names())
    settings = catalogue.settings_class(model)
    lists = []
    for name, values in settings.study_axes.items():
        text = ", ".join(str(value).replace(",", "+") for value in values)
        lists.append(widgets.field(f"{settings.model_fields[name].title}: a list", name, text, look="wide"))
    rest = [name for name in settings.visible() if name not in settings.study_axes]
    sizes = [name for name in rest if name in (*settings.basic, "population", "generations", "replicates")]
    defaults = settings.parse({})
    seeds = [] if "replicates" in rest else [widgets.field("Seeds", "seeds", 1)]
    more = html.Details(
        [
            html.Summary("More settings"),
            forms.fields(defaults, [name for name in rest if name not in sizes], context.workspace),
        ],
        className="more",
    )
    parts = [
        html.H2("A new study"),
        forms.model_menu("model", catalogue.model_names()[0], also={"draft": None}),
        widgets.grid([*lists, *seeds]),
        forms.fields(defaults, sizes, context.workspace),
        more,
    ]
    return widgets.form(
        [
            *parts,
            widgets.row(widgets.action("Estimate the time", "estimate", {"model": model}, primary=True)),
        ],
        id=f"study form {model}",
    )


def _planned(context: Context, values: Values) -> StudyManifest:
    settings = catalogue.settings_class(values["model"])
    given = forms.typed_settings(settings, values, context.workspace)
    axes = {
        name: [part.strip() for part in given.pop(name).split(",") if part.strip()]
        for name in settings.study_axes
        if name in given
    }
    if not str(values.get("seeds", "1")).strip().isdecimal():
        raise UserError("Seeds must be a whole number.")
    return plan(values["model"], given, axes, int(values.get("seeds", 1)))


@action("estimate")
def estimate(context: Context, values: Values) -> Reply:
    from engine.studies.conductor import estimate

    manifest = _planned(context, values)
    members = members_of(manifest)
    runs = sum(len(member.settings.parts()) for member in members)
    workers = min(runs, core_count())
    words = (
        f"{counted(runs, 'run')}: "
        f"about {duration(estimate(manifest) / workers)} on {counted(workers, 'core')}."
    )
    remarks = dict.fromkeys(remark for member in members for remark in member.settings.remarks())
    return Reply(patch={"draft": {"words": " ".join([words, *remarks]), "values": values}})


@region("forecast", ["draft"])
def forecast(context: Context) -> list[Any]:
    draft = context.view.option("draft", dict[str, Any]())
    return (
        [
            html.P(draft["words"], role="status"),
            widgets.row(widgets.action("Start this study", "start-study", draft["values"], primary=True)),
        ]
        if draft
        else []
    )


@action("start-study")
def start(context: Context, values: Values) -> Reply:
    key = Study.create(context.workspace.new_path("study"), _planned(context, values)).path.name
    return Reply(go={"page": "studies", "study": key}, job=key)
