"""Speaks to the dashboard as the browser's scripts do."""

import json
import secrets
import urllib.request


def question(panel, **view):
    return {"panels": [{"name": panel, "patch": {}}], "view": view}


def order(name, values, **view):
    return {"id": secrets.token_hex(8), "name": name, "values": values, "view": view}


def job(key):
    """What would fire the background callback, were it not refused."""
    return {
        "output": "job-ended.data",
        "outputs": {"id": "job-ended", "property": "data"},
        "inputs": [{"id": "job", "property": "data", "value": key}],
        "changedPropIds": ["job.data"],
    }


def path_for(body):
    if "output" in body:
        return "_dash-update-component"
    return "action" if "name" in body else "panels"


def post(url, body, **headers):
    request = urllib.request.Request(
        url + path_for(body), json.dumps(body).encode(), {"Content-Type": "application/json"} | headers
    )
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120) as response:
        return json.load(response)


def ask(url, panel, **view):
    return post(url, question(panel, **view))[0]


def act(url, name, values, **view):
    return post(url, order(name, values, **view))
