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

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from cvlint import Finding, Level, Trace, fix, rule
from cvlint.domain import Column, Fit, Form, StepKind, Table, Trait
from cvlint.queries import SharedColumn


@rule("CV207", "target-in-features", Level.ERROR, needs_data=True)
def check(trace: Trace) -> Iterator[Finding]:
    for fit, shared in _targets_in_features(trace):
        named = f' "{shared.column}"' if shared.column else ""
        what = (
            f"the labels are computed from the column{named}, which"
            if shared.is_computed
            else f"the target{named}"
        )
        yield Finding(
            at=fit.call,
            message=f"{what} is among the features",
            help="drop it from the features",
            fixes=partial(fix.drop_target, trace, fit, shared.column),
            advice=shared.is_computed or shared.circumstantial,
        )


def _targets_in_features(trace: Trace) -> Iterator[tuple[Fit, SharedColumn]]:
    fits = (score.fit for score in reversed(trace.held_out) if score.fit and not score.is_presumed)
    # Report once per feature table, however many models are fitted on it.
    for fit in {tuple(c.identity for c in fit.features.every_column): fit for fit in fits}.values():
        labels = fit.labels
        if labels and _can_tell(fit, labels) and (shared := _shared(trace, fit.features, labels)):
            yield fit, shared


def _can_tell(fit: Fit, labels: Table) -> bool:
    """Whether the model gets these columns unchanged, aligned with a single label column."""
    steps = [part for part in fit.model.parts() if part is not fit.model.core]
    if any(p.traits & Trait.COLUMNS or not p.name or "Function" in p.name for p in steps):
        return False
    # A network that is given a whole record, such as a graph, picks its own inputs from it.
    is_record = fit.features.form is Form.UNKNOWN and not fit.model.name
    if Trait.KEEPS_WEIGHTS in fit.model.traits and is_record:
        return False
    if (
        fit.features.is_item
        or fit.features.rows.key != labels.rows.key
        or fit.features.steps(StepKind.WINDOW)
    ):
        return False
    # A simulation computes its target from its features on purpose.
    is_simulated = labels.rows.root.is_synthetic and labels.name is None
    return len(labels.every_column) == 1 and not is_simulated and not labels.steps(StepKind.LEAD)


def _shared(trace: Trace, features: Table, labels: Table) -> SharedColumn | None:
    label = labels.column
    if labels.name is not None and features.holds(label):
        return SharedColumn(str(labels.name), labels.name)
    if (
        features.view
        and labels.view
        and (found := trace.evidence.target_among_features(features.view, labels.view))
    ):
        return found
    if len(label.inputs) != 1 or labels.steps(StepKind.LAG, StepKind.ROLLING):
        return None
    (source,) = label.inputs
    names = [name for name, column in features.columns.items() if column.identity == source]
    names += [source[1]] if isinstance(source, tuple) else []
    return (
        SharedColumn(str(names[0]), names[0], True)
        if names and features.holds(Column(source))
        else None
    )
