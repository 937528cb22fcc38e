"""A search's winner is cross-validated on the rows that chose it.

## Why it matters

This looks like nested cross-validation, but the settings were picked with every row in view, the
new test folds included. The result repeats the optimism of the search's own best score.

## What is reported

`best_estimator_`, or a model built from `best_params_`, cross-validated on the rows that the search
was fitted on.

Left alone: cross-validating the search object, and a winner whose hold-out score is reported too.
It is advice when the winning settings are typed in again as literals.

## Example

```python
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.svm import SVC

X, y = make_classification(n_samples=100, flip_y=0.3, random_state=0)
search = GridSearchCV(SVC(), {"C": [0.1, 1, 10], "gamma": [0.001, 0.01, 0.1]}, cv=3)
search.fit(X, y)
scores = cross_val_score(search.best_estimator_, X, y, cv=5)
print(f"accuracy: {scores.mean():.2f} ± {scores.std(ddof=1):.2f}")
```

## Use instead

```python
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.svm import SVC

X, y = make_classification(n_samples=100, flip_y=0.3, random_state=0)
search = GridSearchCV(SVC(), {"C": [0.1, 1, 10], "gamma": [0.001, 0.01, 0.1]}, cv=3)
scores = cross_val_score(search, X, y, cv=5)
print(f"accuracy: {scores.mean():.2f} ± {scores.std(ddof=1):.2f}")
```

## Fix

Pass the search object to the cross-validation, so that each outer fold runs its own search.
"""

from collections.abc import Iterator
from functools import partial

from cvlint import Finding, Level, Trace, fix, notes, rule
from cvlint.domain import Among, Winner, shares_rows
from cvlint.queries import is_scored_independently, later_results, repeats_winning_settings


@rule("CV302", "false-nested-cv", Level.WARNING, supersedes=["CV301"])
def check(trace: Trace) -> Iterator[Finding]:
    for choice in trace.choices:
        if (
            choice.among is not Among.SETTINGS
            or not choice.is_cross_validated
            or choice.candidates == 1
        ):
            continue
        for score in later_results(trace, choice):
            is_folded = score.split and not score.split.is_hold_out and trace.reports_of(score)
            if not (is_folded and shares_rows(choice.rows, score.test.rows)):
                continue
            is_winner = choice in score.chosen_by
            if (
                is_winner or repeats_winning_settings(trace, score, choice)
            ) and not is_scored_independently(trace, choice):
                assert score.split
                yield Finding(
                    at=score.split.call,
                    subjects=[choice, score],
                    message=(
                        "the winner of a search is cross-validated on the "
                        "rows that chose it, which is not nested"
                    ),
                    evidence=notes((choice.site, "chosen here")),
                    help="cross-validate the search itself",
                    fixes=partial(fix.cross_validate_search, trace, choice, score),
                    advice=Winner(choice) not in score.model.core.marks
                    and not (is_winner and choice.search),
                )
