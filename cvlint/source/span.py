"""Places in the user's text, and how that text is cut into lines."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from cvlint.patterns import Pattern

# A line as patches and notebook files cut it: only "\n" ends one, and stays on it.
WHOLE_LINE = Pattern(r"[^\n]*\n|[^\n]+")


class Position(NamedTuple):
    """Rows and columns count from 1; a column counts code points."""

    row: int
    column: int


class Span(NamedTuple):
    """A range with an exclusive end. `cell` counts all cells from 1, and is None in a script."""

    path: Path
    cell: int | None
    start: Position
    end: Position


class Edit(NamedTuple):
    """Replaces a span. The text ends its lines with "\\n", whatever the file uses."""

    span: Span
    text: str


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
