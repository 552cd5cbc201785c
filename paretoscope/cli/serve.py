"""`serve`: the dashboard, on a production server."""

import errno
import logging
import signal
import socket
import threading
import webbrowser
from argparse import Namespace
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from paretoscope.cli.parser import given_choice
from paretoscope.cli.progress import say
from paretoscope.engine.errors import UserError
from paretoscope.engine.workspace import Workspace

THREADS = 8
FOR_FILES = ("objectives", "maximize", "minimize", "ignore", "decimal")
LAST_ANSWER_SECONDS = 0.3  # for requests under way at the end; waitress alone would wait 5 s


def serve(arguments: Namespace) -> None:
    workspace = Workspace(arguments.workspace)
    with _listen(arguments.host, arguments.port) as listener:  # first, so that a browser can start meanwhile
        if arguments.source:
            _open(workspace, arguments)
        else:
            _refuse(arguments, (*FOR_FILES, "where", "sampled"), "needs a file or a run to open")
        serve_on(listener, workspace, arguments.host, not arguments.no_browser)


def serve_on(listener: socket.socket, workspace: Workspace, host: str, browser: bool) -> None:
    """Serve until Ctrl-C. Jobs then stop and save."""
    everywhere = host in ("0.0.0.0", "::")
    name = "127.0.0.1" if everywhere else f"[{host}]" if ":" in host else host
    address = f"http://{name}:{listener.getsockname()[1]}/"
    say(f"Paretoscope is at {address} (Ctrl-C stops it). Runs are kept in {workspace.root}")
    if everywhere:
        say(
            "Other computers can look, but not change anything, at "
            f"{address.replace(name, socket.gethostname())}"
        )
    if browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    from paretoscope.components import dashboard
    from paretoscope.components.server import jobs

    manager = jobs.JobManager()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app = dashboard.build(workspace, manager, host)
        manager.warm_up()
        _answer_requests(app.server, listener)
    finally:
        manager.close()
    say("Stopped.")


def _answer_requests(application: Any, listener: socket.socket) -> None:
    from waitress import create_server, wasyncore

    from paretoscope.components.library import uploads

    logging.getLogger("waitress").setLevel(logging.ERROR)
    channels: dict[int, Any] = {}
    server = create_server(
        application,
        channels,
        sockets=[listener],
        threads=THREADS,
        connection_limit=500,
        max_request_body_size=uploads.MOST_BYTES,
        clear_untrusted_proxy_headers=False,
    )
    with suppress(KeyboardInterrupt):
        wasyncore.loop(timeout=0.5, map=channels)
    server.task_dispatcher.shutdown(timeout=LAST_ANSWER_SECONDS)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(
                f"Port {port} is in use, perhaps by another Paretoscope. Choose one with --port."
            ) from None
        raise UserError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None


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
