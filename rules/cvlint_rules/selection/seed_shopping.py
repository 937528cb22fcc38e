"""Several seeds are tried and the best score is kept.

## Why it matters

A seed changes the luck and nothing else. The best of many seeds finds the easiest test rows or the
most fortunate start, and new data will repeat neither.

## What is reported

A loop over the seed of a split or a model that keeps the best score.

Left alone: a loop that averages the scores, or only shows their spread.

## Example

```python
from sklearn.datasets import make_classification
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB

X, y = make_classification(n_samples=200, flip_y=0.3, random_state=0)
scores = []
for seed in range(20):
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=seed)
    scores.append(GaussianNB().fit(X_train, y_train).score(X_test, y_test))
print(f"accuracy: {max(scores):.2f}")
```

## Use instead

```python
from sklearn.datasets import make_classification
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB

X, y = make_classification(n_samples=200, flip_y=0.3, random_state=0)
folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=4, random_state=0)
scores = cross_val_score(GaussianNB(), X, y, cv=folds)
print(f"accuracy: {scores.mean():.2f} ± {scores.std(ddof=1):.2f}")
```

## Fix

Report the mean and the spread over all seeds, or use repeated k-fold cross-validation.
"""

from collections.abc import Iterator
from functools import partial

from cvlint import Finding, Level, Trace, fix, notes, rule
from cvlint.domain import Among
from cvlint.queries import mean_is_shown, unless_excused, winner_scores


@rule("CV305", "seed-shopping", Level.ERROR, supersedes=["CV301", "CV302", "CV303", "CV304"])
def check(trace: Trace) -> Iterator[Finding]:
    for choice in trace.choices:
        if choice.among is not Among.SEEDS or mean_is_shown(trace, choice):
            continue
        reports = [report for report, _ in trace.best_reports(choice)]
        reports += [r for score in winner_scores(trace, choice) for r in trace.reports_of(score)]
        if reports and (at := unless_excused(trace, choice, choice.site)):
            count = f"{choice.candidates:,} seeds" if choice.candidates else "many seeds"
            yield Finding(
                at=at,
                subjects=[choice],
                message=f"the best score of {count} is kept, and it measures luck",
                evidence=notes(
                    (choice.scores[-1].call, "scored here"), (reports[0].site, "reported here")
                ),
                help="report the mean and the spread over the seeds, or use repeated k-fold",
                fixes=partial(fix.average_over_seeds, trace, choice),
            )
