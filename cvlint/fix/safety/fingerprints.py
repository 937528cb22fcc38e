"""Hashes of where a value comes from, which are equal across two traces if the value is."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import wraps
from typing import TypeVar

from cvlint.domain.events import Fit, Split
from cvlint.domain.models import Model, Scheme, Splitter
from cvlint.domain.rowsets import Origin, Part, Range, RowSet, Union
from cvlint.domain.table import Table
from cvlint.domain.taint import Best, Mark, Marks, Prediction, Statistic, Step, Winner
from cvlint.domain.uses import Operand, ValueUse
from cvlint.domain.values import constant

T = TypeVar("T")


def design_of(splitter: Splitter) -> Hashable:
    """Equal for splitters that cut equally many rows at the same places, if they are seeded."""
    seed = splitter.seed and (constant(splitter.seed, "variable"),)
    sizes = (splitter.n_splits, splitter.n_repeats, splitter.test_size)
    return splitter.name, splitter.stratified, splitter.grouped, splitter.shuffle, sizes, seed


def cut_of(splitter: Splitter) -> Hashable:
    """Equal for splitters of any class whose first parts hold the same rows."""
    seed = splitter.seed and (constant(splitter.seed, "variable"),)
    is_drawn = splitter.scheme is Scheme.RANDOM
    size = splitter.test_size if is_drawn else splitter.n_splits
    kind = splitter.name if splitter.scheme is Scheme.OTHER else splitter.scheme
    return kind, splitter.stratified, splitter.grouped, splitter.shuffle, size, seed


def shape_of(operand: Operand) -> Hashable:
    """What other code has to know to use a value, whichever rows it comes from."""
    models = frozenset(
        (tuple(part.name for part in model.parts()), fit and _columns_of(fit.features))
        for model, fit in operand.models
    )
    return frozenset(map(_columns_of, operand.tables)), models


def _columns_of(table: Table) -> Hashable:
    steps = frozenset(mark.name for mark in table.marks if isinstance(mark, Step))
    return frozenset(table.columns) if table.rest is None else table.absent, steps


def _memoized(describe: Callable[[Fingerprints, T], Hashable]) -> Callable[[Fingerprints, T], int]:
    """By identity, since lineages share their nodes and tables are not hashable."""

    @wraps(describe)
    def fingerprint(self: Fingerprints, subject: T) -> int:
        key = id(subject)
        if (entry := self.known.get(key)) is None:
            # The entry ends a cycle, and keeps the subject's id from being reused.
            self.known[key] = subject, 0
            entry = self.known[key] = subject, hash(describe(self, subject))
        return entry[1]

    return fingerprint


class Fingerprints:
    def __init__(self) -> None:
        self.known: dict[int, tuple[object, int]] = {}

    def of_use(self, use: ValueUse) -> Hashable:
        return use.usage, use.name, tuple(map(self.of_operand, use.operands))

    @_memoized
    def of_operand(self, operand: Operand) -> Hashable:
        return (
            frozenset(map(self._of_table, (*operand.tables, *operand.made_from))),
            frozenset(self._of_model(model, fit) for model, fit in operand.models),
            frozenset(map(design_of, operand.splitters)),
            self._of_marks(operand.marks),
        )

    @_memoized
    def of_split(self, split: Split) -> Hashable:
        order = split.features.order
        rows = self.of_rows(split.features.rows)
        return design_of(split.splitter), rows, order and order.arrangement

    @_memoized
    def of_rows(self, rows: RowSet) -> Hashable:
        own: Hashable = None
        if isinstance(rows, Origin):
            own = rows.name, rows.size
        elif isinstance(rows, Part):
            own = self.of_split(rows.split), rows.is_test, rows.fold
        elif isinstance(rows, Range):
            own = tuple(b if isinstance(b, int) else None for b in (rows.start, rows.stop))
        elif isinstance(rows, Union):
            own = tuple(map(self.of_rows, rows.members))
        return type(rows).__name__, own, rows.parent and self.of_rows(rows.parent)

    @_memoized
    def _of_table(self, table: Table) -> Hashable:
        order = table.order and table.order.arrangement
        columns = frozenset(table.columns), table.absent
        return self.of_rows(table.rows), order, columns, self._of_marks(table.marks)

    @_memoized
    def _of_fit(self, fit: Fit) -> Hashable:
        return self._of_table(fit.features), self._of_marks(fit.marks)

    def _of_model(self, model: Model, fit: Fit | None) -> Hashable:
        parts = model.parts()
        folds = (part.params.get("cv") for part in parts)
        designs = tuple(design_of(cv) for cv in folds if isinstance(cv, Splitter))
        names = tuple(part.name for part in parts)
        return names, designs, self._of_marks(model.marks), fit and self._of_fit(fit)

    def _of_marks(self, marks: Marks) -> Hashable:
        if not marks:
            return frozenset()
        kinds = (Step, Statistic, Prediction, Winner)
        return frozenset(
            self.of_mark(mark)
            for mark in marks
            if isinstance(mark, kinds) and type(mark) is not Best
        )

    @_memoized
    def of_mark(self, mark: Mark) -> Hashable:
        if isinstance(mark, Step | Statistic):
            return mark.name, mark.seen and self.of_rows(mark.seen)
        if isinstance(mark, Prediction):
            return mark.fit and self._of_fit(mark.fit), self._of_table(mark.inputs)
        assert isinstance(mark, Winner)
        return self._of_table(mark.choice.scores[-1].test)
