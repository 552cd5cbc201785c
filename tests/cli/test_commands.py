import json
import signal
import socket
import subprocess
import sys

import numpy as np
import pytest

from paretoscope import best_known
from paretoscope.cli import run_command
from paretoscope.engine.pareto.choice import pick
from paretoscope.engine.runs.folder import Run
from paretoscope.engine.workspace import GALLERY
from tests.support import APP, DATA, ROOT, rows_of, wait_for


@pytest.fixture
def call(capsys):
    def call(*arguments):
        try:
            code = run_command([str(argument) for argument in arguments])
        except SystemExit as exit:
            code = exit.code
        return code, *capsys.readouterr()

    return call


def test_run_prints_its_folder_and_rerun_repeats_it(call, tmp_path):
    code, out, err = call("run", "ageing", "--task=10010110", "--population=20", "--generations=5")
    assert code == 0 and "below 1/8" in err and "Finished: 5 generations" in err
    assert call("rerun", out.strip(), "--out", tmp_path / "again")[0] == 0
    assert call("front", out.strip(), "--all")[1] == call("front", tmp_path / "again", "--all")[1]
    assert len(rows_of(call("front", out.strip(), "--all")[1])) == 20


def test_score_gives_known_errors_and_samples_on_request(call):
    file = DATA / "maj_damage0.1_lifespan800.json"
    flags, known = (
        ("--task=maj", "--damage=0.1", "--lifespan=800"),
        [record["exact_error"] for record in json.loads(file.read_text())],
    )
    exact, sampled = (rows_of(call("score", file, *flags, *more)[1]) for more in ((), ("--lifetimes=200",)))
    assert list(exact[0]) == ["error", "connections", "regeneration"] and list(sampled[0])[3:] == [
        "feasibility"
    ]
    np.testing.assert_allclose([float(row["error"]) for row in exact], known, atol=1e-8)
    np.testing.assert_allclose([float(row["error"]) for row in sampled], known, atol=0.005)


def test_what_if_errors_equal_those_of_score(call, finished, tmp_path):
    (tmp_path / "all.json").write_text(call("front", finished["paper"].path, "--all", "--format=json")[1])
    scored = rows_of(call("score", tmp_path / "all.json", "--damage=0.23", "--lifespan=77")[1])
    assert [float(row["error"]) for row in scored] == finished["paper"].front(damage=0.23, lifespan=77).table[
        "error"
    ].tolist()


@pytest.mark.parametrize("kind", ["paper", "nsga2"])
def test_a_pick_minimises_omega_over_the_errors_of_score(call, finished, tmp_path, kind):
    folder = finished[kind].path
    (tmp_path / "all.json").write_text(call("front", folder, "--all", "--format=json")[1])

    def objectives(text):
        return np.array(
            [[row["error"], row["connections"], row["regeneration"]] for row in rows_of(text)], float
        )

    scored = objectives(call("score", tmp_path / "all.json")[1])
    for weights in np.random.default_rng(0).random((25, 3)) * [10, 0.01, 2]:
        picked = objectives(call("pick", folder, f"--weights={','.join(map(str, weights))}")[1])
        assert picked[0] @ weights == pytest.approx((scored @ weights).min(), abs=1e-12)


def test_the_sampled_view_is_the_searchs_own_and_says_so(call, finished):
    run = finished["paper"]
    _, exact, quiet = call("front", run.path, "--all")
    _, sampled, said = call("front", run.path, "--all", "--sampled")
    stored = run.state()["population"]["error"].tolist()
    assert [float(row["error"]) for row in rows_of(sampled)] == stored
    assert [float(row["sampled_error"]) for row in rows_of(exact)] == stored
    assert "sampled" in said and "sampled" not in quiet and "exact_error" not in exact


def test_a_generation_without_exact_errors_says_that_it_is_sampled(call):
    assert "sampled, since the run has not ended" in call("front", DATA / "format-1" / "ageing")[2]
    run = Run(GALLERY / "ageing")
    assert run.front(1000).sampled and not run.front().sampled


