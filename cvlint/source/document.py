"""A script or a notebook: the text of its code cells, and its chunks.

A chunk is one top-level statement in its place: the unit of parsing, positions and syntax errors.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from os.path import abspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, TypeVarTuple

from cvlint.patterns import Pattern
from cvlint.source.notebook.blocks import Block
from cvlint.source.span import Edit, Position, Span, with_line_feeds

if TYPE_CHECKING:
    from cvlint.source.parsing.lines import Statement
    from cvlint.source.parsing.parse import Parse

# Not `str.splitlines`, which also cuts at form feeds and U+2028 where Python does not.
_LINE_END = Pattern(r"\r\n?|\n")
_MARIMO_APP = Pattern(r"[\r\n]app\s*=\s*\w+\.App\(")
_MARIMO_IMPORT = Pattern(r"(?:\A|[\r\n])import marimo\b")

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


class Cell(NamedTuple):
    """A code cell, or a whole script. The text keeps the line ends that it was saved with."""

    number: int | None
    text: str
    execution_count: int | None = None
    outputs: tuple[str, ...] = ()


class StoredBytes(NamedTuple):
    """The bytes that a document was decoded from."""

    checksum: int
    # Kept only when there is no file to read again, since a notebook's images can be huge.
    data: bytes | None


class Document:
    """Immutable: an edit makes a new document."""

    def __init__(
        self,
        path: Path,
        cells: Iterable[Cell],
        is_notebook: bool,
        stored: StoredBytes | None = None,
    ) -> None:
        whole = abspath(path)
        # A run keeps the paths of all its files, so one that is normal already is not copied.
        self.path = path if isinstance(path, Path) and str(path) == whole else Path(whole)
        self.cells = tuple(cells)
        self.is_notebook = is_notebook
        self.stored = stored
        self._cells_by_number = {cell.number: cell for cell in self.cells}
        self._lines: dict[int | None, list[str]] = {}
        self._chunks: Sequence[Chunk] | None = None
        self._remembered: dict[Hashable, Any] = {}

    @classmethod
    def script(cls, path: Path, text: str) -> Document:
        return cls(path, [Cell(None, text)], is_notebook=False)

    @classmethod
    def notebook(cls, path: Path, cells: Iterable[Cell]) -> Document:
        return cls(path, cells, is_notebook=True)

    def __reduce__(self) -> tuple[object, ...]:
        # Syntax trees are not pickled.
        return Document, (self.path, self.cells, self.is_notebook, self.stored)

    @property
    def top(self) -> Span:
        """Where something that concerns the whole document is shown."""
        return Span(self.path, self.cells[0].number, Position(1, 1), Position(1, 1))

    @property
    def is_marimo(self) -> bool:
        return not (self.is_notebook or is_quarto(self.path)) and self.once(_is_marimo, self)

    @property
    def is_script(self) -> bool:
        """Whether it is no notebook of any kind."""
        return not self.is_notebook and self.blocks is None

    @property
    def blocks(self) -> Sequence[Block] | None:
        """For a marimo or Quarto file, which is one `Cell`: its code, in the order that it runs."""
        return None if self.is_notebook else self.once(_blocks_of, self)

    # Not `cached_property`: on Python 3.11 its lock could deadlock with `on_large_stack`.
    @property
    def chunks(self) -> Sequence[Chunk]:
        if self._chunks is None:
            # Only now: it brings in libcst.
            from cvlint.source.parsing.parse import parse_cells

            if self.blocks is None:
                parts = [(cell, Block(0, cell.text), cell.number or 0) for cell in self.cells]
            else:
                running = (block for block in self.blocks if block.runs)
                parts = [(self.cells[0], block, rank) for rank, block in enumerate(running)]
            parsed = parse_cells([block.text for _, block, _ in parts], not self.is_script)
            self._chunks = [
                Chunk(self, cell, statement, parse, block, rank)
                for (cell, block, rank), statements in zip(parts, parsed, strict=True)
                for statement, parse in statements
            ]
        return self._chunks

    def take_over(self, earlier: Document, count: int) -> bool:
        """Makes the first chunks of an earlier version its own, if they are the same code.

        What refers to those chunks then lies in this document, and `earlier` must be dropped.
        """
        if self._chunks is not None or self.is_script != earlier.is_script:
            return False
        chunks, kept = list(self.chunks), earlier.chunks[:count]
        if len(chunks) < count or not all(map(Chunk.runs_like, kept, chunks)):
            return False
        for old, new in zip(kept, chunks, strict=False):
            old.move_to(new)
        self._chunks = [*kept, *chunks[count:]]
        return True

    def once(self, function: Callable[[*Ts], T], *arguments: *Ts) -> T:
        """A pure function's result, kept for as long as the document lives and no longer."""
        key = (function, arguments)
        if key not in self._remembered:
            self._remembered[key] = function(*arguments)
        result: T = self._remembered[key]
        return result

    def cell(self, number: int | None) -> Cell:
        return self._cells_by_number[number]

    def lines(self, cell: int | None) -> Sequence[str]:
        """A cell's rows without their line ends. After a final line end comes an empty row."""
        if cell not in self._lines:
            self._lines[cell] = with_line_feeds(self.cell(cell).text).split("\n")
        return self._lines[cell]

    def text(self, span: Span) -> str:
        """The user's text, with "\\n" for line ends so that it can go into an `Edit`."""
        rows = list(self.lines(span.cell)[span.start.row - 1 : span.end.row])
        if not rows:
            return ""
        if len(rows) == span.end.row - span.start.row + 1:
            rows[-1] = rows[-1][: span.end.column - 1]
        rows[0] = rows[0][span.start.column - 1 :]
        return "\n".join(rows)

    def edited(self, edits: Iterable[Edit]) -> Document:
        """Insertions at one place keep their order. Edits that overlap raise `ValueError`."""
        by_cell: dict[int | None, list[Edit]] = {}
        for edit in edits:
            if edit.span.path != self.path or edit.span.cell not in self._cells_by_number:
                raise ValueError(f"{edit.span} is not in {self.path}")
            by_cell.setdefault(edit.span.cell, []).append(edit)
        cells = [
            cell._replace(text=self._spliced(cell.text, by_cell[cell.number]))
            if cell.number in by_cell
            else cell
            for cell in self.cells
        ]
        return Document(self.path, cells, self.is_notebook, self.stored)

    def _spliced(self, text: str, edits: list[Edit]) -> str:
        starts, ends = self.once(_row_bounds, text)

        def offset(position: Position) -> int:
            if position.row > len(starts):
                return len(text)
            return min(starts[position.row - 1] + position.column - 1, ends[position.row - 1])

        pieces = []
        done = 0
        for span, new in sorted(edits, key=lambda edit: (edit.span.start, edit.span.end)):
            start = offset(span.start)
            if start < done:
                raise ValueError(f"edits overlap at {span}")
            # New rows end as the row that they are put in does.
            row = min(span.start.row, len(starts) - 1)
            line_end = text[ends[row - 1] : starts[row]] if row else "\n"
            pieces += [text[done:start], with_line_feeds(new).replace("\n", line_end)]
            done = offset(span.end)
        return "".join([*pieces, text[done:]])


