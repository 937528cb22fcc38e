"""Which steps have seen the rows that a score is computed on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from cvlint.domain.events import Purpose, Score
from cvlint.domain.loss import LossCause
from cvlint.domain.overlap import pieces_of_listed_folds, reaches
from cvlint.domain.rowsets import ClassRows, RowSet
from cvlint.domain.table import Table
from cvlint.domain.taint import TOTALS, Prediction, Step, StepKind, having, merge_all
from cvlint.domain.traits import Trait
from cvlint.queries.memo import memoized

if TYPE_CHECKING:
    from cvlint.domain.trace import Trace
    from cvlint.source.site import Site

# These are a mistake only if they depend on the labels.
BY_LABELS = (StepKind.TRIM, StepKind.TYPED_FILL)
LEARNING = (StepKind.SCALE, StepKind.IMPUTE, StepKind.LEARN, StepKind.SELECT, *BY_LABELS)
LAST_IS_TESTED = "these folds test the last of the tables that were stacked"


class Leak(NamedTuple):
    step: Step
    score: Score
    # The step learned from the labels, and not from the features alone.
    supervised: bool
    # It affects only tuning, monitoring, a presumed score or one whose fit is out of sight.
    spares_result: bool
    # Further steps that are part of the same mistake.
    others: list[Step]
    # The step's call, with the assumption that the leak rests on, if any.
    at: Site

    @property
    def touched_rows(self) -> str:
        """For a message. After a fix that moves a step past the hold-out, only tuning is left."""
        only_tunes = self.spares_result and self.score.purpose is Purpose.TUNING
        use = "validation in a search" if only_tunes else "testing"
        return f"rows that are later used for {use}"


def feature_steps(score: Score) -> list[Step]:
    """The steps in the columns that a model was fitted on, apart from the label's own."""
    if score.fit is None:
        return _steps_before_split(score)
    features, labels = score.fit.features, score.fit.labels
    label = labels.column.identity if labels and labels.single else None
    may_hold_it = features.single or features.steps(StepKind.WINDOW)
    columns = [c for c in features.every_column if c.identity != label or may_hold_it]
    steps = having(merge_all([features.row_marks, *(column.marks for column in columns)]), Step)
    steps = [
        step
        for step in steps
        if step.kind is not StepKind.TYPED_FILL
        or any(c.certain and step in c.marks for c in columns)
    ]
    steps = list(dict.fromkeys([*steps, *_steps_before_encoder(features)]))
    # A step on the labels alone can wrongly taint columns whose names are unknown, so drop it.
    of_labels = labels.column.marks if labels and not features.single else ()
    return [
        step
        for step in steps
        if step not in of_labels or step.reads != (label,) or _scales_a_series(step, score)
    ]


def _steps_before_encoder(features: Table) -> Iterator[Step]:
    """Where the features are a network's outputs for the same rows, the steps of its inputs."""
    for made in having(features.marks, Prediction):
        if Trait.KEEPS_WEIGHTS in made.model.traits and made.inputs.rows.key == features.rows.key:
            yield from made.inputs.steps(*LEARNING)


def _steps_before_split(score: Score) -> list[Step]:
    """Where the fit is out of sight, the test rows still show what both parts went through."""
    part, truth = score.test.rows.part, score.truth
    if not (part and part.is_test and truth) or score.prediction.inputs is truth:
        return []
    steps = (step for step in score.test.steps(*LEARNING) if step not in truth.column.marks)
    return [step for step in steps if reaches(step.seen, part.opposite)]


def reads_labels(step: Step, score: Score) -> bool:
    labels = score.truth or (score.fit and score.fit.labels)
    if not labels:
        return False
    label = labels.column
    if isinstance(step.seen, ClassRows) and label.comes_from(step.seen.column):
        return True
    return label.identity in step.reads and not _scales_a_series(step, score)


def _scales_a_series(step: Step, score: Score) -> bool:
    """Whether the features are the target's own past, so the step is feature preprocessing."""
    if step.kind not in (StepKind.SCALE, StepKind.IMPUTE) or len(step.reads) != 1 or not score.fit:
        return False
    return Trait.FORECASTS in score.model.traits or bool(
        score.fit.features.steps(StepKind.WINDOW, StepKind.LAG)
    )


def fills_nothing(trace: Trace, step: Step) -> bool:
    found = step.filled and trace.evidence.gaps(step.filled)
    return bool(found and found.missing == 0 and not found.circumstantial)


@memoized
def leaks_in(trace: Trace) -> list[Leak]:
    return list(_find_leaks(trace))


