"""Who may ask what.

Other machines may look, and only this one may change anything. But a dashboard with a token, which may
stand behind a proxy on a shared machine, answers only requests whose path holds it, and trusts those.
"""

import ipaddress
import secrets
import socket
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, Response, current_app, request

READ_ONLY = "This dashboard is read-only from other computers."
MOST_REQUEST_BYTES = 2**20
MOST_UPLOAD_BYTES = 300 * 2**20
# Plotly and Dash need inline scripts and styles, and eval. The rest keeps the page to its own server.
POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'none'"
NO_FRAMING = "; frame-ancestors 'self'"


def may_change() -> bool:
    return current_app.config["HAS_TOKEN"] or _is_local()


def _is_local() -> bool:
    """A request that a proxy passed on is not local, though the proxy is."""
    forwarded = any(name in request.headers for name in ("Forwarded", "X-Forwarded-For"))
    address = ipaddress.ip_address((request.remote_addr or "0.0.0.0").removeprefix("::ffff:"))
    return (address.is_loopback or str(address) == current_app.config["OWN_HOST"]) and not forwarded


def protect(server: Flask, host: str, token: str = "") -> None:
    server.config.update(MAX_CONTENT_LENGTH=MOST_REQUEST_BYTES, OWN_HOST=host, HAS_TOKEN=bool(token))
    if token:
        server.wsgi_app = _behind_token(server.wsgi_app, token)  # type: ignore[method-assign, assignment]
    else:
        server.before_request(_check_site)
    server.before_request(_check_rights)

    @server.after_request
    def restrict(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = POLICY if token else POLICY + NO_FRAMING
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response


def _refusal(words: str) -> Response:
    return Response(words, 403, mimetype="text/plain")


def _behind_token(application: WSGIApplication, token: str) -> WSGIApplication:
    """Whatever stands before the token is a proxy's prefix."""

    def checked(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        parts = environ.get("PATH_INFO", "").split("/")
        for place, part in enumerate(parts[:-1], 1):
            if secrets.compare_digest(part.encode(), token.encode()):
                paths = {"SCRIPT_NAME": "/".join(parts[:place]), "PATH_INFO": "/" + "/".join(parts[place:])}
                return application(environ | paths, start_response)
        return _refusal("Use the whole address that Paretoscope gave.")(environ, start_response)

    return checked


def _check_site() -> Response | None:
    # A page elsewhere could point its own name at this machine; it cannot do so with an address.
    if not _is_ours(request.host):
        return _refusal("Unknown host name. Use localhost, or the address that the server printed.")
    origin = request.headers.get("Origin")
    if request.method == "POST" and origin and urlsplit(origin).netloc != request.host:
        return _refusal("Requests from other sites are refused.")
    return None


def _check_rights() -> Response | None:
    if request.path == "/_dash-update-component":
        return _refusal("Only the server starts jobs.")
    checks_for_itself = request.path in ("/panels", "/action")
    if request.method == "POST" and not checks_for_itself and not may_change():
        return _refusal(READ_ONLY)
    return None


def _is_ours(host: str) -> bool:
    machine = socket.gethostname().lower()
    names = {"localhost", current_app.config["OWN_HOST"].lower(), machine, f"{machine}.local"}
    with suppress(ValueError):
        name = urlsplit(f"//{host}").hostname or ""
        return name in names or bool(ipaddress.ip_address(name))
    return False
