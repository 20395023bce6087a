import json

from typer.testing import CliRunner

from etapp_langgraph.cli.main import app
from tests.support.assistant import verdict_for
from tests.support.server import ScriptedServer


def calibrate(server, out, *more):
    judge = ["--judge", "openai:j", "--judge-base-url", server.url]
    return CliRunner().invoke(app, ["calibrate", *judge, "--limit", "2", "--out", str(out), *more])


def agreeable(request):
    return verdict_for(request["messages"][-1]["content"])


def test_estimate_then_tables_then_json_from_the_saved_verdicts(tmp_path):
    with ScriptedServer(agreeable) as server:
        estimate = json.loads(calibrate(server, tmp_path, "--dry-run", "--json").stdout)
        assert not server.requests
        printed = calibrate(server, tmp_path)
        found = json.loads(calibrate(server, tmp_path, "--json").stdout)
        assert len(server.requests) == found["transcripts"] == estimate["judge"]["requests"]
    assert printed.exit_code == 0
    for text in ("Always yes", "False claim", "asked twice", "not shown to be better", found["suite"]["fingerprint"]):
        assert text in printed.stdout
    assert "marks against the truth" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_several_control_judges(tmp_path):
    with ScriptedServer(agreeable) as server:
        printed = calibrate(server, tmp_path, "--judge", "openai:k", "--no-key-points")
    assert printed.stdout.count("(no key points): what moves") == 2 and "Precision" not in printed.stdout


def test_unscored_transcripts_exit_with_3(tmp_path):
    with ScriptedServer(lambda request: "I would rather not.") as server:
        printed = calibrate(server, tmp_path)
    assert printed.exit_code == 3 and "neither right nor wrong" in printed.stdout


def test_without_a_judge_the_checks_are_measured_on_labelled_transcripts(tmp_path):
    printed = CliRunner().invoke(app, ["calibrate", "--limit", "12", "--show-errors", "--out", str(tmp_path)])
    assert printed.exit_code == 0
    for text in ("False passes", "labels, tuning", "labels, frozen", "Misstate an action"):
        assert text in printed.stdout
