"""A new study: its form, the list of its conditions with the time they need, and its start."""

import math
import re
from typing import Any

from dash import html

from paretoscope.components.core import keys, widgets
from paretoscope.components.core.actions import Reply, Values, action
from paretoscope.components.core.context import Context
from paretoscope.components.core.panel import region
from paretoscope.components.core.view import Key, Patch, cleared
from paretoscope.components.running import forms
from paretoscope.engine import catalogue
from paretoscope.engine.errors import SettingsError, UserError
from paretoscope.engine.search.threads import core_count
from paretoscope.engine.settings import Settings, Strict
from paretoscope.engine.studies.estimate import estimate
from paretoscope.engine.studies.folder import Study, StudyManifest, members_of, plan
from paretoscope.engine.words import counted, duration

SEPARATOR = re.compile(r",\s|;")  # beyond doubt, unlike a comma alone
THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")
DECIMAL_COMMA = re.compile(r"\d+,\d+")


class Draft(Strict):
    """A study as it was last estimated."""

    plan: str  # its manifest, as JSON
    words: str

    @property
    def manifest(self) -> StudyManifest:
        return StudyManifest.model_validate_json(self.plan)


DRAFT = Key[Draft | None]("draft", None, "visit")


@region("study-form")
def form(context: Context) -> Any:
    model, menu = forms.model_menu(context, None, also=cleared(DRAFT))
    workspace = context.workspace
    defaults = model.settings_class.parse({})
    lists = []
    for name, values in model.study_axes.items():
        text = ", ".join(map(_as_typed, values))
        lists.append(widgets.field(f"{defaults.title_of(name)}: a list", name, text, css_class="wide"))
    shared = [name for name in model.setting_names() if name not in model.study_axes]
    main = [name for name in shared if name in (*model.basic, *model.sizes)]
    rest = [name for name in shared if name not in main]
    estimator = widgets.action(
        "Estimate the time",
        "estimate",
        {"model": model.name},
        primary=True,
        data={"meanwhile": "Estimating…"},
    )
    parts = [
        html.H2("A new study"),
        menu,
        widgets.grid([*lists, widgets.field("Seeds", "seeds", 1, help="Runs of each condition")]),
        forms.fields(model, defaults, main, workspace),
        forms.more_settings(forms.fields(model, defaults, rest, workspace)),
        widgets.row(estimator),
        forecast.slot(eager=True, className="stack", **widgets.data_attributes(reveal="")),
    ]
    return widgets.form(parts, id=f"study form {model.name}", **widgets.data_attributes(outdates=DRAFT.name))


@region("forecast")
def forecast(context: Context) -> list[Any]:
    """The conditions of the draft: every combination of the values listed."""
    draft = context.view[DRAFT]
    if draft is None:
        return []
    manifest = draft.manifest
    settings = manifest.shared_settings()
    lines: list[Any] = []
    for name, values in manifest.axes.items():
        badges = [html.Span(_as_typed(value), className="badge") for value in values]
        lines += [html.Dt(settings.title_of(name)), html.Dd(badges)]
    sizes = [len(values) for values in manifest.axes.values()]
    count = counted(math.prod(sizes), "condition")
    return [
        html.H3(f"{' × '.join(map(str, sizes))} = {count}" if len(sizes) > 1 else count),
        html.Dl(lines, className="conditions"),
        html.P(draft.words, role="status"),
        widgets.row(
            widgets.action("Start this study", "start-study", {"model": manifest.model}, primary=True)
        ),
    ]


def _as_typed(value: Any) -> str:
    return str(value).replace(",", "+")


def listed_values(settings: type[Settings], name: str, text: str) -> list[str]:
    """The values in a typed list. A comma that could also be part of one value is refused."""
    values = []
    for item in SEPARATOR.split(text):
        parts = [part.strip() for part in item.split(",") if part.strip()]
        if len(parts) > 1 and (whole := _as_one_value(settings, name, ",".join(parts))):
            question = (
                f"Is “{item.strip()}” one value or {len(parts)}? "
                f"Write “{whole}” for one, or “{', '.join(parts)}” for {len(parts)}."
            )
            raise SettingsError({name: question})
        values += parts
    return values


def _as_one_value(settings: type[Settings], name: str, text: str) -> str | None:
    """How to write a text with commas as one valid value of a setting, if it can be read so."""
    readings = []
    if THOUSANDS.fullmatch(text):
        readings.append(text.replace(",", ""))
    if DECIMAL_COMMA.fullmatch(text):
        readings.append(text.replace(",", "."))
    for reading in (*readings, _as_typed(text)):
        try:
            settings.parse({name: reading})
        except SettingsError:
            continue
        return reading
    return None


def _planned(context: Context, values: Values) -> StudyManifest:
    model = catalogue.model_class(values["model"])
    settings = model.settings_class
    given = forms.typed_settings(settings, values, context.workspace)
    axes = {
        name: listed_values(settings, name, given.pop(name)) for name in model.study_axes if name in given
    }
    if not str(values.get("seeds", "1")).strip().isdecimal():
        raise UserError("Seeds must be a whole number.")
    return plan(values["model"], given, axes, int(values.get("seeds", 1)))


def _draft(manifest: StudyManifest) -> Patch:
    members = members_of(manifest)
    runs = sum(len(member.settings.parts()) for member in members)
    workers = min(runs, core_count())
    words = (
        f"{counted(runs, 'run')}: "
        f"about {duration(estimate(manifest) / workers)} on {counted(workers, 'core')}."
    )
    remarks = dict.fromkeys(remark for member in members for remark in member.settings.remarks())
    return {
        DRAFT.name: Draft(plan=manifest.model_dump_json(), words=" ".join([words, *remarks])).model_dump()
    }


@action("estimate")
def list_conditions(context: Context, values: Values) -> Reply:
    return Reply(patch=_draft(_planned(context, values)))


@action("start-study")
def start(context: Context, values: Values) -> Reply:
    """Start what the form says, but only if that is what the page lists."""
    manifest = _planned(context, values)
    draft = context.view[DRAFT]
    if not draft or not manifest.has_plan_of(draft.manifest):
        notice = "The form has changed, so nothing was started. Check the new list of conditions."
        return Reply(patch=_draft(manifest), notice=notice)
    key = Study.create(context.workspace.new_path("study"), manifest).path.name
    return Reply(go=keys.PAGE.to("studies") | keys.STUDY.to(key), job=key)


PARTS = (DRAFT, form, forecast, list_conditions, start)
