"""`paretoscope.explore`, and how fronts and runs display."""

import json
import os
import re
import signal
import subprocess
import sys
import urllib.error
import urllib.request

import pandas as pd
import pytest

import paretoscope
from paretoscope.engine.workspace import GALLERY
from tests.components.client import act, ask, order
from tests.support import ROOT, run_python, wait_for

BEAMS = pd.DataFrame(
    {"name": ["a", "<b>", "c", "d"], "cost": [1, 2, 3, 4], "stiffness": [1.5, 4.0, 5.0, 2.0]},
    index=[10, 20, 30, 40],
)
OBJECTIVES = (["cost", "stiffness"], ["stiffness"])


def request(url, body=None, **headers):
    data = None if body is None else json.dumps(body).encode()
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(
            urllib.request.Request(url, data, headers | {"Content-Type": "application/json"})
        ) as reply:
            return reply.status, reply.read().decode()
    except urllib.error.HTTPError as refusal:
        return refusal.code, ""


def explore(*arguments, **options):
    return paretoscope.explore(*arguments, browser=False, wait=False, **options)


def test_the_users_choice_and_filters_come_back_also_after_closing():
    with explore(BEAMS, *OBJECTIVES, where="cost<4") as view:
        assert ask(view.url, "page")["patch"] == {"run": "opened", "where": ["cost<4"]}
        assert view.front.exclusions == {"not cost < 4": 1}
        assert view.selected.to_dict() == {"name": "<b>", "cost": 2, "stiffness": 4.0}
        assert (view.selected.name, view.row, view.weights) == (20, 1, [0.4, 0.4])
        request(f"{view.url}view", {"run": "opened", "weights": [1, 0], "ranges": {"cost": [3, None]}})
        request(f"{view.url}view", {"page": "papers"})
    assert view.front.to_frame().index.tolist() == [30]
    assert view.selected["name"] == "c"
    with pytest.raises(urllib.error.URLError):
        request(view.url)


def test_a_run_opens_in_place_and_gives_its_what_if_front_back():
    run = paretoscope.Run(GALLERY / "ageing")
    with explore(run) as view, explore(BEAMS, *OBJECTIVES) as other:
        request(f"{view.url}view", {"run": "opened", "if_damage": 0.3})
        assert view.row == paretoscope.pick(run.front(damage=0.3), [4, 0.009, 2])
        assert ask(other.url, "surface", run="opened")["note"].startswith("3 of 4 designs")
    with pytest.raises(paretoscope.UserError, match="has its objectives"):
        explore(run, ["error"])
    with pytest.raises(paretoscope.UserError, match="no column called 'x'"):
        explore(run, where="x<1")


def test_only_the_token_gives_the_right_to_look_and_to_change(workspace, monkeypatch):
    with explore(BEAMS, *OBJECTIVES) as view:
        origin, token = view.url.rstrip("/").rsplit("/", 1)
        save = order("save-scene", {"caption": "Mine"}, run="opened")
        for path in ("/", "/assets/view.js", "/heartbeat", f"/{token[:-1]}/", f"/{token}x/"):
            assert request(origin + path)[0] == 403
        assert request(f"{origin}/action", save)[0] == 403
        assert not workspace.root.exists()

        proxied = {"Host": "hub.example", "Origin": "https://hub.example", "X-Forwarded-For": "192.0.2.7"}
        assert "error" not in request(f"{origin}/user/ada/{token}/action", save, **proxied)[1]
        assert (workspace.root / "scenes.json").exists()
        assert not re.search(r'(src|href)="/', request(view.url)[1])
        assert "stay as they are" in act(view.url, "delete", {"key": "opened"})["error"]
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/ada/")
    with explore(BEAMS, *OBJECTIVES) as view:
        assert re.fullmatch(r"/user/ada/proxy/\d+/[\w-]{32}/", view.url) and token not in view.url


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_in_a_script_it_opens_the_browser_and_waits_for_ctrl_c(tmp_path):
    code = (
        "import signal, webbrowser, numpy, paretoscope\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "webbrowser.open = lambda url: print(url, flush=True)\n"
        "print(paretoscope.explore(numpy.array([[1, 5.5], [2, 1.5]])).selected.tolist())"
    )
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(ROOT)}, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], text=True, **options) as script:
        try:
            url = script.stdout.readline().strip()
            wait_for(lambda: request(f"{url}view", {"run": "opened", "selected": 1})[0] == 200)
        finally:
            script.send_signal(signal.SIGINT)
        assert script.stdout.read() == "[2, 1.5]\n"
    assert script.returncode == 0


HOST = """
import logging, mimetypes, os, signal, threading, time, urllib.request, warnings
import dash, numpy, paretoscope, paretoscope.explorer

own = dash.Dash("own", requests_pathname_prefix="/own/")
own.layout = dash.html.Div(id="a")
dash.callback(dash.Output("a", "title"), dash.Input("a", "id"))(print)


def state():
    return (
        dash.get_app(),
        dash.get_relative_path("/x"),
        dict(os.environ),
        [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
        [(logging.getLogger(name).level, logging.getLogger(name).handlers[:]) for name in ("", "waitress")],
        warnings.filters[:],
        os.getcwd(),
        threading.active_count(),
    )


before = state()
with paretoscope.explore(numpy.eye(2), browser=False, wait=False) as view:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    assert b"a.title" not in opener.open(view.url + "_dash-dependencies").read()
paretoscope.build_app().server.test_client().get("/")
time.sleep(0.5)
assert state() == before, (state(), before)
print(own.server.test_client().get("/_dash-dependencies").json[0]["output"])
"""


def test_the_host_and_its_own_dash_app_stay_as_they_were(tmp_path):
    assert run_python(HOST, tmp_path).stdout == "a.title\n"


def test_a_front_and_a_run_display_as_a_summary_and_a_table():
    front = paretoscope.open_front(BEAMS, *OBJECTIVES, where="cost<4")
    summary = "3 of 4 rows are non-dominated in cost (min), stiffness (max). 1 of 4 rows is kept off"
    assert repr(front).startswith(summary)
    assert repr(front).splitlines()[-1].split() == ["30", "c", "3", "5.0"]
    assert "<td>&lt;b&gt;</td>" in front._repr_html_() and "not cost &lt; 4" in front._repr_html_()

    run = paretoscope.Run(GALLERY / "ageing")
    lines = repr(run).splitlines()
    assert lines[0] == "Ageing: multiplexer: finished, at generation 4,000 of 4,000."
    assert lines[1].startswith("2,127 of 4,800 rows") and len(lines) < 15
    assert run._repr_html_().count("<tr") < 15
    assert "There is no run at" in repr(paretoscope.Run("nowhere"))
