"""Training stops, or a checkpoint is kept, according to the rows that give the reported score.

## Why it matters

The number of rounds is a setting like any other. Stopping where the test score peaks picks the
luckiest point on a noisy curve and then reports that point.

## What is reported

Early stopping or a best checkpoint, by a library's option, a callback or a hand-written loop, that
watches the rows whose score is reported as the result. CatBoost and TabNet keep their best round by
default, so their `eval_set` counts.

Left alone: an `eval_set` or `validation_data` that only monitors, a third split, a tuning
objective, and a checkpoint that is never reloaded. It is advice when the code calls it a
validation score, and for stopping per fold behind an out-of-fold score.

## Example

```python
from sklearn.datasets import make_classification
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import train_test_split

X, y = make_classification(n_samples=600, flip_y=0.2, random_state=0)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
model = HistGradientBoostingClassifier(early_stopping=True, random_state=0)
model.fit(X_train, y_train, X_val=X_test, y_val=y_test)
print(f"test accuracy: {model.score(X_test, y_test):.2f}")
```

## Use instead

```python
from sklearn.datasets import make_classification
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import train_test_split

X, y = make_classification(n_samples=600, flip_y=0.2, random_state=0)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
X_fit, X_stop, y_fit, y_stop = train_test_split(X_train, y_train, random_state=0)
model = HistGradientBoostingClassifier(early_stopping=True, random_state=0)
model.fit(X_fit, y_fit, X_val=X_stop, y_val=y_stop)
print(f"test accuracy: {model.score(X_test, y_test):.2f}")
```

## Fix

Carve a validation split out of the training rows and stop on that.
"""

from collections.abc import Iterator
from functools import partial

from cvlint import Finding, Level, Trace, fix, notes, rule
from cvlint.trace.captions import call_it_validation
from cvlint.trace.tuning import is_in_folds, stopped_by_hand, stopped_by_library

MESSAGE = "{} on the same rows whose score is reported, which makes that score optimistic"
HELP = "stop on a validation split carved from the training rows"


@rule("CV304", "early-stopping-on-test", Level.WARNING, supersedes=["CV301", "CV302", "CV303"])
def check(trace: Trace) -> Iterator[Finding]:
    if trace.out_of_budget:
        return
    for score, fit in stopped_by_library(trace):
        is_validation = score.is_curve or call_it_validation(trace.reports_of(score), score)
        yield Finding(
            at=fit.call,
            subjects=[score],
            message=MESSAGE.format("training stops"),
            evidence=notes((score.call, "scored on them here")),
            help=HELP,
            fixes=partial(fix.carve_validation_split, trace, score),
            advice=is_in_folds(score) or is_validation,
        )
    for choice, rescored, reports, _ in stopped_by_hand(trace):
        watched = choice.scores[-1]
        yield Finding(
            at=choice.site_in_loop,
            subjects=[choice, *rescored],
            message=MESSAGE.format(
                "training stops" if choice.stops else "the best epoch is picked"
            ),
            evidence=notes((watched.call, "watched here"), (reports[0].site, "reported here")),
            help=HELP,
            advice=not watched.fit or is_in_folds(watched) or call_it_validation(reports, watched),
        )
