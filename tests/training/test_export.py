import json
from dataclasses import replace

import pytest
from langchain.agents import create_agent
from langchain_core.messages import AIMessage

from etapp_langgraph import EtappError, Limits, evaluate, get_tools
from etapp_langgraph.suites.splits import assign_splits
from tests.support.assistant import etapp, verdict_for
from tests.support.models import ScriptedModel, calling

LOOK = calling("get_music_list_in_favorites")
REACT_LOOK = "**Thought:** First the\nfavorites.\nAction: get_music_list_in_favorites\nAction Input: {}"
ANY_SCORE = {"min_scores": ["0"]}


@pytest.fixture
def played(suite, tmp_path):
    """A run of one case, by a model that gives these replies."""

    def run(replies, agent="fc", name="run", **options):
        one_case = {"tasks": "focus-music", "personas": suite.personas[0].name, "concurrency": 1}
        model = ScriptedModel(replies) if isinstance(agent, str) else None
        return evaluate(agent, model=model, suite=suite, out=tmp_path / name, **one_case, **options).path

    return run


def rewrite(path, change):
    records = [change(number, json.loads(line)) for number, line in enumerate(path.read_text().splitlines())]
    path.write_text("".join(json.dumps(record) + "\n" for record in records if record))


def test_the_command_exports_the_train_split_alone_and_says_what_it_left(suite, tmp_path):
    run = evaluate("reference", tasks=[task.id for task in suite.tasks], split="all", split_seed=5, out=tmp_path / "r")
    train = {case for case, card in run.cases.items() if card.groups["split"] == ("train",)}

    done = etapp("export", run.path, "--out", tmp_path / "data")

    assert done.returncode == 0
    assert {json.loads(line)["case_id"] for line in (tmp_path / "data/train.jsonl").read_text().splitlines()} == train
    assert f"{48 - len(train)}  because its case is outside the train split" in done.stdout


def test_every_episode_is_either_exported_or_named_with_its_reason(suite, exported, tmp_path):
    run = evaluate("reference", suite=suite, concurrency=1, out=tmp_path / "run")
    ids = [episode.case_id for episode in run.episodes()]
    scores = {"procedure": 1, "personalization": 1, "proactivity": 0}

    def spoil_episode(number, episode):
        if number == 3:
            episode["tool_calls"][0]["result"] = "{}"
        changes = {0: {"error": "Down.", "stop_reason": "error"}, 4: {"stop_reason": "turn_limit"}}
        return episode | changes.get(number, {})

    def spoil_verdict(_, verdict):
        changes = {1: {"scores": None, "unscored": "?"}, 2: {"scores": scores}, 5: {"scores": dict.fromkeys(scores)}}
        return verdict | changes.get(ids.index(verdict["case_id"]), {})

    rewrite(run.path / "episodes.jsonl", spoil_episode)
    rewrite(run.path / "verdicts.jsonl", spoil_verdict)
    rows, record = exported(run.path)

    assert {row["case_id"] for row in rows} == set(ids[6:]) == set(record.cases)
    reasons = ["an error", "unscored", "below 0.8", "saved results", "end with an answer", "no checks"]
    assert len(record.skipped) == len(reasons)
    for case, words in zip(ids, reasons, strict=False):
        assert [named for reason, named in record.skipped.items() if words in reason] == [
            (f"{run.path}: {case}, trial 0",)
        ]
    assert ids[2] in exported(run.path, min_scores=["procedure=1", "0.6"])[1].cases
    assert ids[2] not in exported(run.path, min_scores=["proactivity=0.1"])[1].cases


def test_a_judge_s_scores_can_be_the_filter(exported, played):
    run = played([LOOK, "Here you are."], judge=ScriptedModel(lambda said: verdict_for(said[-1].text, score=4)))
    judge = json.loads((run / "run.json").read_text())["judges"][0]["name"]

    assert exported(run, scorer=judge)[1].traces == 1
    with pytest.raises(EtappError, match=r"below 4\.5"):
        exported(run, scorer=judge, min_scores=["4.5"])
    with pytest.raises(EtappError, match="was scored by checks, "):
        exported(run, scorer="another")


