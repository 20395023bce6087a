from collections import Counter

import pytest

from etapp_langgraph import EtappError, evaluate, load_suite
from etapp_langgraph.eval.cases import Selection, case_cards
from etapp_langgraph.eval.leaks import TrainingRecord, leak_warnings
from etapp_langgraph.models import load_model
from etapp_langgraph.results.summary import wording
from etapp_langgraph.suites.splits import SPLITS, assign_splits


def cards(splits, **options):
    suite, selection = load_suite(), Selection(splits=splits, **options)
    return case_cards(suite, selection.cases(suite), selection.split_of(suite))


def adapter(folder, *, checkpoint="", **fields):
    """A folder that says it was trained on the default train split. No weights are ever loaded."""
    cases = [case for case, split in assign_splits(load_suite()).items() if split == "train"]
    (folder / checkpoint).mkdir(exist_ok=True)
    (folder / checkpoint / "adapter_config.json").write_text('{"base_model_name_or_path": "some/model"}')
    (folder / "training.json").write_text(TrainingRecord(settings={}, cases=cases, **fields).model_dump_json())
    return load_model(f"local:{folder / checkpoint}")


def test_each_split_is_reported_apart_with_its_own_interval(tmp_path):
    run = evaluate("baseline", split="held-out", limit=16, out=tmp_path)
    split_of = assign_splits(load_suite())
    table = next(table for table in wording.further_tables(run.summary) if table.title == "Splits")

    assert [row[:2] for row in table.rows] == [[name, "4"] for name in SPLITS[1:]]
    assert all("[" in cell for row in table.rows for cell in row[3:])
    for name, group in run.summary["groups"]["split"].items():
        scores = [v.scores["procedure"] for v in run.verdicts("checks") if split_of[v.case_id] == name]
        assert group["scores"]["checks"]["procedure"]["mean"] == pytest.approx(sum(scores) / 4)
    assert table.rows[0][3] in (tmp_path / "report.html").read_text()
    with pytest.raises(EtappError, match="split_seed was 0, now 1"):
        evaluate("baseline", split="held-out", split_seed=1, limit=16, out=tmp_path)


def test_splits_share_a_limit_equally_as_far_as_their_sizes_allow():
    counts = Counter(card.groups["split"] for card in cards(["unseen-users", "both-unseen"], limit=101))

    assert counts == {("unseen-users",): 61, ("both-unseen",): 40}
    assert len(cards("all", limit=2)) == 2


def test_a_split_seed_without_a_split_is_refused():
    with pytest.raises(EtappError, match="needs a split"):
        Selection(split_seed=3)


@pytest.mark.parametrize("checkpoint", ["", "checkpoint-10"])
def test_an_adapter_is_warned_of_on_its_training_cases_and_only_there(tmp_path, checkpoint):
    model = adapter(tmp_path, checkpoint=checkpoint)

    assert leak_warnings(model, cards("held-out", limit=40)) == []
    (warning,) = leak_warnings(model, cards("all", limit=10))
    assert "trained on 2 of these 10 cases" in warning


def test_another_split_seed_is_caught_even_on_cases_that_were_not_trained_on(tmp_path):
    model, trained = adapter(tmp_path), assign_splits(load_suite())
    held_out = [card for card in cards("unseen-users", split_seed=1, limit=40) if trained[card.case_id] != "train"]

    (warning,) = leak_warnings(model, held_out)
    assert "counted as unseen" in warning and "--split-seed" in warning


def test_training_data_of_unknown_origin_is_admitted(tmp_path):
    (warning,) = leak_warnings(adapter(tmp_path, untraced_examples=3), cards("held-out", limit=4))

    assert "3 examples from no known case" in warning
