"""The `etapp` fixture. pytest imports this module in every project that installs us, so it imports nothing more."""

from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from etapp_langgraph.integrations.assertions import AgentTester

_STOPPED = pytest.StashKey[dict[str, str]]()


@pytest.fixture
def etapp(tmp_path_factory: pytest.TempPathFactory, pytestconfig: pytest.Config) -> "AgentTester":
    """Assert that an agent meets ETAPP tasks: `etapp.assert_meets(agent, tasks=["focus-music"])`."""
    from etapp_langgraph.integrations.assertions import AgentTester

    return AgentTester(lambda: tmp_path_factory.mktemp("etapp-run"), pytestconfig.stash.setdefault(_STOPPED, {}))
