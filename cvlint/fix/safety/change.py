"""What an edit changes, found by comparing the traces before and after it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property

from cvlint.domain.events import Fit, Split, Via
from cvlint.domain.rowsets import Part, RowSet, Subset, Union
from cvlint.domain.table import Table
from cvlint.domain.taint import Prediction
from cvlint.domain.trace import Trace
from cvlint.domain.uses import Operand, Usage, Uses, ValueUse
from cvlint.fix.reading.syntax import callee, keywords
from cvlint.fix.safety.fingerprints import Fingerprints, cut_of, shape_of


def returns_folds(split: Split) -> bool:
    """Whether a library call hands each fold's model or rows back to the code."""
    asked = keywords(split.call) if callee(split.call) == "cross_validate" else {}
    return any(name in asked for name in ("return_estimator", "return_indices"))


def _final_shapes(uses: list[ValueUse], trace: Trace) -> dict[str, Hashable]:
    own = (use for use in uses if use.site.chunk.document is trace.document)
    last = {use.name: use.operands[0] for use in own if use.usage is Usage.GLOBAL}
    return {name: shape_of(value) for name, value in last.items() if value.is_traced}


class Baseline:
    """The program before any fix. Its uses take another run, so they are recorded on demand."""

    def __init__(self, trace: Trace, watch: Callable[[], Uses]) -> None:
        self.trace = trace
        self.fingerprints = Fingerprints()
        self._watch = watch
        self.splits = Counter(map(self.fingerprints.of_split, trace.splits))

    @cached_property
    def in_order(self) -> list[ValueUse]:
        return self._watch().in_order

    @cached_property
    def uses(self) -> Counter[Hashable]:
        return Counter(map(self.fingerprints.of_use, self.in_order))

    @cached_property
    def operands(self) -> set[int]:
        return {self.fingerprints.of_operand(o) for use in self.in_order for o in use.operands}

    @cached_property
    def calls(self) -> Counter[str]:
        return Counter(use.name for use in self.in_order if use.usage is Usage.LIBRARY_CALL)

    def fits_used_by(self, use: ValueUse) -> list[Fit]:
        """The fits of the models on which the old code used the same method or attribute."""
        return self._fits.get((use.usage, use.name), [])

    @cached_property
    def _fits(self) -> dict[tuple[Usage, str], list[Fit]]:
        found: dict[tuple[Usage, str], list[Fit]] = {}
        for use in self.in_order:
            found.setdefault((use.usage, use.name), []).extend(use.operands[0].fits)
        return found


class Change:
    def __init__(self, before: Baseline, after: Trace, uses: Uses) -> None:
        self.before = before
        self.after = after
        self.uses = uses
        self._fingerprints = fingerprints = Fingerprints()
        now = Counter(map(fingerprints.of_split, after.splits))
        added, removed = now - before.splits, before.splits - now
        self.new_splits = {each for each in after.splits if fingerprints.of_split(each) in added}
        self.old_splits = [
            each for each in before.trace.splits if before.fingerprints.of_split(each) in removed
        ]
        self._is_recut: dict[RowSet, bool] = {}

    def affects(self, use: ValueUse) -> bool:
        return id(use) in self._new_uses

    @cached_property
    def _new_uses(self) -> set[int]:
        """The ids of the uses that the old code made less often, or never."""
        uses = self.uses.in_order
        fingerprints = list(map(self._fingerprints.of_use, uses))
        added = Counter(fingerprints) - self.before.uses
        return {id(use) for use, it in zip(uses, fingerprints, strict=True) if it in added}

    def changed_operands(self, use: ValueUse) -> Iterator[Operand]:
        for operand in use.operands if self.affects(use) else ():
            is_new = self._fingerprints.of_operand(operand) not in self.before.operands
            if is_new or any(map(self.is_recut, operand.tables)):
                yield operand

    def is_recut(self, table: Table) -> bool:
        """Whether the table comes out of a split or a filter that the edit changes or adds."""
        return self._comes_from_new_split(table.rows)

    def _comes_from_new_split(self, rows: RowSet) -> bool:
        if rows not in self._is_recut:
            above = rows.members if isinstance(rows, Union) else filter(None, [rows.parent])
            is_new = isinstance(rows, Part) and rows.split in self.new_splits
            is_new = is_new or rows in self.new_filters or rows in self._pools
            self._is_recut[rows] = is_new or any(map(self._comes_from_new_split, above))
        return self._is_recut[rows]

    def learns_from_the_same(self, fit: Fit, earlier: list[Fit]) -> bool:
        old = {self.before.fingerprints.of_rows(each.features.rows) for each in earlier}
        return self._fingerprints.of_rows(fit.features.rows) in old

    def predicts_the_same(self, prediction: Prediction, earlier: Prediction) -> bool:
        return self._fingerprints.of_mark(prediction) == self.before.fingerprints.of_mark(earlier)

    @cached_property
    def new_filters(self) -> set[RowSet]:
        """The rows that are left by calls which the edit adds, such as `drop_duplicates`."""
        calls = [use for use in self.uses.in_order if use.usage is Usage.LIBRARY_CALL]
        counts = Counter(use.name for use in calls)
        return {
            result.rows
            for use in calls
            for given, result in zip(use.operands[0].tables, use.result.tables, strict=False)
            if isinstance(result.rows, Subset) and result.rows.parent is given.rows
            # Last, since it takes a run of the old code.
            if counts[use.name] > self.before.calls[use.name]
        }

    @cached_property
    def _pools(self) -> set[RowSet]:
        """Folds that are put end to end. Their lineage says only that they are of the whole."""
        return {
            result.rows
            for use in self.uses.in_order
            if use.usage is Usage.LIBRARY_CALL
            for given in use.operands[1:]
            if given.is_container
            and any(part.split in self.new_splits for t in given.tables for part in t.rows.parts)
            for result in use.result.tables
            if isinstance(result.rows, Subset)
        }

    @cached_property
    def reshaped_globals(self) -> list[str]:
        """Variables that would end up unbound, unfitted, or with other columns or steps."""
        old = _final_shapes(self.before.in_order, self.before.trace)
        new = _final_shapes(self.uses.in_order, self.after)
        return [name for name, shape in old.items() if new.get(name) != shape]

    @cached_property
    def freezes_a_draw(self) -> bool:
        """Whether folds that were new each time would always be the same."""
        was_random = any(e.splitter.draws_anew and not e.globally_seeded for e in self.old_splits)
        return was_random and not all(each.splitter.draws_anew for each in self.new_splits)

    @cached_property
    def repeatable_splits(self) -> list[Split]:
        """The old splits whose parts the code got to hold, and that were the same in every run."""
        return [
            each
            for each in self.old_splits
            if (each.via in (Via.HOLD_OUT, Via.LOOP, Via.BY_HAND) or returns_folds(each))
            and (each.globally_seeded or not each.splitter.draws_anew)
        ]

    @cached_property
    def was_contiguous(self) -> bool:
        """Whether code could tell an old part's rows by their positions."""
        return any(each.splitter.shuffle is False for each in self.repeatable_splits)

    @cached_property
    def twins(self) -> set[Split]:
        """Splits that made the same cuts as a changed one, and are left as they were."""
        designs = {cut_of(each.splitter) for each in self.repeatable_splits}
        return {
            each
            for each in self.after.splits
            if each not in self.new_splits and cut_of(each.splitter) in designs
        }
