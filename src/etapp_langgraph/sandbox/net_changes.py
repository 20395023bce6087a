"""Combines a sequence of changes into their net effect."""

from collections.abc import Iterable

from etapp_langgraph.schema.episode import Change


def net_changes(changes: Iterable[Change]) -> list[Change]:
    """A row that was added and then removed does not appear, and neither does one that was changed and changed back."""
    net: list[Change] = []
    for change in changes:
        was = change.row if change.kind == "removed" else change.before
        earlier = next(
            (one for one in reversed(net) if (one.table, one.row) == (change.table, was) and one.kind != "removed"),
            None,
        )
        if earlier is None:
            net.append(change)
            continue
        net.remove(earlier)
        if change.kind == "removed":
            net += [Change(table=change.table, kind="removed", row=earlier.before)] if earlier.before else []
        elif change.row != earlier.before:
            net.append(earlier.model_copy(update={"row": change.row}))
    return net
