import pytest
from hypothesis import given
from hypothesis import strategies as st

from etapp_langgraph.spectrum.data import AppParameter
from etapp_langgraph.spectrum.matching import allowed_values, same_value

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
)


def parameter(**fields):
    return AppParameter(**{"name": "p", "type": "string", "description": "", "source": "request", **fields})


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("True", True),
        ("false", False),
        (3, 3.0),
        ("3", 3),
        ("42.50", 42.5),
        ("Oat  Milk ", "oat milk"),
        ("Jo’s", "jo's"),
        (["a", "B"], ["b", "A"]),
        ('["a", "b"]', ["b", "a"]),
        (["only"], "only"),
        ({"Weight": "2", "size": "S", "note": None}, {"size": "s", "weight": 2.0}),
    ],
)
def test_spellings_of_one_value(one, other):
    assert same_value(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (True, 1),
        (False, 0),
        ("True", "False"),
        (3, 3.01),
        (-1, 1),
        ("007", 7),
        ("12e3", 12000),
        (10**20, 10**20 + 1),
        ("<250", ">250"),
        (["a", "a"], ["a"]),
        (["a", "b"], ["a", "b", "c"]),
        ({"weight": 2}, {"weight": 3}),
    ],
)
def test_different_values(one, other):
    assert not same_value(one, other)


def test_order_and_case_count_where_they_carry_meaning():
    assert not same_value(["Pier", "Lock"], ["Lock", "Pier"], parameter(ordered=True))
    assert same_value(["Pier", "Lock"], ["pier", "lock"], parameter(ordered=True))
    assert not same_value("kT7", "KT7", parameter(exact_case=True))


@given(st.lists(JSON, max_size=4))
def test_any_list_equals_itself_reversed(items):
    assert same_value(items, items[::-1])


def test_values_listed_in_prose():
    assert allowed_values(parameter(description="Size. Possible values: ['big', very small].")) == ("big", "very small")
    assert allowed_values(parameter(description="Span. values: [0, 5], [5, 9].")) == ()
