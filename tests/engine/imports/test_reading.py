import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from paretoscope.engine.errors import UserError
from paretoscope.engine.imports import grid
from paretoscope.engine.imports.objectives import open_front
from paretoscope.engine.imports.sheet import read_bytes
from paretoscope.engine.pareto.export import front_csv, front_records, json_text
from tests.engine.imports.tables import front_in, workbook
from tests.support import DATA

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
        f"Exported:,2026-03-01\nRows:,3\n\n{CLEAN}",
        "# a comment, 1.5, 2\n" * 5000 + CLEAN,
        "Notes on run 7\n" * 150 + CLEAN,
        f"```csv\n{CLEAN}```\n",
        f"{CLEAN}\nSource: lab book, page 3\n",
        CLEAN.replace("b,", "Name,Coût,Mass\nb,"),
        f"{CLEAN}Mean,2.42,25\nMin,1.5,20\nMax,3.5,30\nStd,1.01,5\n",
        f"{CLEAN}Summe,7.25,75\n",
        f"{CLEAN},7.25,75\n",
        CLEAN.replace("c,", "Group total,3.75,50\nc,"),
        CLEAN.replace("été", "Sum,7.25,75\nété"),
        "name  coût  mass\n----  ----  ----\nété   1.5   30\nb     2.25  20\nc     3.5   25\n",
        "name coût mass\nété 1,5 30\nb 2,25 20\nc 3,5 25\n",
        "name,coût,mass\nété,$1.50,30 kg\nb,$2.25,20 kg\nc,$3.50,25 kg\n",
        "name;coût;mass\nété;1,5 €;30%\nb;2,25 €;20%\nc;3,5 €;25%\n",
        "name,coût,mass\nété,1.5 ± 0.1,30s\nb,2.25+/-0.2,20s\nc,3.5,25s\n",
        "# Title\n\nSome 2 words.\n\n| name | coût | mass |\n|:--|--:|---|\n| [été](x) | **1.5** | 30 |\n"
        "| `b` | 2.25 | _20_ |\n| c | 3.5 | 25 |\n\nMore, in 2026.\n",
        *(pd.DataFrame(TABLE).to_json(orient=shape) for shape in ("records", "columns", "split")),
        pd.DataFrame(TABLE).to_json(orient="records", lines=True),
        json.dumps(TABLE),
        json.dumps({"version": 2, "results": pd.DataFrame(TABLE).to_dict("records")}),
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
    text = io.BytesIO()
    binary = io.BytesIO()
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
        ("cost,mass\nEUR,kg\n1.5,2.5\n", {"cost (EUR)": [1.5], "mass (kg)": [2.5]}),
        ('name,"cost\n(EUR)"\n"a\n# b",1.5\n', {"name": ["a\n# b"], "cost (EUR)": [1.5]}),
        ('loss,layers\n1.125,"64,32"\n2.250,"8,4"\n', {"loss": [1.125, 2.25], "layers": ["64,32", "8,4"]}),
        (
            'loss,layers\n1.5,"128,256"\n2.5,"256,512"\n',
            {"loss": [1.5, 2.5], "layers": ["128,256", "256,512"]},
        ),
        ("model,x\n7B,1.5\n13B,2.5\n", {"model": ["7B", "13B"], "x": [1.5, 2.5]}),
        ("name\tx\nAl 6061\t1.5\nTi 64\t2.5\n", {"name": ["Al 6061", "Ti 64"], "x": [1.5, 2.5]}),
        ("my name   x\nAl 6061   1.5\nTi        2.5\n", {"my name": ["Al 6061", "Ti"], "x": [1.5, 2.5]}),
        ('"a" "b"\n"1" 1.5 2.5\n"2" 3.5 0.5\n', {"1": [1, 2], "a": [1.5, 3.5], "b": [2.5, 0.5]}),
        ("1.5 2.5\n\t3.5 0.5\n4.5 \t0.25\n1 1\n", {"1": [1.5, 3.5, 4.5, 1], "2": [2.5, 0.5, 0.25, 1]}),
        ("error\n0.5\n", {"error": [0.5]}),
        ("pool,x\nsum,1.5\nmax,0.5\nmean,3.5\n", {"pool": ["sum", "max", "mean"], "x": [1.5, 0.5, 3.5]}),
        ('[{"a": {"x": 1.5}, "F": [1, 2]}]', {"a_x": [1.5], "F_0": [1], "F_1": [2]}),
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
        (b"a,b\n1,2\nb,a\n3,4\n", "columns in another order"),
        (b"cost,mass\n1,2\n3,4\n\nprice,weight\n0,0\n", "header of a second table"),
        (b'[{"a": 1},]', "not whole JSON"),
        (b'{"a": [1, 2], "b": [1]}', "not whole JSON"),
        (b'a,b\n1,2\n"3,4\n', "quotation"),
        (b"\x00\x01\x02\xff" * 50, "not text"),
        (b"PK\x03\x04junk", "not a workbook"),
        (b"\x93NUMPYjunk", "not a whole array"),
    ],
)
def test_what_cannot_be_read_says_why(data, message):
    with pytest.raises(UserError, match=message):
        read_bytes(data, "file")


