"""Keeps a marimo or Quarto file valid around the edits that a fix makes to its cells."""

from __future__ import annotations

import ast
import builtins
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from cvlint.fix.editing.statements import LONG_ROW
from cvlint.fix.reading.syntax import known, require
from cvlint.source.document import Document
from cvlint.source.notebook.marimo import MarimoCell, marimo_cells, running_order
from cvlint.source.notebook.variables import parse_quietly, variables_of
from cvlint.source.parsing.lines import Line
from cvlint.source.span import Edit, Position, Span

_BUILTINS = frozenset(dir(builtins))


def supporting_edits(before: Document, after: Document) -> list[Edit]:
    """New parameters and returns for marimo's cells. Gives up on a result that would not run."""
    require(_outside_cells(before) == _outside_cells(after))
    if not before.is_marimo:
        return []
    require(parse_quietly(after.cells[0].text))
    old, new = _Wiring(before), _Wiring(after)
    require(len(old.cells) == len(new.cells) and new.faults <= old.faults)
    return [edit for index in range(len(old.cells)) for edit in _rewired(before, old, new, index)]


def _outside_cells(document: Document) -> list[str]:
    inside = {row for block in document.blocks or () for row in range(block.offset, block.end)}
    rows = enumerate(document.lines(None))
    return [text for row, text in rows if row not in inside and text.strip()]


class _Wiring:
    def __init__(self, document: Document) -> None:
        self.cells = marimo_cells(document.lines(None))
        self.variables = [known(variables_of(cell.block.text)) for cell in self.cells]
        self._owners = Counter(name for each in self.variables for name in each.shared)
        self._read = {name for each in self.variables for name in each.read}
        # The setup cell and top-level definitions make true globals, which no cell lists.
        self._passed = {
            name
            for cell, each in zip(self.cells, self.variables, strict=True)
            if cell.header
            for name in each.shared
        }

    def parameters(self, index: int) -> frozenset[str]:
        return self.variables[index].read & self._passed

    def returns(self, index: int) -> frozenset[str]:
        return self.variables[index].shared & self._read

    @cached_property
    def faults(self) -> set[tuple[str, object]]:
        """What marimo refuses, or what fails when it runs."""
        in_cycle = set(range(len(self.cells))).difference(running_order(self.cells))
        faults: set[tuple[str, object]] = {("cycle", index) for index in in_cycle}
        faults |= {("defined twice", name) for name, count in self._owners.items() if count > 1}
        for index, (cell, each) in enumerate(zip(self.cells, self.variables, strict=True)):
            missing = each.read - self._owners.keys() - _BUILTINS
            if not cell.header:
                missing |= (
                    each.read & self._owners.keys() if cell.is_setup else self.parameters(index)
                )
            faults |= {("out of reach", (index, name)) for name in missing}
        return faults


def _rewired(document: Document, old: _Wiring, new: _Wiring, index: int) -> Iterator[Edit]:
    cell = old.cells[index]
    if cell.header and old.parameters(index) != new.parameters(index):
        yield _replaced(document, cell.header, _header(cell.header, new.parameters(index)))
    if cell.header and (returns := _returned(cell, old, new, index)) is not None:
        footer = known(cell.footer)
        yield _replaced(document, footer, _footer(footer, returns))


def _returned(cell: MarimoCell, old: _Wiring, new: _Wiring, index: int) -> list[str] | None:
    """The names to return, or None if unchanged. Older marimo also returns unread names."""
    tree = parse_quietly(cell.footer.code) if cell.footer else None
    listed = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} if tree else set()
    before, after = old.returns(index), new.returns(index)
    undefined = old.variables[index].shared - new.variables[index].shared
    wanted = (listed - before - undefined) | (after - before) | (after & listed)
    return None if wanted == listed else sorted(wanted)


def _header(line: Line, names: frozenset[str]) -> str:
    function = known(parse_quietly(f"{line.code} pass")).body[0]
    function = known(
        function if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef) else None
    )
    annotated = {each.arg: ast.unparse(each) for each in function.args.args}
    start = f"{line.code.partition('(')[0]}("
    return _listing(line, start, [annotated.get(name, name) for name in sorted(names)], "):")


def _footer(line: Line, names: Sequence[str]) -> str:
    if len(names) == 1:
        return f"return ({names[0]},)"
    text = f"return {', '.join(names)}".rstrip()
    return text if len(line.indent + text) <= LONG_ROW else _listing(line, "return (", names, ")")


def _listing(line: Line, start: str, items: Sequence[str], end: str) -> str:
    text = f"{start}{', '.join(items)}{end}"
    if len(line.indent + text) <= LONG_ROW:
        return text
    return "\n".join([start, *(f"{line.indent}    {item}," for item in items), line.indent + end])


def _replaced(document: Document, line: Line, text: str) -> Edit:
    require("#" not in line.code)
    last = line.row + line.code.count("\n") - 1
    end = Position(last, len(document.lines(None)[last - 1]) + 1)
    return Edit(Span(document.path, None, Position(line.row, len(line.indent) + 1), end), text)
