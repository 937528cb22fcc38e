"""The reported score uses rows that the model was fitted on.

## Why it matters

A model can reproduce labels that it has seen without having learned anything that carries over. The
score measures memory, and favours the model that overfits most.

## What is reported

A model fitted on all rows and scored on the test part, a model fitted on the test rows, a fold loop
that ignores its indices, and stacking on in-sample predictions.

Left alone: a score captioned as a training score, a training score in a file that also gives a test
score, and a refit on all rows after the predictions were taken. In a file that makes no split at
all and does not call the number a test score, it is advice for a classifier and silent otherwise.

## Example

```python
from sklearn.datasets import make_classification
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

X, y = make_classification(n_samples=400, flip_y=0.2, random_state=0)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
model = DecisionTreeClassifier(random_state=0).fit(X, y)
print(f"accuracy: {model.score(X_test, y_test):.2f}")
```

## Use instead

```python
from sklearn.datasets import make_classification
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

X, y = make_classification(n_samples=400, flip_y=0.2, random_state=0)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
model = DecisionTreeClassifier(random_state=0).fit(X_train, y_train)
print(f"accuracy: {model.score(X_test, y_test):.2f}")
```

## Fix

Fit on the training rows only. If the final model should learn from every row, refit it after
scoring.
"""

from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from cvlint import Finding, Level, Trace, fix, notes, rule
from cvlint.trace.captions import HELD_OUT, TRAINING
from cvlint.trace.events import Fit, Purpose, Report, Score
from cvlint.trace.marks import Prediction, StepKind, having
from cvlint.trace.rowsets import Origin, Subset, shares_rows
from cvlint.trace.traits import Trait


@rule("CV205", "scored-on-training-rows", Level.ERROR)
def check(trace: Trace) -> Iterator[Finding]:
    results = [score for score in trace.held_out if score.purpose is Purpose.RESULT]
    tested_fits = {score.fit for score in results}
    set_aside = {score.test.rows.key for score in results if score.split}
    for score in trace.scores:
        fit, reports = score.fit, trace.reports_of(score)
        if not (fit and reports and _is_supervised(fit)) or score.purpose is not Purpose.RESULT:
            continue
        if any(TRAINING.search(report.caption) for report in reports):
            continue
        if not score.is_in_sample:
            yield from _stacked(score)
            continue
        if (fit in tested_fits and not _ignores_the_split(score, fit)) or _is_from_unseen_code(
            score, fit
        ):
            continue
        is_set_aside = score.is_on_test_part or score.test.rows.key in set_aside
        is_claimed = is_set_aside or any(_calls_it_held_out(r) for r in reports)
        # Where the rows were never set aside, calling them training rows is an honest claim.
        is_candid = (
            any(r.is_return for r in reports) or "train" in score.call.statement.text.lower()
        )
        # With no split anywhere, a regression's R² describes the fit and claims no more.
        is_candid = is_candid or not (trace.splits or fit.model.core.traits & Trait.CLASSIFIER)
        if is_claimed or not (results or is_candid or trace.out_of_budget):
            yield Finding(
                at=score.call,
                subjects=[score],
                message="this score is computed on rows that the model was fitted on",
                evidence=notes(
                    (fit.call, "fitted here"), (score.prediction.call, "predicted here")
                ),
                help="fit on the training rows and score the others, or call it a training score",
                fixes=partial(fix.fit_on_training_rows, trace, score),
                advice=not (trace.splits or is_claimed),
            )


def _is_supervised(fit: Fit) -> bool:
    return fit.labels is not None and not fit.model.core.traits & Trait.UNSUPERVISED


def _ignores_the_split(score: Score, fit: Fit) -> bool:
    return score.is_on_test_part and fit.features.rows.key != score.test.rows.key


def _is_from_unseen_code(score: Score, fit: Fit) -> bool:
    """What unseen code makes of the training rows, or an unseen `fit` of its arguments, is open."""
    cuts = takewhile(lambda node: node.key != fit.features.rows.key, score.test.rows.lineage())
    is_remade = any(isinstance(node, Subset) and node.opaque for node in cuts)
    root = fit.features.rows.root
    is_known_data = isinstance(root, Origin) and bool(root.name or root.synthetic)
    is_clear = is_known_data and not fit.features.steps(StepKind.OPAQUE)
    return is_remade or not (fit.model.name or is_clear)


def _calls_it_held_out(report: Report) -> bool:
    is_alone = all(mark.score.is_in_sample for mark in report.measured)
    return is_alone and bool(HELD_OUT.search(report.caption))


def _stacked(score: Score) -> Iterator[Finding]:
    rows = score.test.rows
    for base in having(score.test.marks, Prediction):
        fit = base.fit
        if not (fit and _is_supervised(fit)):
            continue
        if rows.is_within(base.inputs.rows) and shares_rows(fit.features.rows, rows):
            yield Finding(
                at=score.call,
                subjects=[score],
                message="the test rows hold predictions from a model that was fitted on them",
                evidence=notes((fit.call, "fitted here"), (base.call, "predicted here")),
                help="stack out-of-fold predictions, such as those of cross_val_predict",
            )
