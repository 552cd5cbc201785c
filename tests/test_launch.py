import subprocess

import launch


def test_the_set_up_prefers_an_older_wheel_to_building_a_newer_version(tmp_path, monkeypatch):
    commands = []
    monkeypatch.setattr(launch, "VENV", tmp_path)
    monkeypatch.setattr(subprocess, "call", lambda command, **_: commands.append(command))
    launch.install(["numba"])
    assert {"install", "--prefer-binary", "numba"} <= set(commands[-1])
