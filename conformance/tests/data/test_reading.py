"""A file as people save it gives the clean file's numbers, or an error that locates the cause."""

import gzip
import io
import sys

import numpy as np
import pandas as pd
import pytest

from meanshift_conformance.errors import CannotJudgeError
from meanshift_conformance.tools.tables import formats, reading

XY = [[1.5, 2], [3, -4.25], [5, 6]]


@pytest.fixture
def read(tmp_path):
    def read(content, columns=None, name="data.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return reading.read_table(path, columns, **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "x,y\n1.5,2\n3,-4.25\n5,6\n",
        "x,y\r1.5,2\r3,-4.25\r5,6",
        "\ufeffx;y\r\n1,5;2\r\n3;-4,25\r\n5;6\r\n",
        "x\ty\n1,5\t2\n3\t-4,25\n5\t6\n".encode("utf-16"),
        'x,y\n"1,5",2\n3,"-4,25"\n5,6\n',
        "x, y \n1.5, 2\n  \n,\n3, \u22124.25\n5, \uff16\n,\n",
        "x,y,\n1.5,2,\n3,-4.25,\n5,6,\n",
        "x,y\n1.5,2,\n3,-4.25,\n5,6,\n",
        "Survey of 2020\n\nx,y\n1.5,2\n3,-4.25\n5,6\n\nSource: a survey\n",
        "Survey,\nx,y\n1.5,2\n3,-4.25\n5,6\n",
        "Rows,3\nBy,me\n\nx,y\n1.5,2\n3,-4.25\n5,6\n",
        "sep=;\nx;y\n1.5;2\n3;-4.25\n5;6\n",
        "name,x,y\na,1.5,2\n1984,3,-4.25\nb,5,6\n",
        "name,x,y\na,1.5,2\nb,3,-4.25\nc,5,6\nTotal,9.5,3.75\n",
        "id,x,y\n1.0,1.5,2\n2.0,3,-4.25\n3.0,5,6\nTotal,9.5,3.75\n",
        "name,x,y\n" + "a" * 200 + "\0b,1.5,2\nb,3,-4.25\nc,5,6\n",
        "x,empty,y\n1.5,,2\n3,,-4.25\n5,,6\n",
        "id,x,y\n7,1.5,2\n8,3,-4.25\n12,5,6\n",
        ",x,y\n0,1.5,2\n1,3,-4.25\n2,5,6\n",
        '"","x","y"\n"1",1.5,2\n"2",3,-4.25\n"3",5,6\n',
        '"x" "y"\n"1" 1.5 2\n"2" 3 -4.25\n"3" 5 6\n',
        "x\ty\nash\t1.5\t2\nelm\t3\t-4.25\noak\t5\t6\n",
        "     x     y\n0  1.5     2\n1    3 -4.25\n2    5     6",
        ",,x,y\n0,0,1.5,2\n0,1,3,-4.25\n1,0,5,6\n",
        ",Unnamed: 0,x,y\n0,9,1.5,2\n1,4,3,-4.25\n2,7,5,6\n",
        "#made today, by me\nx,y\n1.5,2\n3,-4.25\n5,6\n",
        "# x y\n1.5e+00 2.0e+00\n3.0e+00 -4.25e+00\n5.0e+00 6.0e+00\n",
        "# made today\n# x y\n 1.5 2\n 3 -4.25\n 5 6\n\n",
        "#,name,x,y\n1,a,1.5,2\n2,b,3,-4.25\n150,c,5,6\n",
        "name,x,y\nTotal,9.5,3.75\na,1.5,2\nb,3,-4.25\nc,5,6\n",
        "x,y\n$1.50,2%\n$3.00,-4.25%\n$5.00,6%\n",
        "age,x,y\n<25,1.5,2\n25-34,3,-4.25\n>65,5,6\n",
        "# x,y\n1.5,2\n3,-4.25\n5,6\n",
        "    x      y\n  1.5      2\n    3  -4.25\n    5      6\n",
    ],
)
def test_spellings_of_one_table(read, content):
    table = read(content)
    assert table.points.tolist() == XY
    assert table.names == ["x", "y"]


