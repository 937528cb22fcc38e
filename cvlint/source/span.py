"""Places in the user's text."""

from pathlib import Path
from typing import NamedTuple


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
