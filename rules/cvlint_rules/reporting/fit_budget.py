"""An evaluation needs more fits than the configured `max-fits`.

## Why it matters

Grids, folds and nesting multiply: a nested search fits outer folds × (settings × inner folds + 1)
models. One more value in a grid can add hours, and the code does not show it.

## What is reported

A cross-validation or search whose number of fits is known and exceeds `max-fits`. The examples
below assume `max-fits = 100`.

Left alone: everything when no budget is configured, and evaluations whose size is unknown.

## Example

```python
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.svm import SVC

X, y = make_classification(n_samples=100, flip_y=0.2, random_state=0)
search = GridSearchCV(SVC(), {"C": [0.1, 1, 10], "gamma": [0.01, 0.1]}, cv=5)
scores = cross_val_score(search, X, y, cv=5)
print(f"accuracy: {scores.mean():.2f} ± {scores.std(ddof=1):.2f}")
```

## Use instead

```python
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.svm import SVC

X, y = make_classification(n_samples=100, flip_y=0.2, random_state=0)
search = GridSearchCV(SVC(), {"C": [0.1, 1, 10], "gamma": [0.01, 0.1]}, cv=3)
scores = cross_val_score(search, X, y, cv=5)
print(f"accuracy: {scores.mean():.2f} ± {scores.std(ddof=1):.2f}")
```

## Fix

Use fewer folds or fewer settings; the message names fold counts that fit the budget.
`RandomizedSearchCV` caps the settings at `n_iter`.
"""

from collections.abc import Iterator

from cvlint import Finding, Level, Trace, notes, rule


@rule("CV407", "fit-budget", Level.WARNING, needs_data=True)
def check(trace: Trace) -> Iterator[Finding]:
    if not (budget := trace.max_fits):
        return
    # Only now: no other rule needs the planner.
    from cvlint import plans

    for plan in plans(trace):
        if not (plan.fits and plan.fits > budget):
            continue
        costliest = max(plan.terms, key=lambda term: term.fits or 0)
        options = ", or ".join(plan.cheaper(budget))
        yield Finding(
            at=costliest.site,
            message=f"this evaluation takes {plan.fits:,} fits, and max-fits is {budget:,}",
            label=" + ".join(map(str, plan.terms[:4])) + " + ..." * (len(plan.terms) > 4),
            evidence=notes(
                (None if plan.split.call == costliest.site else plan.split.call, "split here")
            ),
            help=f"within the budget: {options}" if options else "try fewer settings or models",
        )
