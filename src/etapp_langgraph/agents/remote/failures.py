"""What it means when a remote agent's server fails: stop the run, try the episode again, or end it."""

from etapp_langgraph.errors import ModelSetupError
from etapp_langgraph.models import describe_error
from etapp_langgraph.models.error_details import status_of
from etapp_langgraph.models.failures import failure_to_connect
from etapp_langgraph.tools.sandbox_url import hide_tokens


class AgentServerError(Exception):
    """An agent's server answered with an error. `classify` reads the attributes."""

    def __init__(self, message: str, status_code: int | None = None, response: object = None) -> None:
        super().__init__(message)
        self.status_code, self.response = status_code, response


def setup_error(error: Exception, url: str, *, answered_before: bool, key: str, route: str) -> ModelSetupError | None:
    """The error that stops the run, if no later episode can succeed. `key` and `route` are advice."""
    status, cause = status_of(error), hide_tokens(describe_error(error)).removeprefix("AgentServerError: ").rstrip(".")
    if failure_to_connect(error) and not answered_before:
        return ModelSetupError(f"The agent at {url} cannot be reached ({cause}). Is it running?")
    if status in (401, 403):
        return ModelSetupError(f"The agent at {url} denied access ({cause}). {key}")
    # A LangGraph server answers 422 to the name of a graph that it lacks.
    if status in (404, 405, 501) or (status == 422 and not answered_before):
        return ModelSetupError(f"There is no agent at {url} ({cause}). {route}")
    return None
