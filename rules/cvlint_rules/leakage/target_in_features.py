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
from cvlint.trace.targets import targets_in_features


@rule("CV207", "target-in-features", Level.ERROR, needs_data=True)
def check(trace: Trace) -> Iterator[Finding]:
    for fit, shared in targets_in_features(trace):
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
