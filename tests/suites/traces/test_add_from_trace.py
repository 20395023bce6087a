import json
import unicodedata

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st
from langchain.agents import create_agent
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage, messages_to_dict
from langchain_core.messages import convert_to_openai_messages as to_openai
from langchain_core.tools import tool
from langchain_core.tracers.run_collector import RunCollectorCallbackHandler

from etapp_langgraph import EtappError, evaluate, load_suite, stand_in
from etapp_langgraph.suites.custom import write_example
from etapp_langgraph.suites.traces import add_from_trace
from tests.support.assistant import etapp
from tests.support.models import ScriptedModel, calling

REQUEST = "Refund order 007: it cost $profile.x #1, and $25."
ORDER = '{"total": 40, "email": "zoë@example.com"}'
REFUND = {"order": "007", "amount": 400.0, "at": "2025-03-01T10:00:00+01:00"}
MESSAGES = [
    SystemMessage("You are support."),
    HumanMessage(REQUEST),
    calling("find_order", {"order": "007"}, id="a"),
    ToolMessage(ORDER, tool_call_id="a"),
    calling("refund", REFUND, id="b"),
    ToolMessage("Refunded.\nThank you.", tool_call_id="b"),
    AIMessage("I refunded 400."),
]


@tool
def find_order(order: str) -> str:
    """Find an order."""
    return ORDER


@tool
def refund(order: str, amount: float, at: str) -> str:
    """Refund an order."""
    return "Refunded.\nThank you."


def support(tools, amount):
    replies = [MESSAGES[2], calling("refund", REFUND | {"amount": amount}, id="b"), MESSAGES[6]]
    return create_agent(ScriptedModel(lambda seen: replies[sum(each.type == "tool" for each in seen)]), tools)


def langsmith_runs():
    """The runs that LangSmith's own tracer classes build, as its export writes them."""
    collector = RunCollectorCallbackHandler(_schema_format="original+chat")
    support([find_order, refund], 400.0).invoke({"messages": MESSAGES[:2]}, {"callbacks": [collector]})

    def flat(run):
        fields = {key: getattr(run, key) for key in ("name", "run_type", "inputs", "outputs", "extra", "start_time")}
        return [{**fields, "trace_id": run.trace_id}, *(each for child in run.child_runs for each in flat(child))]

    text = json.dumps(
        flat(collector.traced_runs[0]), default=lambda o: o.model_dump() if hasattr(o, "text") else str(o)
    )
    return json.loads(text)


def lines(records):
    return "\n".join(map(json.dumps, records))


RESPONSES = [
    {"role": "user", "content": [{"type": "input_text", "text": REQUEST}]},
    {"type": "reasoning", "summary": []},
    {"type": "function_call", "call_id": "a", "id": "x", "name": "find_order", "arguments": '{"order": "007"}'},
    {"type": "function_call_output", "call_id": "a", "output": ORDER},
    {"type": "function_call", "call_id": "b", "id": "y", "name": "refund", "arguments": json.dumps(REFUND)},
    {"type": "function_call_output", "call_id": "b", "output": "Refunded.\nThank you."},
]
FORMS = {
    "messages_to_dict": lambda: json.dumps(messages_to_dict(MESSAGES)),
    "dumpd": lambda: json.dumps(dumpd({"messages": MESSAGES})),
    "model_dump": lambda: json.dumps({"values": {"messages": [each.model_dump() for each in MESSAGES]}}),
    "openai": lambda: json.dumps(to_openai(MESSAGES), indent=2, ensure_ascii=False),
    "openai lines": lambda: lines(to_openai(MESSAGES)),
    "openai request": lambda: json.dumps(
        {
            "request": {"messages": to_openai(MESSAGES[:-1])},
            "response": {"choices": [{"message": to_openai(MESSAGES[-1])}]},
        }
    ),
    "responses": lambda: json.dumps({"model": "m", "input": RESPONSES}),
    "langsmith root": lambda: json.dumps(langsmith_runs()[0]),
    "langsmith runs": lambda: lines(langsmith_runs()),
    "langsmith model calls": lambda: json.dumps([run for run in langsmith_runs() if run["run_type"] == "chat_model"]),
}


