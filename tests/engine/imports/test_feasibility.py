import numpy as np
import optuna
import pytest
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.optimize import minimize
from pymoo.problems import get_problem

from paretoscope.engine.errors import UserError
from paretoscope.engine.imports.choice import Choice
from paretoscope.engine.imports.objectives import front_of, open_front, remarks
from paretoscope.engine.imports.sheet import read_bytes
from paretoscope.engine.pareto.choice import pick
from tests.engine.imports.tables import front_in


def with_column(heading, *cells, objectives="f1,f2"):
    """Three designs, of which the first beats the others."""
    rows = [f'{one},{other},"{cell}"' for one, other, cell in zip((1, 2, 4), (1, 5, 3), cells, strict=True)]
    return "\n".join([f"{objectives},{heading}", *rows])


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (with_column("CV", 0.8, 0, 0), "infeasible: CV is above 0"),
        (with_column("G1", 0.1, -1, 0), "infeasible: G1 is above 0"),
        (with_column("feasible", False, True, True), "infeasible: feasible is not true"),
        (with_column("Is feasible?", "no", "Yes", "yes"), "infeasible: Is feasible? is not true"),
        (with_column("is_feasible", "", 1, 1), "infeasible: is_feasible is not true"),
        (with_column("infeasible", "TRUE", "FALSE", "FALSE"), "infeasible: infeasible is not false"),
        (with_column("constraint_violation", -2, 0, 0), "infeasible: constraint_violation is not 0"),
        (
            with_column("system_attrs_constraints", "[np.float64(1e-3)]", "[np.float64(-1.0)]", "(0, -1e5)"),
            "infeasible: system_attrs_constraints is above 0",
        ),
        (with_column("state", "TrialState.PRUNED", "COMPLETE", "COMPLETE"), "state is TrialState.PRUNED"),
        (
            with_column("trial_status", "EARLY_STOPPED", "COMPLETED", "COMPLETED"),
            "trial_status is EARLY_STOPPED",
        ),
        (with_column("Status", "KILLED", "FINISHED", "FINISHED"), "Status is KILLED"),
        (with_column("status", "crashed", "", ""), "status is crashed"),
    ],
)
def test_a_row_that_a_table_rules_out_never_wins(text, reason):
    front = front_in(text)
    assert front.optimal.tolist() == [1, 2] and front.exclusions == {reason: 1}
    assert front_in(text, ignore=["3"]).optimal.tolist() == [0]


@pytest.mark.parametrize(
    "text",
    [
        with_column("CV", 0.8, 0.1, 0.2),
        with_column("CV", 0.8, 0, 0, objectives="cost,mass"),
        with_column("g1", 9.8, 1.6, 3.7, objectives="cost,mass"),
        with_column("state", "TX", "OK", "CA"),
        with_column("state", "running", "idle", "idle"),
        with_column("state", "pruned", "wild", "wild"),
        with_column("status", 0, 1, 2),
        with_column("feasible", 0.2, 0.9, 1),
        with_column("feasible", "maybe", "yes", "no"),
    ],
)
def test_a_column_that_means_something_else_is_just_a_column(text):
    assert front_in(text, "1,2").optimal.tolist() == [0]


def test_a_doubtful_cv_is_pointed_out_and_an_objective_is_no_constraint():
    sheet = read_bytes(with_column("CV", 0.8, 0, 0, objectives="cost,mass").encode(), "a.csv")
    assert "require CV<=0" in remarks(sheet, front_of(sheet, Choice(["cost", "mass"])))[0]
    assert front_in(with_column("CV", 0.8, 0, 0), "f1,CV").optimal.tolist() == [0, 1]


def test_nsga2s_constraints_hold_from_0_up():
    text = (
        "# of objectives = 2, # of constraints = 1, # of real_var = 1\n1 1 -0.5 0.1\n2 5 0 0.2\n4 3 7 0.3\n"
    )
    assert front_in(text).optimal.tolist() == [1, 2]


def test_failed_rows_are_counted_with_their_reason_even_if_they_are_first_and_most():
    front = front_in(
        "name,f1,f2\nz,diverged,diverged\n" + "y,failed,1\n" * 300 + "a,1,5\nb,,0\nc,-inf,0\nd,2,4\n"
    )
    assert front.table["name"][front.optimal].tolist() == ["a", "d"]
    assert front.describe_exclusions() == (
        "303 of 305 rows are kept off the front: f1 is 'diverged' (1); f1 is 'failed' (300); "
        "f1 is missing or not finite (2)."
    )


