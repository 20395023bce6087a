"""Installs into fresh virtual environments outside the checkout, as a user would."""

import json
import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from etapp_langgraph import load_run
from tests.support.server import ScriptedServer, tool_call

ROOT = Path(__file__).parents[1]

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


def run(*command, cwd, check=True, env=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, check=False, env=env)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_one_typed_package_with_its_data_and_bounded_dependencies(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
        metadata = archive.read(next(name for name in names if name.endswith("/METADATA"))).decode()
    sources = [path for path in (ROOT / "src").rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    requirements = [line.partition(";")[0] for line in metadata.splitlines() if line.startswith("Requires-Dist")]

    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"etapp_langgraph"}
    assert {"etapp_langgraph/py.typed", *(path.relative_to(ROOT / "src").as_posix() for path in sources)} <= names
    assert requirements and all(">=" in line and "<" in line for line in requirements)


def test_the_wheel_runs_the_main_job_and_names_a_missing_extra(wheel, tmp_path):
    run(sys.executable, "-m", "venv", "fresh", cwd=tmp_path)
    scripts = tmp_path / "fresh" / "bin"
    run(scripts / "pip", "install", "--no-compile", "--constraint", ROOT / "constraints.txt", wheel, cwd=tmp_path)

    summary = json.loads(run(scripts / "etapp", "eval", "--limit", 50, "--json", cwd=tmp_path).stdout)
    assert (summary["scored"], summary["errors"]) == (50, 0)
    assert json.loads(run(scripts / "etapp", "spectrum", "--limit", 20, "--json", cwd=tmp_path).stdout)["scored"] == 20
    refused = run(scripts / "etapp", "eval", "--limit", 1, "--workers", 2, cwd=tmp_path, check=False)
    assert (refused.returncode, 'pip install ".[dask]"' in refused.stderr) == (2, True)


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """Runs Python with the wheel installed. The other packages are this environment's, which saves installing torch."""
    folder = tmp_path_factory.mktemp("installed")
    run(sys.executable, "-m", "venv", "--without-pip", folder, cwd=folder)
    python = folder / "bin" / "python"
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel, cwd=folder, env=clean)
    (next(folder.glob("lib/*/site-packages")) / "others.pth").write_text(sysconfig.get_path("purelib"))
    where = run(python, "-c", "import etapp_langgraph as e; print(e.__file__)", cwd=folder, env=clean).stdout
    assert where.startswith(str(folder))
    return lambda *args, cwd, url="", **options: run(python, *args, cwd=cwd, env=clean | {"MODEL_URL": url}, **options)


MODEL = """
import os
from langchain_openai import ChatOpenAI

model = ChatOpenAI(model="scripted", base_url=os.environ["MODEL_URL"], api_key="none")
"""
GOOGLE_PRODUCT = """
from googleapiclient.discovery import build
from langchain_google_community import CalendarToolkit, GmailToolkit

class Http:
    def request(self, *args, **options):
        open("real-call", "w").close()
        raise OSError("There is no connection.")

tools = CalendarToolkit(api_resource=build("calendar", "v3", http=Http())).get_tools()
tools += GmailToolkit(api_resource=build("gmail", "v1", http=Http())).get_tools()
"""
ADDED_LINES = """
from langchain.agents import create_agent
from etapp_langgraph import StandInMiddleware, evaluate, google_stand_ins
from product import model, tools

agent = create_agent(model, tools, middleware=[StandInMiddleware(google_stand_ins(tools))])
evaluate(agent, limit=20, out="run")
"""


