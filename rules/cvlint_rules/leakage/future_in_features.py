"""A forecast's features are built from the present or from later rows.

## Why it matters

The value is not known yet when the forecast has to be made. No split can repair this, because every
test row carries its own piece of the future.

## What is reported

In a forecast, a feature made by `shift` or `diff` with a negative period, a centred window, `bfill`
or `interpolate`, or a rolling statistic of the target that includes the current row.

Left alone: a negative shift that builds the target, and a window that is shifted first or has
`closed="left"`.

## Example

```python
import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import TimeSeriesSplit, cross_val_score

rng = np.random.default_rng(0)
days = pd.DataFrame({"demand": rng.normal(size=300).cumsum()})
days["yesterday"] = days["demand"].shift(1)
days["recent"] = days["demand"].rolling(3).mean()
days = days.dropna()

X, y = days[["yesterday", "recent"]], days["demand"]
folds = TimeSeriesSplit(5)
errors = -cross_val_score(Ridge(), X, y, cv=folds, scoring="neg_mean_absolute_error")
print(f"MAE: {errors.mean():.2f} ± {errors.std(ddof=1):.2f}")
```

## Use instead

```python
import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import TimeSeriesSplit, cross_val_score

rng = np.random.default_rng(0)
days = pd.DataFrame({"demand": rng.normal(size=300).cumsum()})
days["yesterday"] = days["demand"].shift(1)
days["recent"] = days["demand"].shift(1).rolling(3).mean()
days = days.dropna()

X, y = days[["yesterday", "recent"]], days["demand"]
folds = TimeSeriesSplit(5)
errors = -cross_val_score(Ridge(), X, y, cv=folds, scoring="neg_mean_absolute_error")
print(f"MAE: {errors.mean():.2f} ± {errors.std(ddof=1):.2f}")
```

## Fix

Shift the feature so that it reads earlier rows only, and fill gaps with `ffill`.
"""

from collections.abc import Iterator
from functools import partial

from cvlint import Finding, Level, Trace, fix, notes, rule
from cvlint.trace.marks import Step, StepKind, having
from cvlint.trace.values import Scheme


@rule("CV208", "future-in-features", Level.WARNING)
def check(trace: Trace) -> Iterator[Finding]:
    for evaluation in trace.evaluations:
        label = evaluation.labels.column if evaluation.labels else None
        features = evaluation.fit.features
        is_in_time = evaluation.forecast or evaluation.splitter.scheme is Scheme.TIME
        looks_ahead = label and any(s.kind is StepKind.LEAD for s in having(label.marks, Step))
        for column in features.every_column:
            if not column.certain or label is None or column.identity == label.identity:
                continue
            for step in having(column.marks, Step):
                if step.kind is StepKind.LEAD or (step.kind is StepKind.PEEK and is_in_time):
                    message = f"{step.name} puts values from later rows among the features"
                elif (
                    step.kind is StepKind.ROLLING
                    and label.identity in step.reads
                    and not looks_ahead
                ):
                    message = (
                        f"{step.name} over the target includes the very value that is predicted"
                    )
                else:
                    continue
                yield Finding(
                    at=step.call,
                    message=message,
                    evidence=notes((evaluation.fit.call, "fitted on it here")),
                    help="build the feature from earlier rows only",
                    fixes=partial(fix.use_earlier_rows, trace, step),
                    advice=step.kind is StepKind.PEEK and step.name == "interpolation",
                )
