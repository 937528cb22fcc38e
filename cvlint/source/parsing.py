"""One top-level statement, parsed."""

import keyword
import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import libcst as cst

from cvlint.source.positions import Layout
from cvlint.source.span import Position
from cvlint.source.stack import on_large_stack


class Problem(NamedTuple):
    start: Position
    end: Position
    message: str


class Parse:
    """Knows nothing of where its code stands, so that equal statements can share it."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.statements: Sequence[cst.BaseStatement] = ()
        self.problem: Problem | None = None
        self.names: frozenset[str] = frozenset()
        try:
            self.statements = cst.parse_module(code).body
        except (cst.ParserSyntaxError, SyntaxError, ValueError, RecursionError):
            self.problem = Problem(
                Position(1, 1), Position(1, code.index("\n") + 1), "invalid syntax"
            )
            self.names = frozenset(re.findall(r"[^\W\d]\w*", code)) - frozenset(keyword.kwlist)

    @cached_property
    def layout(self) -> Layout:
        return on_large_stack(lambda: Layout(self.code, self.statements))