def test_it_is_said_if_no_row_is_feasible():
    front = front_in("x1,f1,f2,CV\n0.1,1,4,2.5\n0.2,2,3,0.5\n")
    with pytest.raises(UserError, match=r"No row is feasible.*CV is above 0 \(2\)"):
        pick(front, [1, 1])


def beam_study(named):
    """Constrained, with one objective maximised, and with trials that fail, are pruned or still run."""

    def objective(trial):
        width = trial.suggest_float("width", 0.1, 2)
        height = trial.suggest_float("height", 0.1, 2)
        trial.suggest_categorical("pooling", ["max", "mean", "sum"])
        limits = {"stress": 1 / (width * height**2) - 2, "slender": height / width - 1.5}
        if trial.number % 11 == 0:
            raise ValueError
        if trial.number % 13 == 0:
            raise optuna.TrialPruned
        for name, value in limits.items() if named else ():
            trial.set_constraint(name, value)
        return width * height, width * height**3, list(limits.values())

    study = optuna.create_study(directions=["minimize", "maximize"], sampler=optuna.samplers.RandomSampler(0))
    for _ in range(120):
        trial = study.ask()
        try:
            *values, limits = objective(trial)
        except (ValueError, optuna.TrialPruned) as error:
            states = optuna.trial.TrialState
            study.tell(trial, state=states.FAIL if isinstance(error, ValueError) else states.PRUNED)
            continue
        if not named:  # as its samplers' constraints_func does
            trial.storage.set_trial_system_attr(trial._trial_id, "constraints", limits)
        study.tell(trial, values)
    study.ask()
    return study


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize("two_levels", [False, True])
def test_the_front_of_an_optuna_study_is_its_best_trials(tmp_path, named, two_levels):
    study = beam_study(named)
    best = [trial.number for trial in study.best_trials]
    frame = study.trials_dataframe(multi_index=two_levels)
    frame.to_csv(tmp_path / "index.csv")
    frame.to_csv(tmp_path / "plain.csv", index=False)
    if not two_levels:
        frame.to_excel(tmp_path / "trials.xlsx")
        frame.to_json(tmp_path / "trials.json", orient="records", date_format="iso", double_precision=15)
    for source in (frame, *tmp_path.glob("*.*")):
        front = open_front(source, maximize=["values_1"])
        assert front.to_frame()["number"].tolist() == best and len(front) == 121, source
    constraints = [name for name in front.columns if "constraints" in name]
    careless = open_front(frame, maximize=["values_1"], ignore=constraints)
    assert len(best) > 5 and careless.to_frame()["number"].tolist() != best


def test_pymoo_results_keep_their_constraints():
    def result(problem, **options):
        return minimize(get_problem(problem), NSGA2(pop_size=12), ("n_gen", 1), seed=0, **options)

    free = open_front(result("kursawe"))
    assert free.columns == ["f1", "f2", "x1", "x2", "x3"] and free.exclusions == {}
    hopeless = result("c1dtlz1", return_least_infeasible=True)
    assert np.all(hopeless.CV > 0) and len(open_front(hopeless).optimal) == 0
    assert open_front(result("sphere")).objectives[0].name == "f1"


def test_conditions_from_python(tmp_path):
    (tmp_path / "a.csv").write_text(
        "cost,mass,stress (MPa),material,p<0.05\n1,1,250,steel,no\n2,5,90,Steel,yes\n4,3,100,steel,no\n"
        "1.5,2,80,lead,no\n0,0,not measured,steel,no\n"
    )

    def front(*conditions):
        return open_front(tmp_path / "a.csv", ["cost", "mass"], where=conditions)

    both = front("stress<=100", "material=steel")
    assert both.optimal.tolist() == [1, 2]
    assert both.exclusions == {"not stress (MPa) <= 100": 2, "not material = steel": 1}
    assert (
        front("STRESS < 100", "material != 'lead'").optimal.tolist()
        == front("p<0.05=yes").optimal.tolist()
        == [1]
    )
    for condition, message in {
        "stress": "not a condition",
        "strain<1": "no column called 'strain'",
        "cost<1,5": "'1,5' is not one",
        "cost<3 and mass<2": "each condition on its own",
        "material<3": "holds text",
        "material=stel": "No row has 'stel'",
    }.items():
        with pytest.raises(UserError, match=message):
            front(condition)
