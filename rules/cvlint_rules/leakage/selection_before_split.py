"""A step that learns from the labels is fitted on rows that are later tested.

## Why it matters

Among many columns, some match the test labels by chance, and a step that sees those labels keeps
exactly these. The model can then score well on pure noise.

## What is reported

Columns picked by `feature_importances_`, `coef_`, `scores_` or correlation with the target;
selectors such as `SelectKBest` and `RFE`; target encoding, fills per class and supervised
projections such as LDA; each when it sees rows that are later tested.

Left alone: the same steps in a `Pipeline` or on the training rows only, importances that are only
printed or plotted, a selector whose `k` keeps every column, and bounds on the target that only drop
invalid values, such as 0, 100 or -999.

It is advice when outliers are removed by their target value, when only one number such as the mean
of the labels is used, and for `TargetEncoder.fit_transform`, which cross-fits.

`PredefinedSplit`, a list of folds or an unknown `cv` may never validate some rows. With these, a
step is an error only if it saw all or nearly all the rows, and advice if it saw the last of the
tables that were stacked for the folds.

## Example

```python
import numpy as np
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score

rng = np.random.default_rng(0)
X, y = rng.normal(size=(100, 2000)), rng.integers(0, 2, size=100)
X = SelectKBest(k=20).fit_transform(X, y)
model = LogisticRegression()
scores = cross_val_score(model, X, y, cv=5)
print(f"accuracy: {scores.mean():.2f} ± {scores.std(ddof=1):.2f}")
```

## Use instead

```python
import numpy as np
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

rng = np.random.default_rng(0)
X, y = rng.normal(size=(100, 2000)), rng.integers(0, 2, size=100)
model = make_pipeline(SelectKBest(k=20), LogisticRegression())
scores = cross_val_score(model, X, y, cv=5)
print(f"accuracy: {scores.mean():.2f} ± {scores.std(ddof=1):.2f}")
```

## Fix

Move the step into a `Pipeline`. A ranking by importances or coefficients becomes a
`SelectFromModel` step.
"""

from collections.abc import Iterator
from functools import partial

from cvlint import Finding, Level, Trace, fix, rule, trail
from cvlint.domain import ClassRows, Score, Step, StepKind, constant
from cvlint.queries import leaks_in


@rule("CV202", "selection-before-split", Level.ERROR)
def check(trace: Trace) -> Iterator[Finding]:
    for leak in leaks_in(trace):
        step, score = leak.step, leak.score
        if not leak.supervised or _keeps_every_column(trace, step):
            continue
        at, trims = leak.at, step.kind is StepKind.TRIM
        if _is_only_in_training(step, score):
            at = at.assuming("what only training rows get still tells the model the test labels")
        # A label leak inflates a tuning score enough to matter if that score is shown.
        is_shown = bool(score.choice and trace.best_reports(score.choice))
        # A single statistic of all the labels, such as their mean, leaks almost nothing.
        is_one_number = step.kind in (StepKind.IMPUTE, StepKind.SCALE) and len(step.reads) == 1
        is_one_number = is_one_number and not isinstance(step.seen, ClassRows)
        yield Finding(
            at=at,
            subjects=[score],
            message="rows are removed by their target value, so the score leaves out those cases"
            if trims
            else f"{step.learns_from} the labels of {leak.touched_rows}",
            evidence=trail(score),
            help="do it on the training rows only"
            + ("" if trims else ", or make it a step of a Pipeline"),
            fixes=partial(fix.move_into_training, trace, step, score),
            advice=trims
            or is_one_number
            or (leak.spares_result and not is_shown)
            or (step.minor and step.fit is not None),
        )


def _is_only_in_training(step: Step, score: Score) -> bool:
    """Whether it computed values for training rows alone. A choice of columns touches all rows."""
    columns = score.fit.features.every_column if score.fit else []
    is_in_values = step.kind is not StepKind.SELECT and any(step in each.marks for each in columns)
    return is_in_values and step not in score.test.marks


def _keeps_every_column(trace: Trace, step: Step) -> bool:
    k = step.fit and constant(step.fit.model.params.get("k"))
    if not (step.fit and isinstance(k, int)):
        return False
    table = step.fit.features
    if table.rest is None:
        is_counted = all(each.certain and not each.one_hot for each in table.every_column)
        return is_counted and not table.single and k >= len(table.columns)
    if table.rest.width:
        return k >= table.rest.width + len(table.columns)
    names = table.view and trace.evidence.columns(table.view)
    return bool(names and k >= len(names))
