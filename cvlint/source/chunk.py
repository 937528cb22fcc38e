"""One top-level statement and its position: the unit of parsing, positions and syntax errors."""

from typing import NamedTuple

import libcst as cst

from cvlint.source.document import Cell, Document
from cvlint.source.parse_cache import ParseCache
from cvlint.source.parsing import Parse
from cvlint.source.span import Position, Span
from cvlint.source.stack import on_large_stack
from cvlint.source.statements import Statement, split_statements

# About 5,000 lines. Imported modules need no room here, since `Modules` keeps their documents.
_cache = ParseCache(capacity=200_000)
# The statements of the latest notebook's cells, by text: an edit changes only one of them.
_split_cells: dict[str, list[Statement]] = {}


class ChunkError(NamedTuple):
    span: Span
    message: str


class Chunk:
    """Equal statements share their nodes, so a node means something only with its chunk."""

    __slots__ = ("_statement", "cell", "document", "names", "parse", "statements")

    def __init__(self, document: Document, cell: Cell, statement: Statement, parse: Parse) -> None:
        self.document = document
        self.cell = cell
        self.parse = parse
        self.statements = parse.statements
        # The identifiers of a chunk that is too broken to have statements.
        self.names = parse.names
        self._statement = statement

    @property
    def error(self) -> ChunkError | None:
        problem = self.parse.problem
        return problem and ChunkError(self.span(problem.start, problem.end), problem.message)

    @property
    def displays(self) -> bool:
        """Whether it ends a cell without a semicolon, so that a last expression is shown."""
        if not self._statement.ends_cell or not self.statements:
            return False
        line = self.statements[-1]
        return not (
            isinstance(line, cst.SimpleStatementLine)
            and isinstance(line.body[-1].semicolon, cst.Semicolon)
        )

    @property
    def is_verbatim(self) -> bool:
        """Whether the parsed code is the user's text: no magic, prompt, margin or repair."""
        rows = self.parse.code.split("\n")[:-1]
        first = self._statement.row - 1
        return rows == self.document.lines(self.cell.number)[first : first + len(rows)]

    def span(self, start: Position, end: Position) -> Span:
        """Where a range of the parsed code is in the user's text."""
        return Span(self.document.path, self.cell.number, self._place(start), self._place(end))

    def _place(self, position: Position) -> Position:
        lines = self.document.lines(self.cell.number)
        row = position.row + self._statement.row - 1
        if row > len(lines):
            return Position(len(lines), len(lines[-1]) + 1)
        column = position.column + self._statement.margins.get(row, 0)
        # The replacement for a magic or a broken line can be longer than the original.
        return Position(row, min(column, len(lines[row - 1]) + 1))


def chunks_of(document: Document) -> list[Chunk]:
    # This also lets only one thread at a time use the caches.
    return on_large_stack(lambda: _chunks_of(document))


def keep_few_parses() -> None:
    """Shrinks the parse cache for a batch, whose files share little but their imports."""
    _cache.capacity = 20_000


def _chunks_of(document: Document) -> list[Chunk]:
    known = _split_cells if document.is_notebook else {}
    split = {
        cell.text: known.get(cell.text) or list(split_statements(cell.text, document.is_notebook))
        for cell in document.cells
    }
    known.clear()
    known.update(split)
    placed = [(cell, statement) for cell in document.cells for statement in split[cell.text]]
    parses = _cache.parse_all([statement.code for _, statement in placed])
    return [Chunk(document, *place, parse) for place, parse in zip(placed, parses, strict=True)]
