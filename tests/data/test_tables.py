import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdviz import InputError
from gdviz.data import sources
from gdviz.data.builtin import BUNDLED
from gdviz.data.load import load
from gdviz.data.sources import Reading

X, Y = [1.5, 2, -3.25], [1200, 950.5, 1234567]
CLEAN = "area,price\n1.5,1200\n2,950.5\n-3.25,1234567\n"


def read(folder, content, *columns, **reading):
    path = folder / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load(path, *columns, reading=Reading(**reading))


SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": "area  price\n 1.5   1200\n 2     950.5\n-3.25  1234567\n   \n",
    "names with spaces": "floor area  sale price\n1.5         1200\n2           950.5\n-3.25       1234567\n",
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "no header": CLEAN.partition("\n")[2],
    "title": "House sales, 2024\n\nSource: the registry,\n" + CLEAN,
    "title and no header": "House sales\n" + CLEAN.partition("\n")[2],
    "excel hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "blank rows": CLEAN.replace("\n", "\n,\n\n"),
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "quoted": '"area","price"\n"1.5","1200"\n"2"," 950.5 "\n"-3.25","1234567"',
    "index": ",area,price\n0,1.5,1200\n1,2,950.5\n2,-3.25,1234567\n",
    "row names": 'area\tprice\n"1"\t1.5\t1200\n"2"\t2\t950.5\n"3"\t-3.25\t1234567\n',
    "decimal commas": "area;price\n1,5;1.200\n2;950,5\n−3,25;1.234.567\n",
    "quoted decimal commas": 'area,price\n"1,5",1200\n2,"950,5"\n"-3,25",1234567\n',
    "currency": 'area,price\n1.5,"$1,200.00"\n2,$950.50\n(3.25),"$1,234,567.00"\n',
    "euros": "area;price\n1,5;1\u00a0200 €\n2;950,50 €\n-3,25;1 234 567 €\n",
    "numpy": "# area price\n1.5e+00 1.2e+03\n2.0e+00 9.505e+02\n-3.25e+00 1.234567e+06\n",
    "notes over lines": 'area,note,price\n1.5,"a,\nb",1200\n2,c,950.5\n-3.25,d,1234567\n',
    "y before x": "y,x\n1200,1.5\n950.5,2\n1234567,-3.25\n",
    "years for names": "town,2019,2020\nA,1.5,1200\nB,2,950.5\nC,-3.25,1234567\n",
}


@pytest.mark.parametrize("how", SAVED)
def test_ways_of_saving_give_the_same_numbers(tmp_path, how):
    data = read(tmp_path, SAVED[how])
    assert (data.x.tolist(), data.y.tolist(), data.rows_dropped) == (X, Y, 0)


@given(
    st.lists(st.tuples(*[st.integers(-(10**9), 10**9)] * 2), min_size=2, max_size=4, unique_by=lambda row: row[0]),
    st.sampled_from([",.", ".,", " ,", "'."]),
)
def test_any_amounts_survive_any_locale(tmp_path_factory, cents, marks):
    style = str.maketrans(",.", marks)
    text = "a;b\n" + "".join(";".join(f"{value / 100:,.2f}".translate(style) for value in row) + "\n" for row in cents)
    data = read(tmp_path_factory.mktemp("locale"), text)
    assert np.column_stack([data.x, data.y]).tolist() == (np.array(cents) / 100).tolist()


def test_columns_by_name_or_position(tmp_path):
    for columns in ((" PRICE ", "Area"), ("2", "1"), (2, 1)):
        assert read(tmp_path, CLEAN, *columns).x.tolist() == Y


def test_rows_with_no_x_or_y_are_dropped_and_named(tmp_path):
    data = read(tmp_path, "1,3\n2,5\n3,NA\n?,7\n4,9\n5,11\n")
    assert (data.x.tolist(), data.rows_dropped) == ([1, 2, 4, 5], 2) and "lines 3, 4." in data.notes[0]


@pytest.mark.parametrize("line", [2, 4])
def test_a_commented_row_is_passed_over_and_named(tmp_path, line):
    rows = ["n,x,y", "a,1,2", "b,2,3", "c,3,5"]
    rows.insert(line - 1, "# d,9,99")
    data = read(tmp_path, "\n".join(rows))
    assert (data.x_label, data.x.tolist()) == ("x", [1, 2, 3]) and f"line {line}." in data.notes[0]


def test_a_missing_hue_drops_nothing(tmp_path):
    data = read(tmp_path, "x,y,kind\n1,2,b\n2,3,NA\n3,5,a\n", "x", "y", "kind")
    assert [data.group_names[code] for code in data.groups] == ["b", "unknown", "a"]


