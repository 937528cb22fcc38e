"""Where the test rows are prepared otherwise than the training rows."""

from __future__ import annotations

from collections.abc import Iterable

from cvlint.trace.events import Fit, Score
from cvlint.trace.marks import Step, StepKind
from cvlint.trace.overlap import Overlap, overlap, reaches
from cvlint.trace.table import Table
from cvlint.trace.traits import Trait

LEARNED = (StepKind.SCALE, StepKind.IMPUTE, StepKind.LEARN, StepKind.ENCODE, StepKind.SELECT)


def learned_from_test(score: Score) -> Iterable[Step]:
    """The steps that saw the test rows and not the training rows, one for each mistake."""
    if score.fit is None or score.per_fold:
        return ()
    steps = (*score.test.steps(*LEARNED), *_label_steps(score))
    found = (step for step in steps if _saw_only_test(step, score.fit.features, score.test))
    strongest_last = sorted(found, key=lambda step: step.minor)[::-1]
    return {step.fit or (step.kind, step.seen): step for step in strongest_last}.values()


def _label_steps(score: Score) -> list[Step]:
    return score.truth.steps(StepKind.ENCODE, StepKind.SCALE) if score.truth else []


def _saw_only_test(step: Step, train: Table, test: Table) -> bool:
    if step.seen is None or reaches(step.seen, train.rows):
        return False
    if overlap(step.seen, train.rows) is Overlap.UNKNOWN:
        return reaches(step.seen, test.rows) and step not in train.marks
    is_repeated = step.kind is not StepKind.SELECT and any(
        own.name == step.name and own is not step for own in train.steps(step.kind)
    )
    may_have = is_repeated and overlap(step.seen, test.rows) is Overlap.UNKNOWN
    return may_have or reaches(step.seen, test.rows)


def likely_keeps_codes(step: Step, score: Score) -> bool:
    """The same classes get the same codes, and most encoders fail on other categories."""
    is_silent = Trait.NUMBERS_CATEGORIES in step.traits and step not in _label_steps(score)
    return step.kind is StepKind.ENCODE and not is_silent


def one_sided_scaling(score: Score) -> Step | None:
    """The scaling that only the training rows got, or only the test rows."""
    if not (score.fit and score.split) or score.per_fold or score.is_presumed:
        return None
    sides = score.fit.features, score.test
    if Trait.FORECASTS in score.model.traits or any(side.steps(StepKind.OPAQUE) for side in sides):
        return None
    for scaled, raw in (sides, sides[::-1]):
        steps = [step for step in scaled.steps(StepKind.SCALE) if not step.minor]
        may_match = len(raw.steps(StepKind.STATELESS)) > len(scaled.steps(StepKind.STATELESS))
        if steps and not (raw.steps(StepKind.SCALE) or may_match):
            return steps[0] if raw is score.test or _missed_training(steps[0], score.fit) else None
    return None


def _missed_training(step: Step, fit: Fit) -> bool:
    """Whether a scaler of the training rows surely was not applied to them, inside or in place."""
    is_applied_unseen = fit.model.members or not step.fit or "copy" in step.fit.model.params
    return not is_applied_unseen and reaches(step.seen, fit.features.rows)
