"""The production server, waitress, on a socket of our own."""

import errno
import logging
import socket
from threading import Event
from typing import Any

from waitress import create_server, wasyncore

from paretoscope.components.server.guard import MOST_UPLOAD_BYTES
from paretoscope.components.server.lanes import MOST_GUEST_REQUESTS
from paretoscope.engine.errors import UserError

THREADS = 8
MOST_THREADS = MOST_GUEST_REQUESTS + THREADS
POLL_SECONDS = 0.2
LAST_ANSWER_SECONDS = 0.3  # for requests under way at the end; waitress alone would wait 5 s


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(
                f"Port {port} is in use, perhaps by another Paretoscope. Choose one with --port."
            ) from None
        raise UserError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None


def answer_requests(application: Any, listener: socket.socket, until: Event) -> None:
    """Or until Ctrl-C, which is raised."""
    connections: dict[int, Any] = {}
    server = create_server(
        application,
        connections,
        sockets=[listener],
        threads=THREADS,
        connection_limit=500,
        clear_untrusted_proxy_headers=False,
        max_request_body_size=MOST_UPLOAD_BYTES,
    )
    # Requests that wait for a thread, or that outlast the end, are no news to users.
    quiet = logging.Logger("waitress", logging.ERROR)
    server.task_dispatcher.logger = server.task_dispatcher.queue_logger = quiet
    try:
        while not until.is_set():
            wasyncore.loop(timeout=POLL_SECONDS, map=connections, count=1)
            _add_threads_if_needed(server.task_dispatcher)
    finally:
        server.task_dispatcher.shutdown(timeout=LAST_ANSWER_SECONDS)
        wasyncore.close_all(connections)


def _add_threads_if_needed(dispatcher: Any) -> None:
    """Guests hold theirs while they wait. Having many from the start would scatter memory among them."""
    needed = min(dispatcher.active_count + len(dispatcher.queue), MOST_THREADS)
    if needed > len(dispatcher.threads):
        dispatcher.set_thread_count(needed)
