import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.optimize import minimize
from pymoo.problems import get_problem

from engine.errors import UserError
from engine.imports import sheet as sheets
from engine.imports.objectives import front_of, open_front, remarks
from engine.imports.sheet import read_bytes
from engine.pareto.export import front_csv

CLEAN = "name,coût,mass\nété,1.5,30\nb,2.25,20\nc,3.5,25\n"
TABLE = {"name": ["été", "b", "c"], "coût": [1.5, 2.25, 3.5], "mass": [30, 20, 25]}


def table_of(text, name="file.csv", **options):
    data = text if isinstance(text, bytes) else text.encode()
    return {key: column.tolist() for key, column in read_bytes(data, name, **options).table.items()}


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("1.5", '"1,5"').replace("2.25", '"2,25"').replace("3.5", '"3,5"'),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        f"Results of 2026\n\n{CLEAN}",
        f"Results,,\n,objectives,objectives\n{CLEAN}",
        f"sep=,\n{CLEAN}# the end\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(saved):
    assert table_of(saved) == TABLE


def test_a_workbook_with_a_cover_sheet_and_a_title():
    buffer = io.BytesIO()
    with pd.ExcelWriter(buffer, engine="openpyxl") as writer:
        pd.DataFrame([["Read me"]]).to_excel(writer, sheet_name="cover", header=False, index=False)
        pd.DataFrame(TABLE).to_excel(writer, sheet_name="data", startrow=2, startcol=1, index=False)
        writer.sheets["data"]["A1"] = "My results"
    assert table_of(buffer.getvalue(), "book.xlsx") == TABLE


@given(
    arrays(float, st.tuples(st.integers(1, 9), st.integers(1, 5)), elements=st.floats(-1e30, 1e30)),
    st.sampled_from([" ", ",", "\t", ";"]),
)
def test_numbers_survive_savetxt_and_save_to_the_last_bit(values, separator):
    text, binary = io.BytesIO(), io.BytesIO()
    np.savetxt(text, values, delimiter=separator)
    np.save(binary, values)
    expected = {str(number + 1): column.tolist() for number, column in enumerate(values.T)}
    assert table_of(text.getvalue()) == table_of(binary.getvalue()) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# f1 f2\n0.5 1.5\n", {"f1": [0.5], "f2": [1.5]}),
        (
            "# Problem = ZDT\n0.5 1.5 2.5\n#\n1.5 0.5 3.5\n\n//ElapsedTime=3\n",
            {"1": [0.5, 1.5], "2": [1.5, 0.5], "3": [2.5, 3.5]},
        ),
        ("0,1,2\n0.5,1.5,2.5\n", {"0": [0.5], "1": [1.5], "2": [2.5]}),
        ("0,1\n0.5,0.25\n", {"1": [0, 0.5], "2": [1, 0.25]}),
        ("id,a,a\n007,1.5,2\n010,2.5,3\n", {"id": ["007", "010"], "a": [1.5, 2.5], "a (2)": [2, 3]}),
        (
            "key,ok,x\n12345678901234567890,True,1.5\n",
            {"key": ["12345678901234567890"], "ok": ["True"], "x": [1.5]},
        ),
        (
            "#,colour,x\n1,#ff0000,1.5\n#2,NA,2.5\n",
            {"#": ["1", "#2"], "colour": ["#ff0000", "NA"], "x": [1.5, 2.5]},
        ),
        ('cost,x\n"1,234.5",−2.5\n"12,000",1e3\n', {"cost": [1234.5, 12000], "x": [-2.5, 1000]}),
        ("cost;x\n1.234,5;2,5\n12.000;1\n", {"cost": [1234.5, 12000], "x": [2.5, 1]}),
        ("cost,mass\n($),(kg)\n1.5,2.5\n", {"cost ($)": [1.5], "mass (kg)": [2.5]}),
    ],
)
def test_shapes_of_other_tools_and_columns_that_must_keep_their_type(text, expected):
    assert table_of(text) == expected


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "No rows of numbers"),
        (b"only,words\nhere,too\n", "No rows of numbers"),
        (b"a,b\n1,2\n3,4\n5,6,7\n", "Line 4 has 3 cells"),
        (b"1 2 3\n4 5 6\n7 8\n", "Line 3 has 2 cells"),
        (b"a;b\n1,234;5,678\n", "decimal mark or a thousands"),
        (b'a,b\n1,2\n"3,4\n', "quotation"),
        (b"\x00\x01\x02\xff" * 50, "not text"),
        (b"PK\x03\x04junk", "not a workbook"),
        (b"\x93NUMPYjunk", "not a whole array"),
    ],
)
def test_what_cannot_be_read_says_why(data, message):
    with pytest.raises(UserError, match=message):
        read_bytes(data, "file")


