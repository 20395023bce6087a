from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etapp_langgraph.suites.spelling import Spelling, looks_like_date


@pytest.mark.parametrize(
    ("text", "others", "value"),
    [
        ("12,5", [], 12.5),
        ("1,234.5", [], 1234.5),
        ("1.234,5", [], 1234.5),
        ("1 234,5", [], 1234.5),
        ("0,125", [], 0.125),
        ("1.234", ["2,5"], 1234),
        ("1.234", ["2.5"], 1.234),
        ("1,234", ["2,5"], 1.234),
        ("1,234", ["2.5"], 1234),
        ("1.2E+03", [], 1200),
        ("$9.99", [], 9.99),
        ("１２．５", [], 12.5),
        ("−3", [], -3),
    ],
)
def test_numbers(text, others, value):
    assert Spelling.of([text, *others], usual_mark=None).number(text) == value


def test_a_count_settles_its_own_separator():
    assert Spelling.of(["8,500"]).number("8,500", whole=True) == 8500


@pytest.mark.parametrize(
    ("text", "others", "cause"),
    [
        ("1.234", [], "could be 1.234 or 1234"),
        ("1,234", ["2,5", "2.5"], "could be 1.234 or 1234"),
        *((text, [], "not a number") for text in ("nan", "inf", "1e999", "12 kg", "5²", "1,23,4", "#DIV/0!", "")),
    ],
)
def test_doubtful_numbers_are_refused(text, others, cause):
    with pytest.raises(ValueError, match=cause):
        Spelling.of([text, *others], usual_mark=None).number(text)


@pytest.mark.parametrize(
    ("text", "others"),
    [
        ("2024-09-06T19:30:00", []),
        ("2024/9/6 7:30 PM", []),
        ("06.09.2024 19:30", []),
        ("6 Sep 2024 19:30", []),
        ("06-Sep-2024 19:30", []),
        ("Friday, September 6th, 2024 at 7:30pm", []),
        ("06/09/2024 19:30", ["13/09/2024"]),
        ("9/6/2024 19:30", ["9/13/2024"]),
    ],
)
def test_dates(text, others):
    assert Spelling.of([text, *others]).moment(text) == datetime(2024, 9, 6, 19, 30)
    assert looks_like_date(text)


@pytest.mark.parametrize(
    ("text", "others", "cause"),
    [
        ("06/09/2024", [], "day-first or month-first"),
        ("06/09/2024", ["13/09/2024", "9/13/2024"], "mixes"),
        ("24/09/06", [], "two-digit year"),
        ("45541.5", [], "serial number"),
        ("2024-09-06T07:30:00+02:00", [], "time zone"),
        ("2024-02-30", [], "not a date"),
        ("07:30", [], "not a date"),
    ],
)
def test_doubtful_dates_are_refused(text, others, cause):
    with pytest.raises(ValueError, match=cause):
        Spelling.of([text, *others]).moment(text)


@given(st.dates(datetime(2000, 1, 1).date(), datetime(2099, 1, 1).date()), st.sampled_from(["%d/%m/%y", "%m/%d/%Y"]))
def test_a_stated_order_reads_every_date(day, pattern):
    order = "day-first" if pattern.startswith("%d") else "month-first"
    assert Spelling(stated_order=order).moment(day.strftime(pattern)).date() == day
