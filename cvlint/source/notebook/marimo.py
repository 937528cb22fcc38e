"""The cells of a marimo notebook, and the order in which marimo runs them.

The file is cut by logical lines and not parsed whole, so a broken cell costs only itself.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from cvlint.patterns import Pattern
from cvlint.source.notebook.blocks import Block
from cvlint.source.notebook.variables import Variables, variables_of
from cvlint.source.parsing.lines import Line, python_lines

_DECORATOR = Pattern(r"@app\.(cell|function|class_definition)\b")
_SETUP = Pattern(r"(?:async\s+)?with\s+app\.setup\b")
_DISABLED = Pattern(r"\bdisabled\s*=\s*True")
_RETURN = Pattern(r"return\b")
_WORD = Pattern(r"[^\W\d]\w*")


class MarimoCell(NamedTuple):
    block: Block
    # The `def` that lists what it reads, and the `return` of what others read. The setup cell
    # and top-level definitions have neither.
    header: Line | None = None
    footer: Line | None = None
    is_setup: bool = False

    @property
    def variables(self) -> Variables:
        """From the code, as marimo takes them. Only for broken code do the lists count."""
        return variables_of(self.block.text) or Variables(_words(self.footer), _words(self.header))


def _words(line: Line | None) -> frozenset[str]:
    return frozenset(_WORD.findall(line.code)[1:] if line else ())


def _last_row(line: Line) -> int:
    return line.row + line.code.count("\n") - 1


def _top_level(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Each statement with its decorators and its body."""
    group: list[Line] = []
    for line in lines:
        if group and not line.indent and (group[-1].indent or group[-1].code[0] != "@"):
            yield group
            group = []
        group.append(line)
    if group:
        yield group


def marimo_cells(rows: Sequence[str]) -> list[MarimoCell]:
    """In the order of the file."""

    def block(after: Line, end: int, runs: bool = True) -> Block:
        offset = _last_row(after)
        return Block(offset, "".join(f"{row}\n" for row in rows[offset:end]), runs)

    cells = []
    for first, *rest in _top_level(python_lines("\n".join(rows))):
        if not rest:
            continue
        kind, end = _DECORATOR.match(first.code), _last_row(rest[-1])
        runs = not _DISABLED.search(first.code)
        if _SETUP.match(first.code):
            cells.append(MarimoCell(block(first, end)._replace(displays=False), is_setup=True))
        elif kind and kind[1] != "cell":
            cells.append(MarimoCell(block(first, end, runs)))
        elif kind and (body := [line for line in rest if line.indent]):
            header, last = rest[max(rest.index(body[0]) - 1, 0)], body[-1]
            footer = last if last.indent == body[0].indent and _RETURN.match(last.code) else None
            code = block(header, footer.row - 1 if footer else end, runs)
            cells.append(MarimoCell(code, header, footer))
    return cells


def running_order(cells: Sequence[MarimoCell]) -> list[int]:
    """Each cell after those that it reads from, and else as in the file. A cycle is left out."""
    variables = [cell.variables for cell in cells]
    owners = {name: index for index, each in enumerate(variables) for name in each.shared}
    readers: list[list[int]] = [[] for _ in cells]
    waiting = []
    for index, each in enumerate(variables):
        needed = {owners[name] for name in each.read if name in owners} - {index}
        waiting.append(len(needed))
        for owner in needed:
            readers[owner].append(index)
    ready = [index for index, count in enumerate(waiting) if not count]
    order = []
    while ready:
        order.append(heappop(ready))
        for reader in readers[order[-1]]:
            waiting[reader] -= 1
            if not waiting[reader]:
                heappush(ready, reader)
    return order


def marimo_blocks(rows: Sequence[str]) -> Iterator[Block]:
    """Cells in a cycle come last: marimo refuses them, but their mistakes still count."""
    cells = marimo_cells(rows)
    order = dict.fromkeys([*running_order(cells), *range(len(cells))])
    return (cells[index].block for index in order)
