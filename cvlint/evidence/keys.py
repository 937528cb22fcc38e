"""Snapshot keys for files and questions: the same on every machine, and free of data values."""

from __future__ import annotations

import os
from dataclasses import fields, is_dataclass
from pathlib import Path

from cvlint.evidence.cache import Question
from cvlint.evidence.locating import file_name, with_slashes
from cvlint.evidence.view import DataFile, View, digest_of


def portable_path(path: str, root: Path) -> str:
    """The path as the code spells it, or from the root if the code built it from `__file__`."""
    local = Path(os.path.normpath(path))
    return local.relative_to(root).as_posix() if local.is_relative_to(root) else with_slashes(path)


class Keys:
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