@pytest.mark.parametrize(
    ("content", "points"),
    [
        ("1.5", [[1.5]]),
        ("0\n", [[0]]),
        ("0,1\n", [[0, 1]]),
        ("1.5\n2.5\n", [[1.5], [2.5]]),
        ("0\n-1\n1\n1\n1\n2\n", [[0], [-1], [1], [1], [1], [2]]),
        ("wave 2\n0\n1\n", [[0], [1]]),
        ("100 200\n", [[100, 200]]),
        ("Centres\n100 200\n", [[100, 200]]),
        ("label\n0\n1\n", [[0], [1]]),
        ("1.5e+00 2.5e+00\n", [[1.5, 2.5]]),
        ("1,5;2,5\n", [[1.5, 2.5]]),
        ("0,1\n2,3\n", [[0, 1], [2, 3]]),
        ("a,1,2\nb,3,4\n", [[1, 2], [3, 4]]),
        ("Title\n1.5,2\n3,4\n", [[1.5, 2], [3, 4]]),
        (",0,1\n0,1.5,2\n1,3,4\n", [[1.5, 2], [3, 4]]),
        (",0\n0,1\n1,0\n", [[1], [0]]),
        ("0,1\n" + "1.5,2.0\n" * 10, [[1.5, 2]] * 10),
        ("0,1\n" + "0.5,0.9\n1,0.5\n" * 5, [[0, 1]] + [[0.5, 0.9], [1, 0.5]] * 5),
        ("land,2019,2020\n" + "a,1,2\n" * 10, [[1, 2]] * 10),
        ('x,y\n"1,234.5",2\n"12,000",3\n', [[1234.5, 2], [12000, 3]]),
        ("x;y\n1.234,5;2\n1\xa0000;3\n", [[1234.5, 2], [1000, 3]]),
        ("x;y\n1,234;2\n", [[1.234, 2]]),
        ("x,y\n1.125,2\n3,4\n", [[1.125, 2], [3, 4]]),
        ('x,y\n"$1,100",2\n$900,4\n', [[1100, 2], [900, 4]]),
        ("0,1,2,3,4\n0,0,7,1,0\n", [[0, 0, 7, 1, 0]]),
        ("# name: X\n# columns: 2\n 1.5 2\n 3 4\n", [[1.5, 2], [3, 4]]),
        ("[0 1\n -1]\n", [[0], [1], [-1]]),
        ("x;y\n1.234;2\n", [[1.234, 2]]),
    ],
)
def test_small_and_odd_tables(read, content, points):
    assert read(content).points.tolist() == points


