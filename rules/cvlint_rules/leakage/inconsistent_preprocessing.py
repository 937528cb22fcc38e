"""The test rows are not prepared in the same way as the training rows.

## Why it matters

A model's weights belong to the scale and the codes that it was trained on. A step that is fitted
again gives the same raw value another meaning, and a skipped step feeds the model the wrong units.
The score can move either way.

## What is reported

A transformer or category encoder fitted again on the test rows, test rows filled or scaled with
their own statistics, and test rows that skip a step that the training rows got.

Left alone: stateless steps such as `Normalizer`, and an unlabelled file that is predicted but never
scored. It is advice for an encoder of the labels, for one whose output would change shape with
other categories, and where cvlint cannot follow the split.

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

from collections.abc import Iterable, Iterator
from functools import partial

from cvlint import Finding, Level, Trace, fix, notes, rule, trail
from cvlint.trace.marks import Step, StepKind
from cvlint.trace.rowsets import Overlap, overlap, shares_rows
from cvlint.trace.table import Table
from cvlint.trace.traits import Trait

LEARNED = (StepKind.SCALE, StepKind.IMPUTE, StepKind.LEARN, StepKind.ENCODE, StepKind.SELECT)


@rule("CV204", "inconsistent-preprocessing", Level.WARNING, supersedes=["CV201"])
def check(trace: Trace) -> Iterator[Finding]:
    skipped: set[Step] = set()
    for score in trace.held_out:
        if score.fit is None or score.per_fold:
            continue
        train, test = score.fit.features, score.test
        trained = train.steps(*LEARNED)
        of_labels = score.truth.steps(StepKind.ENCODE, StepKind.SCALE) if score.truth else []
        steps = (step for step in (*test.steps(*LEARNED), *of_labels) if step not in trained)
        for step in _one_per_mistake(s for s in steps if _is_learned_from_test(s, train, test)):
            yield Finding(
                at=step.call,
                subjects=[score],
                message=(
                    f"{step.learns_from} the test rows, "
                    "so they are not prepared as the training rows were"
                ),
                evidence=trail(score),
                help=(
                    "reuse what was learned from the training rows"
                    + (": call transform, not fit_transform" if step.fit else "")
                ),
                fixes=partial(fix.reuse_training_step, trace, step, score),
                # The same classes on both sides get the same codes.
                advice=step.minor
                or not score.is_surely_held_out
                or (
                    step.kind is StepKind.ENCODE
                    and (step in of_labels or Trait.NUMBERS_CATEGORIES not in step.traits)
                ),
            )
        is_seen = not (train.steps(StepKind.OPAQUE) or test.steps(StepKind.OPAQUE))
        scaled = [step for step in trained if step.kind is StepKind.SCALE and not step.minor]
        is_skipped = scaled and is_seen and score.split and not test.steps(StepKind.SCALE)
        if is_skipped and scaled[0] not in skipped:
            skipped.add(scaled[0])
            yield Finding(
                at=score.call,
                subjects=[score],
                message="the model was fitted on scaled rows, but the test rows are not scaled",
                evidence=notes((scaled[0].call, "the training rows are scaled here")),
                help="put the test rows through the same step",
                fixes=partial(fix.add_missing_step, trace, scaled[0], score),
            )


def _is_learned_from_test(step: Step, train: Table, test: Table) -> bool:
    if step.seen is None:
        return False
    with_training = overlap(step.seen, train.rows)
    if with_training is Overlap.UNKNOWN:
        return shares_rows(step.seen, test.rows)
    is_repeated = any(own.name == step.name for own in train.steps(step.kind))
    allowed = (
        (Overlap.YES, Overlap.UNKNOWN)
        if is_repeated and step.kind is not StepKind.SELECT
        else (Overlap.YES,)
    )
    return with_training is Overlap.NO and overlap(step.seen, test.rows) in allowed


def _one_per_mistake(steps: Iterable[Step]) -> Iterable[Step]:
    strongest_last = sorted(steps, key=lambda step: step.minor)[::-1]
    return {step.fit or (step.kind, step.seen): step for step in strongest_last}.values()