def test_a_workbook_saved_by_libreoffice():
    """It has a hidden first sheet, a merged title, formulas, percentages, an error and a row of totals."""
    front = open_front(DATA / "libreoffice.xlsx", ["cost", "mass", "yield"], ["yield"])
    assert front.to_frame().to_dict("list") == {
        "Alloy": ["Al 6061", "Steel 304", "Ti 64"],
        "Cost (EUR)": [1200.5, 1440.125, 900],
        "Mass (kg)": [10.5, 9.125, 12.2],
        "Yield": [0.8, 0.85, 0.7],
    }
    assert (len(front), front.exclusions) == (5, {"Mass (kg) is missing or not finite": 1})


def test_a_workbooks_numbers_are_never_ambiguous_and_its_text_never_shifts():
    rows = [["name", "a", "b"], ["1;2\t3", 1.125, "64,32"], ["x 4", 2, "8,4"]]
    assert table_of(workbook(rows), "book.xlsx")["a"] == [1.125, 2]


@pytest.mark.parametrize(
    "text",
    ["a;b\n1,234;5,678\n", 'a,b\n"1,200",3\n950,4\n', "a;b\n1.125;64,32\n", 'a,b\n1.200,"2,5"\n950,"1,5"\n'],
)
def test_an_ambiguous_decimal_mark_is_asked_for(text):
    with pytest.raises(UserError, match="decimal mark or a thousands"):
        front_in(text, "a")


@pytest.mark.parametrize(
    ("text", "decimal", "expected"),
    [
        ("a;b\n1,234;5,678\n", ",", [1.234]),
        ("a;b\n1,234;5,678\n", ".", [1234]),
        ("a;b\n1.200;2,5\n950;1,5\n", None, [1200, 950]),
        ("a;b\n1,125;2,5\n2;1,5\n", None, [1.125, 2]),
        ('a,b\n"1,200",2.5\n950,1.5\n', None, [1200, 950]),
        ("a;b\n1.125;2.5\n2;1.5\n", None, [1.125, 2]),
        ("a,b\n($1.20),1\n-$2.50,2\n$-3,3\n", None, [-1.2, -2.5, -3]),
    ],
)
def test_the_decimal_mark_is_given_or_follows_from_the_other_numbers(text, decimal, expected):
    assert front_in(text, "a", decimal=decimal).table["a"].tolist() == expected


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("50s 1.5min", "mixes units: it has '50s' in data row 1 and '1.5min' in data row 2"),
        ("1 12%", "'12%' in data row 2"),
        ("1.5 1.2.3", "'1.2.3' in data row 2, which is not a number"),
        ("1.5 2,5", "Use one mark"),
    ],
)
def test_an_objective_that_could_be_misread_is_refused(cells, message):
    with pytest.raises(UserError, match=message):
        front_in("a\tb\n" + "".join(f"{cell}\t1\n" for cell in cells.split()), "a")


def test_a_unit_is_kept_for_labels_and_conditions():
    front = front_in("price,score\n$1.20,85%\n$0.40,70%\n", "price,score", maximize=["score"])
    assert [measure.label for measure in front.objectives] == ["price ($)", "score (%)"]
    assert front.where("score>=80%").optimal.tolist() == front.where("price>$1").optimal.tolist() == [0]


def test_what_follows_the_first_rows_is_judged_too():
    rows = "".join(f"{number + 1000},{number}.5,{number}.25\n" for number in range(3000))
    table = table_of(f"id,a,b\n{rows}007,failed,1.5\nid,a,b\n,,\n8,0.1,0.2\n")
    assert table["id"][-2:] == ["007", "8"] and table["b"][-3:] == [2999.25, 1.5, 0.2]
    assert np.isnan(table["a"][-2]) and len(table["a"]) == 3002


def test_a_row_marked_as_a_comment_is_skipped_and_said_to_be():
    sheet = read_bytes(CLEAN.replace("b,", "# b,").encode(), "file.csv")
    assert sheet.table["name"].tolist() == ["été", "c"]
    assert sheet.notes == ["Skipped 1 row marked as a comment, from line 3 on."]


def test_a_runs_json_reads_back(finished):
    run = finished["paper"]
    front = run.front()
    table = table_of(json_text(front_records(front, front.optimal, run.model())), "front.json")
    assert table["error"] == front.table["error"][front.optimal].tolist() and "weights" not in table


def test_our_own_output_reads_back():
    front = open_front(np.array([[0.5, 2.5], [1.5, 0.25]]))
    assert table_of(front_csv(front, front.optimal)) == {"1": [0.5, 1.5], "2": [2.5, 0.25]}


def test_a_workbook_with_a_stray_cell_far_away_is_refused():
    book = openpyxl.Workbook()
    buffer = io.BytesIO()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(buffer)
    with pytest.raises(UserError, match="16,384 columns"):
        read_bytes(buffer.getvalue(), "book.xlsx")


def test_limits_are_stated(monkeypatch):
    with pytest.raises(UserError, match="at most 10 objectives"):
        open_front(np.zeros((2, 11)), [str(number) for number in range(1, 12)])
    monkeypatch.setattr(grid, "MOST_ROWS", 2)
    with pytest.raises(UserError, match="the most are 2 rows"):
        read_bytes(CLEAN.encode(), "file.csv")


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ",")])
@pytest.mark.parametrize("last", ["1e3", "failed"])
def test_long_decimals_are_read_to_the_last_bit(separator, mark, last):
    values = np.random.default_rng(0).normal(size=500).tolist()
    cells = [*(repr(value).replace(".", mark) for value in values), last]
    text = f"row{separator}loss\n" + "".join(f"{row}{separator}{cell}\n" for row, cell in enumerate(cells))
    assert table_of(text)["loss"][:-1] == values