@pytest.mark.parametrize("bad", ["#DIV/0!", "NA", "nan", "inf", "", "about 3", "1_0", "1e999"])
@pytest.mark.parametrize("header", ["", "x,y\n"])
@pytest.mark.parametrize("row", [0, 1, 3])
@pytest.mark.parametrize("column", [0, 1])
def test_a_bad_cell_is_located_wherever_it_is(read, bad, header, row, column):
    cells = [["1.5", "2"], ["3", "4"], ["5", "6"], ["7", "8"]]
    cells[row][column] = bad
    with pytest.raises(
        CannotJudgeError, match=f"line {row + 1 + bool(header)}, column {column + 1}"
    ):
        read(header + "\n".join(map(",".join, cells)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("x,y\n", "no rows of numbers"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", "is not in a format that can be read"),
        ("NA,NA\n1,2\n3,4\n", "line 1, column 1"),
        ("NA\n1\n2\n", "line 1, column 1"),
        ("3.6.1\n1\n2\n", "line 1, column 1"),
        ("x\noops\n1\n2\n", "line 2, column 1"),
        ("x,y\n1,NA\n,2\n,\n3,4\n", r"missing from 2 of 4 rows \(1 in x, 1 in y\)"),
        ("id,n,x,y\n1,a,2,3\n2,b,4,\n", r"line 3, column 4 \(y\)"),
        ("n;x\na;950\nb;1.011\n", "line 3, column 2 .* decimals or thousands"),
        ("x\ty\n12\t1\n1.010\t2\n", "line 3, column 1 .* decimals or thousands"),
        ("x;y\n950;1\n1,011;2\n", "line 3, column 1 .* decimals or thousands"),
        ("x,lead\n1,<0.5\n2,<0.5\n3,80\n", "line 2, column 2 .* '<0.5'"),
        ('id,emb\n0,"[1.1, 2.2]"\n1,"[1.3, 2.1]"\n', "emb .lists"),
        ("sample,400,450\n" + "a,1.5,2\n" * 20, "line 1 .* may be column names or data"),
        ("[1.5, 2, 3]\n[3, 4, 5]\n", "looks like JSON"),
        ("x,y\nfoo,bar\n1,2\n3,4\n", "line 2, column 1"),
        ("name,x,y\na,,\nb,1,2\nc,3,4\n", "line 2, column 2"),
        ("a,,\nb,1,2\nc,3,4\n", "line 1, column 2"),
        ("x,y\n1,NA\n2,NA\n3,4\n", "line 2, column 2"),
        ("x,y\n1,2\n3,4\nx,y\n5,6\n", "line 4, column 1"),
        ("x,y\n1,2\n3\n5,6\n", "line 3, column 2"),
        ("x,y\n1,2\n1,234,5\n5,6\n", "line 3 has 3 cells"),
        ("name,x\na,1,5\nb,2,5\nc,3,5\n", "line 2 has 3 cells"),
        ("x,y\n1,2\n3,4\nTotal,6\n", "line 4, column 1"),
        ("n,x\na,1\nb,2\nTotal,70\n", "line 4 is labelled"),
        ("x,y\n" + "1,2\n" * 12 + "12,24\n", "line 14 holds the sum"),
        ('x,y,n\n1,2,"a\n3,4,b\n5,6,c\n', "line 2 has a stray quote"),
        ("0,1\n1.5,2.5\n", "line 1 .* may be column names or data"),
        ("0,1\n" + "1,0.5\n" * 10, "line 1 .* may be column names or data"),
        ("1,5\n2,05\n", "line 1 .* decimal comma"),
        ("x\n1,5\n2,5\n", "line 2 .* decimal comma"),
        ('x,y\n"1,234",2\n', "line 2, column 1 .* decimals or thousands"),
        ("x;y\n3,6;2\n3.333;4\n", "line 3, column 1 .* decimals or thousands"),
        ("x;y\n3,6;2\n3.5;4\n", "one decimal mark"),
        ("3,6 79\n1,8 54\n", "line 1, column 2"),
    ],
)
def test_refusals_name_the_cause(read, content, message):
    with pytest.raises(CannotJudgeError, match=message):
        read(content)


def test_lines_cells_and_description(read):
    table = read('Title\n\nnote;x;y\n"two\nlines";1,50;2\n\nb;3;4,0\n')
    assert table.lines == [4, 7]
    assert table.text == [["1.50", "3"], ["2", "4.0"]]
    assert table.description == (
        "2 rows of x, y; left out note (text); left out line 1 (outside the table)"
    )


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_accents_and_quotes_far_down_the_file(read, encoding):
    table = read(("größe,note\n" + "1.5,abcdefgh\n" * 20_000 + '2.5,"é, è"\n').encode(encoding))
    assert table.names == ["größe"]
    assert table.block.rows[-1] == ["2.5", "é, è"]


def test_columns_by_name_or_number(read):
    content = "id,Width,gappy\n1,2,NA\n3,4,5\n"
    assert read(content, ["width", "1"]).points.tolist() == [[2, 1], [4, 3]]
    with pytest.raises(CannotJudgeError, match="did you mean Width"):
        read(content, ["Widht"])
    with pytest.raises(CannotJudgeError, match="chosen twice"):
        read(content, ["Width", "2"])


@pytest.mark.parametrize(
    ("wanted", "names"),
    [("2-4", "abc"), ("d,a:b", "dab"), ("-b", "acd"), ("-a:b", "cd"), ("1-3,-a", ["id", "b"])],
)
def test_ranges_and_exclusions(read, wanted, names):
    assert read("id,a,b,c,d\n1,2,3,4,5\n", wanted.split(",")).names == list(names)


def test_a_number_in_columns_has_one_meaning(read):
    content = ",0,1,2\n0,2.5,10.5,7.25\n"
    assert read(content, ["1", "2"]).points.tolist() == [[10.5, 7.25]]
    with pytest.raises(CannotJudgeError, match="only some of the numbers"):
        read(content, ["2", "3"])


@pytest.mark.parametrize(
    ("name", "values", "is_data"),
    [
        ("userid", np.random.default_rng(0).permutation(999)[:40], False),
        ("tree", range(101, 141), False),
        ("subject_id", [1, 1, 2, 2], False),
        ("row", [1, 2, 5, 9], False),
        ("row", [2, 3, 2, 40], True),
        ("NO", [2, 3, 7, 40], True),
        ("lipid", [7, 3, 9, 4], True),
        ("id", [1.5, 2, 3, 4], True),
        ("x", range(40), True),
        ("row", np.repeat(np.arange(40), 3), True),
        ("idno", [7, 3, 9], False),
        ("Sample-ID", [7, 3, 7], False),
        ("store_code", [7, 3, 7], False),
        ("firm", np.repeat(range(1, 6), 4), False),
        ("herd", np.repeat([3, 1, 2, 6, 5, 4], [4, 4, 2, 4, 1, 4]), False),
        ("pig", np.repeat([*range(4601, 4607), *range(4813, 4819)], 3), False),
        ("year", np.repeat(range(1990, 2010), 3), True),
        ("dose", np.repeat([1, 2, 5, 10, 20, 50], 4), True),
        ("rooms", np.repeat(range(1, 7), [3, 9, 14, 8, 4, 1]), True),
        ("rating", np.tile(range(1, 6), 4), True),
        ("pixel_y", np.repeat(range(1, 13), 12), True),
    ],
)
def test_identifiers_are_told_by_name_and_values(read, name, values, is_data):
    table = read(f"{name},y\n" + "".join(f"{value},0.5\n" for value in values))
    assert table.names == [name] * is_data + ["y"]


def test_a_column_that_may_be_codes_or_sorted_measurements_is_not_guessed_at(read):
    content = "age,y\n" + "".join(f"{age},0.5\n" * age for age in range(1, 13))
    with pytest.raises(CannotJudgeError, match="age may hold codes, or sorted measurements"):
        read(content)
    assert read(content, ["-age"]).names == ["y"]
    assert read(content, ["age", "y"]).names == ["age", "y"]


FRAME = pd.DataFrame(XY, columns=["x", "y"]).assign(note="é")
ARFF = "@relation r\n@attribute x real\n@attribute y real\n@attribute class {1,2}\n@data\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", str(XY)),
        ("a.json", FRAME.to_json()),
        ("a.json", FRAME.to_json(orient="records")),
        ("a.json", '{"x": [1.5, 3, 5], "y": [2, -4.25, 6]}'),
        ("a.jsonl", "\n".join(map(str, XY))),
        ("a.ndjson", FRAME.to_json(orient="records", lines=True)),
        ("a.json", FRAME.to_json(orient="records", lines=True)),
        ("a.json", FRAME.to_json(orient="records", indent=1)),
        ("a.arff", ARFF + "1.5,2,1\n3,-4.25,1\n5,6,2\n"),
        ("a.csv.gz", gzip.compress(FRAME.to_csv().encode(), mtime=0)),
        ("A.JSON.GZ", gzip.compress(str(XY).encode(), mtime=0)),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_other_formats(read, name, content):
    assert read(content, name=name).points.tolist() == XY


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", "[[1, 2],\n[3, 4]", "line 2 is not JSON"),
        ("a.jsonl", "[1, 2]\n\n[3, 4", "line 3 is not JSON"),
        ("a.json", "[[1, 2], [3]]", "row 2 .* another shape"),
        ("a.json", "[[1, 2], [3, null]]", "missing .* row 2, column 2"),
        ("a.json", FRAME.to_json(orient="index"), "no list of rows"),
        ("a.json", FRAME.to_json(orient="split"), "no column of numbers"),
        ("a.arff", ARFF + "1,?,1\n3,4,1\n", "missing .* row 1, column 2"),
        ("a.arff", "1,2\n", "as ARFF"),
        ("a.gz", gzip.compress(b"1,2\n" * 99, mtime=0)[:-9], "cannot read"),
        ("a.xml", "<x>1</x>", "this .xml file is not"),
        ("a.xlsx", b"PK\3\4\x14\0\0\0\x08\0\0\0!\0", "cannot be read as .xlsx"),
        ("a.parquet", b"PAR1\0\0", "cannot be read as .parquet"),
    ],
    ids=lambda value: value if len(value) < 8 else "",
)
def test_other_formats_refused(read, name, content, message):
    with pytest.raises(CannotJudgeError, match=message):
        read(content, name=name)


