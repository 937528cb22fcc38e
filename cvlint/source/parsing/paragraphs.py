"""A long class, function or block is parsed in paragraphs, so that an edit costs only one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import libcst as cst

from cvlint.source.limits import MAX_STATEMENT_SIZE
from cvlint.source.parsing.lines import continues_statement, python_lines
from cvlint.source.parsing.positions import Layout, N, TokenLayout
from cvlint.source.span import Position

# In characters. Anything shorter parses in a few milliseconds.
_SHORTEST_CUT = 3_000


class Paragraph(NamedTuple):
    """One compound statement. The first has the real header, and the others a made-up one."""

    code: str
    # Added to a row of `code`, it gives the row in the whole statement.
    shift: int

    def place(self, position: Position) -> Position:
        return Position(position.row + self.shift, position.column)


def paragraphs_of(code: str) -> list[Paragraph]:
    """Cuts the body at its blank lines and comments. Empty if the code is to be parsed whole."""
    cuts = list(_cuts(code)) if _SHORTEST_CUT < len(code) <= MAX_STATEMENT_SIZE else []
    if not cuts:
        return []
    rows = code.split("\n")[:-1]
    paragraphs = [Paragraph("\n".join(rows[: cuts[0]]) + "\n", 0)]
    repeats: Counter[str] = Counter()
    for start, stop in zip(cuts, [*cuts[1:], len(rows)], strict=True):
        text = "\n".join(rows[start:stop])
        # The number keeps equal paragraphs from sharing their nodes.
        repeats[text] += 1
        paragraphs.append(Paragraph(f"if {repeats[text]}:\n{text}\n", start - 1))
    return paragraphs


def _cuts(code: str) -> Iterator[int]:
    """How many rows come before each paragraph but the first."""
    header, *body = (it for it in python_lines(code) if it.indent or it.code[0] != "@")
    # The body of a `match` holds no statements, and a second clause has a body of its own.
    if header.indent or header.code.startswith("match") or not all(it.indent for it in body):
        return
    statements = [line for line in body if line.indent == body[0].indent]
    for above, line in pairwise(statements):
        if line.gap and above.code[0] != "@" and not continues_statement(line.code):
            yield line.row - line.gap.count("\n") - 1


def is_one_block(statements: Sequence[Any]) -> bool:
    """A paragraph that is too broken for this is explained by a parse of the whole."""
    return len(statements) == 1 and type(statements[0].body) is cst.IndentedBlock


def joined(parts: Sequence[Any]) -> cst.BaseStatement:
    """The first paragraph's statement, with the bodies of them all."""
    body = [statement for part in parts for statement in part.body.body]
    whole: cst.BaseStatement = parts[0].with_changes(body=parts[0].body.with_changes(body=body))
    return whole


class JoinedLayout(Layout):
    """Lays a paragraph out only when a node is looked for in it."""

    def __init__(
        self, whole: Any, parts: Sequence[tuple[Paragraph, Any, Callable[[], TokenLayout]]]
    ) -> None:
        self._parts = parts
        self._own: dict[cst.CSTNode, cst.CSTNode | None] = {whole: None, whole.body: whole}
        self._stands_for: dict[cst.CSTNode | None, cst.CSTNode] = {}
        for _, statement, _ in parts:
            self._stands_for |= {statement: whole, statement.body: whole.body}
        self._latest = 0

    def parent(self, node: cst.CSTNode) -> cst.CSTNode | None:
        if node in self._own:
            return self._own[node]
        parent = self._holder(node)[1].parent(node)
        return self._stands_for.get(parent, parent)

    def nodes_of(self, kind: type[N]) -> list[N]:
        inner = (node for *_, layout in self._parts for node in layout().nodes_of(kind))
        real = [*(node for node in inner if node not in self._stands_for), *self._own]
        return [node for node in real if type(node) is kind]

    def range(self, node: cst.CSTNode, parentheses: int) -> tuple[Position, Position]:
        if node not in self._own:
            paragraph, layout = self._holder(node)
            start, end = layout.range(node, parentheses)
            return paragraph.place(start), paragraph.place(end)
        is_body = self._own[node] is not None
        first, last = (
            [*map(paragraph.place, layout().range(part.body if is_body else part, 0))]
            for paragraph, part, layout in (self._parts[0], self._parts[-1])
        )
        return first[0], last[1]

    def _holder(self, node: cst.CSTNode) -> tuple[Paragraph, TokenLayout]:
        # Nodes are mostly asked for in their order.
        for number in chain(range(self._latest, len(self._parts)), range(self._latest)):
            paragraph, _, layout = self._parts[number]
            if layout().holds(node):
                self._latest = number
                return paragraph, layout()
        raise KeyError(node)
