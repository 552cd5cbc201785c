"""Speaks to the dashboard's callbacks as the browser's scripts do."""

import json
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
    outputs = [{"id": "reply", "property": "data"}, {"id": "download", "property": "data"}]
    return _body(
        "..reply.data...download.data..",
        outputs,
        "action",
        {"name": name, "values": values, "view": view, "at": 0},
    )


def job(key):
    return _body("job-ended.data", {"id": "job-ended", "property": "data"}, "job", {"key": key})


def post(url, body):
    request = urllib.request.Request(
        f"{url}_dash-update-component", json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120) as response:
        return json.load(response)


def answer_in(reply):
    return reply["response"]["answer-0"]["data"]["answers"][0]


def ask(url, panel, **view):
    return answer_in(post(url, question(panel, **view)))


def act(url, name, values, **view):
    return post(url, order(name, values, **view))["response"]["reply"]["data"]
