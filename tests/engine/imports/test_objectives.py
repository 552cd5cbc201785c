import pytest

from paretoscope.engine.errors import UserError
from paretoscope.engine.imports.choice import Choice
from paretoscope.engine.imports.objectives import front_of, remarks
from paretoscope.engine.imports.sheet import read_bytes
from tests.engine.imports.tables import front_in

MOEA = """# Version=5
# NumberOfVariables=1
# NumberOfObjectives=2
# NumberOfConstraints=1
# Objective.1.Definition=Maximize("lift")
# Objective.2.Definition=Minimize
# Constraint.1.Definition={constraint}
//NFE=100
0.1 9.0 1.0 0.5
0.2 6.5 2.5 -1.0
0.3 2.5 1.5 0.0
0.4 1.5 7.0 -3.0
#
"""
WIDE = "a,b,c,d,note\n1,2,3,4.5,x\n"


def directions(front):
    return [f"{measure.name}{'+' if measure.maximise else '-'}" for measure in front.objectives]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.csv", "x1,f2,f1\n1,2,3.5\n", ["f1-", "f2-"]),
        ("a.csv", "x1,x2,f1\n1,2,3.5\n", ["f1-"]),
        ("a.csv", "f1,obj_1,obj_2\n1,2,3.5\n", ["obj_1-", "obj_2-"]),
        ("a.csv", "cost,mass\n1,2.5\n", ["cost-", "mass-"]),
        ("a.csv", ",cost,mass\n7,1,2.5\n3,2,1.5\n", ["cost-", "mass-"]),
        ("a.txt", "1 2 3 4 5.5\n", ["1-", "2-", "3-", "4-", "5-"]),
        ("a.res", MOEA.format(constraint="Equal(0.0,0.0)"), ["2+", "3-"]),
        ("a.res", "# Variables = 2\n# Objectives = 2\n0.1 0.2 1.5 2.5\n", ["3-", "4-"]),
        ("a.pf", "# NumberOfVariables=9\n# NumberOfObjectives=2\n1.5 2.5\n", ["1-", "2-"]),
        (
            "a.out",
            "# of objectives = 2, # of constraints = 0, # of real_var = 1\n1.5 2.5 3 0 1 9\n",
            ["1-", "2-"],
        ),
    ],
)
def test_objectives_that_are_declared_or_evident(name, text, expected):
    assert directions(front_in(text, name=name)) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", WIDE),
        ("a.csv", "name,cost,mass\na,1.5,2\n"),
        ("a.csv", "precision,recall,f1,latency\n0.5,0.5,0.5,3\n"),
        ("a.csv", "f1,f2,recall\n0.5,0.5,0.5\n"),
        ("a.csv", "f1,seconds\n0.5,3\n"),
        ("a.csv", "accuracy,seconds\n0.5,3\n"),
        ("a.csv", "trial,cost,mass\n17,1.5,2\n4,2.5,1\n"),
        ("a.csv", "runId,cost,mass\n17,1.5,2\n4,2.5,1\n"),
        ("a.csv", "k,cost,mass\n2,1.5,2\n0,2.5,1\n3,1,9\n1,9,0.5\n"),
        ("a.csv", "x1,x2,loss\n0.1,0.2,0.3\n"),
        ("a.csv", "number,values_0,values_1,state\n0,1.5,2.5,COMPLETE\n"),
        ("borg.set", "0.1 1.5 2.5\n"),
        ("a.txt", "//NFE=100\n0.1 0.9 1.5 4.5\n#\n"),
        ("VAR.csv", "0.1,0.9,0.5\n"),
        ("a.txt", "1.5 " * 11),
        ("a.res", "# Variables = 5\n# Objectives = 2\n0.1 1.5 2.5\n"),
    ],
)
def test_objectives_that_could_be_read_two_ways_are_asked_for(name, text):
    with pytest.raises(UserError, match=r"--objectives.*The columns are"):
        front_in(text, name=name)


def test_a_direction_settles_a_doubt_about_directions():
    assert directions(front_in("accuracy,seconds\n0.5,3\n", maximize=["ACCURACY"])) == [
        "accuracy+",
        "seconds-",
    ]
    optuna = "number,values_0,values_1,state\n0,1.5,2.5,COMPLETE\n"
    assert directions(front_in(optuna, minimize=["all"])) == ["values_0-", "values_1-"]


@pytest.mark.parametrize(
    ("text", "given", "expected"),
    [
        (WIDE, "2-4", "b c d"),
        (WIDE, "1,C", "a c"),
        (WIDE, "all", "a b c d"),
        ("1 2 3 4.5\n", "1,3-4", "1 3 4"),
        ("0,1,2\n0.5,1.5,2.5\n", "0-1", "0 1"),
        (",a,all\n0,1.5,2.5\n", "all", "all"),
        (",f1,f2,CV\n0,1.5,2.5,0\n", "all", "f1 f2"),
    ],
)
def test_columns_by_number_range_or_all(text, given, expected):
    assert [measure.name for measure in front_in(text, given).objectives] == expected.split()


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"objectives": "3-9"}, "no column called '3-9'"),
        ({"objectives": "4-2"}, "no column called '4-2'"),
        ({"objectives": "note"}, "holds no numbers"),
        ({"objectives": "a", "maximize": ["b"]}, "not among the objectives"),
        ({"objectives": "a", "maximize": ["a"], "minimize": ["a"]}, "both"),
    ],
)
def test_a_choice_that_does_not_fit_is_refused(choice, message):
    with pytest.raises(UserError, match=message):
        front_in(WIDE, **choice)


def test_moea_frameworks_directions_are_followed_said_and_can_be_overruled():
    sheet = read_bytes(MOEA.format(constraint="LessThanOrEqual(0.0,1.0E-10)").encode(), "a.res")
    front = front_of(sheet, Choice())
    assert front.optimal.tolist() == [1, 2] and front.objectives[0].label == "lift"
    assert "says to maximise column 2" in remarks(sheet, front)[0]
    overruled = front_of(sheet, Choice(minimize=["all"]))
    assert overruled.optimal.tolist() == [2, 3] and remarks(sheet, overruled) == []


@pytest.mark.parametrize(
    ("constraint", "feasible"),
    [
        ("LessThanOrEqual(0.0,1.0E-10)", [1, 2, 3]),
        ('LessThan("g 2",0.0,1.0E-10)', [1, 3]),
        ("GreaterThanOrEqual(-1.0,1.0E-10)", [0, 1, 2]),
        ("GreaterThan(-1.0,1.0E-10)", [0, 2]),
        ("Equal(0.0,0.6)", [0, 2]),
        ("NotEqual(0.0,1.0E-10)", [0, 1, 3]),
        ("Between(-1.0,0.0,1.0E-10)", [1, 2]),
        ("Outside(-1.0,0.0,1.0E-10)", [0, 3]),
    ],
)
def test_moea_frameworks_constraints(constraint, feasible):
    assert front_in(MOEA.format(constraint=constraint)).eligible.nonzero()[0].tolist() == feasible
