"""Reading a run folder."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from etapp_langgraph.errors import FileError
from etapp_langgraph.redaction import Redactor
from etapp_langgraph.runs.jsonl import decode, read_records, without_keys
from etapp_langgraph.schema.base import JsonDict
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.run import CaseCard, Manifest
from etapp_langgraph.schema.verdict import Verdict

MANIFEST = "run.json"
CASES = "cases.jsonl"
EPISODES = "episodes.jsonl"
VERDICTS = "verdicts.jsonl"
SUMMARY = "summary.json"
REPORT = "report.html"


@dataclass(frozen=True)
class Run:
    """A saved run. Episodes and verdicts are streamed from disk in the order that they finished.

    A case and trial has at most one episode, and at most one verdict from each judge.
    """

    path: Path
    manifest: Manifest

    @property
    def summary(self) -> JsonDict:
        """The contents of summary.json."""
        path = self.path / SUMMARY
        try:
            summary: JsonDict = json.loads(without_keys(path.read_bytes(), Redactor()))
        except (OSError, ValueError) as error:
            cause = "missing" if isinstance(error, FileNotFoundError) else "damaged"
            raise FileError(path, f"{cause}. `etapp report {self.path}` writes it again.") from None
        return summary

    @cached_property
    def cases(self) -> dict[str, CaseCard]:
        """Every case that the run planned, by id, whether or not it has an episode yet."""
        return {card.case_id: card for card in read_records(CaseCard, self.path / CASES)}

    def episodes(self) -> Iterator[Episode]:
        return read_records(Episode, self.path / EPISODES)

    def verdicts(self, judge: str | None = None) -> Iterator[Verdict]:
        """All verdicts, or those of one judge ("checks" for the checks)."""
        return (v for v in read_records(Verdict, self.path / VERDICTS) if judge in (None, v.judge))


def load_run(path: "str | Path | Run") -> Run:
    """Open a run folder."""
    folder = path.path if isinstance(path, Run) else Path(path)
    if not (folder / MANIFEST).is_file():
        cause = f"not a run folder: it has no {MANIFEST}" if folder.exists() else "no such run folder"
        raise FileError(folder, cause)
    manifest = decode(Manifest, (folder / MANIFEST).read_bytes(), folder / MANIFEST)
    return Run(folder, manifest.model_copy(update={"notes": tuple(map(Redactor().text, manifest.notes))}))