def test_an_invalid_call_stays_in_the_prompt_but_is_never_taught(exported, played):
    run = played([LOOK, calling("play_music", {"volume_level": "loud"}), "Sorry."])

    (first, second), _ = exported(run, format="openai", **ANY_SCORE)
    assert [message["role"] for message in first["messages"]] == ["system", "user", "assistant"]
    assert [m.get("weight") for m in second["messages"] if m["role"] == "assistant"] == [0, 0, None]
    (_, second), _ = exported(run, **ANY_SCORE)
    assert second["completion"] == [{"role": "assistant", "content": "Sorry."}]
    rows, record = exported(run, format="sharegpt", **ANY_SCORE)
    assert [len(row["conversations"]) for row in rows] == [2, 6] and "mask_history: true" in record.advice


def test_a_react_run_is_tidied_and_can_be_written_as_function_calls(exported, played):
    run = played(["Hmm.", REACT_LOOK, "Thought: Done.\nFinal Answer: Voilà."], "react")

    ((row,), _) = exported(run, form="react", **ANY_SCORE)
    assert [message["content"] for message in row["messages"][2::2]] == [
        "Thought: First the favorites.\nAction: get_music_list_in_favorites\nAction Input: {}",
        "Thought: Done.\nFinal Answer: Voilà.",
    ]
    ((row,), _) = exported(run, form="fc-reasoning", **ANY_SCORE)
    assert [message["content"] for message in row["messages"][2::2]] == ["Thought: First the favorites.", "Voilà."]
    with pytest.raises(EtappError, match="1 skipped because it has no plan"):
        exported(run, form="e-react", **ANY_SCORE)


def test_a_user_s_own_agent_can_teach_but_no_reasoning_is_made_up_for_it(exported, played):
    run = played(None, create_agent(ScriptedModel([LOOK, "Here you are."]), get_tools()))

    ((row,), _) = exported(run, **ANY_SCORE)
    assert len(json.loads(row["tools"])) == 33 and row["messages"][-1]["content"] == "Here you are."
    with pytest.raises(EtappError, match="it has no reasoning"):
        exported(run, form="react", **ANY_SCORE)


def test_a_trace_that_a_form_cannot_hold_is_skipped(exported, played):
    thrice = AIMessage("Looking.", tool_calls=[{**LOOK.tool_calls[0], "id": f"c{n}"} for n in range(3)])

    with pytest.raises(EtappError, match="past the limit on turns"):
        exported(played([thrice, "Done."], limits=Limits(max_turns=2)), form="react", **ANY_SCORE)
    tangled = AIMessage("Final Answer: no", tool_calls=LOOK.tool_calls)
    with pytest.raises(EtappError, match="reads its replies differently"):
        exported(played([tangled, "Done."], name="other"), form="react", **ANY_SCORE)


def test_repeats_are_dropped_and_the_bytes_do_not_depend_on_the_file_s_order(suite, exported, tmp_path):
    run = evaluate("reference", suite=suite, trials=2, out=tmp_path / "run")
    rows, record = exported(run.path, limit=6)
    episodes = run.path / "episodes.jsonl"
    episodes.write_text("".join(reversed(episodes.read_text().splitlines(keepends=True))))

    assert exported(run.path, limit=6) == (rows, record)
    assert sorted(map(len, record.skipped.values())) == [6, 12]
    assert len({case.split("/")[0] for case in record.cases}) == 3


def test_a_pair_is_the_first_step_at_which_two_traces_act_differently(suite, exported, played):
    (reference,), _ = exported("reference", suite=replace(suite, tasks=suite.tasks[:1], personas=suite.personas[:1]))
    first = [{"name": c["function"]["name"], "args": {}, "id": c["id"]} for c in reference["messages"][2]["tool_calls"]]
    run = played([AIMessage("Other words.", tool_calls=first), "I give up."])

    (pair,), record = exported(run, "reference", pairs=True)

    assert pair["prompt"] == reference["messages"][:5] and pair["chosen"] == [reference["messages"][5]]
    assert pair["rejected"] == [{"role": "assistant", "content": "I give up."}]
    assert [len(named) for named in record.skipped.values()] == [11]


