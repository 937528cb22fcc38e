"""One top-level statement, parsed."""

from collections.abc import Sequence

import libcst as cst

from cvlint.source.positions import Layout, lay_out
from cvlint.source.repair import repair, variables_in
from cvlint.source.stack import on_large_stack
from cvlint.source.strict_parse import Problem, parse_strictly


class Parse:
    """Holds no position in the file, so that equal statements can share it."""

    statements: Sequence[cst.BaseStatement] = ()
    problem: Problem | None = None
    names: frozenset[str] = frozenset()
    _layout: Layout | None = None

    def __init__(self, code: str) -> None:
        self.code = code
        outcome = parse_strictly(code)
        if not isinstance(outcome, Problem):
            self.statements = outcome
            return
        self.problem = outcome
        if repaired := repair(code, outcome):
            self.code, self.statements = repaired
        else:
            self.names = frozenset(variables_in(code))

    @property
    def layout(self) -> Layout:
        if self._layout is None:
            self._layout = on_large_stack(lambda: lay_out(self.code, self.statements))
        return self._layout
