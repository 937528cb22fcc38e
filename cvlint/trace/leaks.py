"""Which steps have seen the rows that a score is computed on."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from cvlint.trace.events import Purpose, Score
from cvlint.trace.marks import Step, StepKind, having, merge_all
from cvlint.trace.rowsets import ClassRows, shares_rows

if TYPE_CHECKING:
    from cvlint.trace.trace import Trace

LEARNING = (StepKind.SCALE, StepKind.IMPUTE, StepKind.LEARN, StepKind.SELECT, StepKind.TRIM)


class Leak(NamedTuple):
    step: Step
    score: Score
    # The step learned from the labels, and not from the features alone.
    supervised: bool
    # Only tuning or monitoring is touched: the step never saw the rows that give the result.
    spares_result: bool


def feature_steps(score: Score) -> list[Step]:
    """The steps in the columns that a model was fitted on, apart from the label's own."""
    if score.fit is None:
        return []
    features, labels = score.fit.features, score.fit.labels
    label = labels.column.identity if labels else None
    columns = [c for c in features.every_column if c.identity != label or features.single]
    return having(merge_all([features.row_marks, *(column.marks for column in columns)]), Step)


def reads_labels(step: Step, score: Score) -> bool:
    labels = score.truth or (score.fit and score.fit.labels)
    if not labels:
        return False
    read = (*step.reads, step.seen.column) if isinstance(step.seen, ClassRows) else step.reads
    label = labels.column
    return any(label.identity == identity for identity in read)


def leaks(trace: Trace) -> Iterator[Leak]:
    touched: dict[Step, list[Score]] = {}
    spared: set[Step] = set()
    for score in trace.held_out:
        for step in feature_steps(score):
            if step.kind not in LEARNING:
                continue
            seen = step.seen
            if isinstance(seen, ClassRows) and reads_labels(step, score):
                seen = seen.parent
            if shares_rows(seen, score.test.rows):
                touched.setdefault(step, []).append(score)
            elif score.purpose is Purpose.RESULT:
                spared.add(step)
    # One formula is one mistake, however many statistics go into it.
    formulas: dict[object, Step] = {}
    for step in sorted(touched, key=lambda step: step.minor):
        formulas.setdefault(
            (step.fit or step.call.statement, step.kind, step.seen, step.reads), step
        )
    for step in formulas.values():
        scores = touched[step]
        for score in scores:
            is_shown_alone = (
                score.purpose is Purpose.RESULT and score.split and not score.split.is_hold_out
            )
            if step in spared and score.purpose is Purpose.MONITOR:
                continue
            spares_result = step in spared and not (is_shown_alone and trace.reports_of(score))
            supervised = step.kind is StepKind.SELECT or reads_labels(step, score)
            yield Leak(step, score, supervised, spares_result)
