"""One top-level statement, parsed, and the cache that makes a keystroke cost one statement."""

from __future__ import annotations

import gc
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

import libcst as cst

from cvlint.source.parsing.lines import Statement, split_statements
from cvlint.source.parsing.paragraphs import (
    JoinedLayout,
    Paragraph,
    is_one_block,
    joined,
    paragraphs_of,
)
from cvlint.source.parsing.parser import Problem, parse_strictly
from cvlint.source.parsing.positions import Layout, TokenLayout, lay_out
from cvlint.source.parsing.repair import repair, variables_in
from cvlint.source.stack import on_large_stack, stop_if_abandoned

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


class Parse:
    """Holds no position in the file, so that equal statements can share it."""

    statements: Sequence[cst.BaseStatement] = ()
    problem: Problem | None = None
    names: frozenset[str] = frozenset()

    def __init__(self, code: str, parts: Sequence[tuple[Paragraph, Parse]] = ()) -> None:
        """With `parts`, it is put together from its paragraphs."""
        self.code = code
        self.parts = parts
        self._remembered: dict[Hashable, Any] = {}
        if parts:
            self._join()
            return
        outcome = parse_strictly(code)
        if not isinstance(outcome, Problem):
            self.statements = outcome
            return
        self.problem = outcome
        if repaired := repair(code, outcome):
            self.code, self.statements = repaired
        else:
            self.names = frozenset(variables_in(code))

    def _join(self) -> None:
        self.statements = [joined([parse.statements[0] for _, parse in self.parts])]
        for paragraph, parse in reversed(self.parts):
            if problem := parse.problem:
                start, end = paragraph.place(problem.start), paragraph.place(problem.end)
                self.problem = Problem(start, end, problem.message)
        if self.problem:
            first, *rest = (parse.code for _, parse in self.parts)
            self.code = "".join([first, *(code.partition("\n")[2] for code in rest)])

    @property
    def layout(self) -> Layout:
        return self.once(_joined_layout if self.parts else _token_layout)

    def once(self, function: Callable[[Parse, *Ts], T], *arguments: *Ts) -> T:
        """A pure function's result, which outlives edits to the rest of the document."""
        key = (function, arguments)
        if key not in self._remembered:
            self._remembered[key] = function(self, *arguments)
        result: T = self._remembered[key]
        return result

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


def _token_layout(parse: Parse) -> TokenLayout:
    return on_large_stack(lambda: lay_out(parse.code, parse.statements))


def _joined_layout(whole: Parse) -> Layout:
    parts = [
        (it, parse.statements[0], partial(parse.once, _token_layout)) for it, parse in whole.parts
    ]
    return JoinedLayout(whole.statements[0], parts)


class ParseCache:
    """Holds `capacity` characters of code, or the latest document if that is more."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._parses: OrderedDict[str, Parse] = OrderedDict()
        self.size = 0
        # Also those that only a kept module or stage still holds.
        self._alive: WeakValueDictionary[str, Parse] = WeakValueDictionary()

    def parse_all(self, codes: Sequence[str]) -> list[Parse]:
        # Trees have no cycles, and collecting while they grow adds half to the time.
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            parses = [self._parse(code) for code in codes]
        finally:
            if was_collecting:
                gc.enable()
        in_use = len({*parses, *(part for parse in parses for _, part in parse.parts)})
        while self.size > self.capacity and len(self._parses) > in_use:
            self.size -= len(self._parses.popitem(last=False)[0])
        return parses

    def _parse(self, code: str, is_paragraph: bool = False) -> Parse:
        parse = self._parses.get(code) or self._alive.get(code)
        if parse is None:
            stop_if_abandoned()
            paragraphs = [] if is_paragraph else paragraphs_of(code)
            parts = [(each, self._parse(each.code, is_paragraph=True)) for each in paragraphs]
            parse = self._alive[code] = Parse(
                code, parts if all(is_one_block(it.statements) for _, it in parts) else ()
            )
        for paragraph, part in parse.parts:
            self._keep(paragraph.code, part)
        self._keep(code, parse)
        return parse

    def _keep(self, code: str, parse: Parse) -> None:
        self.size += 0 if code in self._parses else len(code)
        self._parses[code] = parse
        self._parses.move_to_end(code)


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
