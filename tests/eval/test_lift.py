import json

from etapp_langgraph import evaluate, load_run


def test_an_agent_that_uses_its_memory_has_a_lift_and_one_that_ignores_it_has_none(tmp_path):
    informed = evaluate("reference", limit=40, lift="other", out=tmp_path / "reference").summary["lift"]
    generic = evaluate("idle", limit=40, lift="other", out=tmp_path / "idle").summary["lift"]
    print(json.dumps(informed))
    assert informed["checks"]["personalization"]["ci"][0] > 0.2
    assert generic["checks"]["personalization"]["mean"] == 0


def test_the_control_shows_a_stranger_or_nobody_in_the_true_users_world(tmp_path):
    for lift in ("other", "none"):
        run = evaluate("idle", limit=8, lift=lift, out=tmp_path / lift)
        assert all(episode.persona in episode.memory for episode in run.episodes())
        control = list(load_run(run.path / "lift").episodes())
        assert {episode.case_id for episode in control} == set(run.cases)
        assert not any(episode.persona in episode.memory for episode in control)
        assert all(("@" in episode.memory) == (lift == "other") for episode in control)
