"""Features that read the row that is predicted, or later ones."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cvlint.trace.events import Fit, Score
from cvlint.trace.marks import Step, StepKind, having
from cvlint.trace.models import Scheme
from cvlint.trace.table import Column, Table

if TYPE_CHECKING:
    from cvlint.trace.trace import Trace

READING_OTHER_ROWS = (StepKind.LEAD, StepKind.PEEK, StepKind.ROLLING)


def looking_ahead(trace: Trace) -> Iterator[tuple[Score, Fit, Step, bool]]:
    """Each step that reads the present or the future, and whether that is certain."""
    for fit, score in {score.fit: score for score in reversed(trace.held_out)}.items():
        labels = fit and (fit.labels or score.truth)
        if not (fit and labels):
            continue
        for column in fit.features.every_column:
            for step in having(column.marks, Step):
                if step.kind in READING_OTHER_ROWS and _is_fault(
                    trace, score, fit, labels, column, step
                ):
                    yield score, fit, step, column.certain and not step.minor


def _is_fault(
    trace: Trace, score: Score, fit: Fit, labels: Table, column: Column, step: Step
) -> bool:
    if step.kind is StepKind.LEAD and step.minor:
        # The direction of time is unknown, so it may be a correct lag.
        return False
    label = labels.column.identity
    # If the target is a lead, an uncertain lead column is probably another, dropped target.
    looks_ahead = bool(labels.steps(StepKind.LEAD))
    is_likely = step.kind is StepKind.LEAD and labels.name is not None and not looks_ahead
    if column.identity == label or not (column.certain or is_likely):
        return False
    if score.split is None and label not in step.reads:
        # Another column may be known in advance, as a calendar or the next word is.
        return False
    if step.kind is StepKind.ROLLING:
        # Windows and slices may pair each row with the label of a later one.
        is_aligned = fit.features.rows.key == labels.rows.key and not fit.features.steps(
            StepKind.WINDOW
        )
        return label in step.reads and is_aligned and not looks_ahead
    evaluation = trace.evaluation_of(score)
    is_in_time = evaluation and (evaluation.forecast or evaluation.splitter.scheme is Scheme.TIME)
    return step.kind is StepKind.LEAD or bool(is_in_time)
