"""A forecast's features are built from the present or from later rows.

## Why it matters

The value is not known yet when the forecast has to be made. No split can repair this, because every
test row carries its own piece of the future.

## What is reported

In a forecast, a feature made by `shift` or `diff` with a negative period, a centred window, `bfill`
or `interpolate`, or a rolling statistic of the target that includes the current row.

Left alone: a negative shift that builds the target, and a window that is shifted first or has
`closed="left"`. It is advice for `interpolate`, and where cvlint cannot tell whether the column was
kept.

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
from cvlint.trace.evaluation import Evaluation
from cvlint.trace.marks import Step, StepKind, having
from cvlint.trace.models import Scheme
from cvlint.trace.table import Column, Table


@rule("CV208", "future-in-features", Level.WARNING)
def check(trace: Trace) -> Iterator[Finding]:
    for evaluation in trace.evaluations:
        if evaluation.labels is None:
            continue
        for column in evaluation.fit.features.every_column:
            for step in having(column.marks, Step):
                if fault := _fault(evaluation, evaluation.labels, column, step):
                    yield Finding(
                        at=step.call,
                        message=f"{step.name} {fault}",
                        evidence=notes((evaluation.fit.call, "fitted on it here")),
                        help="build the feature from earlier rows only",
                        fixes=partial(fix.use_earlier_rows, trace, step),
                        advice=not column.certain or step.minor or evaluation.score.is_presumed,
                    )


def _fault(evaluation: Evaluation, labels: Table, column: Column, step: Step) -> str | None:
    if step.kind not in (StepKind.LEAD, StepKind.PEEK, StepKind.ROLLING):
        return None
    label = labels.column.identity
    # Beside a target from later rows, a doubtful column is likely another target that was dropped.
    looks_ahead = bool(labels.steps(StepKind.LEAD))
    is_likely = step.kind is StepKind.LEAD and labels.name is not None and not looks_ahead
    if column.identity == label or not (column.certain or is_likely):
        return None
    if step.kind is StepKind.ROLLING:
        includes_it = label in step.reads and not looks_ahead
        return "over the target includes the very value that is predicted" if includes_it else None
    is_in_time = evaluation.forecast or evaluation.splitter.scheme is Scheme.TIME
    is_fault = step.kind is StepKind.LEAD or is_in_time
    return "puts values from later rows among the features" if is_fault else None
