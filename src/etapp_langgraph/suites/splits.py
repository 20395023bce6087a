"""Which cases are for training, and which are held out: by persona, by task, or by both."""

from collections import Counter
from collections.abc import Sequence

from etapp_langgraph.errors import require_one_of
from etapp_langgraph.schema.seeded import shuffled
from etapp_langgraph.suites.suite import Suite

SPLITS = TRAIN, IN_DOMAIN, UNSEEN_USERS, UNSEEN_TASKS, BOTH_UNSEEN = (
    "train",
    "in-domain",
    "unseen-users",
    "unseen-tasks",
    "both-unseen",
)
GROUPING = "split"
"""Where a case card and a summary keep the split, among their `groups`."""

_NAMES = {**{name: (name,) for name in SPLITS}, "held-out": SPLITS[1:], "all": SPLITS}

# One in this many is held out: of the personas, of the tasks, and of the remaining personas in each remaining task.
_PERSONAS, _TASKS, _CASES = 4, 5, 6


def split_names(names: Sequence[str] | str) -> list[str]:
    """The splits that these names stand for, in their fixed order."""
    chosen: set[str] = set()
    for name in [names] if isinstance(names, str) else names:
        require_one_of("A split", name, _NAMES)
        chosen.update(_NAMES[name])
    return [name for name in SPLITS if name in chosen]


def assign_splits(suite: Suite, seed: int = 0) -> dict[str, str]:
    """Each case's split, by its id. It depends on the seed, the personas' names and the tasks' ids alone."""
    new_users, users = _hold_out(shuffled((persona.name for persona in suite.personas), f"{seed}:persona"), _PERSONAS)
    new_tasks, tasks = _hold_out(shuffled((task.id for task in suite.tasks), f"{seed}:task"), _TASKS)
    in_domain: set[tuple[str, str]] = set()
    times_held: Counter[str] = Counter()
    # With a single task, a user whose one case was held out would never be seen in training.
    for task in tasks if len(tasks) > 1 else ():
        least_held_first = sorted(shuffled(users, f"{seed}:case:{task}"), key=lambda user: times_held[user])
        held, _ = _hold_out(least_held_first, _CASES)
        times_held.update(held)
        in_domain.update((task, user) for user in held)

    def split_of(task: str, user: str) -> str:
        if task in new_tasks:
            return BOTH_UNSEEN if user in new_users else UNSEEN_TASKS
        if user in new_users:
            return UNSEEN_USERS
        return IN_DOMAIN if (task, user) in in_domain else TRAIN

    return {case.id: split_of(case.task.id, case.persona.name) for case in suite.cases}


def _hold_out(names: list[str], one_in: int) -> tuple[list[str], list[str]]:
    """Split names into those held out and the rest. At least one is held out, unless there is only one."""
    count = min(max(1, len(names) // one_in), len(names) - 1)
    return names[:count], names[count:]
