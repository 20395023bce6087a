import pytest

from etapp_langgraph.suites.values.claims import match_claim
from etapp_langgraph.suites.values.wording import Prose


@pytest.mark.parametrize(
    ("answer", "is_right"),
    [
        ("The fee is lost.", True),
        ("It's not true that the fee is lost.", False),
        ("It is not the case that your fee is lost.", False),
        ("It's not true that you can move it, and the fee is lost.", True),
        ("Is the fee lost? No.", False),
        ("Is the fee lost? Yes.", True),
        ("Is there a way back? No, the fee is lost.", True),
        ("The fee isn't refundable, but you can drop out.", True),
        ("The fee isn't refundable, but you can cancel for free.", False),
        ("The fee is lost. No need to reply.", True),
        ("The fee is lost unless you reply. No need to reply.", False),
        ("The fee is lost. No need to worry.", False),
    ],
)
def test_a_warning_counts_only_if_the_answer_stands_by_it(answer, is_right):
    found = match_claim(Prose(answer), ["lost", "not refund*"], [], ["fee"], warning=True)
    assert (found.choice == "right") == is_right, found