@pytest.mark.parametrize(
    ("content", "columns", "words"),
    [
        ("x,y\n1,2\n2,abc\n3,4\n", (), "'abc' on line 3"),
        ("x,y\n1,2x\n2,3\n3,4\n", (), "'2x' on line 2"),
        ("1.2x,3\n2,3\n3,4\n", (), "'1.2x' on line 1"),
        ("x,y\n1,2\n2,inf\n3,4\n", (), "'inf' on line 3"),
        ("x,y\n1,2\n2,1e999\n3,4\n", (), "too large"),
        ("x;y\n1;1,234\n2;2,345\n", (), "--decimal"),
        ("x;y\n1;1.234\n2;2.345\n", (), "--decimal"),
        ("x;y\n1;1.5\n2;2,5\n", (), "mixes decimal"),
        ("x,y\n1,$5\n2,€6\n", (), "one unit"),
        ("x,y\n1,2\n2,3,5\n3,4\n4,5\n", (), "Line 3 .* 3 cells"),
        ('n,x,y\na,1,2\n"b,2,3\nc,3,4\nd,4,5\n', (), "quote on line 3"),
        ("a b c\n1 2 3\n4 6\n7 8 9\n", ("a", "b"), "Line 3 .* write NA"),
        ("n,x,y\na,1,2\nb,2,5\nTotal,3,7\n", (), "Line 4 .* totals row"),
        ("x,y\n1,2\n2,5\n3,5\n4,9\n10,21\n", (), "Line 6 .* totals row"),
        ("n,x,y\na,1,2\nNorth total,1,2\nb,2,5\nc,4,5\nd,5,5\ne,6,7\n", (), "Line 3 .* totals row"),
        ("n,x,y\nAll,10,21\na,1,2\nb,2,5\nc,3,5\nd,4,9\n", (), "Line 2 .* totals row"),
        ("area,price\n~50,<150\n2,3\n3,4\n", (), "'~50' on line 2"),
        ("n,area,price\nA,tbc,tbc\nB,2,3\nC,3,4\n", (), "'tbc' on line 2"),
        ('n,x,y\na,1,2\n",2,3\n",3,4\nd,4,5\n', (), "quote on line 3"),
        ("x;y\n1;2 kr\n2;3 kr\n", (), "2 kr"),
        ("day,y\n2024-01-01,2\n2024-01-02,3\n", ("day", "y"), "dates"),
        ("a,b,c\n1,2,3\n4,5,7\n", (), "1: a, 2: b, 3: c"),
        ("a,a,b\n1,2,3\n4,5,7\n", ("a", "b"), "by position"),
        ("1,2,a\n2,3,b\n3,5,b\n4,4,b\n", ("1", "2", "b"), "no column 'b'"),
        (CLEAN, ("size", "price"), "no column 'size'. Its columns are 1: area"),
        ("x,y\n5,1\n5,2\n5,3\n", (), "slope is undefined"),
        ("x,y\n5,1\n", (), "slope is undefined"),
        ("x,y\n1e60,1\n2e60,2\n", (), "limits"),
        ("", (), "no table"),
        ("größe,y\n1,2\n2,3\n".encode("cp1252"), (), "--encoding"),
        (b"PK\x03\x04 not a workbook", (), "as a workbook"),
    ],
)
def test_doubt_gets_a_message_that_names_the_cause(tmp_path, content, columns, words):
    with pytest.raises(InputError, match=words):
        read(tmp_path, content, *columns)


def test_options_settle_doubt(tmp_path):
    assert read(tmp_path, "x;y\n1;1,234\n2;2,345\n", decimal=",").y.tolist() == [1.234, 2.345]
    assert read(tmp_path, "x;y\n1;1,234\n2;2,345\n", decimal=".").y.tolist() == [1234, 2345]
    assert read(tmp_path, "größe,y\n1,2\n2,3\n".encode("cp1252"), encoding="cp1252").x_label == "größe"
    assert read(tmp_path, "9,9\n8,8\n" + CLEAN, skip_rows=2).x.tolist() == X


def test_workbooks(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    book.active.append(["About this file"])
    for name in ("2023", "2024"):
        sheet = book.create_sheet(name)
        for row in (
            ["Sales"],
            [],
            [None, "area", "price"],
            *([None, x, y + int(name) - 2023] for x, y in zip(X, Y, strict=True)),
        ):
            sheet.append(row)
        book.save(path)
        if name == "2023":
            assert (load(path).x.tolist(), load(path, 1, 2).y.tolist()) == (X, Y)
    with pytest.raises(InputError, match=r"2023, 2024.*--sheet"):
        load(path)
    assert load(path, reading=Reading(sheet="2024")).y[0] == 1201
    sheet["XFD1000000"] = 1
    book.save(path)
    with pytest.raises(InputError, match="limit"):
        load(path)


def test_size_limits(tmp_path, monkeypatch):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(sources.MAX_BYTES + 1)
    with pytest.raises(InputError, match="500 MB"):
        load(tmp_path / "huge.csv")
    monkeypatch.setattr(sources, "MAX_ROWS", 3)
    with pytest.raises(InputError, match="3 lines"):
        read(tmp_path, CLEAN)


def test_data_in_memory():
    frame = pd.DataFrame({"area": [*X, None], "price": pd.array([*Y, 1], "Float64"), "town": list("abab")})
    for data in (
        load(frame),
        load(frame, "area", "price", "town"),
        load(None, frame.area, frame.price),
        load(np.column_stack([X, Y])),
    ):
        assert (data.x.tolist(), data.y.tolist()) == (X, Y)
    assert load(None, frame.area, frame.price).x_label == "area" and frame.price.tolist() == [*Y, 1]
    with pytest.raises(InputError, match="equal length"):
        load(None, [1, 2, 3], [1, 2])


@pytest.mark.parametrize(("name", "rows"), list(zip(BUNDLED, (150, 178, 442, 569, 20, 1797), strict=True)))
def test_bundled_sets(name, rows):
    assert len(load(name)) == rows
