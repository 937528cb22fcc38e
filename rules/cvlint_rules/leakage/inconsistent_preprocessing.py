"""The test rows are not prepared in the same way as the training rows.

## Why it matters

A model's weights belong to the scale and the codes that it was trained on. A step that is fitted
again gives the same raw value another meaning, and a skipped step feeds the model the wrong units.
The score can move either way.

## What is reported

A transformer or category encoder fitted again on the test rows, test rows filled or scaled with
their own statistics, and scaling that only the training rows or only the test rows get.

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

from collections.abc import Iterator
from functools import partial

from cvlint import Finding, Level, Trace, fix, notes, rule, trail
from cvlint.trace.preparation import learned_from_test, likely_keeps_codes, one_sided_scaling


@rule("CV204", "inconsistent-preprocessing", Level.WARNING, supersedes=["CV201"])
def check(trace: Trace) -> Iterator[Finding]:
    for score in trace.held_out:
        for step in learned_from_test(score):
            is_in_doubt = score.is_presumed or not score.is_surely_held_out
            how = ": call transform, not fit_transform" if step.fit else ""
            yield Finding(
                at=step.call,
                subjects=[score],
                message=(
                    f"{step.learns_from} the test rows, "
                    "so they are not prepared as the training rows were"
                ),
                evidence=trail(score),
                help=f"reuse what was learned from the training rows{how}",
                fixes=partial(fix.reuse_training_step, trace, step, score),
                advice=step.minor or is_in_doubt or likely_keeps_codes(step, score),
            )
    first_scores = {one_sided_scaling(score): score for score in reversed(trace.held_out)}
    for scaling, score in first_scores.items():
        if scaling:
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
            )
