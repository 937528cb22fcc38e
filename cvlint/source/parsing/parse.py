"""One top-level statement, parsed, and the cache that makes a keystroke cost one statement."""

import gc
from collections import OrderedDict
from collections.abc import Sequence

import libcst as cst

from cvlint.source.parsing.lines import Statement, split_statements
from cvlint.source.parsing.parser import Problem, parse_strictly
from cvlint.source.parsing.positions import Layout, lay_out
from cvlint.source.parsing.repair import repair, variables_in
from cvlint.source.stack import on_large_stack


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

    @property
    def lacks_semicolon(self) -> bool:
        """Whether it has a last statement, and no semicolon follows that."""
        if not self.statements:
            return False
        line = self.statements[-1]
        return not (
            isinstance(line, cst.SimpleStatementLine)
            and isinstance(line.body[-1].semicolon, cst.Semicolon)
        )


class ParseCache:
    """Holds `capacity` characters of code, or the latest document if that is more."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._parses: OrderedDict[str, Parse] = OrderedDict()
        self.size = 0

    def parse_all(self, codes: Sequence[str]) -> list[Parse]:
        # Trees have no cycles, and collecting while they grow adds half to the time.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            parses = [self._parse(code) for code in codes]
        finally:
            if was_collecting:
                gc.enable()
        in_use = len(set(codes))
        while self.size > self.capacity and len(self._parses) > in_use:
            self.size -= len(self._parses.popitem(last=False)[0])
        return parses

    def _parse(self, code: str) -> Parse:
        if code in self._parses:
            self._parses.move_to_end(code)
        else:
            self._parses[code] = Parse(code)
            self.size += len(code)
        return self._parses[code]


# About 5,000 lines. Imported modules need no room here, since `Modules` keeps their documents.
_cache = ParseCache(capacity=200_000)

# The statements of the latest notebook's cells, by text: an edit changes only one of them.
_split_cells: dict[str, list[Statement]] = {}


def keep_few_parses() -> None:
    """Shrinks the parse cache for a batch, whose files share little but their imports."""
    _cache.capacity = 20_000


def parse_cells(texts: Sequence[str], is_notebook: bool) -> list[list[tuple[Statement, Parse]]]:
    """The top-level statements of each cell."""
    # This also lets only one thread at a time use the caches.
    return on_large_stack(lambda: _parse_cells(texts, is_notebook))


def _parse_cells(texts: Sequence[str], is_notebook: bool) -> list[list[tuple[Statement, Parse]]]:
    known = _split_cells if is_notebook else {}
    split = {text: known.get(text) or list(split_statements(text, is_notebook)) for text in texts}
    known.clear()
    known.update(split)
    parses = iter(_cache.parse_all([each.code for text in texts for each in split[text]]))
    return [[(statement, next(parses)) for statement in split[text]] for text in texts]
