import pytest

from etapp_langgraph.results.summary.factors import weaker_factor


def summary(profile, environment):
    def block(recall=None, *ci):
        return {"gold": int(recall is not None), "recall": recall, "recall_ci": list(ci) or None}

    return {
        "spectrum": {"optional_parameters": {"all": {"profile": block(*profile), "environment": block(*environment)}}}
    }


def test_the_sentence_gives_both_shares_and_the_gap_with_its_interval():
    assert weaker_factor(summary((0.8, 0.77, 0.86), (0.5, 0.42, 0.54))) == (
        "The environment is the weaker factor: the agent correctly set 50% of the optional parameters that the "
        "environment decides and 80% of those that the profile decides, a gap of 30 points (95% interval 25 to 40)."
    )


@pytest.mark.parametrize(
    ("profile", "environment", "opening"),
    [
        ((0.2, 0.1, 0.3), (0.9, 0.8, 1.0), "The profile is the weaker"),
        ((0.5, 0.4, 0.6), (0.6, 0.5, 0.7), "Neither"),
        ((1.0, 0.9, 1.0), (1.0, 0.9, 1.0), "Neither"),
        ((0.0,), (1.0, 0.9, 1.0), "There are too few tasks"),
        ((0.5, 0.4, 0.6), (), "Profile and environment cannot be compared"),
    ],
)
def test_a_factor_is_called_weaker_only_beyond_noise(profile, environment, opening):
    assert weaker_factor(summary(profile, environment)).startswith(opening)


def test_other_benchmarks_have_no_such_sentence():
    assert weaker_factor({"checks": {}}) is None
