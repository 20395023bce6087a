"""The parts of the speed targets that need no clock."""

import subprocess
import sys

from tests.support.assistant import respond
from tests.support.server import ScriptedServer


def imported_by(*args):
    command = [sys.executable, "-X", "importtime", "-m", "etapp_langgraph", *map(str, args)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in lines if line.startswith("import time:")}


def test_help_imports_nothing_heavy():
    imported = imported_by("--help")
    assert "typer" in imported
    assert not {name for name in imported if name.startswith(("lang", "pydantic", "numpy", "yaml", "distributed"))}


def test_the_given_setting_with_a_remote_model_imports_no_local_model_library(tmp_path):
    with ScriptedServer(respond) as server:
        models = [
            "--model",
            "openai:m",
            "--base-url",
            server.url,
            "--judge",
            "openai:j",
            "--judge-base-url",
            server.url,
        ]
        imported = imported_by("eval", *models, "--setting", "given", "--limit", 2, "--out", tmp_path)
    assert "langchain_openai" in imported
    assert not imported & {"torch", "transformers", "sentence_transformers", "faiss", "llguidance", "distributed"}
