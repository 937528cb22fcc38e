"""The keys of format 1, which hashed whole views, and knew each calculation only in outline.

They hash the class names and fields of the operations in `data/view.py` that have themselves as
their outline, so those must not change.
"""

from __future__ import annotations

from dataclasses import fields
from pathlib import Path

from cvlint.data.cache import Question
from cvlint.data.reading.locating import file_name, portable_path
from cvlint.data.view import DataFile, Filter, Operation, UnknownRows, View, digest_of, outline_of


class ReleasedKeys:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._digests: dict[Operation, str] = {}

    def of_file(self, file: DataFile) -> str:
        path = portable_path(file.path, self._root)
        return f"{file_name(file.path)} {digest_of(file.reader, path, file.options)}"

    def of_question(self, question: Question) -> str:
        views = tuple(view and self._of_view(view) for view in question.views)
        if question.measure == "entity" and views[0] is None:
            views = (views[1], views[1])
        return f"{question.measure} {digest_of(views, question.flags)}"

    def _of_view(self, view: View) -> str | None:
        digests: list[str] = []
        for operation in view.operations:
            if (outline := outline_of(operation)) is None:
                return None
            digests += map(self._of_operation, outline)
        return digest_of(self.of_file(view.file), tuple(digests))

    def _of_operation(self, operation: Operation) -> str:
        if operation not in self._digests:
            values = (getattr(operation, field.name) for field in fields(operation))
            plain = tuple(self._of_view(it) if isinstance(it, View) else it for it in values)
            is_unknown = isinstance(operation, Filter) and plain == (None,)
            name, plain = (
                (UnknownRows.__name__, ()) if is_unknown else (type(operation).__name__, plain)
            )
            self._digests[operation] = digest_of(name, plain)
        return self._digests[operation]