def test_trials_are_paired_by_their_scores(suite, exported, played):
    title = suite.personas[0].history.favorites[0].title
    good = [calling("play_music", {"music_name": title, "volume_level": 30}), f"Playing {title}."]
    run = played([LOOK, "No.", *good, *good], trials=3)

    (pair,), record = exported(run, pairs=True, format="openai")

    (chosen,), (rejected,) = (pair[side][0]["tool_calls"] for side in ("preferred_output", "non_preferred_output"))
    assert (chosen["function"]["name"], rejected["function"]["name"]) == ("play_music", "get_music_list_in_favorites")
    assert chosen["id"] == rejected["id"] and list(record.skipped) == ["it ties for the best score"]
    with pytest.raises(EtappError, match=r"within 0\.99 of the best"):
        exported(run, pairs=True, min_gap=0.99)


def test_runs_with_different_prompts_are_not_paired(exported, played):
    with pytest.raises(EtappError, match="same setting and preferences"):
        exported(played(["No."], preferences="all"), played([LOOK, "No."], name="other"), pairs=True)


@pytest.mark.parametrize("pairs", [False, True])
def test_sharegpt_alternates_and_describes_itself(exported, played, tmp_path, pairs):
    sources = ["reference", *([played(["No."])] if pairs else [])]
    rows, _ = exported(*sources, form="fc-reasoning", format="sharegpt", pairs=pairs)
    info = json.loads((tmp_path / "data/dataset_info.json").read_text())["etapp"]

    assert info["ranking"] == pairs
    for row in rows:
        turns = [*row["conversations"], *([row["chosen"]] if pairs else [])]
        assert set(info["columns"].values()) <= row.keys() and len(turns) % 2 == 0
        assert {turn["from"] for turn in turns[::2]} <= {"human", "observation"}
        assert {turn["from"] for turn in turns[1::2]} <= {"gpt", "function_call"}
        calls = json.loads(turns[1]["value"].partition("<tool_call>")[2].removesuffix("</tool_call>"))
        names = {call["name"] for call in (calls if isinstance(calls, list) else [calls])}
        assert names <= {tool["name"] for tool in json.loads(row["tools"])}
    exported("reference", limit=1)
    assert not (tmp_path / "data/dataset_info.json").exists()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"min_scores": ["4"]}, "from 0 to 1 for checks"),
        ({"min_scores": ["speed=1"]}, "got 'speed'"),
        ({"setting": "all"}, "A run keeps its own"),
        ({"pairs": True}, "two tries"),
        ({"min_gap": 0.1}, "needs --pairs"),
        ({"suite": "bundled"}, "has changed since this run"),
        ({"splits": ["test"]}, "A split must be one of"),
    ],
)
def test_bad_options_are_refused_and_nothing_is_written(exported, played, tmp_path, options, words):
    with pytest.raises(EtappError, match=words):
        exported(played(["No."]), **options)
    assert not (tmp_path / "data").exists()


def test_a_lift_s_control_and_a_folder_of_other_files_are_refused(exported, played, tmp_path):
    with pytest.raises(EtappError, match="control of a lift"):
        exported(played(["No."], lift="none") / "lift")
    (tmp_path / "data").mkdir()
    (tmp_path / "data/train.jsonl").write_text("mine")
    with pytest.raises(EtappError, match="something other than an export"):
        exported("reference")
    assert (tmp_path / "data/train.jsonl").read_text() == "mine"


def test_the_reference_is_held_to_the_same_split(suite, exported):
    _, record = exported("reference", splits=["train"], split_seed=2)

    assert set(record.cases) == {case for case, split in assign_splits(suite, 2).items() if split == "train"}
