"""`study` and `gallery`."""

import sys
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from cli.parser import given_settings
from cli.progress import progress_bar, say, stop_on_signal
from engine import catalogue
from engine.errors import UserError
from engine.pareto.export import csv_text
from engine.search.crew import core_count
from engine.studies.conductor import conduct, estimate
from engine.studies.folder import Study, StudyManifest, members_of, plan
from engine.words import counted, duration
from engine.workspace import Workspace


def study(arguments: Namespace) -> int:
    settings_class = catalogue.settings_class(arguments.model)
    settings = given_settings(arguments, settings_class)
    axes = {name: settings.pop(name) for name in settings_class.study_axes if name in settings}
    manifest = plan(arguments.model, settings, axes, arguments.seeds, arguments.seconds)
    members, workspace = members_of(manifest), Workspace(arguments.workspace)
    created = (
        None
        if arguments.estimate
        else Study.create(arguments.out or _place_for(manifest, workspace), manifest)
    )
    for remark in dict.fromkeys(remark for member in members for remark in member.settings.remarks()):
        say(remark)
    if not created or created.manifest().state == "new":
        runs, seconds = sum(len(member.settings.parts()) for member in members), estimate(manifest)
        workers = min(runs, arguments.workers or core_count())
        local = (
            ""
            if arguments.scheduler or workers == 1
            else f", {duration(seconds / workers)} with {workers} workers"
        )
        say(f"{counted(runs, 'run')}: about {duration(seconds)} of one core{local}.")
    return carry_out(created, arguments) if created else 0


def _place_for(manifest: StudyManifest, workspace: Workspace) -> Path:
    """An unfinished study with the same plan is taken up again."""
    for key in workspace.keys(Study.is_at):
        with suppress(UserError):
            known = Study(workspace.path(key)).manifest()
            if known.state != "finished" and known.has_plan_of(manifest):
                return workspace.path(key)
    return workspace.new_path("study")


def carry_out(study: Study, arguments: Namespace) -> int:
    say(f"The study is in {study.path}")
    queue = Workspace(arguments.workspace).queue_for(study.path)
    with stop_on_signal() as stop, progress_bar("runs") as show:
        manifest = conduct(
            study,
            arguments.workers,
            arguments.scheduler,
            queue=queue,
            stop=stop,
            report=lambda now: show(now, now.done, now.total),
        )
    if rows := [outcome.row() for outcome in study.outcomes()]:
        sys.stdout.write(csv_text(list(rows[0]), (row.values() for row in rows)))
    for member, reason in manifest.failures.items():
        say(f"{member} failed: {reason}")
    if manifest.state != "finished":
        say(f"{manifest.error or 'Stopped.'} To go on: paretoscope resume {study.path}")
    return 130 if stop.is_set() else int(manifest.state == "failed")


def gallery(arguments: Namespace) -> None:
    from engine.gallery.recipe import rebuild

    rebuild(arguments.out, arguments.workers, say)
