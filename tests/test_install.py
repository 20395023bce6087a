"""Installs into fresh virtual environments outside the checkout, as a user would."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


def run(*command, cwd, check=True):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, check=False)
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
