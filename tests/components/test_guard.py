import json
import mimetypes
import re
import stat
import sys
from pathlib import Path

import pytest

from tests.components.client import job, order, question

CALLBACK = "/_dash-update-component"
PANELS = "/panels"
ACTION = "/action"
GUEST = {"REMOTE_ADDR": "192.0.2.7"}  # only a label on an in-process request


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8050", 200),
        ("127.0.0.1:1", 200),
        ("[::1]:80", 200),
        ("evil.example", 403),
        ("localhost.evil.example", 403),
    ],
)
def test_the_host_header_is_checked(client, host, status):
    assert client.get("/", headers={"Host": host}).status_code == status


def test_other_sites_cannot_post(client, workspace):
    evolve = order("evolve", {"model": "ageing"})
    assert client.post(ACTION, json=evolve, headers={"Origin": "http://evil.example"}).status_code == 403
    assert client.post(ACTION, data=json.dumps(evolve), content_type="text/plain").status_code == 415
    assert client.post("/upload", data=b"1 2").status_code == 400
    assert not workspace.root.exists()


def test_no_browser_fires_the_background_callback(client):
    assert client.post(CALLBACK, json=job("gallery/ageing")).status_code == 403


@pytest.mark.parametrize("guest", [{"environ_base": GUEST}, {"headers": {"X-Forwarded-For": "192.0.2.7"}}])
def test_other_machines_may_look_but_change_nothing(client, workspace, registry, guest):
    response = client.post(PANELS, json=question("surface", run="gallery/ageing"), **guest)
    assert "figure" in response.json[0]
    export = order("export", {"what": "front"}, run="gallery/ageing")
    assert client.post(ACTION, json=export, **guest).json["download"]["name"].endswith("front.csv")
    changing = {name for name, action in registry.actions.items() if action.changes}
    assert {
        "evolve",
        "delete",
        "rename",
        "steer",
        "request",
        "resume",
        "start-study",
        "remove-scene",
        "restore",
    } <= changing
    for name in changing:
        assert (
            "read-only" in client.post(ACTION, json=order(name, {"model": "ageing"}), **guest).json["error"]
        )
    assert client.post(CALLBACK, json=job("gallery/ageing"), **guest).status_code == 403
    assert client.post("/upload", data=b"1 2", **guest).status_code == 403
    assert not workspace.root.exists()


def test_the_page_cannot_name_a_path(client, tmp_path):
    evolve = order("evolve", {"model": "reservoir", "images": str(tmp_path)})
    assert "no folder" in client.post(ACTION, json=evolve).json["error"]
    restore = order("restore", {"ticket": "../..", "show": False})
    assert "no longer in the trash" in client.post(ACTION, json=restore).json["error"]
    for view in ({"run": str(tmp_path)}, {"run": "../x"}):
        response = client.post(PANELS, json=question("surface", **view))
        assert "nothing called" in response.json[0]["message"]
    response = client.post(PANELS, json=question("chips", run="gallery/ageing", overlay=["../.."]))
    assert "nothing called" in response.text


def test_an_upload_keeps_only_what_can_be_read_and_its_name_is_no_path(client, workspace):
    assert (
        "No rows of numbers"
        in client.post("/upload", data=b"words", headers={"X-File-Name": "a.csv"}).json["error"]
    )
    assert list(workspace.root.iterdir()) == []
    key = client.post("/upload", data=b"1 2\n", headers={"X-File-Name": "..%2F..%2Fa.csv"}).json["go"]["run"]
    assert sorted(path.name for path in workspace.root.parent.rglob("*")) == sorted(
        ["workspace", key, "source", "front.json"]
    )


def test_oversized_requests_and_settings_are_refused(client):
    assert client.post(PANELS, json=question("surface", run="x" * 2**21)).status_code == 413
    assert (
        client.post(
            "/upload",
            data=b"1",
            headers={"X-File-Name": "a"},
            environ_overrides={"CONTENT_LENGTH": str(2**31)},
        ).status_code
        == 413
    )
    evolve = order("evolve", {"model": "ageing", "population": 10**9})
    assert "population" in client.post(ACTION, json=evolve).json["problems"]


def test_scripts_and_styles_keep_their_types_whatever_the_system_calls_them(client, monkeypatch):
    mimetypes.init()
    types = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
    for suffix in types:
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    assert mimetypes.guess_type("a.js")[0] == "text/plain"
    links = re.findall(r'(?:src|href)="(?:\./)?([^"?]+)', client.get("/").text)
    assert any("dash_renderer" in link for link in links)
    served = {(Path(link).suffix, client.get(link).mimetype) for link in links if not link.endswith(".ico")}
    assert served == set(types.items())


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_there_is_no_debug_mode_and_the_job_cache_is_private(client, manager):
    assert not client.application.debug
    assert stat.S_IMODE(Path(manager.handle.directory).stat().st_mode) == 0o700
