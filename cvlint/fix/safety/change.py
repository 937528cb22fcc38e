"""What an edit changes, found by comparing the traces before and after it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property

from cvlint.domain.events import Split, Via
from cvlint.domain.rowsets import Part, RowSet, Union
from cvlint.domain.table import Table
from cvlint.domain.trace import Trace
from cvlint.domain.uses import Operand, Uses, ValueUse
from cvlint.fix.safety.fingerprints import Fingerprints, design_of


class Baseline:
    """The program before any fix. Its uses take another run, so they are recorded on demand."""

    def __init__(self, trace: Trace, watch: Callable[[], Uses]) -> None:
        self.trace = trace
        self.fingerprints = Fingerprints()
        self._watch = watch
        self.splits = Counter(map(self.fingerprints.of_split, trace.splits))

    @cached_property
    def _in_order(self) -> list[ValueUse]:
        return self._watch().in_order

    @cached_property
    def uses(self) -> Counter[Hashable]:
        return Counter(map(self.fingerprints.of_use, self._in_order))

    @cached_property
    def operands(self) -> set[int]:
        return {self.fingerprints.of_operand(o) for use in self._in_order for o in use.operands}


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
        return self._fingerprints.of_use(use) in self._new_uses

    @cached_property
    def _new_uses(self) -> Counter[Hashable]:
        return Counter(map(self._fingerprints.of_use, self.uses.in_order)) - self.before.uses

    def changed_operands(self, use: ValueUse) -> Iterator[Operand]:
        for operand in use.operands if self.affects(use) else ():
            is_new = self._fingerprints.of_operand(operand) not in self.before.operands
            if is_new or any(map(self.is_recut, operand.tables)):
                yield operand

    def is_recut(self, table: Table) -> bool:
        """Whether the table comes out of a split that the edit changes or adds."""
        return self._comes_from_new_split(table.rows)

    def _comes_from_new_split(self, rows: RowSet) -> bool:
        if rows not in self._is_recut:
            above = rows.members if isinstance(rows, Union) else filter(None, [rows.parent])
            is_new = isinstance(rows, Part) and rows.split in self.new_splits
            self._is_recut[rows] = is_new or any(map(self._comes_from_new_split, above))
        return self._is_recut[rows]

    @cached_property
    def repeatable_splits(self) -> list[Split]:
        """The old splits whose parts the code got to hold, and that were the same in every run."""
        return [
            each
            for each in self.old_splits
            if each.via in (Via.HOLD_OUT, Via.LOOP, Via.BY_HAND)
            and (each.globally_seeded or not each.splitter.draws_anew)
        ]

    @cached_property
    def was_contiguous(self) -> bool:
        """Whether code could tell an old part's rows by their positions."""
        return any(each.splitter.shuffle is False for each in self.repeatable_splits)

    @cached_property
    def twins(self) -> set[Split]:
        """Splits that made the same cuts as a changed one, and are left as they were."""
        designs = {design_of(each.splitter) for each in self.repeatable_splits}
        return {
            each
            for each in self.after.splits
            if each not in self.new_splits and design_of(each.splitter) in designs
        }
