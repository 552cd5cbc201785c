"""`run`, `resume` and `rerun`. Each prints the run's folder."""

from argparse import Namespace

from paretoscope.cli import study
from paretoscope.cli.flags import given_settings
from paretoscope.cli.progress import progress_bar, say, stop_on_signal
from paretoscope.engine import catalogue
from paretoscope.engine.errors import UserError
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.runs.rerun import rerun_warning
from paretoscope.engine.runs.runner import evolve
from paretoscope.engine.studies.folder import Study
from paretoscope.engine.words import counted, duration
from paretoscope.engine.workspace import Workspace


def run(arguments: Namespace) -> int:
    settings_class = catalogue.model_class(arguments.model).settings_class
    settings = settings_class.parse(given_settings(arguments, settings_class))
    for remark in settings.remarks():
        say(remark)
    folder = arguments.out or Workspace(arguments.workspace).new_path(arguments.model)
    return _evolve(Run.create(folder, settings), arguments)


def resume(arguments: Namespace) -> int:
    if Study.is_at(arguments.folder):
        return study.carry_out(Study(arguments.folder), arguments)
    if arguments.scheduler:
        raise UserError("--scheduler is for studies; a single run uses this machine's cores.")
    return _evolve(Run(arguments.folder), arguments)


def rerun(arguments: Namespace) -> int:
    original = Run(arguments.folder)
    if warning := rerun_warning(original):
        say(warning)
    folder = arguments.out or Workspace(arguments.workspace).new_path(original.manifest().model)
    return _evolve(Run.create(folder, original.settings(), original.inputs), arguments)


def _evolve(run: Run, arguments: Namespace) -> int:
    total = run.settings().generations
    queue = Workspace(arguments.workspace).queue_for(run.path)
    with stop_on_signal() as stop, progress_bar("generations") as show:
        manifest = evolve(
            run,
            arguments.workers,
            arguments.seconds,
            queue=queue,
            stop=stop,
            report=lambda now: show(now, now.generation, total),
        )
    done = f"{counted(manifest.generation, 'generation')} in {duration(manifest.seconds)}"
    if manifest.state == "finished":
        say(f"Finished: {done}.")
    else:
        when = f"after {done}" if manifest.generation else "before the first generation was complete"
        say(f"Stopped {when}. To go on: paretoscope resume {run.path}")
    print(run.path)
    return 130 if stop.is_set() else 0
