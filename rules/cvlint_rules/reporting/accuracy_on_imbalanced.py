"""Accuracy is the only metric although one class is rare.

## Why it matters

Always predicting the common class already gives a high accuracy. The number cannot tell a useful
model from one that never finds the rare class.

## What is reported

Accuracy, also as a classifier's default score, when the rarest class is known to have under 40% of
an even share.

Left alone: any other metric reported beside it, predictions that go with their labels to code that
cvlint cannot see, and labels whose shares are unknown.

## Example

```python
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

X, y = make_classification(n_samples=1000, weights=[0.95], class_sep=0.5, random_state=0)
scores = cross_val_score(LogisticRegression(), X, y, cv=5)
print(f"accuracy: {scores.mean():.2f} ± {scores.std(ddof=1):.2f}")
```

## Use instead

```python
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

X, y = make_classification(n_samples=1000, weights=[0.95], class_sep=0.5, random_state=0)
scores = cross_val_score(LogisticRegression(), X, y, cv=5, scoring="balanced_accuracy")
print(f"balanced accuracy: {scores.mean():.2f} ± {scores.std(ddof=1):.2f}")
```

## Fix

Use `scoring="balanced_accuracy"`, or report the rare class's precision and recall as well.
"""

from collections.abc import Iterator
from functools import partial

from cvlint import Finding, Level, Trace, fix, notes, rule
from cvlint.domain import Prediction, Purpose, having


@rule("CV405", "accuracy-on-imbalanced", Level.ADVICE, needs_data=True)
def check(trace: Trace) -> Iterator[Finding]:
    results = [s for s in trace.held_out if s.purpose in (Purpose.RESULT, Purpose.TUNING)]
    if trace.out_of_budget or any(score.metric != "accuracy" for score in results):
        return
    if any(having(report.marks, Prediction) for report in trace.reports):
        # Unknown code gets the predictions and the labels, and may show other metrics.
        return
    seen = set()
    for evaluation in trace.evaluations:
        counts = evaluation.counts if evaluation.is_classification else None
        if (
            counts
            and counts.is_imbalanced
            and counts.site not in seen
            and not evaluation.only_guides
        ):
            seen.add(counts.site)
            yield Finding(
                at=evaluation.score.call,
                subjects=evaluation.score.subjects,
                message=f"accuracy is the only metric, and only {counts.rarity}",
                label=(
                    f"always guessing the largest class scores {counts.counts[0] / counts.rows:.2f}"
                ),
                evidence=notes((counts.site, counts.summary)),
                help="add a metric that weighs the classes alike, such as balanced accuracy",
                fixes=partial(fix.use_balanced_accuracy, evaluation),
            )
