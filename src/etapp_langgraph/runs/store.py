"""Writes a run folder, and resumes one that was left unfinished."""

import contextlib
import json
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from etapp_langgraph.errors import FileError
from etapp_langgraph.redaction import Redactor
from etapp_langgraph.runs.jsonl import Appender, complete_lines, decode, encode, replace_file
from etapp_langgraph.runs.run import CASES, EPISODES, MANIFEST, REPORT, SUMMARY, VERDICTS, Run, load_run
from etapp_langgraph.schema.episode import Episode
from etapp_langgraph.schema.run import CaseCard, Manifest
from etapp_langgraph.schema.verdict import Verdict

Key = tuple[str, int]
Saved = TypeVar("Saved", Episode, Verdict)

_LOCK = ".lock"


class RunStore:
    """Writes one run folder, under a lock that keeps other processes out."""

    def __init__(self, path: Path, keys: Iterable[str] = ()) -> None:
        self.path, self._redactor = path, Redactor(keys)
        self.played: set[Key] = set()
        self.scored: dict[str, set[Key]] = {}
        self._appenders: dict[str, Appender] = {}

    @classmethod
    @contextlib.contextmanager
    def open(cls, path: Path, keys: Iterable[str] = ()) -> Iterator["RunStore"]:
        """Hold the folder's lock, which the operating system frees if the process is killed.

        `keys` are secrets to keep out of the files, beside those of the environment.
        """
        require_run_or_empty(path)
        existed = path.exists()
        with writing(path):
            path.mkdir(parents=True, exist_ok=True)
            lock = FileLock(path / _LOCK, timeout=0, thread_local=False)
            try:
                lock.acquire()
            except Timeout:
                raise FileError(path, "another process is writing this run. Wait, or use another --out.") from None
        store = cls(path, keys)
        try:
            yield store
        finally:
            try:
                with writing(path):
                    for appender in store._appenders.values():
                        appender.close()
            finally:
                if not existed and {file.name for file in path.iterdir()} == {_LOCK}:
                    shutil.rmtree(path, ignore_errors=True)
                lock.release()

    @property
    def saved(self) -> Run | None:
        return load_run(self.path) if (self.path / MANIFEST).exists() else None

    def discard(self) -> None:
        """Remove a run in which nothing finished, so that its folder is free for other settings."""
        for name in (SUMMARY, REPORT, VERDICTS, EPISODES, CASES, MANIFEST):
            (self.path / name).unlink(missing_ok=True)

    def write_manifest(self, manifest: Manifest) -> None:
        fields = manifest.model_dump(mode="json")
        # Verdicts refer to the judges and dimensions by name, so those stay as they are.
        hidden = self._redactor.data({name: fields[name] for name in ("settings", "notes", "adaptations")})
        hidden["judges"] = [self._redactor.data(judge) | {"name": judge["name"]} for judge in fields["judges"]]
        text = json.dumps(fields | hidden, indent=2, ensure_ascii=False)
        with writing(self.path):
            replace_file(self.path / MANIFEST, [text.encode(), b"\n"])

    def write_cases(self, cards: Iterable[CaseCard]) -> None:
        with writing(self.path):
            replace_file(self.path / CASES, (encode(card, self._redactor) for card in cards))

    def take_stock(self, *, retry_errors: bool, judges: Collection[str], afresh: Collection[str] = ()) -> None:
        """Record which episodes and verdicts are done, and delete those to be retried.

        These are failed episodes if `retry_errors` is set, the unscored verdicts of `judges`, and every verdict of the
        judges in `afresh`.
        """

        def keep_episode(episode: Episode) -> bool:
            key = (episode.case_id, episode.trial)
            if episode.error is not None:
                return not retry_errors
            new = key not in self.played
            self.played.add(key)
            return new

        def keep_verdict(verdict: Verdict) -> bool:
            key, scored = (verdict.case_id, verdict.trial), self.scored.setdefault(verdict.judge, set())
            failed = verdict.scores is None and verdict.judge in judges
            if failed or verdict.judge in afresh or key in scored or key not in self.played:
                return False
            scored.add(key)
            return True

        with writing(self.path):
            self._filter_file(EPISODES, Episode, keep_episode)
            self._filter_file(VERDICTS, Verdict, keep_verdict)
            self._appenders = {name: Appender(self.path / name) for name in (EPISODES, VERDICTS)}

    def drop_verdicts(self, judge: str) -> None:
        with writing(self.path):
            self._filter_file(VERDICTS, Verdict, lambda verdict: verdict.judge != judge)

    def withdraw_results(self) -> None:
        """Remove the summary and report, so that a crash cannot leave them describing other data."""
        for name in (SUMMARY, REPORT):
            (self.path / name).unlink(missing_ok=True)

    def add(self, record: Episode | Verdict) -> None:
        name, failure = (EPISODES, "error") if isinstance(record, Episode) else (VERDICTS, "unscored")
        if message := getattr(record, failure):
            record = record.model_copy(update={failure: self._redactor.message(message)})
        with writing(self.path):
            self._appenders[name].append(record, self._redactor)

    def _filter_file(self, name: str, kind: type[Saved], keep: Callable[[Saved], bool]) -> None:
        path = self.path / name
        dropped = {number for number, line in complete_lines(path) if not keep(decode(kind, line, path, number))}
        if dropped:
            replace_file(path, (line for number, line in complete_lines(path) if number not in dropped))


@contextlib.contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"cannot write here ({error.strerror or error})."
        if (folder / EPISODES).exists():
            cause += " Finished episodes are kept: mend that, then run the same command again."
        raise FileError(folder, cause) from error


def require_run_or_empty(path: Path) -> None:
    if path.exists() and not path.is_dir():
        raise FileError(path, "this is a file, and a run needs a folder.")
    if not (path / MANIFEST).exists():
        taken = [name for name in (CASES, EPISODES, VERDICTS, SUMMARY, REPORT) if (path / name).exists()]
        if taken:
            raise FileError(path, f"not a run folder (no {MANIFEST}), and a run would overwrite its {taken[0]}.")