@pytest.fixture
def add(tmp_path):
    def add(trace=None, suite=tmp_path / "suite", **options):
        text = FORMS["openai"]() if trace is None else trace if isinstance(trace, str) else json.dumps(trace)
        (tmp_path / "trace.json").write_text(text, encoding="utf-8")
        added = add_from_trace(tmp_path / "trace.json", suite, **options)
        return added, load_suite(added.suite)

    return add


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_task(form, add):
    _, suite = add(FORMS[form]())
    (case,) = suite.cases
    assert case.request == REQUEST
    assert {name: [(call.args, call.result) for call in tool.calls] for name, tool in case.task.replay.items()} == {
        "find_order": [({"order": "007"}, ORDER)],
        "refund": [(REFUND, "Refunded.\nThank you.")],
    }


def test_the_draft_fails_the_traced_agent_and_passes_a_mended_one(add, tmp_path):
    added, suite = add()
    tools = [stand_in(find_order), stand_in(refund)]
    runs = [evaluate(support(tools, amount), suite=suite, out=tmp_path / str(amount)) for amount in (400, 40)]
    assert [run.summary["checks"]["procedure"]["mean"] for run in runs] == [0.5, 1]
    (episode,) = runs[1].episodes()
    assert [message["content"] for message in episode.messages if message["role"] == "tool"] == [
        ORDER,
        MESSAGES[5].text,
    ]
    assert "guesses that nobody has edited" in runs[1].manifest.notes[0]
    assert "personal data. This one appears to hold email addresses." in added.warnings[0]


def test_a_call_gets_the_nearest_recording_and_equal_ones_take_turns(add):
    calls = [({"id": 1}, "waiting"), ({"id": 2}, "other"), ({"id": 1}, "done"), ({"id": 3}, None)]
    messages = [HumanMessage("Poll.")]
    for args, result in calls:
        status = "success" if result else "error"
        messages += [calling("poll", args), ToolMessage(result or "Gone.", tool_call_id="call_1", status=status)]
    _, suite = add(messages_to_dict(messages))
    for _ in range(2):
        sandbox = suite.case_sandbox(suite.cases[0])
        results = [json.loads(sandbox.call("poll", {"id": n, "new": True}).result) for n in (2, 1, 1, 1, 3)]
        assert [each.get("data") or each["message"] for each in results] == [
            "other",
            "waiting",
            "done",
            "done",
            "Gone.",
        ]
        assert results[-1]["status"] == "error"


def test_two_traces_keep_their_own_results(add):
    add()
    _, suite = add(FORMS["openai"]().replace("Refunded.", "Declined."))
    assert [task.id for task in suite.tasks] == ["trace", "trace-2"]
    results = [suite.case_sandbox(case).call("refund", REFUND).result for case in suite.cases]
    assert ["Declined" in result for result in results] == [False, True]


def test_earlier_turns_become_part_of_the_request(add):
    talk = to_openai([HumanMessage("Hi."), AIMessage("Hello."), *MESSAGES[1:], HumanMessage("That was wrong!")])
    assert (
        add(talk)[1].cases[0].request
        == f"Earlier in this conversation:\nUser: Hi.\nAssistant: Hello.\n\nNow:\n{REQUEST}"
    )
    assert add(talk, turn=1)[1].cases[1].request == "Hi."
    with pytest.raises(EtappError, match="from 1 to 3"):
        add(talk, turn=4)


@pytest.mark.parametrize(
    "value",
    [
        "no",
        "1e3",
        "True",
        "null",
        "a: b #1",
        "$5 $now",
        "06/09/2024",
        "2024-09-06T10:00",
        "",
        0,
        1.5,
        True,
        None,
        [1],
        {"not": 1},
    ],
)
def test_odd_arguments_are_kept_and_the_draft_still_fails_on_them(value, add):
    args = {"id": 1, "tool": value}
    _, suite = add(to_openai([HumanMessage("Go."), calling("act", args), ToolMessage("ok", tool_call_id="call_1")]))
    assert suite.tasks[0].replay["act"].calls[0].args == args
    agent = create_agent(
        ScriptedModel([calling("act", args), "Done."]),
        [stand_in(tool("act", description="Act.", args_schema={"properties": {key: {} for key in args}})(print))],
    )
    run = evaluate(agent, suite=suite, out=suite.source + ".run")
    assert next(run.episodes()).tool_calls[0].ok
    assert run.summary["checks"]["procedure"]["mean"] == 0


TASK = "{id: a, now: 2024-09-06, request: Hi., key_points: {procedure: [Greets.]}}"