def is_quarto(path: Path) -> bool:
    return path.suffix.lower() == ".qmd"


def _is_marimo(document: Document) -> bool:
    text = document.cells[0].text
    return "marimo" in text and bool(_MARIMO_IMPORT.search(text) and _MARIMO_APP.search(text))


def _blocks_of(document: Document) -> Sequence[Block] | None:
    if is_quarto(document.path):
        from cvlint.source.notebook.quarto import quarto_blocks

        return list(quarto_blocks(document.lines(None)))
    if document.is_marimo:
        from cvlint.source.notebook.marimo import marimo_blocks
        from cvlint.source.stack import on_large_stack

        return on_large_stack(lambda: list(marimo_blocks(document.lines(None))))
    return None


def _row_bounds(text: str) -> tuple[list[int], list[int]]:
    """The offsets at which the rows start, and those at which they end."""
    line_ends = [found.span() for found in _LINE_END.finditer(text)]
    return [0, *(after for _, after in line_ends)], [*(at for at, _ in line_ends), len(text)]


class ChunkError(NamedTuple):
    span: Span
    message: str


class Chunk:
    """Equal statements share their nodes, so a node means something only with its chunk."""

    __slots__ = ("_block", "_statement", "cell", "document", "names", "parse", "rank", "statements")

    def __init__(
        self,
        document: Document,
        cell: Cell,
        statement: Statement,
        parse: Parse,
        block: Block,
        rank: int,
    ) -> None:
        self.document = document
        self.cell = cell
        self.parse = parse
        self.statements = parse.statements
        # The identifiers of a chunk that is too broken to have statements.
        self.names = parse.names
        # Sorts the cells in the order in which they run.
        self.rank = rank
        self._statement = statement
        self._block = block

    @property
    def row(self) -> int:
        """Where it starts in its cell."""
        return self._block.offset + self._statement.row

    @property
    def error(self) -> ChunkError | None:
        problem = self.parse.problem
        return problem and ChunkError(self.span(problem.start, problem.end), problem.message)

    @property
    def displays(self) -> bool:
        """Whether it ends a cell without a semicolon, so that a last expression is shown."""
        return self._block.displays and self._statement.ends_cell and self.parse.lacks_semicolon

    @property
    def is_verbatim(self) -> bool:
        """Whether the parsed code is the user's text: no magic, prompt, margin or repair."""
        rows = self.parse.code.split("\n")[:-1]
        first = self.row - 1
        written = self.document.lines(self.cell.number)[first : first + len(rows)]
        if self._block.offset and written:
            # A block's indentation belongs to the file around it.
            margin = written[0].removesuffix(written[0].lstrip(" \t"))
            written = [row.removeprefix(margin) for row in written]
        return rows == written

    def runs_like(self, other: Chunk) -> bool:
        return self.parse is other.parse and self.displays == other.displays

    def move_to(self, place: Chunk) -> None:
        self.document, self.cell, self.rank = place.document, place.cell, place.rank
        self._statement, self._block = place._statement, place._block

    def span(self, start: Position, end: Position) -> Span:
        """Where a range of the parsed code is in the user's text."""
        return Span(self.document.path, self.cell.number, self._place(start), self._place(end))

    def _place(self, position: Position) -> Position:
        lines = self.document.lines(self.cell.number)
        row = self.row + position.row - 1
        if row > len(lines):
            return Position(len(lines), len(lines[-1]) + 1)
        column = position.column + self._statement.margins.get(row - self._block.offset, 0)
        # The replacement for a magic or a broken line can be longer than the original.
        return Position(row, min(column, len(lines[row - 1]) + 1))