def test_an_ambiguous_decimal_mark_can_be_given():
    assert table_of("a;b\n1,234;5,678\n", decimal=",") == {"a": [1.234], "b": [5.678]}


def test_failed_rows_are_counted_and_kept_off_the_front():
    sheet = read_bytes(b"f1,f2\nfailed,0\n1,5\n,0\nnan,0\n-inf,0\n2,4\n", "file.csv")
    front = front_of(sheet)
    assert len(front) == 6 and front.optimal.tolist() == [1, 5]
    assert remarks(sheet, front) == [
        "4 of 6 rows failed or lack a finite objective, and are kept off the front."
    ]
    with pytest.raises(UserError, match="'12%' in data row 2"):
        front_of(read_bytes(b"f1,f2\n1,5\n12%,0\n2,4\n", "file.csv"))


def test_a_row_of_totals_is_reported_and_is_no_design():
    sheet = read_bytes(f"{CLEAN}Total,7.25,75\n".encode(), "file.csv")
    front = front_of(sheet, ["coût", "mass"], ["mass"])
    assert front.optimal.tolist() == [0] and "Totals" in remarks(sheet, front)[0]


def test_optuna_needs_its_directions_and_keeps_pruned_trials_off_the_front():
    sheet = read_bytes(
        b",number,values_0,values_1,params_x,state\n0,0,1.5,2.5,0.1,COMPLETE\n1,1,0.5,9.5,0.2,PRUNED\n2,2,2.5,3.5,0.3,COMPLETE\n",
        "trials.csv",
    )
    with pytest.raises(UserError, match=r"--objectives.*values_0, values_1"):
        front_of(sheet)
    assert front_of(sheet, maximize=["VALUES_1"]).optimal.tolist() == [0, 2]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "a,b,c,d\n1,2,3,4.5\n"),
        ("a.csv", CLEAN),
        ("borg.set", "1 2 3 4 5.5\n"),
        ("a.txt", "1.5 " * 11),
    ],
)
def test_objectives_that_are_not_evident_are_asked_for(name, text):
    with pytest.raises(UserError, match=r"--objectives.*The columns are"):
        front_of(read_bytes(text.encode(), name))


def test_our_own_output_reads_back():
    front = open_front(np.array([[0.5, 2.5], [1.5, 0.25]]))
    assert table_of(front_csv(front, front.optimal)) == {"1": [0.5, 1.5], "2": [2.5, 0.25]}


def test_frames_and_pymoo_results_open_from_python():
    frame = pd.DataFrame(TABLE, index=pd.Index(list("xyz"), name="trial"))
    front = open_front(frame, ["coût", "mass"], maximize=["mass"])
    assert front.to_frame()["trial"].tolist() == ["x"]
    result = minimize(get_problem("zdt1", n_var=4), NSGA2(pop_size=12), ("n_gen", 3), seed=0)
    front = open_front(result)
    assert front.columns == ["f1", "f2", "x1", "x2", "x3", "x4"] and len(front.optimal) == len(result.F)


def test_a_workbook_with_a_stray_cell_far_away_is_refused():
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(buffer)
    with pytest.raises(UserError, match="16,384 columns"):
        read_bytes(buffer.getvalue(), "book.xlsx")


def test_limits_are_stated(monkeypatch):
    with pytest.raises(UserError, match="at most 10 objectives"):
        open_front(np.zeros((2, 11)), [str(number) for number in range(1, 12)])
    monkeypatch.setattr(sheets, "MOST_ROWS", 2)
    with pytest.raises(UserError, match="the most are 2 rows"):
        read_bytes(CLEAN.encode(), "file.csv")
