"""The reported score uses rows that the model was fitted on.

## Why it matters

A model can reproduce labels that it has seen without having learned anything that carries over. The
score measures memory, and favours the model that overfits most.

## What is reported

A model fitted on all rows and scored on the test part, a model fitted on the test rows, a fold loop
that ignores its indices, and stacking on in-sample predictions.

Left alone: a score captioned as a training score, a training score in a file that also gives a test
score for that data, and a refit on all rows after the predictions were taken. Where the data is
never split and the number is not called a test score, it is advice for a classifier or for the end
of a series, and silent otherwise.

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

from cvlint import Finding, Level, Trace, fix, notes, rule
from cvlint.trace.in_sample import shown_results, stacked_in_sample, training_scores


@rule("CV205", "scored-on-training-rows", Level.ERROR)
def check(trace: Trace) -> Iterator[Finding]:
    for score, fit, is_sure in training_scores(trace):
        yield Finding(
            at=score.call,
            subjects=[score],
            message="this score is computed on rows that the model was fitted on",
            evidence=notes((fit.call, "fitted here"), (score.prediction.call, "predicted here")),
            help="fit on the training rows and score the others, or call it a training score",
            fixes=partial(fix.fit_on_training_rows, trace, score),
            advice=not is_sure,
        )
    for score, _ in shown_results(trace):
        for base, fit in stacked_in_sample(score):
            yield Finding(
                at=score.call,
                subjects=[score],
                message="the test rows hold predictions from a model that was fitted on them",
                evidence=notes((fit.call, "fitted here"), (base.call, "predicted here")),
                help="stack out-of-fold predictions, such as those of cross_val_predict",
            )
