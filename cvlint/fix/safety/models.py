"""Code that depends on what a model is, or on which rows it learned from."""

from __future__ import annotations

from collections.abc import Iterator

from cvlint.domain.events import Fit, Split
from cvlint.domain.taint import Prediction, Statistic, Step, having
from cvlint.domain.uses import Usage, ValueUse
from cvlint.fix.reading.usage import is_shown
from cvlint.fix.safety.change import Change, returns_folds
from cvlint.fix.safety.hazard import Hazard, at
from cvlint.fix.safety.verbs import is_by_training_row, needs_non_negative


def model_hazards(change: Change) -> Iterator[Hazard]:
    yield from _returned_models(change)
    for use in change.uses.in_order:
        if use.operands and change.affects(use):
            yield from _learned_state(change, use)
            yield from _foreign_steps(change, use)


def _returned_models(change: Change) -> Iterator[Hazard]:
    """The trace does not follow the models that `cross_validate` hands back."""

    def kinds(splits: list[Split]) -> set[str]:
        return {each.model.name for each in splits if each.model and returns_folds(each)}

    if kinds(change.after.splits) - kinds(change.before.trace.splits):
        yield Hazard("`cross_validate` would return another kind of model", breaks=True)


def _learned_state(change: Change, use: ValueUse) -> Iterator[Hazard]:
    receiver = use.operands[0]
    if receiver.is_container or not receiver.fits:
        return
    fit = receiver.fits[0]
    earlier = change.before.fits_used_by(use)
    if is_by_training_row(use) and earlier:
        # Code can have known the old rows only if they were all rows, or a block of them.
        were_known = change.was_contiguous or not any(each.features.rows.parts for each in earlier)
        if were_known and not change.learns_from_the_same(fit, earlier):
            yield Hazard(f"{at(use.site)} numbers the rows that the model was fitted on", True)
    is_read = use.usage is Usage.ATTRIBUTE and use.name.endswith("_")
    if is_read and any(map(_is_on_test_rows, earlier)) and not _is_on_test_rows(fit):
        yield Hazard(f"{at(use.site)} would describe other rows", not is_shown(use.site))


def _is_on_test_rows(fit: Fit) -> bool:
    part = fit.features.rows.part
    return bool(fit.steps and part and part.is_test)


def _foreign_steps(change: Change, use: ValueUse) -> Iterator[Hazard]:
    """A step's bounds and statistics hold only for the rows that it was fitted on."""
    is_bounded = needs_non_negative(use)
    if not (is_bounded or use.usage is Usage.OPERATOR):
        return
    statistics = [mark for each in use.operands for mark in having(each.marks, Statistic)]
    for table in (table for each in change.changed_operands(use) for table in each.tables):
        for step in () if having(table.marks, Prediction) else having(table.marks, Step):
            if not (step.fit and step.seen) or table.rows.is_within(step.seen):
                continue
            if is_bounded and "MinMax" in step.name and "clip" not in step.fit.model.params:
                yield Hazard(f"{at(use.site)} would be given negative values", breaks=True)
            elif not (is_bounded or change.is_recut(table)):
                breaks = any(each.seen.key == table.rows.key for each in statistics)
                yield Hazard(f"{at(use.site)} may count on these rows' own statistics", breaks)
