"""Who may ask what. Other machines may look; only this one may change anything."""

import ipaddress
import socket
from contextlib import suppress
from urllib.parse import urlsplit

from flask import Flask, Response, current_app, request

READ_ONLY = "This dashboard is read-only from other computers."
MOST_REQUEST_BYTES = 2**20  # but for uploads
# Plotly and Dash need inline scripts and styles, and eval. The rest keeps the page to its own server.
POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'; form-action 'none'"
)


def is_local() -> bool:
    """A request that a proxy passed on is not local, though the proxy is."""
    forwarded = any(name in request.headers for name in ("Forwarded", "X-Forwarded-For"))
    address = ipaddress.ip_address((request.remote_addr or "0.0.0.0").removeprefix("::ffff:"))
    return (address.is_loopback or str(address) == current_app.config["OWN_HOST"]) and not forwarded


def protect(server: Flask, host: str) -> None:
    machine = socket.gethostname().lower()
    names = {"localhost", host.lower(), machine, f"{machine}.local"}
    server.config.update(MAX_CONTENT_LENGTH=MOST_REQUEST_BYTES, OWN_HOST=host)

    @server.before_request
    def check() -> Response | None:
        # A page elsewhere could point its own name at this machine; it cannot do so with an address.
        if not _is_ours(request.host, names):
            return Response(
                "Unknown host name. Use localhost, or the address that the server printed.",
                403,
                mimetype="text/plain",
            )
        origin = request.headers.get("Origin")
        if request.method == "POST" and origin and urlsplit(origin).netloc != request.host:
            return Response("Requests from other sites are refused.", 403, mimetype="text/plain")
        if request.path == "/_dash-update-component":
            if not _is_question():
                return Response("Only the server starts jobs.", 403, mimetype="text/plain")
        elif request.method == "POST" and request.path != "/action" and not is_local():
            return Response(READ_ONLY, 403, mimetype="text/plain")  # each action checks for itself
        return None

    @server.after_request
    def restrict(response: Response) -> Response:
        response.headers.update({"Content-Security-Policy": POLICY, "X-Content-Type-Options": "nosniff"})
        return response


def _is_ours(host: str, names: set[str]) -> bool:
    with suppress(ValueError):
        name = urlsplit(f"//{host}").hostname or ""
        return name in names or bool(ipaddress.ip_address(name))
    return False


def _is_question() -> bool:
    """Whether a request for a Dash callback is a panel's question."""
    body = request.get_json(silent=True)
    return (
        isinstance(body, dict)
        and not request.args.keys() & {"job", "oldJob", "cancelJob", "cacheKey"}
        and str(body.get("output")).startswith("answer-")
    )
