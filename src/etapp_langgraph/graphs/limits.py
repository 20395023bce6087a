"""What one request may spend."""

from dataclasses import asdict, dataclass

from etapp_langgraph.errors import EtappError
from etapp_langgraph.sandbox.results import DEFAULT_RESULT_CHARS, MIN_RESULT_CHARS


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Limits for one user request. The first four default to the ETAPP paper's."""

    max_turns: int = 20
    """Model replies. An answer on the last one counts."""
    max_parallel_calls: int = 10
    """Calls run from one reply. The others get an error result, and can be made again."""
    max_calls: int = 50
    """Calls in all. Asking for one more stops the graph."""
    max_result_chars: int = DEFAULT_RESULT_CHARS
    """The size of one tool result."""
    max_format_errors: int = 3
    """Unreadable replies in a row."""

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            least = MIN_RESULT_CHARS if name == "max_result_chars" else 1
            if isinstance(value, bool) or not isinstance(value, int) or value < least:
                raise EtappError(f"{name} must be a whole number of at least {least}; got {value!r}.")


def check_limits(limits: object) -> None:
    if not isinstance(limits, Limits):
        raise EtappError(f"limits must be a Limits, such as Limits(max_turns=10); got {type(limits).__name__}.")
