"""A notebook's saved fold scores are all the same.

## Why it matters

Different test rows nearly always give different scores. Identical ones point to a leak, to scoring
on the training rows, or to a model that predicts a single class.

## What is reported

Fold scores that are identical in a cell's saved output, shown below as a comment. The finding is
always advice, since an easy problem can give a perfect score in every fold.

Left alone: tiny folds, where ties are natural, and a dummy baseline.

## Example

```python
from sklearn.datasets import make_classification
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

X, y = make_classification(n_samples=500, flip_y=0, random_state=0)
model = SVC(gamma=1000)
scores = cross_val_score(model, X, y, cv=5)
print(scores)
# Out: [0.5 0.5 0.5 0.5 0.5]
```

## Use instead

```python
from sklearn.datasets import make_classification
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

X, y = make_classification(n_samples=500, flip_y=0, random_state=0)
model = SVC(gamma="scale")
scores = cross_val_score(model, X, y, cv=5)
print(scores)
# Out: [0.79 0.84 0.84 0.83 0.82]
```

## Fix

There is no automatic fix. Look at the predictions: if they are all one class, mend the model's
settings, and if they are all right, look for the label among the features.
"""

from collections.abc import Iterator

from cvlint import Finding, Level, Trace, notes, rule
from cvlint.domain import Scheme, Summary, Trait
from cvlint.queries import saved_numbers

# In smaller folds, equal scores are no surprise.
FEWEST_TEST_ROWS = 20


@rule("CV408", "zero-spread", Level.ADVICE, needs_data=True)
def check(trace: Trace) -> Iterator[Finding]:
    for report in trace.reports:
        marks = report.measured
        if not (report.alone and marks and not report.iterations and trace.document.is_notebook):
            continue
        score = marks[0].score
        evaluation = trace.evaluation_of(score)
        if not all(mark.summary is Summary.RAW and mark.score.call == score.call for mark in marks):
            continue
        if not (evaluation and score.is_by_fold) or score.model.core.traits & Trait.BASELINE:
            continue
        saved = saved_numbers(report.site, [score.call]) or ()
        is_tiny = (
            evaluation.splitter.scheme is Scheme.LEAVE_ONE_OUT
            or (evaluation.test_rows or FEWEST_TEST_ROWS) < FEWEST_TEST_ROWS
        )
        if len(saved) >= 3 and len(set(saved)) == 1 and not is_tiny:
            yield Finding(
                at=score.call,
                subjects=score.subjects,
                message=f"all {len(saved)} folds score exactly {saved[0]:g}",
                evidence=notes((report.site, "as saved here")),
                help=(
                    "look for a leak, for scoring on the training rows, "
                    "or for a model that always predicts one class"
                ),
            )
