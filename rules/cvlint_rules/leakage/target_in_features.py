"""The column to be predicted is among the features.

## Why it matters

The model reads the answer from its input. It scores almost perfectly and is of no use on new rows,
where that column is what is missing.

## What is reported

Features that still hold the target column when a model is fitted, often because the result of
`drop` was not kept or a list of columns did not leave it out.

Left alone: earlier values of the target, as lags in a forecast. It is advice when the label is
computed from a column that stays among the features.

## Example

```python
import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split

rng = np.random.default_rng(0)
flats = pd.DataFrame({"area": rng.uniform(20, 120, 300), "floor": rng.uniform(0, 9, 300)})
flats["rent"] = 9 * flats["area"] + rng.normal(0, 200, 300)

X, y = flats.drop(columns=["floor"]), flats["rent"]
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
model = Ridge().fit(X_train, y_train)
print(f"R²: {model.score(X_test, y_test):.2f}")
```

## Use instead

```python
import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split

rng = np.random.default_rng(0)
flats = pd.DataFrame({"area": rng.uniform(20, 120, 300), "floor": rng.uniform(0, 9, 300)})
flats["rent"] = 9 * flats["area"] + rng.normal(0, 200, 300)

X, y = flats.drop(columns=["floor", "rent"]), flats["rent"]
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
model = Ridge().fit(X_train, y_train)
print(f"R²: {model.score(X_test, y_test):.2f}")
```

## Fix

Drop the target column from the features.
"""

from collections.abc import Iterator
from functools import partial

from cvlint import Finding, Level, Trace, fix, rule
from cvlint.trace.marks import StepKind
from cvlint.trace.table import Column, Table
from cvlint.trace.values import Trait


@rule("CV207", "target-in-features", Level.ERROR, needs_data=True)
def check(trace: Trace) -> Iterator[Finding]:
    for fit in dict.fromkeys(score.fit for score in trace.held_out):
        if fit is None or fit.labels is None or len(fit.labels.every_column) != 1:
            continue
        features, labels = fit.features, fit.labels
        # A pipeline may drop columns of its own accord.
        may_drop = any(
            p.traits & Trait.COLUMNS or not p.name or "Function" in p.name
            for p in fit.model.parts()
            if p is not fit.model.core
        )
        is_aligned = features.rows.key == labels.rows.key and not features.steps(StepKind.WINDOW)
        if (
            may_drop
            or not is_aligned
            or (not labels.single and not labels.name)
            or labels.steps(StepKind.LEAD)
        ):
            continue
        name, is_computed, is_weak = labels.name, False, False
        if not features.holds(labels.column):
            views = features.view, labels.view
            shared = (
                views[0] and views[1] and trace.evidence.target_among_features(views[0], views[1])
            )
            source = _source_among(features, labels)
            if not shared and source is None:
                continue
            name = shared.column if shared else source
            is_computed = not shared or shared.is_computed
            is_weak = bool(shared and shared.circumstantial)
        column = f"the column {name}" if name else "a column"
        yield Finding(
            at=fit.call,
            message=f"the labels are computed from {column}, which is among the features"
            if is_computed
            else f"the target{f' {name}' if name else ''} is among the features",
            help="drop it from the features",
            fixes=partial(fix.drop_target, trace, fit, name),
            advice=is_computed or is_weak,
        )


def _source_among(features: Table, labels: Table) -> str | None:
    """The one named column that the labels are computed from, if the features hold it."""
    identity = labels.column.identity
    inputs = labels.column.inputs
    if len(inputs) != 1 or labels.steps(StepKind.LAG, StepKind.ROLLING):
        return None
    (identity,) = inputs
    names = [name for name, column in features.columns.items() if column.identity == identity]
    if isinstance(identity, tuple):
        names.append(identity[1])
    return str(names[0]) if names and features.holds(Column(identity)) else None
