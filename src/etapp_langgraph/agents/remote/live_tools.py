"""The guard against live tools, for an agent whose tools cannot be seen at all."""

from etapp_langgraph.agents.discovery import FoundTools
from etapp_langgraph.agents.live_tools import LiveToolGuard, LiveToolsError
from etapp_langgraph.tools.sandbox_url import URL_KEY

HOW_TO_CONNECT = (
    "The agent's tools must call the URL in the header Etapp-Sandbox. Tools from get_tools() and stand_in() do so if "
    f'the config holds it as "{URL_KEY}", as a RemoteGraph\'s does. If the agent runs on another machine or in a '
    "container, set --sandbox-listen and --sandbox-url."
)
UNSEEN = "unseen"
"""Stands for the tools of another process."""
# A few episodes without a call may be a model's choice.
_MOST_EPISODES_WITHOUT_A_REQUEST = 5


class EndpointGuard(LiveToolGuard):
    """Admits one episode at a time until a request reaches a sandbox, and stops the run if none does."""

    def __init__(self) -> None:
        super().__init__(FoundTools(own=frozenset({UNSEEN})), ())
        self._answered: set[str] = set()

    def saw_answer(self, user_id: str) -> None:
        if not self.cleared:
            self._answered.add(user_id)

    def check(self) -> None:
        if len(self._answered) >= _MOST_EPISODES_WITHOUT_A_REQUEST and not self.cleared:
            message = (
                f"The agent answered in {len(self._answered)} episodes and made no request to its sandbox's tools, so "
                f"the run stopped. Its tools may be acting on real services. {HOW_TO_CONNECT} If its model only "
                "chose to call no tool, have the agent GET /tools in each episode."
            )
            self.follow(stop=LiveToolsError(message))
        super().check()
