"""One document's section of the snapshot: what was saved, and what a new snapshot would hold."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cvlint.evidence.cache import Question
from cvlint.evidence.keys import Keys
from cvlint.evidence.snapshot import UNUSABLE, Answers, Snapshot, decode, encode, section_name
from cvlint.evidence.view import DataFile

# Fields that are None where they may not be shown.
_REDACTED_FIELDS = ("column", "labels", "name")


class Ledger:
    def __init__(self, snapshot: Snapshot | None, root: Path, source: Path) -> None:
        section = section_name(root, source) if snapshot is not None else None
        self._saved = None if snapshot is None or section is None else snapshot.get(section, {})
        self._changed: set[DataFile] = set()
        self.keys = Keys(root)
        self.answers: Answers = {}

    def knows(self, file: DataFile) -> bool:
        return self.keys.of_file(file) in (self._saved or ())

    def saved_failure(self, file: DataFile) -> str | None:
        return self._saved_about(file).get(UNUSABLE)

    def has_answer(self, question: Question, file: DataFile) -> bool:
        saved = self._saved_about(file)
        return bool(saved) and self.keys.of_question(question) in saved

    def recall(self, question: Question, file: DataFile) -> object:
        key = self.keys.of_question(question)
        return decode(key, self._saved_about(file)[key])

    def record(self, question: Question, file: DataFile, value: object) -> None:
        key = self.keys.of_question(question)
        encoded = self.entry(file)[key] = encode(value)
        if not _agree(self._saved_about(file).get(key, ...), encoded):
            self._changed.add(file)

    def record_failure(self, file: DataFile, reason: str) -> None:
        self.entry(file)[UNUSABLE] = reason

    def entry(self, file: DataFile) -> dict[str, Any]:
        """The file's entry in a new snapshot. An empty one records that the file was found."""
        return self.answers.setdefault(self.keys.of_file(file), {})

    def stale(self, usable: Mapping[DataFile, bool]) -> set[DataFile]:
        """The files whose saved answers are outdated or missing."""
        if self._saved is None:
            return set()
        return self._changed | {
            file
            for file, is_usable in usable.items()
            if is_usable != (self.saved_failure(file) is None)
        }

    def _saved_about(self, file: DataFile) -> Mapping[str, Any]:
        return (self._saved or {}).get(self.keys.of_file(file), {})


def _agree(saved: Any, new: Any) -> bool:
    """A field that only one of two answers shows is no sign that the data changed."""
    if not (isinstance(saved, dict) and isinstance(new, dict)):
        return bool(saved == new)
    return all(
        value == new[field] or (field in _REDACTED_FIELDS and None in (value, new[field]))
        for field, value in saved.items()
    )
