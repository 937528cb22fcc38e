"""Moves a step that writes its result back into some columns of a frame."""

from __future__ import annotations

import libcst as cst

from cvlint.fix.columns import (
    Columns,
    columns_of,
    onward_uses,
)
from cvlint.fix.moves import Move
from cvlint.fix.patch import Patch
from cvlint.fix.pipelines import prepend
from cvlint.fix.preparations import Preparation
from cvlint.fix.syntax import known, place, require, walk
from cvlint.fix.usage import (
    is_unchanged,
)
from cvlint.trace.events import Split
from cvlint.trace.marks import StepKind
from cvlint.trace.values import Trait


class ColumnMove(Move):
    def make(self) -> None:
        found, patch = self.found, self.patch
        require(found.step.kind is not StepKind.SELECT)
        columns = columns_of(found)
        uses = list(onward_uses(columns))
        for use in uses:
            self.note_consumer(use)
        is_kept = len(found.products) > 1 or not all(
            use in self.validations or self.is_part_of_split(use) for use in uses
        )
        found.learning = columns.statement
        name, listed = found.declare(patch), columns.spell(patch)
        for use, cut in self.cuts.items():
            require(not is_kept and (not columns.source or is_unchanged(columns.source, cut.last)))
            require(all(place(each) > place(cut.last) for each in found.inspections))
            train, test = (f"{part.text}[{listed}]" for part in cut.piece(use).parts)
            self.insert_after_cut(
                cut,
                [f"{train} = {name}.fit_transform({train})", f"{test} = {name}.transform({test})"],
            )
        if self.validations:
            by_column = _declare_by_column(patch, found, name, listed)
            for split in self.validations.values():
                require(not _selects_by_position(split))
                require(not prepend(patch, found, by_column, split))
        if is_kept:
            self._validate_on_copy(columns)
        elif isinstance(columns.statement.node, cst.For):
            require("#" not in columns.statement.text)
            patch.delete(columns.statement)
        else:
            self.remove_leftovers(found.products)

    def _validate_on_copy(self, columns: Columns) -> None:
        """Other code goes on using the changed frame, so cross-validation gets its own."""
        frame = columns.frame
        require(self.found.name)
        raw = self.patch.free_name(f"{frame.text}_raw")
        self.patch.insert_before(columns.statement, f"{raw} = {frame.text}.copy()")
        for use in self.validations:
            require(use.text == frame.text and is_unchanged(frame, use))
            self.patch.replace(use, raw)


def _selects_by_position(split: Split) -> bool:
    """A column transformer puts its own columns first."""
    parts = (part for part in known(split.model).parts() if part.traits & Trait.COLUMNS)
    return any(
        isinstance(each.node, cst.Integer) for part in parts for each in walk(known(part.site))
    )


def _declare_by_column(patch: Patch, found: Preparation, transformer: str, listed: str) -> str:
    """Names a transformer that changes some columns, and leaves a frame with all of them."""
    name, at = patch.free_name(f"column_{found.role}"), found.learning
    maker = patch.spell("sklearn.compose.make_column_transformer", at)
    options = f"remainder={patch.quoted('passthrough')}, verbose_feature_names_out=False"
    as_frame = f"set_output(transform={patch.quoted('pandas')})"
    patch.insert_before(
        at, f"{name} = {maker}(\n    ({transformer}, {listed}), {options}\n).{as_frame}"
    )
    return name
