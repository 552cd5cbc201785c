"""Speaks to the dashboard as the browser's scripts do."""

import json
import secrets
import urllib.request


def _body(output, outputs, source, value):
    return {
        "output": output,
        "outputs": outputs,
        "inputs": [{"id": source, "property": "data", "value": value}],
        "changedPropIds": [f"{source}.data"],
    }


def question(panel, **view):
    return _body(
        "answer-0.data",
        {"id": "answer-0", "property": "data"},
        "ask-0",
        {"panels": [panel], "view": view, "number": 1},
    )


def order(name, values, **view):
    return {"id": secrets.token_hex(8), "name": name, "values": values, "view": view}


def job(key):
    return _body("job-ended.data", {"id": "job-ended", "property": "data"}, "job", key)


def post(url, body):
    """An order goes to the actions, anything else to Dash."""
    path = "action" if "name" in body else "_dash-update-component"
    request = urllib.request.Request(
        url + path, json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120) as response:
        return json.load(response)


def answer_in(reply):
    return reply["response"]["answer-0"]["data"]["answers"][0]


def ask(url, panel, **view):
    return answer_in(post(url, question(panel, **view)))


def act(url, name, values, **view):
    return post(url, order(name, values, **view))
