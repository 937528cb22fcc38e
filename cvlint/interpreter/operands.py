"""Describes what a value holds at one moment, since later code may change it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from pathlib import PurePosixPath

from cvlint.domain.events import Fit
from cvlint.domain.models import Model, Splitter
from cvlint.domain.table import Table
from cvlint.domain.taint import (
    Best,
    Mark,
    Marks,
    Measured,
    Prediction,
    Statistic,
    Step,
    Varied,
    Winner,
    having,
    only,
    without,
)
from cvlint.domain.uses import Operand
from cvlint.domain.values import (
    Const,
    Description,
    Dict,
    External,
    Method,
    Object,
    Rows,
    Seq,
    Text,
    Unknown,
    Value,
    contents,
)
from cvlint.interpreter.scopes import Bound, Class, Function, Module
from cvlint.libraries.io.paths import path_of
from cvlint.libraries.io.printing import Drawing
from cvlint.libraries.tables.conversion import holds_scores

NOTHING = Operand()
_UNKNOWN, _INTEGER = Operand(holds_unknown=True), Operand(is_integer=True)
_CODE = frozenset({External, Function, Bound, Class, Module})
_OPAQUE = frozenset({Unknown, Drawing, Text})


class OperandMaker:
    def __init__(self) -> None:
        # The tables that each unknown value was computed from.
        self._made_from: dict[Value, tuple[Table, ...]] = {}
        # By the table's id, which the operand keeps from being reused.
        self._of_tables: dict[int, Operand] = {}

    def inherit(self, value: Unknown, inputs: Iterable[Operand]) -> None:
        """Remembers the rows behind an expression's unknown result."""
        traced = [each for each in inputs if each.tables or each.made_from or each.models]
        if not traced or type(value) in (Description, Drawing) or holds_scores(value):
            return
        tables = [table for each in traced for table in (*each.tables, *each.made_from)]
        tables += [fit.features for each in traced for fit in each.fits]
        if tables:
            self._made_from[value] = tuple({each.rows.key: each for each in tables}.values())

    def of(self, value: Value) -> Operand:
        if type(value) is Method:
            value = value.receiver
        value = value.refined or value
        # Shortcuts for most values. Equal operands are one object, so each is fingerprinted once.
        if not value.marks:
            if type(value) is Const:
                if isinstance(value.value, (str, PurePosixPath)):
                    return _plain_text(value.value)
                return _INTEGER if type(value.value) is int else NOTHING
            if type(value) in _CODE:
                return NOTHING
            if type(value) is Rows:
                table = value.table
                if id(table) not in self._of_tables:
                    self._of_tables[id(table)] = Operand((table,))
                return self._of_tables[id(table)]
            is_opaque = type(value) in _OPAQUE and value not in self._made_from
            if is_opaque and isinstance(value, Unknown) and not value.sources:
                return _UNKNOWN
        return self._of_contents(value)

    def _of_contents(self, value: Value) -> Operand:
        items = contents(value)
        if isinstance(value, Object):
            items = [item for field in value.fields.values() for item in contents(field)]
        tables: list[Table] = []
        made_from: list[Table] = []
        sources: list[Table] = []
        counted: list[Table] = []
        models: list[tuple[Model, Fit | None]] = []
        splitters: list[Splitter] = []
        texts: list[str] = []
        all_marks: list[Mark] = []
        integers = unknowns = 0
        for item in items:
            all_marks += item.marks
            if isinstance(item, Const):
                integers += type(item.value) is int
                if type(item.value) is str:
                    texts.append(item.value)
            elif isinstance(item, Rows):
                tables.append(item.table)
            elif isinstance(item, Model):
                models.append((item, item.fit))
            elif isinstance(item, Splitter):
                splitters.append(item)
            elif isinstance(item, Unknown):
                if isinstance(item, Description) and item.kind == "size":
                    counted.append(item.table)
                if not holds_scores(item):
                    unknowns += 1
                    made_from += self._made_from.get(item, ())
                    sources += item.sources
        marks = tuple(all_marks)
        return Operand(
            tuple(tables),
            (*made_from, *sources),
            tuple(models),
            tuple(splitters),
            _learned(marks),
            path_of(value),
            0 < integers == len(items),
            isinstance(value, (Seq, Dict, Object)),
            unknowns > 0 and not made_from,
            tuple(having(marks, Measured)),
            tuple(counted),
            tuple(texts),
            tuple([it.loop.split for it in having(marks, Varied) if it.loop.split]),
            isinstance(value, Dict) and any(map(_is_plain_list, value.entries.values())),
        )


@lru_cache(maxsize=1024)
def _plain_text(text: str | PurePosixPath) -> Operand:
    return Operand(path=path_of(Const(text)), texts=(text,) if type(text) is str else ())


def _is_plain_list(value: Value) -> bool:
    return isinstance(value, Seq) and all(type(each) is Const for each in value.items.values)


def _learned(marks: Marks) -> Marks:
    """Without scores, since a fix is meant to change those."""
    return without(only(marks, Step, Statistic, Prediction, Winner), Best)
