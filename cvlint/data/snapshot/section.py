"""One document's section of the snapshot: what was saved, and what a new snapshot would hold.

Its keys are the same on every machine. They hash the class names and fields of the operations in
`data/view.py`, so renaming one of those would invalidate saved snapshots.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

from cvlint.data.cache import Question
from cvlint.data.reading.locating import file_name, with_slashes
from cvlint.data.snapshot.file import UNUSABLE, Answers, Snapshot, decode, encode, section_name
from cvlint.data.view import DataFile, View, digest_of

# Fields that are None where they may not be shown.
_REDACTED_FIELDS = ("column", "labels", "name")


class SnapshotSection:
    def __init__(self, snapshot: Snapshot | None, root: Path, source: Path) -> None:
        section = section_name(root, source) if snapshot is not None else None
        self._saved = None if snapshot is None or section is None else snapshot.get(section, {})
        self._changed: set[DataFile] = set()
        self.keys = SnapshotKeys(root)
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


def portable_path(path: str, root: Path) -> str:
    """The path as the code spells it, or from the root if the code built it from `__file__`."""
    local = Path(os.path.normpath(path))
    return local.relative_to(root).as_posix() if local.is_relative_to(root) else with_slashes(path)


class SnapshotKeys:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._digests: dict[object, str] = {}

    def of_file(self, file: DataFile) -> str:
        path = portable_path(file.path, self._root)
        return f"{file_name(file.path)} {digest_of(file.reader, path, file.options)}"

    def of_question(self, question: Question) -> str:
        return f"{question.measure} {digest_of(self._plain(question.views), question.flags)}"

    def _plain(self, part: object) -> object:
        if isinstance(part, tuple):
            return tuple(map(self._plain, part))
        if isinstance(part, View):
            return digest_of(self.of_file(part.file), self._plain(part.operations))
        if is_dataclass(part):
            if part not in self._digests:
                values = tuple(getattr(part, field.name) for field in fields(part))
                self._digests[part] = digest_of(type(part).__name__, self._plain(values))
            return self._digests[part]
        return part
