"""Adds a presumed score to each split whose test rows are used but never visibly scored."""

from __future__ import annotations

from collections.abc import Hashable

from cvlint.domain.events import Fit, Purpose, Split
from cvlint.domain.models import Model
from cvlint.domain.overlap import opposite_parts
from cvlint.domain.table import Table
from cvlint.domain.taint import Prediction, Step, StepKind, having
from cvlint.domain.traits import Trait
from cvlint.libraries.call import Call
from cvlint.libraries.sklearn.fitting import make_score
from cvlint.libraries.sklearn.splitters import part_of
from cvlint.libraries.state import PartUse, State
from cvlint.source.site import Site


def presume_scores(state: State) -> None:
    scores = [score for score in state.trace.scores if score.fit]
    scored = {score.split.partition for score in scores if score.split}
    scored |= {part.split.partition for s in scores for part in s.test.rows.parts if part.is_test}
    fits = {
        part.key: fit for fit in state.trace.fits if fit.labels for part in fit.features.rows.parts
    }
    for site, test, prediction in state.uses.values():
        part = test.rows.part
        if not (part and part.is_test) or part.split.partition in scored:
            continue
        training = part.opposite.key
        use = state.uses.get(training) or _earlier_use(state, training, test)
        if prediction:
            fit = prediction.fit
        elif training in fits or use is None:
            fit = fits.get(training)
        else:
            fit = _presumed_fit(part.split, use.site, use.table)
        if (
            fit
            and opposite_parts(fit.features.rows, test.rows)
            and not fit.model.core.traits & Trait.UNSUPERVISED
        ):
            scored.add(part.split.partition)
            made = prediction or Prediction(site, fit.model, fit, test)
            make_score(Call(state, site, [], {}), made, test, None, None).purpose = Purpose.PRESUMED


def _earlier_use(state: State, training: Hashable, test: Table) -> PartUse | None:
    """The training rows as an earlier stage left them, unless the test rows have moved on since."""
    use = state.earlier_uses.get(training)
    steps = [step for step in having(test.marks, Step) if step.kind is not StepKind.OPAQUE]
    return use if use and set(steps) <= set(use.table.marks) else None


def _presumed_fit(split: Split, site: Site, features: Table) -> Fit:
    labels = split.arrays[1] if len(split.arrays) == 2 and split.arrays[1].single else None
    labels = labels or split.labels
    return Fit(site, Model("", None), features, labels and part_of(labels, split, False, 0), ())
