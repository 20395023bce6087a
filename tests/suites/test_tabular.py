import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etapp_langgraph.errors import FileError
from etapp_langgraph.suites import tabular
from etapp_langgraph.suites.tabular import read_sheet

COLUMNS = ("title", "start_time", "price")
CLEAN = 'title,start_time,price\nCafé,2024-09-06 09:00,12.5\n"Lunch, late",2024-09-13 13:00,3\n'
ROWS = [
    {"title": "Café", "start_time": "2024-09-06 09:00", "price": "12.5"},
    {"title": "Lunch, late", "start_time": "2024-09-13 13:00", "price": "3"},
]
SEMICOLONS = "title;start_time;price\nCafé;2024-09-06 09:00;12.5\nLunch, late;2024-09-13 13:00;3\n"
SAVES = {
    "clean": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "separate accents": CLEAN.replace("é", "e\u0301").encode(),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "semicolons": SEMICOLONS.encode(),
    "tabs": SEMICOLONS.replace(";", "\t").encode(),
    "sep line": ("sep=|\n" + SEMICOLONS.replace(";", "|")).encode(),
    "spaces": SEMICOLONS.replace(";", " ; ").encode(),
    "header as words": CLEAN.replace("title,start_time,price", "TITLE, Start Time ,Price").encode(),
    "blank rows": CLEAN.replace("\n", "\n,,\n  \n").encode(),
    "title rows": ("My week,,\nExported,Friday\n\n" + CLEAN).encode(),
    "trailing separator": CLEAN.replace("\n", ",\n").encode(),
    "index column": ("," + CLEAN.replace("\n", "\n0,", 2)).encode(),
    "header repeated": (CLEAN + "title,start_time,price\n").encode(),
    "code fence": f"```csv\n{CLEAN}```\n".encode(),
}


@pytest.fixture
def sheet(tmp_path):
    def read(content, columns=COLUMNS, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_sheet(path, columns, **options)

    return read


@pytest.mark.parametrize("columns", [COLUMNS, None], ids=["known columns", "any columns"])
@pytest.mark.parametrize("save", SAVES)
def test_every_save_gives_the_same_rows(sheet, save, columns):
    assert [row.cells for row in sheet(SAVES[save], columns).rows] == ROWS


def test_rows_know_their_lines(sheet):
    read = sheet('sep=,\nWeek\n\ntitle,price\n"two\nlines",1\n\nlast,2\n')
    assert (read.header_line, [row.line for row in read.rows]) == (4, [5, 8])


def test_other_columns_are_named_and_aliases_followed(sheet):
    read = sheet("What,Colour\nTea,green\n", aliases={"what": "title"})
    assert (read.rows[0].cells, read.ignored) == ({"title": "Tea"}, ("Colour",))


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("title,pryce\nTea,1\n", 1, "no column 'pryce'. Did you mean 'price'?"),
        ("title,Price (cents)\nTea,100\n", 1, "Did you mean 'price'?"),
        ("price\n1\n", 1, "lacks the column 'title'"),
        ("title,Title\na,b\n", 1, "two columns are named 'title'"),
        ("Tea,1\nMug,2\n", 1, "no row names the columns"),
        ("title,price\nTea,1\nLunch, late,3\n", 3, "'3' is under no heading"),
        ("title,price\nTea,1\nLunch, late,\n", 3, "has 3 cells, and the header 2"),
        ('title,price\nTea,1\n"Mug,2\nCup,3\n', 3, "not closed"),
        ("title,price\nTea,1\nMug,2\nTotal,3\n", 4, "row of totals"),
        ("title,price\nTea\0,1\n", 2, "NUL"),
        ("title\nCafé\n".encode() + "Zoë\n".encode("cp1252"), 3, "or in two"),
        (b"PK\x03\x04rest of a workbook", None, "CSV UTF-8"),
        (" \n", None, "is empty"),
    ],
)
def test_an_error_names_file_line_and_cause(sheet, content, line, cause):
    with pytest.raises(FileError) as caught:
        sheet(content, required=["title"])
    assert (caught.value.path.name, caught.value.line) == ("table.csv", line)
    assert cause in caught.value.cause


def test_a_table_with_no_header_is_refused_even_when_any_columns_will_do(sheet):
    with pytest.raises(FileError, match="should name every column"):
        sheet("fern,12\nbasil,3\n", None)


def test_limits(sheet, monkeypatch):
    monkeypatch.setattr(tabular, "MAX_ROWS", 5)
    with pytest.raises(FileError, match="limit of 5 rows"):
        sheet("title\n" + "a\n" * 6)
    monkeypatch.setattr(tabular, "MAX_TABLE_BYTES", 10)
    with pytest.raises(FileError, match="file is over the limit"):
        sheet(CLEAN)


cells = st.text('ab ,;\t"\n1.é', min_size=1, max_size=8).map(str.strip).filter(bool)


@given(st.lists(st.tuples(cells, cells, cells), max_size=5), st.sampled_from(",;\t"))
def test_whatever_a_csv_writer_writes_is_read_back(tmp_path, rows, separator):
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows([COLUMNS, *rows])
    (tmp_path / "t.csv").write_bytes(written.getvalue().encode())
    assert [tuple(row.cells.values()) for row in read_sheet(tmp_path / "t.csv", COLUMNS).rows] == rows
