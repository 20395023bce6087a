"""A marked key point as plain text."""

from etapp_langgraph.schema.verdict import Mark

_LABELS = ("missed", "partly met", "met")


def describe_mark(mark: Mark) -> str:
    grounds = " ".join(f"{mark.reason} {mark.evidence}".split())
    return f"{_LABELS[mark.mark]} ({mark.dimension}): {mark.text}\n    {grounds}"