def test_years_are_names_even_if_the_last_has_no_values_yet(read):
    table = read("land,2010,2011,2012\n" + "a,1.5,2.5,\n" * 10)
    assert (table.names, table.points.tolist()) == (["2010", "2011"], [[1.5, 2.5]] * 10)


def test_arff_beyond_ascii(read):
    text = "@relation r\n@attribute größe real\n@attribute city {Köln,'São Paulo',東京}\n@data\n"
    table = read(text + "1.5,Köln\n2,'São Paulo'\n3,東京\n", name="a.arff")
    assert (table.names, table.points.tolist()) == (["größe"], [[1.5], [2], [3]])
    assert [row[1] for row in table.block.rows] == ["Köln", "São Paulo", "東京"]


def test_arff_with_dates_strings_and_a_sparse_row(read):
    kinds = {"'a b'": "INTEGER", "day": 'date "yyyy-MM-dd"', "who": "string", "y": "numeric"}
    head = "".join(f"@attribute {name} {kind}\r\n" for name, kind in kinds.items())
    rows = "1.5,2020-01-02,Al,2\r\n{0 3, 1 2020-01-03, 2 'B, C'}\r\n"
    table = read(f"% note\r\n@relation r\r\n{head}@data\r\n{rows}", name="a.arff")
    assert (table.names, table.points.tolist()) == (["a b", "y"], [[1.5, 2], [3, 0]])


