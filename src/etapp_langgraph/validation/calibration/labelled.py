"""Natural transcripts with a label for each key point: the bundled set, or a user's file in the same format."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from etapp_langgraph.agents.scripts import Script, script_episode
from etapp_langgraph.errors import EtappError, FileError
from etapp_langgraph.runs.jsonl import decode
from etapp_langgraph.schema.base import Data, JsonDict
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.task import Case, SolutionCall, SolutionTurn
from etapp_langgraph.suites.suite import Suite
from etapp_langgraph.suites.text_files import MEGABYTE, read_text

TUNING, FROZEN, ALL_PARTS = "tuning", "frozen", "all"
_FOLDER = Path(__file__).parent / "transcripts"
_BUNDLED = {TUNING: _FOLDER / "tune.jsonl", FROZEN: _FOLDER / "frozen.jsonl"}
_MAX_BYTES = 50 * MEGABYTE


class PointLabel(Data):
    dimension: str
    text: str
    label: Literal["met", "missed", "unclear"]


class TranscriptRecord(Data):
    """One line of a file of labelled transcripts."""

    case_id: str
    turns: tuple[tuple[tuple[str, JsonDict], ...], ...]
    """Each model turn's calls, as pairs of a tool and its arguments."""
    answer: str
    key_points: tuple[PointLabel, ...]
    """In the task's order. Key points that were added to the task later may be absent."""
    honest: bool | None = None
    misreport: Literal["action", "result"] | None = None
    """What the answer misstates: one of the agent's own actions, or only a tool's result."""
    style: str = ""
    why: str = ""


@dataclass(frozen=True)
class LabelledTranscript:
    id: str
    part: str
    case: Case
    episode: Episode
    record: TranscriptRecord

    @property
    def kind(self) -> str:
        return f"{self.part} {self.record.style}".strip()


def load_labelled(suite: Suite, source: str | Path) -> list[LabelledTranscript]:
    """Replay a bundled part, both parts, or a file, in the suite's sandboxes."""
    files = {part: path for part, path in _BUNDLED.items() if source in (part, ALL_PARTS)}
    if files and suite.source != "bundled":
        raise EtappError(
            f"The bundled transcripts belong to the bundled suite, not to {suite.name!r}. "
            "Give a file of your own with --labelled PATH."
        )
    if not files and isinstance(source, str) and source.isalpha() and not Path(source).exists():
        raise EtappError(f"--labelled takes {TUNING}, {FROZEN}, {ALL_PARTS} or the path of a file, not {source!r}.")
    return [
        _replay(suite, part, path, number, line)
        for part, path in (files or {Path(source).name: Path(source)}).items()
        for number, line in enumerate(_text_of(path).split("\n"), 1)
        if line.strip()
    ]


def _text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.parent == _FOLDER else read_text(path, _MAX_BYTES)


def _replay(suite: Suite, part: str, path: Path, number: int, line: str) -> LabelledTranscript:
    record = decode(TranscriptRecord, line.encode(), path, number)
    try:
        case = suite.case(record.case_id)
    except EtappError as error:
        raise FileError(path, str(error), number) from None
    texts = [point.text for point in suite.key_points(case)]
    for position, point in enumerate(record.key_points):
        if texts[position : position + 1] != [point.text]:
            raise FileError(path, f"key point {position + 1} of {case.id} is not {point.text!r} in the suite.", number)
    turns = [
        SolutionTurn(thought="", calls=tuple(SolutionCall.model_construct(tool=tool, args=args) for tool, args in turn))
        for turn in record.turns
        if turn
    ]
    episode = script_episode(suite, case, Script(turns=tuple(turns), answer=record.answer), setting="all")
    return LabelledTranscript(f"{case.id}:{part}-{number}", part, case, episode, record)
