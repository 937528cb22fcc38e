"""One document's section of the snapshot: what it asked, and whether the saved answers hold."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cvlint.data.cache import Question
from cvlint.data.snapshot.file import Answers, Snapshot, encode, section_name
from cvlint.data.snapshot.outcomes import Recalled, Unasked
from cvlint.data.view import DataFile

if TYPE_CHECKING:
    from cvlint.data.snapshot.saved import SavedAnswers

# Fields that may be None for the same data: they are not shown, or the snapshot is older.
_OPTIONAL_FIELDS = ("column", "labels", "name", "position", "is_numbered")


class SnapshotSection:
    def __init__(self, snapshot: Snapshot | None, root: Path, source: Path) -> None:
        self._root = root
        self._name = section_name(root, source) if snapshot is not None else None
        self._snapshot = snapshot if snapshot is not None and self._name else {}
        self._changed: set[DataFile] = set()
        self._recorded: dict[Question, tuple[DataFile, Recalled]] = {}
        self._failures: dict[DataFile, str | None] = {}
        # The first question about each file that the snapshot cannot answer.
        self.unasked: dict[DataFile, Unasked] = {}

    @cached_property
    def _saved(self) -> SavedAnswers:
        # Only now: a project without a snapshot needs none of its keys.
        from cvlint.data.snapshot.saved import SavedAnswers

        return SavedAnswers(self._snapshot, self._root, self._name)

    @property
    def has_released_entries(self) -> bool:
        return bool(self._snapshot) and self._saved.has_released_entries

    def knows(self, file: DataFile) -> bool:
        return bool(self._snapshot) and self._saved.knows(file)

    def saved_failure(self, file: DataFile) -> str | None:
        return self._saved.saved_failure(file) if self._snapshot else None

    def saved_answer(self, question: Question, file: DataFile) -> Recalled | None:
        return self._saved.saved_answer(question, file) if self._snapshot else None

    def recall(self, question: Question, file: DataFile) -> Recalled | None:
        """The answer, also from like features. Where there is none, `unasked` says why."""
        if self._name is None:
            return None
        found = self._saved.recall(question, file)
        if isinstance(found, Recalled):
            return found
        if file not in self.unasked or found.edited.value < self.unasked[file].edited.value:
            self.unasked[file] = found
        return None

    def record(self, question: Question, file: DataFile, value: object, spare: int | None) -> None:
        self._recorded[question] = file, Recalled(value, spare)

    def compare(self, question: Question, file: DataFile, measured: object) -> None:
        saved = self.recall(question, file)
        if self._name and not (saved and _agree(encode(saved.value), encode(measured))):
            self._changed.add(file)

    def note_file(self, file: DataFile) -> None:
        """Records that the file was found, also if nothing is asked about it."""
        self._failures.setdefault(file, None)

    def record_failure(self, file: DataFile, reason: str) -> None:
        self._failures[file] = reason

    def answers(self, spare_of: Callable[[Question], int | None]) -> Answers:
        """This document's section of a new snapshot."""
        return self._saved.new_section(self._failures, self._recorded, spare_of)

    def stale(self, usable: Mapping[DataFile, bool]) -> set[DataFile]:
        """The files whose saved answers are outdated or missing."""
        if self._name is None:
            return set()
        return {*self._changed, *self.unasked} | {
            file
            for file, is_usable in usable.items()
            if is_usable != (self.saved_failure(file) is None)
        }


def _agree(saved: Any, new: Any) -> bool:
    """A field that only one of two answers shows is no sign that the data changed."""
    if not (isinstance(saved, dict) and isinstance(new, dict)):
        return bool(saved == new)
    return all(
        value == new[field] or (field in _OPTIONAL_FIELDS and None in (value, new[field]))
        for field, value in saved.items()
    )
