"""Models are compared on different folds, or by a test that ignores the pairing.

## Why it matters

Some folds are harder than others. When each model gets its own folds, that difference mixes with
the difference between the models and can reverse their ranking. On shared folds, an unpaired test
throws this advantage away.

## What is reported

Models compared on the same rows with an unseeded shuffling splitter, with different seeds or with
different numbers of folds, and an unpaired test such as `ttest_ind` on scores from the same folds.
Only an integer seed repeats its folds; a `RandomState` object or a global seed does not.

Left alone: one splitter with an integer seed for all models, and the candidates of one search. Also
reported: saved outputs that show a gap between two models smaller than their spread.

## Example

```python
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB

X, y = make_classification(n_samples=200, flip_y=0.2, random_state=0)
folds = StratifiedKFold(5, shuffle=True)
for model in (GaussianNB(), LogisticRegression()):
    scores = cross_val_score(model, X, y, cv=folds)
    print(f"{model}: {scores.mean():.2f} ± {scores.std(ddof=1):.2f}")
```

## Use instead

```python
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import GaussianNB

X, y = make_classification(n_samples=200, flip_y=0.2, random_state=0)
folds = StratifiedKFold(5, shuffle=True, random_state=0)
for model in (GaussianNB(), LogisticRegression()):
    scores = cross_val_score(model, X, y, cv=folds)
    print(f"{model}: {scores.mean():.2f} ± {scores.std(ddof=1):.2f}")
```

## Fix

Give every model the same splitter, with an integer seed, and compare the scores fold by fold.
"""

from collections.abc import Iterator
from functools import partial

from cvlint import Finding, Level, Trace, fix, notes, rule
from cvlint.trace.comparisons import comparisons


@rule("CV404", "unpaired-comparison", Level.ADVICE, needs_data=True)
def check(trace: Trace) -> Iterator[Finding]:
    for comparison in comparisons(trace):
        first, second = comparison.first, comparison.second
        assert first.split and second.split
        if difference := comparison.difference:
            yield Finding(
                at=second.call,
                subjects=[second.split],
                message=f"these models are compared on different folds: {difference}",
                evidence=notes(
                    (first.call, "the other model is scored here"),
                    (second.split.splitter.site, "the folds are made here"),
                ),
                help="give every model one splitter with an integer seed",
                fixes=partial(fix.share_folds, trace, first, second),
            )
        elif gap := comparison.gap_within_spread(trace):
            yield Finding(
                at=second.call,
                subjects=[second.split],
                message=(
                    f"the gap between these models is smaller than the spread over folds: {gap}"
                ),
                evidence=notes((first.call, "the other model is scored here")),
                help="compare them fold by fold before calling one better",
            )
    for test in trace.unpaired_tests:
        ours, theirs = test.left[-1].split, test.right[-1].split
        if ours and theirs and ours.partition == theirs.partition and not ours.is_hold_out:
            yield Finding(
                at=test.call,
                message=(
                    f"{test.name} takes the two lists of scores to be independent, "
                    "but they come from the same folds"
                ),
                help="use a paired test, such as ttest_rel",
                fixes=partial(fix.use_paired_test, test),
            )
