"""Paretoscope's entry points: `main` runs the command line, `explore` shows a front from Python."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dash import Dash


def build(workspace: Path | None = None) -> "Dash":
    """The Dash app, for a server of your own. `paretoscope serve` builds the same one."""
    from components import dashboard, jobs
    from engine.workspace import Workspace

    manager = jobs.JobManager()
    app = dashboard.build(Workspace(workspace), manager)
    manager.warm_up()
    return app


def explore(source: Any, objectives: Sequence[str] = (), maximize: Sequence[str] = (), *flags: str) -> None:
    """Open an array, a data frame or a pymoo result in the dashboard, until Ctrl-C. `flags` go to `serve`."""
    import pandas as pd

    from engine.imports.sheet import read_object

    sheet = read_object(source)
    choice = {"--objectives": objectives, "--maximize": maximize}
    named = [
        f"{flag}={_quoted(sheet.full_names.get(name, name))}"
        for flag, names in choice.items()
        for name in names
    ]
    with tempfile.TemporaryDirectory() as folder, suppress(KeyboardInterrupt):
        file = Path(folder, "From Python.csv")
        frame = pd.DataFrame(sheet.table).rename(columns=sheet.full_names)
        frame.to_csv(file, index=False, header=sheet.has_header)
        with subprocess.Popen(
            [sys.executable, __file__, "serve", file, "--port=0", *named, *flags]
        ) as server:
            try:
                server.wait()
            finally:
                server.terminate()


def _quoted(name: str) -> str:
    return '"{}"'.format(str(name).replace('"', '""'))


def main() -> None:
    # Paretoscope shares work between its own threads; BLAS threads would only fight them.
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    from cli import run_command

    sys.exit(run_command())


if __name__ == "__main__":
    main()
