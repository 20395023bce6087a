import json
import subprocess
import sys

import pytest
from langgraph.graph import START, MessagesState, StateGraph

from etapp_langgraph import EtappError, evaluate
from etapp_langgraph.agents.adapter import AgentAdapter
from etapp_langgraph.agents.fingerprint import agent_fingerprint

IMPORTS = "import dataclasses, functools, os, pathlib, time, types, uuid\n"


def fingerprint(source, *, call=False):
    """The fingerprint of the `agent` that the source defines, after it has been called once if `call` is set."""
    names = {"__name__": "__main__"}
    exec(compile(IMPORTS + source, "my_agent.py", "exec"), names)
    if call:
        names["agent"]([], "")
    return agent_fingerprint(AgentAdapter(names["agent"]))


@pytest.mark.parametrize(
    "source",
    [
        "MODEL = 'X'\ndef agent(tools, memory): return build(MODEL)",
        "def agent(tools, memory): return build('X')",
        "def agent(tools, memory, model='X'): return build(model)",
        "CONFIG = {'llm': {'prompt': 'X'}}\ndef agent(tools, memory): return build(**CONFIG['llm'])",
        "RULES = ['Be brief.', 'X']\ndef agent(tools, memory): return build(' '.join(RULES))",
        "temperature = float(ord('X'))\ndef agent(tools, memory): return build(temperature)",
        "STYLE = 'X'\ndef helper(): return STYLE\ndef agent(tools, memory): return helper()",
        "def make(name): return lambda tools, memory: build(name)\nagent = make('X')",
        "agent = functools.partial(lambda tools, memory, model: build(model), model='X')",
        "args = types.SimpleNamespace(model='X')\ndef agent(tools, memory): return build(args.model)",
        "@dataclasses.dataclass\nclass Config:\n    model: str = 'X'\nC = Config()\ndef agent(t, m): return C.model",
        # This one fails if LangChain renames the private attribute that holds a configurable model's settings.
        "from langchain.chat_models import init_chat_model\nM = init_chat_model('openai:X', configurable_fields='any')"
        "\ndef agent(tools, memory): return build(M)",
        "class Config:\n    model = 'X'\ndef agent(tools, memory): return build(Config.model)",
        "class A:\n    def __init__(s, m): s.model = m\n    def __call__(s, t, m): return s.model\nagent = A('X')",
        "os.environ['MY_MODEL'] = 'X'\ndef agent(tools, memory): return build(os.getenv('MY_MODEL'))",
        "pathlib.Path('prompt.md').write_text('X')\ndef agent(tools, memory): return open('prompt.md').read()",
    ],
)
def test_a_changed_value_changes_the_fingerprint(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MY_MODEL", "")
    assert fingerprint(source) == fingerprint(source) != fingerprint(source.replace("X", "Y"))


@pytest.mark.parametrize(
    "source",
    [
        "LOG = []\ndef agent(tools, memory): LOG.append('called')",
        "SEEN = {}\ndef note(): SEEN['last'] = 'called'\ndef agent(tools, memory): note()",
        "last = ''\ndef agent(tools, memory):\n    global last\n    last = 'called'",
        "def make(s):\n    def f(t, m):\n        nonlocal s\n        s = 'called'\n    return f\nagent = make('')",
        "class A:\n    def __init__(s): s.log = []\n    def __call__(s, t, m): s.log.append('called')\nagent = A()",
        "ID, BEGAN = uuid.uuid4().hex, time.time()\ndef agent(tools, memory): return ID, BEGAN",
        "API_KEY = 'key ' + uuid.uuid4().hex[:9]\ndef agent(tools, memory): return API_KEY",
    ],
)
def test_what_changes_as_the_agent_runs_is_left_out(source):
    assert fingerprint(source) == fingerprint(source, call=True)


def test_a_compiled_agent_has_the_same_fingerprint_in_every_process(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from langchain.agents import create_agent\nfrom langchain.agents.middleware import dynamic_prompt\n"
        "from langchain_core.language_models import GenericFakeChatModel\n"
        "from etapp_langgraph import AgentAdapter, get_tools\n"
        "from etapp_langgraph.agents.fingerprint import agent_fingerprint\n"
        "PROMPTS = {'system': 'Be kind.'}\n@dynamic_prompt\ndef prompt(request): return PROMPTS['system']\n"
        "model = GenericFakeChatModel(messages=iter([]))\n"
        "agent = AgentAdapter(create_agent(model, get_tools(), middleware=[prompt]))\n"
        "print(agent_fingerprint(agent))\nPROMPTS['system'] = 'Be brief.'\nprint(agent_fingerprint(agent))\n"
    )
    first, second = (subprocess.check_output([sys.executable, tmp_path / "mine.py"]).split() for _ in range(2))
    assert first == second and first[0] != first[1]


def test_a_resume_is_refused_or_says_what_it_cannot_know(tmp_path, caplog):
    config = {"greeting": "Hi."}

    def node(state):
        return {"messages": [("ai", config["greeting"])]}

    def run():
        graph = StateGraph(MessagesState).add_node(node).add_edge(START, "node").compile()
        return evaluate(graph, limit=1, out=tmp_path)

    run(), run()
    assert "Not every change to an agent" in caplog.text
    config["greeting"] = "Hello."
    with pytest.raises(EtappError, match="--same-agent"):
        run()

    # As format 1 saved it: with the first digest alone, and marked by the first version of the checks.
    config["greeting"] = "Hi."
    manifest = json.loads((tmp_path / "run.json").read_text())
    manifest["settings"]["agent_source"] = manifest["settings"]["agent_source"].partition("-")[0]
    (tmp_path / "run.json").write_text(json.dumps(manifest | {"checks_version": 1}))
    verdicts = tmp_path / "verdicts.jsonl"
    verdicts.write_text(json.dumps(json.loads(verdicts.read_text()) | {"scores": {"procedure": 1}}) + "\n")
    resumed = run()
    assert resumed.summary["checks"]["procedure"]["mean"] == 0
    assert "marked again" in resumed.manifest.notes[-1]
