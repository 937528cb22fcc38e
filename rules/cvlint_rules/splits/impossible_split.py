"""The library refuses this split.

## Why it matters

The program stops with an exception, often after the slow steps before it have run. Older versions
of scikit-learn accepted a seed without `shuffle=True` and ignored it, so such code never had the
random folds that it appears to ask for.

## What is reported

- Fewer than two folds, or more folds than there are rows, groups or rows in the largest class.
- A group splitter that gets no `groups`, also as the inner `cv` of a nested search.
- `random_state` on a k-fold splitter that does not shuffle.
- `stratify` with `shuffle=False`, or on a class of one row; stratifying a continuous target.
- `cross_val_predict` with a splitter that does not test each row exactly once.

Left alone: `train_test_split(shuffle=False, random_state=0)` and `ShuffleSplit(1)`, which are
legal.

## Example

```python
from sklearn.datasets import make_classification
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB

X, y = make_classification(n_samples=300, random_state=0)
folds = StratifiedKFold(5, random_state=0)
scores = cross_val_score(GaussianNB(), X, y, cv=folds)
print(f"accuracy: {scores.mean():.2f} ± {scores.std(ddof=1):.2f}")
```

## Use instead

```python
from sklearn.datasets import make_classification
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB

X, y = make_classification(n_samples=300, random_state=0)
folds = StratifiedKFold(5, shuffle=True, random_state=0)
scores = cross_val_score(GaussianNB(), X, y, cv=folds)
print(f"accuracy: {scores.mean():.2f} ± {scores.std(ddof=1):.2f}")
```

## Fix

The message names the cure for each case, such as adding `shuffle=True`, using fewer folds or
passing `groups`.
"""

from collections.abc import Iterator
from functools import partial

from cvlint import Finding, Level, Trace, fix, notes, rule
from cvlint.queries import impossible_splits_in


@rule("CV105", "impossible-split", Level.ERROR, supersedes=["*"], needs_data=True)
def check(trace: Trace) -> Iterator[Finding]:
    for refusal in impossible_splits_in(trace):
        splitter = refusal.splitter
        yield Finding(
            at=splitter.site,
            subjects=[split for split in trace.splits if split.splitter is splitter],
            message=refusal.message,
            evidence=notes((refusal.reason.at, refusal.reason.text)),
            help=refusal.help,
            fixes=partial(fix.make_split_possible, trace, refusal),
            advice=refusal.reason.circumstantial,
        )