def test_conditions_keep_rows_from_winning(call, tmp_path):
    file = tmp_path / "beams.csv"
    file.write_text("material,cost,sag,stress\nwood,1,1,90\nSteel,2,2,150\nsteel,3,3,100\nsteel,4,4,50\n")
    flags = (file, "--objectives=cost,sag", "--where=stress<=100", "--where=material=steel")
    _, out, err = call("pick", *flags, "--weights=1,1")
    assert rows_of(out)[0]["cost"] == "3"
    assert "not stress <= 100 (1); not material = steel (1)" in err and "cost (min), sag (min)" in err
    code, out, err = call("pick", *flags, "--weights=1,1", "--where=stress<0")
    assert (code, out) == (1, "") and "No row is feasible" in err


def test_pick_and_front_on_a_reservoir_maximise_te(call, finished):
    run = finished["reservoir"]
    assert (
        float(rows_of(call("pick", run.path, "--weights=1,0,0")[1])[0]["te"]) == run.front().table["te"].max()
    )
    design = json.loads(call("pick", run.path, "--weights=1,1,1", "--normalize", "--format=json")[1])[0]
    assert design["cost"] == run.front().table["cost"][pick(run.front(), [1, 1, 1], normalize=True)]
    assert np.count_nonzero(design["weights"]) / 48**2 == design["density"]
    assert len(rows_of(call("front", run.path, "--objectives=te")[1])) == 1


def test_front_and_pick_on_a_file(call, tmp_path):
    (tmp_path / "a.csv").write_text('note,"cost, €",yield\n=1+1,-1,5\nb,2,9\nc,3,1\nd,,1\n', "utf-8")
    flags = (tmp_path / "a.csv", '--objectives="cost, €",yield', "--maximize=yield")
    _, out, err = call("front", *flags)
    assert out == 'note,"cost, €",yield\n\'=1+1,-1.0,5\nb,2.0,9\n' and "1 of 4 rows is kept off" in err
    assert rows_of(call("pick", *flags, "--weights=1,1")[1])[0]["note"] == "b"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run ageing --damage 2", "Damage rate δ must lie between 0 and 1, not 2"),
        ("run ageing --damage nan", "finite"),
        ("run ageing --task 0001101", "has 7 characters"),
        ("run ageing --lifespan 1.5", "Lifespan τ"),
        ("run ageing --method best", "'paper', 'exact' or 'nsga2'"),
        ("run ageing --population 20000 --replicates 100", "at most 100,000"),
        ("run ageing --workers 0", "--workers"),
        ("run ageing --out .", "already holds something"),
        ("run ageing --workspace mine.txt", "is a file"),
        ("run ageing --out mine.txt/run", "Cannot write"),
        ("run reservoir --objectives te,speed", "one or more of te, cost and density"),
        ("run reservoir --images nowhere", "does not exist"),
        ("run reservoir --scenes 10000", "at most"),
        ("study ageing --damage 0.1,x", "Damage rate δ"),
        ("resume .", "manifest.json is missing"),
        ("front nothing.csv", "neither a file nor a run folder"),
        ("score mine.txt", "not JSON"),
        ("score nothing.json", "No such file"),
        ("pick mine.txt --weights a", "expected numbers"),
        ("serve nothing.csv --port 0", "No such file"),
        ("serve --port 0 --where a<1", "--where needs a file or a run"),
        ("serve . --port 0 --objectives a", "--objectives is for tables"),
        ("serve mine.txt --port 0 --sampled", "--sampled is for runs"),
        ("frobnicate", "invalid choice"),
    ],
)
def test_a_mistake_gets_one_message_and_changes_nothing(call, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.txt").write_text("mine")
    code, out, err = call(*arguments.split())
    assert code != 0 and out == "" and message in err and err.count("\n") == 1
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    "network",
    [
        5,
        {"weights": [[[2]] * 3, [[1]], [[1]]], "regeneration": 0.5},
        {"weights": [[[1]], [[1]], [[1]]], "regeneration": 0.5},
        {"weights": "x", "regeneration": 0.5},
        {"weights": [[[1]] * 3, [[1]], [[1]]], "regeneration": 7},
    ],
)
def test_a_malformed_network_is_named(call, tmp_path, network):
    (tmp_path / "a.json").write_text(json.dumps([network]))
    code, _, err = call("score", tmp_path / "a.json")
    assert code == 1 and "Network 1:" in err