def _find_leaks(trace: Trace) -> Iterator[Leak]:
    touched: dict[Step, list[Score]] = {}
    spared: set[Step] = set()
    assumed: set[tuple[Step, Score]] = set()
    # Several metrics of one prediction have the same leaks, so keep one.
    alike = {
        (s.fit, s.test.rows.key, s.purpose): s
        for s in sorted(trace.held_out, key=lambda s: bool(trace.reports_of(s)))
    }
    has_seen: dict[tuple[RowSet | None, object], bool] = {}
    for score in sorted(alike.values(), key=lambda s: (s.purpose is not Purpose.RESULT, s.time)):
        rows = score.test.rows
        for step in feature_steps(score):
            # A limit on a class's number or size picks classes, and not outliers.
            picks_classes = step.kind is StepKind.TRIM and score.is_classification
            if step.kind not in LEARNING or picks_classes or _is_harmless_total(step, score):
                continue
            if step.picks_categories and not reads_labels(step, score):
                continue
            seen = step.seen
            if isinstance(seen, ClassRows) and reads_labels(step, score):
                seen = seen.parent
            if (seen, rows.key) not in has_seen:
                has_seen[seen, rows.key] = reaches(seen, rows)
            if has_seen[seen, rows.key]:
                touched.setdefault(step, []).append(score)
            elif any(reaches(seen, last) for last in pieces_of_listed_folds(rows)[-1:]):
                touched.setdefault(step, []).append(score)
                assumed.add((step, score))
            elif score.purpose is Purpose.RESULT:
                spared.add(step)
    by_labels = {step for step, scores in touched.items() if reads_labels(step, scores[0])}
    # One correlation matrix may be read for the target, and for other columns beside it.
    calls_by_labels = {step.call for step in by_labels}
    for step, *others in _mistakes(trace, touched, by_labels):
        if step.call in calls_by_labels and step not in by_labels:
            continue
        for score in touched[step]:
            if step in spared and score.purpose is Purpose.MONITOR:
                continue
            is_spared = step in spared or score.is_presumed or _only_tunes(trace, step, score)
            is_shown = score.is_a_result_of_folds and trace.reports_of(score)
            spares_result = score.fit is None or (is_spared and not is_shown)
            supervised = step.kind is StepKind.SELECT or reads_labels(step, score)
            if supervised or step.kind not in BY_LABELS:
                at = step.call.assuming(LAST_IS_TESTED) if (step, score) in assumed else step.call
                yield Leak(step, score, supervised, spares_result, others, at)


def _is_harmless_total(step: Step, score: Score) -> bool:
    """A group's size, or its total of a feature, is no more than a description of the group."""
    is_total = bool(step.statistics) and step.statistics <= TOTALS
    return is_total and not (step.statistics & {"sum", "last"} and reads_labels(step, score))


def _mistakes(
    trace: Trace, touched: dict[Step, list[Score]], by_labels: set[Step]
) -> Iterable[list[Step]]:
    """Groups steps into mistakes: filling or scaling several columns by hand counts as one."""
    groups: dict[object, list[Step]] = {}
    for step in sorted(touched, key=lambda step: (fills_nothing(trace, step), step.minor)):
        is_typed = step.kind is StepKind.TYPED_FILL
        is_plain = step.fit is None and step not in by_labels
        key = (
            (step.kind, is_plain and step.seen, touched[step][0], step.call.chunk.document)
            if is_plain or is_typed
            else (step.fit or step.call.statement, step.kind, step.name)
        )
        groups.setdefault(key, []).append(step)
    return groups.values()


def _only_tunes(trace: Trace, step: Step, score: Score) -> bool:
    """Whether it only feeds a search or a monitor that shows no score, or an inner search."""
    part, evaluation = step.seen.part if step.seen else None, trace.evaluation_of(score)
    if score.choice and not (trace.best_reports(score.choice) or trace.reports_of(score)):
        return True
    if score.purpose is Purpose.TUNING and score.is_curve and score.per_fold:
        # An estimator's built-in folds, which give one score for each setting.
        return not trace.is_used(score)
    if score.purpose is Purpose.MONITOR:
        # A function carves a validation split from the rows that it is given to train on.
        loss = score.test.rows.root.loss
        is_given = loss is not None and loss.origin.cause is LossCause.PARAMETER
        is_in_fit = any(site.last_name == "fit" for site in score.call.call_path[1:])
        is_inner = evaluation is not None and evaluation.is_inner
        return (is_given or is_in_fit or is_inner) and not trace.reports_of(score)
    if score.purpose is not Purpose.TUNING or (part and part.is_test):
        return False
    return bool((part and not part.split.is_hold_out) or (evaluation and evaluation.is_inner))
