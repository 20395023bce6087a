import pytest
from typer.main import get_command
from typer.testing import CliRunner

from etapp_langgraph.cli.main import app


def paths(command, path=()):
    yield path
    for word, inner in getattr(command, "commands", {}).items():
        yield from paths(inner, (*path, word))


def help_of(*path):
    return CliRunner().invoke(app, [*path, "--help"], catch_exceptions=False).stdout


@pytest.mark.parametrize("path", list(paths(get_command(app))), ids=" ".join)
def test_a_flag_is_not_shown_as_taking_a_value(path):
    text = help_of(*path)
    assert "--help" in text and "bool" not in text


def test_compare_runs_no_episodes_and_does_not_speak_of_them():
    text = help_of("compare")
    assert "--concurrency" in text and "episode" not in text.lower()
