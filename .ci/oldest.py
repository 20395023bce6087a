"""Installs the lower bound of every dependency, and runs the main job and the tests that rest on libraries.

Run it with the development environment's Python. Arguments replace the choice of tests.
"""

import json
import re
import subprocess
import sys
import tempfile
import tomllib
from importlib.metadata import distributions, requires, version
from pathlib import Path

ROOT = Path(__file__).parents[1]
# Nothing released after this day is installed, so a bound that is too new fails. Keep it three months back or more.
RELEASED_BY = "2026-09-24"
TESTS = [
    "tests/agents",
    "tests/graphs",
    "tests/integrations",
    "tests/models",
    "tests/tools",
    "tests/formats",
    "tests/suites/test_text_files.py",
    "tests/training/test_environment.py",
    "tests/test_public_api.py",
]
# These take gigabytes, and are linked from this environment.
TORCH = re.compile(r"torch|triton|nvidia-.*|cuda-.*")


def lower_bounds() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    ranges = [
        *project["dependencies"],
        *(line for extra in project["optional-dependencies"].values() for line in extra),
    ]
    return [re.sub(r">=([^,;]+)[^;]*", r"==\1", line) for line in ranges if not line.startswith(project["name"])]


def link_torch(venv: Path) -> None:
    """The links go in a folder that no installer writes to, since it would write through them."""
    (linked := venv / "linked").mkdir()
    for package in distributions():
        if TORCH.fullmatch(package.name.lower().replace("_", "-")):
            for top in {file.parts[0] for file in package.files or ()} - {"..", "__pycache__"}:
                if not (linked / top).exists():
                    (linked / top).symlink_to(str(package.locate_file(top)))
    (next(venv.glob("lib/*/site-packages")) / "linked.pth").write_text(str(linked), encoding="utf-8")


def run(*command: object, cwd: Path = ROOT) -> None:
    if subprocess.run(list(map(str, command)), cwd=cwd, check=False).returncode:
        sys.exit(f"On the oldest dependencies, this failed: {' '.join(map(str, command[:5]))}")


def main(venv: Path, tests: list[str]) -> None:
    python = venv / "bin" / "python"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    bounds, installed = lower_bounds(), version("torch").partition("+")[0]
    if not {f"torch=={installed}", f"torch=={installed.removesuffix('.0')}"} & set(bounds):
        sys.exit(f"This environment's torch is reused, and {installed} is not the lower bound.")
    for_torch = [line for line in requires("torch") or () if "extra" not in line and not TORCH.match(line)]
    (venv / "excluded.txt").write_text("torch\n", encoding="utf-8")
    install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--python", python]
    install += ["--exclude-newer", RELEASED_BY, "--excludes", venv / "excluded.txt"]
    run(*install, "--editable", ROOT, *(line for line in bounds if not TORCH.match(line)), *for_torch)
    link_torch(venv)
    for job, limit in (("eval", 100), ("spectrum", 20)):
        run(python, "-m", "etapp_langgraph", job, "--limit", limit, "--out", job, cwd=venv)
        summary = json.loads((venv / job / "summary.json").read_text(encoding="utf-8"))
        if summary["scored"] != limit:
            sys.exit(f"On the oldest dependencies, etapp {job} scored {summary['scored']} of {limit} cases.")
    run(python, "-m", "etapp_langgraph", "eval", "--setting", "retrieval", "--limit", 10, "--workers", 2, cwd=venv)
    run(python, "-m", "pytest", "-q", *(tests or ["-n", 2, "-m", "not slow", *TESTS]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), sys.argv[1:])
