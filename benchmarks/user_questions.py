"""How often the user with no model misunderstands an assistant's message: python benchmarks/user_questions.py [FILE]

A message counts as misunderstood if anything that it asks is missed, or if it draws an answer that it did not ask for.
"""

import sys
from pathlib import Path

import yaml

from etapp_langgraph.agents.user.understanding import UserState, understand
from etapp_langgraph.schema.task import Approval, HiddenFact

MESSAGES = Path(__file__).with_suffix(".yaml")


def misunderstood(path: Path = MESSAGES) -> tuple[int, list[str]]:
    """The number of messages, and a line for each that was misunderstood."""
    count, wrong = 0, []
    for given in yaml.safe_load(path.read_text(encoding="utf-8")):
        facts = {key: [HiddenFact(answer="", **fact) for fact in given.pop(key, ())] for key in ("hidden", "told")}
        approvals = {key: [Approval(**one) for one in given.pop(key, ())] for key in ("undecided", "refused")}
        labelled = given.pop("messages")
        state = UserState(**(given | facts | approvals))
        for label, messages in labelled.items():
            for message in messages:
                count += 1
                found = {one.name or one.kind for one in understand(message, state)}
                if (taken := " ".join(sorted(found - {"confirmation"} or found)) or "nothing") != label:
                    wrong.append(f"{message!r} is about {label}, and was taken for {taken}")
    return count, wrong


if __name__ == "__main__":
    total, lines = misunderstood(*map(Path, sys.argv[1:]))
    print(*lines, f"Misunderstood: {len(lines)} of {total} ({len(lines) / total:.1%})", sep="\n")
