"""The test rows are not prepared in the same way as the training rows.

## Why it matters

A model's weights belong to the scale and the codes that it was trained on. A step that is fitted
again gives the same raw value another meaning, and a skipped step feeds the model the wrong units.
The score can move either way.

## What is reported

A transformer or category encoder fitted again on the test rows, test rows filled or scaled with
their own statistics, and scaling that only the training rows or only the test rows get.

Left alone: stateless steps such as `Normalizer`, an unlabelled file that is predicted but never
scored, and a model picked at run time whose scaling matches the test rows for some candidate.

It is advice for an encoder of the labels, for an encoder whose output would change shape with other
categories, for an encoder of a second file that may hold the same categories, for whole groups that
may be normalised by themselves on purpose, and where cvlint cannot follow the split or the fit.

## Example

```python
from sklearn.datasets import make_classification
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

X, y = make_classification(n_samples=400, random_state=0)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
scaler = MinMaxScaler()
X_train = scaler.fit_transform(X_train)
X_test = scaler.fit_transform(X_test)
model = SVC().fit(X_train, y_train)
print(f"accuracy: {model.score(X_test, y_test):.2f}")
```

## Use instead

```python
from sklearn.datasets import make_classification
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

X, y = make_classification(n_samples=400, random_state=0)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
scaler = MinMaxScaler()
X_train = scaler.fit_transform(X_train)
X_test = scaler.transform(X_test)
model = SVC().fit(X_train, y_train)
print(f"accuracy: {model.score(X_test, y_test):.2f}")
```

## Fix

Call `transform` on the test rows, with the step that was fitted on the training rows. A `Pipeline`
does this by itself.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from cvlint import Finding, Level, Site, Trace, fix, notes, rule, trail
from cvlint.domain import (
    Fit,
    Origin,
    Overlap,
    Prediction,
    Score,
    Step,
    StepKind,
    Table,
    Trait,
    Winner,
    having,
    overlap_of,
    reaches,
)
from cvlint.queries import calls_rows_test

LEARNED = (StepKind.SCALE, StepKind.IMPUTE, StepKind.LEARN, StepKind.ENCODE, StepKind.SELECT)


@rule("CV204", "inconsistent-preprocessing", Level.WARNING, supersedes=["CV201"])
def check(trace: Trace) -> Iterator[Finding]:
    for score in trace.held_out:
        for step in _learned_from_test(score):
            is_in_doubt = score.is_presumed or not (score.fit and score.is_surely_held_out)
            how = ": call transform, not fit_transform" if step.fit else ""
            yield Finding(
                at=_cited(trace, step, score),
                subjects=[score],
                message=(
                    f"{step.learns_from} the test rows, "
                    "so they are not prepared as the training rows were"
                ),
                evidence=trail(score),
                help=f"reuse what was learned from the training rows{how}",
                fixes=partial(fix.reuse_training_step, trace, step, score) if score.fit else tuple,
                advice=step.minor or is_in_doubt or _likely_keeps_codes(step, score),
            )
    first_scores = dict(_one_sided_scalings(trace.held_out[::-1]))
    for scaling, score in first_scores.items():
        is_in_test = scaling in score.test.marks
        scaled, raw = ("test", "training") if is_in_test else ("training", "test")
        yield Finding(
            at=score.call,
            subjects=[score],
            message="the test rows are scaled, but the model was fitted on unscaled rows"
            if is_in_test
            else "the model was fitted on scaled rows, but the test rows are not scaled",
            evidence=notes((scaling.call, f"the {scaled} rows are scaled by this")),
            help=f"put the {raw} rows through the same step",
            fixes=tuple if is_in_test else partial(fix.add_missing_step, trace, scaling, score),
            # Test rows from a file of their own may have been saved scaled.
            advice=not score.split,
        )


def _cited(trace: Trace, step: Step, score: Score) -> Site:
    """The step's call, marked with any assumption that the finding needs."""
    is_one_group = score.test.rows.one_class or (score.split and score.split.splitter.grouped)
    if step.kind is StepKind.SCALE and is_one_group:
        return step.call.assuming("each group is not normalised by itself on purpose")
    if (
        step.kind is StepKind.ENCODE
        and not score.split
        and not _has_other_categories(trace, step, score)
    ):
        return step.call.assuming("the two tables hold different categories")
    return step.call


def _has_other_categories(trace: Trace, step: Step, score: Score) -> bool:
    twins = (
        [each for each in score.fit.features.steps(step.kind) if each.name == step.name]
        if score.fit
        else []
    )
    views = [each.fit.features.view for each in (step, *twins[:1]) if each.fit]
    counts = [trace.evidence.distinct(view) for view in views if view]
    return len(twins) == 1 and len({each.values for each in counts if each}) > 1