# In delimited text, 1.125 beside 950 could mean 1125.
TYPED = pd.DataFrame({"id": [7, 8, 12], "x": [1.125, 950, 5], "y": [2, None, 6], "note": "é"})


def test_a_spreadsheet_with_a_title_dates_and_another_sheet(read):
    with pd.ExcelWriter(file := io.BytesIO(), engine="openpyxl") as book:
        pd.DataFrame({"About": ["no numbers"]}).to_excel(book, sheet_name="Cover", index=False)
        dated = TYPED.assign(day=pd.Timestamp("2020-01-02"), sure=True)
        dated.to_excel(book, sheet_name="Data", index=False, startrow=3, startcol=1)
        book.sheets["Data"]["B2"] = "A survey"
        FRAME.to_excel(book, sheet_name="Old")
    table = read(file.getvalue(), name="a.xlsx", skip_missing=True)
    assert (table.names, table.points.tolist()) == (["x", "y"], [[1.125, 2], [5, 6]])
    assert table.lines == [5, 7]
    assert "left out the sheet Old" in table.description


@pytest.mark.parametrize("name", ["a.parquet", "a.json"])
def test_typed_numbers_are_never_ambiguous(read, name):
    frame = TYPED.set_axis([3, 1, 9])  # which Parquet stores as a column
    content = frame.to_parquet() if name == "a.parquet" else frame.to_json(orient="records")
    table = read(content, name=name, skip_missing=True)
    assert (table.names, table.points.tolist()) == (["x", "y"], [[1.125, 2], [5, 6]])


@pytest.mark.parametrize(("name", "module"), [("a.xlsx", "python_calamine"), ("a.pq", "pyarrow")])
def test_a_missing_extra_is_named(read, monkeypatch, name, module):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(CannotJudgeError, match=r"meanshift-spec\[tables\]"):
        read(b"", name=name)


def test_packed_formats_are_held_to_a_limit(read, monkeypatch):
    monkeypatch.setattr(formats, "MOST_CELLS", 5)
    monkeypatch.setattr(formats, "MOST_BYTES", 1000)
    FRAME.to_excel(file := io.BytesIO(), engine="openpyxl")
    for name, content in {"a.xlsx": file.getvalue(), "a.parquet": FRAME.to_parquet()}.items():
        with pytest.raises(CannotJudgeError, match="over the limit"):
            read(content, name=name)


def test_skipped_rows_are_blamed_on_their_columns(read):
    table = read("x,y\n1,\n2,\n,\nNA,\n4,5\n6,7\n", skip_missing=True)
    assert "values are missing from 3 of 6 rows (3 in y, 1 in x)" in table.description


def as_npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def test_arrays(read):
    assert read(as_npy(np.array(XY)), ["2"]).points.tolist() == [[2], [-4.25], [6]]
    assert read(as_npy(np.float32([0.1, 2]))).dtype == np.float32
    for content, message in [
        (as_npy(np.array([[1, np.nan]])), "row 1, column 2"),
        (as_npy(np.zeros((2, 2, 2))), "shape"),
        (as_npy(np.array([{}])), "not a plain array"),
        (as_npy(np.array(XY))[:-5], "not a plain array"),
    ]:
        with pytest.raises(CannotJudgeError, match=message):
            read(content)


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(as_npy(np.array(XY)))))
    assert reading.read_table("-").points.tolist() == XY


@pytest.mark.parametrize(("module", "limit"), [(reading, "MOST_BYTES"), (formats, "MOST_LINES")])
def test_limits(read, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 5)
    with pytest.raises(CannotJudgeError, match="over the limit"):
        read("1\n" * 6)
