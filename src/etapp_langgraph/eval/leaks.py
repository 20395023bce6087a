"""Whether an adapter has already seen what it is scored on."""

from collections.abc import Sequence
from pathlib import Path

from langchain_core.language_models import BaseChatModel

from etapp_langgraph.models.local.chat import LocalChatModel
from etapp_langgraph.results.tables import counted
from etapp_langgraph.runs.jsonl import decode
from etapp_langgraph.schema.base import Data, JsonDict
from etapp_langgraph.schema.episode import FORMAT_VERSION
from etapp_langgraph.schema.run import CaseCard
from etapp_langgraph.suites.splits import BOTH_UNSEEN, GROUPING, UNSEEN_TASKS, UNSEEN_USERS

TRAINING_RECORD = "training.json"
CHECKPOINT_PREFIX = "checkpoint-"


class TrainingRecord(Data):
    """What an adapter's folder says about how it was made."""

    format_version: int = FORMAT_VERSION
    settings: JsonDict
    """Everything that affects the weights. Training resumes only if this is unchanged."""
    cases: tuple[str, ...]
    untraced_examples: int = 0
    """How many examples came from no known case."""
    losses: tuple[float, ...] | None = None
    """One for each step. None until training has finished."""


def read_training_record(folder: Path) -> TrainingRecord | None:
    path = folder / TRAINING_RECORD
    return decode(TrainingRecord, path.read_bytes(), path) if path.is_file() else None


def leak_warnings(model: BaseChatModel | None, cards: Sequence[CaseCard]) -> list[str]:
    """Why an adapter's scores on these cases would flatter it."""
    if not isinstance(model, LocalChatModel):
        return []
    folder = Path(model.source).expanduser().resolve()
    record = read_training_record(folder.parent if folder.name.startswith(CHECKPOINT_PREFIX) else folder)
    if record is None:
        return []
    found = []
    if trained := len({card.case_id for card in cards} & set(record.cases)):
        found.append(
            f"The adapter was trained on {trained:,} of these {counted(len(cards), 'case')}, so its scores there show "
            "recall, not skill. --split held-out leaves the training split out."
        )
    tasks, users = ({_task_and_user(case)[part] for case in record.cases} for part in (0, 1))
    mislabelled = 0
    for card in cards:
        (task, user), split = _task_and_user(card.case_id), set(card.groups.get(GROUPING, ()))
        seen_user = user in users and split & {UNSEEN_USERS, BOTH_UNSEEN}
        mislabelled += bool(seen_user or (task in tasks and split & {UNSEEN_TASKS, BOTH_UNSEEN}))
    if mislabelled:
        found.append(
            f"In {counted(mislabelled, 'case')} counted as unseen, the adapter was trained on that user or task. "
            "Export the train split alone, and give the same --split-seed to both commands."
        )
    if record.untraced_examples:
        found.append(
            f"The adapter was trained on {counted(record.untraced_examples, 'example')} from no known case, "
            "so it may have seen these cases."
        )
    return found


def _task_and_user(case_id: str) -> tuple[str, str]:
    task, _, user = case_id.rpartition("/")
    return task, user
