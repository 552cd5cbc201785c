"""`study` and `gallery`."""

import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from paretoscope.cli.flags import given_settings
from paretoscope.cli.progress import progress_bar, say, stop_on_signal
from paretoscope.engine import catalogue
from paretoscope.engine.errors import UserError
from paretoscope.engine.pareto.export import csv_text
from paretoscope.engine.search.stopping import Stopped, stoppable
from paretoscope.engine.search.threads import core_count
from paretoscope.engine.studies.estimate import estimate
from paretoscope.engine.studies.folder import Study, StudyManifest, members_of, plan
from paretoscope.engine.studies.runner import run_study
from paretoscope.engine.words import counted, duration
from paretoscope.engine.workspace import Workspace


def study(arguments: Namespace) -> int:
    model = catalogue.model_class(arguments.model)
    settings = given_settings(arguments, model.settings_class)
    axes = {name: settings.pop(name) for name in model.study_axes if name in settings}
    manifest = plan(arguments.model, settings, axes, arguments.seeds, arguments.seconds)
    remarks = dict.fromkeys(remark for member in members_of(manifest) for remark in member.settings.remarks())
    created = None
    if not arguments.estimate:
        folder = arguments.out or _place_for(manifest, Workspace(arguments.workspace))
        created = Study.create(folder, manifest)
    for remark in remarks:
        say(remark)
    if created:
        return carry_out(created, arguments, forecast=created.manifest().state == "new")
    say(_forecast(manifest, estimate(manifest), arguments))
    return 0


def _forecast(manifest: StudyManifest, seconds: float, arguments: Namespace) -> str:
    runs = sum(len(member.settings.parts()) for member in members_of(manifest))
    words = f"{counted(runs, 'run')}: about {duration(seconds)} of one core"
    workers = min(runs, arguments.workers or core_count())
    if arguments.scheduler or workers == 1:
        return f"{words}."
    return f"{words}, {duration(seconds / workers)} with {workers} workers."


def _place_for(manifest: StudyManifest, workspace: Workspace) -> Path:
    """An unfinished study with the same plan is taken up again."""
    for key in workspace.keys(Study.is_at):
        with suppress(UserError):
            known = Study(workspace.path(key)).manifest()
            if known.state != "finished" and known.has_plan_of(manifest):
                return workspace.path(key)
    return workspace.new_path("study")


def carry_out(study: Study, arguments: Namespace, forecast: bool = False) -> int:
    queue = Workspace(arguments.workspace).queue_for(study.path)
    with stop_on_signal() as stop:
        say(f"The study is in {study.path}")
        with suppress(Stopped):  # `run_study` then stops too, and records it
            if forecast:
                seconds = estimate(study.manifest(), lambda: stop.is_set() or study.stop_requested())
                say(_forecast(study.manifest(), seconds, arguments))
            for reason in stoppable(study.damaged, stop.is_set).values():
                say(f"{reason} It is moved to {study.path / 'damaged'} and made again.")
        with progress_bar("runs") as show:
            manifest = run_study(
                study,
                arguments.workers,
                arguments.scheduler,
                queue=queue,
                stop=stop,
                report=lambda now: show(now, now.done, now.total),
            )
    if rows := [outcome.row() for outcome in study.outcomes()]:
        names = list(dict.fromkeys(name for row in rows for name in row))
        sys.stdout.write(csv_text(names, (map(row.get, names) for row in rows)))
    for member, reason in manifest.failures.items():
        say(f"{member} failed: {reason}")
    if manifest.state != "finished":
        say(f"{manifest.error or 'Stopped.'} To go on: paretoscope resume {study.path}")
    return 130 if stop.is_set() else int(manifest.state == "failed")


def gallery(arguments: Namespace) -> None:
    from paretoscope.engine.gallery.recipe import rebuild

    rebuild(arguments.out, arguments.workers, say)
