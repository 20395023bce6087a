import json

from typer.testing import CliRunner

from etapp_langgraph.cli.suite import suite


def test_the_example_suite_is_valid_until_a_reference_is_broken(tmp_path):
    runner = CliRunner()
    runner.invoke(suite, ["init", str(tmp_path)])
    valid = runner.invoke(suite, ["validate", str(tmp_path)])
    assert (valid.exit_code, "Every bound holds." in valid.stdout) == (0, True), valid.output

    (tmp_path / "broken.yaml").write_text("""
name: broken
personas: [{name: Ada, city: Boston, email: ada@example.com}]
tasks:
  - id: alarms
    request: Which alarms are set?
    now: 2024-09-08 09:00
    tools: [view_today_alarms]
    key_points: [{dimension: procedure, text: Looks., check: {called: view_today_alarms}}]
    solution: {answer: None are.}
""")
    broken = runner.invoke(suite, ["validate", "--suite", str(tmp_path / "broken.yaml"), "--json"])
    report = json.loads(broken.stdout)
    assert (broken.exit_code, report["ok"]) == (1, False)
    assert "no call to view_today_alarms" in report["problems"][0]
