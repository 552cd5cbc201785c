"""`serve`: the dashboard, on a production server."""

import signal
import socket
import threading
import webbrowser
from argparse import Namespace
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from paretoscope.cli.flags import given_choice
from paretoscope.cli.progress import say
from paretoscope.components.server import http
from paretoscope.engine.errors import UserError
from paretoscope.engine.workspace import Workspace

FOR_FILES = ("objectives", "maximize", "minimize", "ignore", "decimal")


def serve(arguments: Namespace) -> None:
    workspace = Workspace(arguments.workspace)
    with http.listen(arguments.host, arguments.port) as listener:
        if arguments.source:
            _open(workspace, arguments)
        else:
            _refuse(arguments, (*FOR_FILES, "where", "sampled"), "needs a file or a run to open")
        serve_on(listener, workspace, arguments.host, not arguments.no_browser)


def serve_on(listener: socket.socket, workspace: Workspace, host: str, browser: bool) -> None:
    """Serve until Ctrl-C. Jobs then stop and save."""
    everywhere = host in ("0.0.0.0", "::")
    name = "127.0.0.1" if everywhere else host
    if ":" in name:
        name = f"[{name}]"
    address = f"http://{name}:{listener.getsockname()[1]}/"
    say(f"Paretoscope is at {address} (Ctrl-C stops it). Runs are kept in {workspace.root}")
    if everywhere:
        say(
            "Other computers can look, but not change anything, at "
            f"{address.replace(name, socket.gethostname())}"
        )
    if browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    # Only now, so that the browser starts while Dash loads.
    from paretoscope.components import dashboard
    from paretoscope.components.server import jobs

    manager = jobs.JobManager()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app = dashboard.build(workspace, manager, host, load_in_background=True)
        manager.warm_up()
        with suppress(KeyboardInterrupt):
            http.answer_requests(app.server, listener, until=threading.Event())
    finally:
        manager.close()
    say("Stopped.")


def _open(workspace: Workspace, arguments: Namespace) -> None:
    """A folder is shown where it is; a file is copied into the workspace."""
    from paretoscope.components.library.uploads import add_file, is_archive
    from paretoscope.engine.imports.sheet import require_size

    source: Path = arguments.source
    if source.is_dir():
        _check_folder(source, arguments)
        workspace.mounts["opened"] = source.resolve()
        workspace.opened = "opened"
    else:
        require_size(source.stat().st_size)
        data = source.read_bytes()
        if is_archive(data, source.name):
            _refuse(arguments, FOR_FILES, "is for tables; a run has its own objectives")
        else:
            _refuse(arguments, ["sampled"], "is for runs; a file has only the scores that it holds")
        choice = given_choice(arguments)
        workspace.opened = add_file(workspace, data, source.name, arguments.decimal, choice, arguments.where)
    view = {"where": arguments.where, "sampled": arguments.sampled}
    workspace.opening_view = {key: value for key, value in view.items() if value}


def _check_folder(folder: Path, arguments: Namespace) -> None:
    from paretoscope.engine.runs.folder import Run
    from paretoscope.engine.studies.folder import Study

    _refuse(arguments, FOR_FILES, "is for tables; a run has its own objectives")
    if Study.is_at(folder):
        _refuse(arguments, ["where", "sampled"], "is for one run or file, not a study")
        Study(folder).manifest()
    elif arguments.where:
        Run(folder).front(sampled=arguments.sampled).where(*arguments.where)
    else:
        Run(folder).manifest()


def _refuse(arguments: Namespace, flags: Iterable[str], reason: str) -> None:
    for flag in flags:
        if getattr(arguments, flag):
            raise UserError(f"--{flag} {reason}.")
