"""The user's text, read again for display, so that a run need not hold every file."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path

from cvlint.errors import SourceError
from cvlint.source.document import Document
from cvlint.source.reading import decode_document, read_document
from cvlint.source.span import Position, Span


class SourceTexts:
    def __init__(self) -> None:
        # What came from standard input.
        self.unsaved: dict[Path, bytes] = {}
        self.document = lru_cache(maxsize=8)(self._read)

    def line(self, span: Span) -> str:
        """The row on which a span starts, or "" if the file has since become shorter."""
        try:
            return self.document(span.path).lines(span.cell)[span.start.row - 1]
        except LookupError:
            return ""

    def in_file(self, span: Span) -> tuple[Position, Position]:
        """The start and end in the saved file. In a notebook, only the rows mean anything."""
        from cvlint.source.notebook.layout import file_line

        if span.cell is None:
            return span.start, span.end
        document = self.document(span.path)
        first, last = (file_line(document, span.cell, at.row) for at in (span.start, span.end))
        return Position(first, 1), Position(last, 1)

    def _read(self, path: Path) -> Document:
        try:
            if path in self.unsaved:
                return decode_document(path, self.unsaved[path])
            return read_document(path)
        except SourceError:
            return Document.script(path, "")
