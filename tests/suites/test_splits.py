from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etapp_langgraph import EtappError, load_suite
from etapp_langgraph.suites.splits import SPLITS, assign_splits, split_names


def members(split_of, split):
    pairs = [case.split("/") for case, name in split_of.items() if name == split]
    return {task for task, _ in pairs}, {user for _, user in pairs}


def test_the_bundled_splits_have_their_documented_sizes():
    split_of = assign_splits(load_suite())

    assert [Counter(split_of.values())[name] for name in SPLITS] == [400, 80, 160, 120, 40]


def test_the_default_split_never_changes():
    """Adapters that people have already trained depend on it."""
    users = members(assign_splits(load_suite()), "unseen-users")[1]

    assert sorted(users) == ["harpreet-gill", "odalys-ferrer", "rowan-tsosie", "talia-rosenfeld"]


@given(seed=st.integers(), personas=st.integers(1, 5), tasks=st.integers(1, 6))
def test_what_is_called_unseen_is_absent_from_training_and_the_rest_is_present(seed, personas, tasks):
    bundled = load_suite()
    suite = replace(bundled, personas=bundled.personas[:personas], tasks=bundled.tasks[:tasks])
    split_of = assign_splits(suite, seed)
    seen_tasks, seen_users = members(split_of, "train")

    assert seen_tasks and split_of.keys() == {case.id for case in suite.cases}
    for case, split in split_of.items():
        task, user = case.split("/")
        assert (task not in seen_tasks) == (split in ("unseen-tasks", "both-unseen"))
        assert (user not in seen_users) == (split in ("unseen-users", "both-unseen"))


def test_the_seed_decides_the_split_and_the_suite_s_order_does_not():
    suite = load_suite()
    reordered = replace(suite, personas=suite.personas[::-1], tasks=suite.tasks[::-1])

    assert assign_splits(suite, 1) == assign_splits(reordered, 1) != assign_splits(suite, 2)


def test_names_expand_in_a_fixed_order_and_a_wrong_one_gets_a_suggestion():
    assert split_names(["both-unseen", "train"]) == ["train", "both-unseen"]
    assert split_names("held-out") == list(SPLITS[1:])
    with pytest.raises(EtappError, match="Did you mean 'unseen-users'"):
        split_names("unseen_users")