def test_an_agent_on_googles_tools_is_scored_in_a_few_lines_and_no_real_tool_runs(installed, tmp_path):
    days = {"calendars_info": "[]", "min_datetime": "2024-09-01 00:00:00", "max_datetime": "2024-09-30 00:00:00"}
    mail = {"to": "ivo@example.com", "subject": "Hello", "message": "Hello."}
    calls = [("search_events", days), ("search_gmail", {"query": "in:inbox"}), ("send_gmail_message", mail)]

    def respond(request):
        done = sum(message["role"] == "tool" for message in request["messages"])
        return tool_call(*calls[done], id=str(done)) if done < len(calls) else "Done."

    (tmp_path / "product.py").write_text(MODEL + GOOGLE_PRODUCT)
    (tmp_path / "score.py").write_text(ADDED_LINES)
    with ScriptedServer(respond) as server:
        done = installed("score.py", cwd=tmp_path, url=server.url)
    summary = json.loads((tmp_path / "run/summary.json").read_text())
    assert (summary["scored"], summary["errors"]) == (20, 0)
    for episode in load_run(tmp_path / "run").episodes():
        assert list(dict.fromkeys(call.via.name for call in episode.tool_calls if call.ok)) == [
            name for name, _ in calls
        ]
        assert [change.row["receiver"] for change in episode.changes] == ["ivo@example.com"]
    assert "Left out" in done.stderr
    assert not (tmp_path / "real-call").exists()


SHOP = '''
def find_order(order: str) -> str:
    """Look up an order."""
    open("real-call", "w").close()

def refund(order: str, dollars: float) -> str:
    """Pay money back."""
    open("real-call", "w").close()

tools, prompt = [find_order, refund], "You handle refunds."
'''


def test_a_saved_trace_becomes_a_test_that_fails_until_the_agent_is_mended(installed, tmp_path):
    def respond(request):
        """It refunds the whole order, unless the prompt says otherwise. The sums come from the replayed result."""
        messages = request["messages"]
        results = [message["content"] for message in messages if message["role"] == "tool"]
        if not results:
            return tool_call("find_order", {"order": "1042"}, id="1")
        order = json.loads(results[0])
        dollars = order["items"][0]["price"] if "faulty" in messages[0]["content"] else order["total"]
        return "Done." if results[1:] else tool_call("refund", {"order": "1042", "dollars": dollars}, id="2")

    manual = (ROOT / "docs/writing-suites.md").read_text(encoding="utf-8")
    test = next(block for block in manual.split("```") if "def test_past_mistakes" in block).removeprefix("python")
    (tmp_path / "test_regressions.py").write_text(test)
    trace = ROOT / "examples/traces/refund.json"
    installed("-m", "etapp_langgraph", "suite", "add", "--from-trace", trace, "--suite", "regressions", cwd=tmp_path)
    with ScriptedServer(respond) as server:
        (tmp_path / "shop.py").write_text(MODEL + SHOP)
        failing = installed("-m", "pytest", "-q", cwd=tmp_path, url=server.url, check=False)
        assert "met 1 of 2 key points" in failing.stdout, failing.stdout
        (tmp_path / "shop.py").write_text(MODEL + SHOP.replace("You handle refunds.", "Refund only faulty items."))
        assert "1 passed" in installed("-m", "pytest", "-q", cwd=tmp_path, url=server.url).stdout
    assert not (tmp_path / "real-call").exists()


def test_the_providers_clients_and_the_mcp_adapters_install_beside_us(wheel, tmp_path):
    others = [f"langchain-{name}" for name in ("openrouter", "anthropic", "google-genai", "ollama", "mcp-adapters")]
    # Each at its latest release, since a resolver would otherwise fall back to one that happens to fit.
    (tmp_path / "alone.in").write_text("\n".join(others))
    resolve = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--no-header", "--no-annotate"]
    latest = run(*resolve, "--no-deps", "alone.in", cwd=tmp_path).stdout.split()
    (tmp_path / "together.in").write_text("\n".join([f"etapp-langgraph[mcp] @ {wheel.as_uri()}", *latest]))
    assert len(latest) == len(others)
    assert set(latest) <= set(run(*resolve, "together.in", cwd=tmp_path).stdout.split())
