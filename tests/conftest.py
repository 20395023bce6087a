import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.update(LANGSMITH_TRACING="false", HF_HUB_DISABLE_TELEMETRY="1", TOKENIZERS_PARALLELISM="false")
# With no key, a client that lost its base URL fails at once and never reaches its default host.
for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_API_BASE", "ANTHROPIC_API_KEY", "LANGSMITH_API_KEY"):
    os.environ.pop(name, None)

# A shell's background job ignores Ctrl-C, and the commands that tests interrupt would inherit that.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def release_folder(variable, name):
    default = Path(__file__).parents[2] / "shared" / "data" / name
    path = Path(os.environ.get(variable, default))
    if not path.is_dir():
        pytest.skip(f"set {variable} to a clone of the release")
    return path


@pytest.fixture(scope="session")
def etapp_release():
    return release_folder("ETAPP_RELEASE", "etapp-release")


@pytest.fixture(scope="session")
def toolspectrum_release():
    return release_folder("TOOLSPECTRUM_RELEASE", "toolspectrum-release")
