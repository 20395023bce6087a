import pytest

from etapp_langgraph import EtappError, build_eval_graph, evaluate
from etapp_langgraph.training.reward import check_reward, mean_score


def test_the_reward_is_the_mean_of_a_run_s_check_scores(suite, tmp_path):
    run = evaluate("baseline", suite=suite, out=tmp_path)
    scores = {verdict.case_id: verdict.scores for verdict in run.verdicts("checks")}
    rewards = {episode.case_id: check_reward(episode, suite=suite) for episode in run.episodes()}

    assert rewards == {case: pytest.approx(sum(parts.values()) / 3) for case, parts in scores.items()}
    assert any(0 < reward < 1 for reward in rewards.values())
    for episode in run.episodes():
        assert check_reward(episode, weights={"procedure": 5}) == scores[episode.case_id]["procedure"]


@pytest.mark.parametrize(("agent", "reward"), [("reference", 1), ("idle", 0)])
def test_it_takes_the_eval_graph_s_episode(suite, agent, reward):
    result = build_eval_graph(agent).invoke({"case_id": suite.cases[0].id})

    assert check_reward(result["episode"]) == reward
    assert check_reward({**result["episode"], "stop_reason": "error", "error": "The server was down."}) is None
    with pytest.raises(EtappError, match=r"pass result\['episode'\]"):
        check_reward(result)


def test_a_dimension_with_nothing_to_measure_is_left_out_of_the_mean():
    scores = {"procedure": 1.0, "personalization": 0.0, "proactivity": None}

    assert mean_score(scores) == 0.5
    assert mean_score(scores, {"procedure": 1, "personalization": 3, "proactivity": 9}) == 0.25
    assert mean_score(scores, {"proactivity": 1}) is None


@pytest.mark.parametrize("weights", [{"speed": 1}, {"procedure": -1}, {"procedure": float("nan")}, {}])
def test_bad_weights_are_refused(weights):
    with pytest.raises(EtappError, match="weight"):
        check_reward({}, weights=weights)
