import json

import pytest
import yaml
from typer.testing import CliRunner

from etapp_langgraph.cli.suite import suite
from etapp_langgraph.errors import EtappError


def etapp_suite(*args):
    result = CliRunner().invoke(suite, [str(arg) for arg in args], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture
def example(tmp_path):
    etapp_suite("init", tmp_path / "my suite")
    return tmp_path / "my suite"


def test_init_never_overwrites(example):
    (example / "suite.yaml").write_text("mine")
    (example / "events.csv").unlink()
    with pytest.raises(EtappError, match="already there"):
        etapp_suite("init", example)
    assert (example / "suite.yaml").read_text() == "mine"
    assert not (example / "events.csv").exists()


def test_list(example):
    assert "Personas: 2. Tasks: 3. Cases: 6." in etapp_suite("list", example)
    listed = json.loads(etapp_suite("list", "--suite", example, "--json"))
    assert [(task["id"], task["checked"]) for task in listed["tasks"]][:2] == [("plan-saturday", 0), ("wind-down", 3)]


def test_list_defaults_to_the_bundled_suite():
    assert "Personas: 16." in etapp_suite("list")


def test_show_a_task_a_case_and_a_persona(example):
    def shown(name):
        return yaml.safe_load(etapp_suite("show", name, "--suite", example))

    assert shown("wind-down")["key_points"][1]["text"] == "Keeps the volume at $preferences.music.volume.evening."
    assert shown("wind-down/ada-quill")["key_points"][1]["text"] == "Keeps the volume at 15-25."
    assert shown("ada quill")["preferences"]["garden"] == {"water_ml": {"min": 100, "max": 150}}
    whole = json.loads(etapp_suite("show", "Ada Quill", "--suite", example, "--json"))
    assert whole["history"]["favorites"][0]["title"] == "1901"
    with pytest.raises(EtappError, match="Did you mean 'wind-down'"):
        shown("wind-dwon")


def test_a_suites_text_is_never_read_as_markup(example):
    file = example / "suite.yaml"
    file.write_text(file.read_text().replace("Long day. Put some music on.", r'"[/red] loud \e[2J"'))
    listed = etapp_suite("list", example)
    assert "[/red] loud" in listed
    assert "\x1b" not in listed


def test_the_example_validates(example):
    assert json.loads(etapp_suite("validate", example, "--json"))["ok"]