def _learned_from_test(score: Score) -> Iterable[Step]:
    """The steps that saw the test rows and not the training rows, one for each mistake."""
    if score.per_fold:
        return ()
    if score.fit:
        steps = (*score.test.steps(*LEARNED), *_label_steps(score))
        found = [step for step in steps if _saw_only_test(step, score.fit, score.test)]
    else:
        found = _learned_without_training(score)
    strongest_last = sorted(found, key=lambda step: step.minor)[::-1]
    return {step.fit or (step.kind, step.seen): step for step in strongest_last}.values()


def _learned_without_training(score: Score) -> list[Step]:
    """The fit is out of sight, and these learned from just the rows that the code calls a test."""
    rows = score.test.rows
    if not score.truth or score.prediction.inputs is score.truth or not calls_rows_test(score):
        return []
    if not (rows.part.is_test if rows.part else isinstance(rows.root, Origin)):
        return []
    steps = score.test.steps(StepKind.SCALE, StepKind.IMPUTE, StepKind.LEARN)
    return [step for step in steps if step.seen and step.seen.key == rows.key and not step.minor]


def _label_steps(score: Score) -> list[Step]:
    return score.truth.steps(StepKind.ENCODE, StepKind.SCALE) if score.truth else []


def _saw_only_test(step: Step, fit: Fit, test: Table) -> bool:
    train = fit.features
    if step.seen is None or any(reaches(step.seen, it.rows) for it in (train, fit.labels) if it):
        return False
    if overlap_of(step.seen, train.rows) is Overlap.UNKNOWN:
        # A step before the split saw the other part too, even if the trail of that part is lost.
        is_before_split = test.rows.part and not step.seen.part
        return reaches(step.seen, test.rows) and not (is_before_split or step in train.marks)
    twins = [own for own in train.steps(step.kind) if own.name == step.name and own is not step]
    # Code that loads all the rows for each part may learn from the same cut of them each time.
    is_rerun = step.seen.parent and any(
        own.call.node is step.call.node and own.seen and own.seen.root is not step.seen.root
        for own in twins
    )
    is_repeated = step.kind is not StepKind.SELECT and bool(twins) and not is_rerun
    may_have = is_repeated and overlap_of(step.seen, test.rows) is Overlap.UNKNOWN
    return may_have or reaches(step.seen, test.rows)


def _likely_keeps_codes(step: Step, score: Score) -> bool:
    """Whether a refitted encoder is likely harmless: it gives the same codes or fails loudly."""
    is_silent = Trait.NUMBERS_CATEGORIES in step.traits and step not in _label_steps(score)
    return step.kind is StepKind.ENCODE and not is_silent


def _one_sided_scalings(scores: list[Score]) -> Iterator[tuple[Step, Score]]:
    """Those that hold whichever model is picked at run time."""
    # A call on one of several models gives each a prediction with the very same site.
    fits: dict[int, list[Fit | None]] = {}
    for score in scores:
        fits.setdefault(id(score.prediction.call), []).append(score.fit)
    for score in scores:
        rivals = chain(fits[id(score.prediction.call)], _candidate_fits(score))
        scaling = _one_sided_scaling(score, score.fit)
        if scaling and all(_one_sided_scaling(score, fit) for fit in rivals):
            yield scaling, score


def _candidate_fits(score: Score) -> Iterator[Fit]:
    """How the candidates were fitted, if the model was picked from them and not fitted again."""
    for winner in having(score.model.marks, Winner):
        if score.fit and winner not in score.fit.marks:
            yield from (each.fit for each in winner.choice.scores if each.fit)


def _one_sided_scaling(score: Score, fit: Fit | None) -> Step | None:
    """The scaling that only a fit's rows got, or only the test rows."""
    if not (fit and score.is_surely_held_out) or score.per_fold or score.is_presumed:
        return None
    sides = fit.features, score.test
    if Trait.FORECASTS in score.model.traits or any(side.steps(StepKind.OPAQUE) for side in sides):
        return None
    for scaled, raw in (sides, sides[::-1]):
        steps = [step for step in scaled.steps(StepKind.SCALE) if not step.minor]
        if steps and not (raw.steps(StepKind.SCALE) or _may_hide_scaling(raw, scaled)):
            return steps[0] if raw is score.test or _missed_training(steps[0], fit) else None
    return None


def _may_hide_scaling(raw: Table, scaled: Table) -> bool:
    """Whether it went through more than the other side did. A model's output shows no steps."""
    is_output = having(raw.marks, Prediction) and not having(scaled.marks, Prediction)
    has_more = len(raw.steps(StepKind.STATELESS)) > len(scaled.steps(StepKind.STATELESS))
    return is_output or has_more


def _missed_training(step: Step, fit: Fit) -> bool:
    """Whether the scaler surely never reached the training rows, in a pipeline or in place."""
    is_applied_unseen = fit.model.members or not step.fit or "copy" in step.fit.model.params
    return not is_applied_unseen and reaches(step.seen, fit.features.rows)