@pytest.mark.parametrize(
    "text",
    [
        f"tasks:\n  - {TASK}\n\n# Who asks.\nreuse: {{personas: all}}\n",
        f"reuse: {{personas: all}}  # everyone\r\nTasks:\r\n- {TASK}",
        f"reuse: {{personas: all}}\ntasks: [{TASK}]  # one\n",
        f"reuse: {{personas: all}}\ntasks: {TASK}\n",
        "reuse: {personas: all}\ntasks:\n  - id: a\n    now: 2024-09-06\n    key_points: {procedure: [Greets.]}\n"
        "    request: |\n      Hi.\n      # Still text.\nname: x\n",
        "\ufeffreuse: {personas: all, tasks: [early-appointment]}",
        "tasks:\nreuse: {personas: all, tasks: [early-appointment]}",
        '{"reuse": {"personas": "all", "tasks": ["early-appointment"]}}',
    ],
)
def test_an_existing_suite_keeps_its_tasks_and_comments(text, add, tmp_path):
    file = tmp_path / ("mine.json" if text.startswith("{") else "mine.yaml")
    file.write_bytes(text.encode())
    before = load_suite(file)
    _, after = add(suite=file, persona="Jun Takeda")
    assert {*(case.id for case in before.cases), "trace/jun-takeda"} == {case.id for case in after.cases}
    assert after.task(before.tasks[0].id).request == before.tasks[0].request
    assert file.read_text().count("#") == text.count("#")


def test_a_task_that_would_not_load_changes_nothing(add, tmp_path):
    write_example(tmp_path / "suite")
    before = {path: path.is_file() and path.read_bytes() for path in (tmp_path / "suite").rglob("*")}
    with pytest.raises(EtappError, match=r"nothing was changed.*needs a name"):
        add(FORMS["openai"]().replace("find_order", "find order!"))
    assert {path: path.is_file() and path.read_bytes() for path in (tmp_path / "suite").rglob("*")} == before


@pytest.mark.parametrize(
    ("trace", "message"),
    [
        ("user: hello", "line 1: this is not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        ({"inputs": {"question": "Hi"}}, "no message of a user"),
        ([{"role": "user", "content": "Hi"}, {"role": "bot", "content": "Yo"}], "item 2 of the conversation"),
        ([{"role": "user", "content": "Hi"}, {"role": "assistant", "tool_calls": [3]}], "a tool call has no name"),
        ([{"role": "user", "content": [{"type": "image_url"}]}], "has no text"),
        (lines([{"messages": [["user", "One"]]}, {"messages": [["user", "Two"]]}]), "--trace N .1: 'One', 2: 'Two'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_is_no_trace_is_refused(trace, message, add, tmp_path):
    with pytest.raises(EtappError, match=message):
        add(trace)
    assert not (tmp_path / "suite").exists()


def test_what_is_left_out_is_said(add):
    added, _ = add(to_openai([*MESSAGES[:3], ToolMessage("x" * 9000, tool_call_id="a"), MESSAGES[4]]))
    assert "over 8,192 characters" in added.warnings[1]
    assert "refund has no result" in added.warnings[2]


def test_the_command(tmp_path):
    (tmp_path / "Bad Refund.jsonl").write_text(FORMS["langsmith runs"]())
    done = etapp("suite", "add", "--from-trace", "Bad Refund.jsonl", "--now", "2025-03-01 10:00", cwd=tmp_path)
    assert done.returncode == 0 and "personal data" in done.stderr
    task = yaml.safe_load((tmp_path / "tasks/bad-refund.yaml").read_text(encoding="utf-8"))
    assert task["now"] == "2025-03-01 10:00:00"
    assert task["replay"]["refund"]["description"] == "Refund an order."


@settings(max_examples=40)
@example("Zoë 渡 👨‍🔧 \x1b[32m\x00\t<b>a</b>\u2028\x85 \n # two: 'lines' ${x} $$")
@given(st.text(min_size=1, max_size=30))
def test_any_text_in_a_request_or_a_result_stays_that_text(tmp_path_factory, text):
    folder, said = tmp_path_factory.mktemp("trace"), f"<{text}>"
    messages = [
        HumanMessage(said),
        calling("act", {"note": said}),
        ToolMessage(said, tool_call_id="call_1"),
        AIMessage(said),
    ]
    (folder / "trace.json").write_text(json.dumps(to_openai(messages)))
    (case,) = load_suite(add_from_trace(folder / "trace.json", folder).suite).cases
    # As everywhere in a suite, accents are composed and no-break spaces become plain ones.
    expected = unicodedata.normalize("NFC", said).replace("\xa0", " ")
    assert (case.request, case.task.replay["act"].calls[0].result) == (expected, expected)
