"""Whether a ToolSpectrum agent follows the user's profile or the environment less well."""

import math

from etapp_langgraph.schema.base import JsonDict

_FACTORS = ("profile", "environment")


def weaker_factor(summary: JsonDict) -> str | None:
    """One sentence on the optional parameters that each factor decides. None for another benchmark."""
    if not (pooled := summary.get("spectrum", {}).get("optional_parameters", {}).get("all")):
        return None
    if unmeasured := [name for name in _FACTORS if not pooled[name]["gold"]]:
        return (
            "Profile and environment cannot be compared: no scored case has an optional parameter that the "
            f"{' or the '.join(unmeasured)} decides."
        )
    worse, better = sorted(_FACTORS, key=lambda name: pooled[name]["recall"])
    low, high = pooled[worse], pooled[better]
    shares = (
        f"the agent correctly set {low['recall']:.0%} of the optional parameters that the {worse} decides "
        f"and {high['recall']:.0%} of those that the {better} decides"
    )
    if not (low["recall_ci"] and high["recall_ci"]):
        return f"There are too few tasks to say whether profile or environment is the weaker: {shares}."
    # Newcombe's interval for a difference, from the two shares' own intervals, which are clustered by task.
    gap = high["recall"] - low["recall"]
    least = gap - math.hypot(high["recall"] - high["recall_ci"][0], low["recall_ci"][1] - low["recall"])
    most = gap + math.hypot(high["recall_ci"][1] - high["recall"], low["recall"] - low["recall_ci"][0])
    verdict = f"The {worse} is the weaker factor" if least > 0 else "Neither profile nor environment is clearly weaker"
    spread = f"95% interval {100 * least:z.0f} to {100 * most:z.0f}"
    return f"{verdict}: {shares}, a gap of {100 * gap:.0f} points ({spread})."
