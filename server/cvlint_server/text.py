"""Text with LSP positions: zero-based, in UTF-16 units, with lines that end at CR or LF only.

pygls also ends a line at a form feed or U+2028, which would put later edits in the wrong place.
"""

from __future__ import annotations

import io
from dataclasses import dataclass, replace
from functools import cached_property

from lsprotocol import types

from cvlint import Position, Span

_UTF_16 = ("utf-16-le", "surrogatepass")


@dataclass(frozen=True, eq=False)
class ProtocolText:
    """One version of a script or a cell."""

    uri: str
    source: str
    version: int | None = None
    is_python: bool = True

    @cached_property
    def lines(self) -> list[str]:
        """Each line with its end. The last has none, and so may be empty."""
        lines = io.StringIO(self.source, newline="").readlines()
        return lines if lines and not lines[-1].endswith(("\r", "\n")) else [*lines, ""]

    @property
    def line_end(self) -> str:
        first = self.lines[0]
        return first[len(first.rstrip("\r\n")) :] or "\n"

    def changed(self, change: types.TextDocumentContentChangeEvent, version: int) -> ProtocolText:
        source = change.text
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = self._offset(change.range.start), self._offset(change.range.end)
            source = self.source[:start] + change.text + self.source[end:]
        return replace(self, source=source, version=version)

    def range_of(self, span: Span) -> types.Range:
        return types.Range(self.position_of(span.start), self.position_of(span.end))

    def position_of(self, position: Position) -> types.Position:
        if position.row > len(self.lines):
            position = Position(len(self.lines), len(self.lines[-1]) + 1)
        before = self._line(position.row - 1)[: position.column - 1]
        return types.Position(position.row - 1, len(before.encode(*_UTF_16)) // 2)

    def _offset(self, position: types.Position) -> int:
        if position.line >= len(self.lines):
            return len(self.source)
        before = self._line(position.line).encode(*_UTF_16)[: 2 * position.character]
        return sum(map(len, self.lines[: position.line])) + len(before.decode(*_UTF_16))

    def _line(self, index: int) -> str:
        return self.lines[index].rstrip("\r\n")


def meet(one: types.Range, other: types.Range) -> bool:
    """Touching counts, since a cursor at either end of a squiggle is on it."""
    return one.start <= other.end and other.start <= one.end
