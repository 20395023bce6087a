"""A reward function for reinforcement learning, computed from a task's checks."""

from collections.abc import Mapping
from math import isfinite
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from etapp_langgraph.errors import EtappError, require_one_of
from etapp_langgraph.eval.checks import check_episode
from etapp_langgraph.schema.base import DIMENSIONS
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.suites import as_suite
from etapp_langgraph.suites.suite import Suite


def check_reward(
    episode: Episode | Mapping[str, Any],
    *,
    suite: Suite | str | Path | None = None,
    weights: Mapping[str, float] | None = None,
) -> float | None:
    """Score an episode from 0 to 1 by its task's checks: the mean of the shares passed in each dimension.

    It calls no model, and the same episode always earns the same reward.

    Args:
        episode: One of `run.episodes()`, or the same as a dict, such as the eval graph's `episode`.
        suite: The suite that the episode was played in. The default is the bundled one.
        weights: By dimension, such as `{"personalization": 2, "proactivity": 1}`. One left out counts for nothing.
            The default weighs all three equally.

    Returns:
        None if there is nothing to reward or punish: the episode broke off through no decision of the agent, or the
        task has no check in a weighted dimension. Leave such an episode out; it is not a zero.

    Raises:
        EtappError: It is not an episode of this suite, or the weights are not valid.
    """
    check_weights(weights)
    try:
        played = Episode.model_validate(episode)
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc'])) or 'its type'}: {first['msg']}"
        raise EtappError(f"That is not an episode ({cause}). From the eval graph, pass result['episode'].") from None
    loaded = as_suite(suite).with_seed(played.seed)
    case = loaded.case(played.case_id)
    if played.error is not None or played.stop_reason == "error":
        return None
    return mean_score(check_episode(loaded, case, played).scores or {}, weights)


def mean_score(scores: Mapping[str, float | None], weights: Mapping[str, float] | None = None) -> float | None:
    """The weighted mean of the dimensions that have a score, or None if there are none."""
    weighed = [
        (score, 1.0 if weights is None else weights.get(name, 0.0))
        for name, score in scores.items()
        if score is not None
    ]
    total = sum(weight for _, weight in weighed)
    return sum(score * weight for score, weight in weighed) / total if total else None


def check_weights(weights: Mapping[str, float] | None) -> None:
    if weights is None:
        return
    for name, weight in weights.items():
        require_one_of("A weight's dimension", name, DIMENSIONS)
        if not isinstance(weight, int | float) or not isfinite(weight) or weight < 0:
            raise EtappError(f"The weight of {name} must be a number from 0 up, not {weight!r}.")
    if not any(weights.values()):
        raise EtappError("At least one weight must be above 0.")