def test_a_port_in_use_is_named(call):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, err = call("serve", "--no-browser", "--port", taken.getsockname()[1])
    assert code == 1 and "is in use" in err


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_saves_and_says_how_to_go_on(tmp_path):
    run = Run(tmp_path / "run")
    with subprocess.Popen(
        [*APP, "run", "ageing", "--generations=200000", f"--out={run.path}"],
        stderr=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        text=True,
    ) as process:
        wait_for(lambda: Run.is_at(run.path) and run.manifest().generation)
        process.send_signal(signal.SIGINT)
        err = process.communicate()[1]
    assert process.returncode == 130 and "paretoscope resume" in err and "Traceback" not in err
    assert run.status().state == "stopped" and len(run.front()) == 480


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
@pytest.mark.parametrize(
    "arguments",
    [
        "front huge.csv",
        "front wide.csv",
        "run reservoir --side 8 --population 5000",
        "study ageing --replicates 200",
    ],
)
def test_input_past_a_limit_is_refused_under_caps_on_memory_and_processor_time(tmp_path, arguments):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(50 * 2**30)  # sparse: it takes no room
    (tmp_path / "wide.csv").write_text("1.5," * 5000)
    capped = ["sh", "-c", 'ulimit -d 1000000; ulimit -t 30; exec "$@"', "sh", *APP]
    result = subprocess.run([*capped, *arguments.split()], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1 and result.stderr.startswith("Error: ") and " most " in result.stderr


def test_help_loads_nothing_heavy():
    code = (
        "import sys, paretoscope.cli as cli\ntry: cli.run_command(['--help'])\nfinally: print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True
    ).stdout.split()
    assert "argparse" in loaded and not {"pydantic", "numpy", "numba", "dash", "pandas"} & set(loaded)


def test_front_and_pick_under_what_if_values_and_from_the_best_known(call):
    run = Run(GALLERY / "ageing")
    world = ("--damage", "0.2", "--lifespan=120")
    for flags, front in (
        ((), run.front(damage=0.2, lifespan=120)),
        (("--best-known",), best_known(run, damage=0.2, lifespan=120)),
    ):
        assert len(rows_of(call("front", *world, run.path, *flags)[1])) == len(front.optimal)
        (picked,) = json.loads(
            call("pick", run.path, "--weights=4,0.009,2", "--format=json", *world, *flags)[1]
        )
        assert picked["error"] == front.table["error"][pick(front, [4, 0.009, 2])]
        assert (picked["damage"], picked["lifespan"]) == (0.2, 120)


@pytest.mark.parametrize(
    ("source", "flags", "words"),
    [
        (GALLERY / "ageing", ["--damage=7"], "Damage rate"),
        (GALLERY / "ageing", ["--leak=0.5"], "--leak does not apply"),
        (GALLERY / "ageing", ["--best-known", "--sampled"], "one or the other"),
        (GALLERY / "ageing", ["--damag3=1"], "unrecognized"),
        (GALLERY / "reservoir", ["--best-known"], "has no library"),
        (DATA / "format-1" / "ageing.csv", ["--damage=0.1"], "--damage is for runs"),
    ],
)
def test_a_what_if_that_cannot_apply_is_refused(call, source, flags, words):
    code, out, err = call("front", source, *flags)
    assert code != 0 and out == "" and words in err
