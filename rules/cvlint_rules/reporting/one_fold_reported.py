"""One fold's score stands for the whole cross-validation.

## Why it matters

Folds differ by chance. The best fold overstates the model, and the last fold is one small hold-out
that discards the work of the others.

## What is reported

The best fold's score reported as the result, or only the last fold's, because the fitting or
scoring sits after the loop or the list of scores is reset inside it.

Left alone: a maximum shown beside the mean, and each fold's score printed in turn.

## Example

```python
from sklearn.datasets import make_classification
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB

X, y = make_classification(n_samples=200, flip_y=0.2, random_state=0)
scores = cross_val_score(GaussianNB(), X, y, cv=10)
print(f"accuracy: {scores.max():.2f}")
```

## Use instead

```python
from sklearn.datasets import make_classification
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB

X, y = make_classification(n_samples=200, flip_y=0.2, random_state=0)
scores = cross_val_score(GaussianNB(), X, y, cv=10)
print(f"accuracy: {scores.mean():.2f} ± {scores.std(ddof=1):.2f}")
```

## Fix

Score every fold inside the loop, and report the mean with its spread.
"""

from collections.abc import Iterator
from functools import partial

from cvlint import Finding, Level, Trace, fix, notes, rule
from cvlint.domain import Among, Scheme, Via
from cvlint.queries import mean_is_shown, unless_excused

HELP = "report the mean over all folds"


@rule("CV401", "one-fold-reported", Level.WARNING)
def check(trace: Trace) -> Iterator[Finding]:
    for choice in trace.choices:
        shown = trace.best_reports(choice) if choice.among is Among.FOLDS else []
        if (
            shown
            and not mean_is_shown(trace, choice)
            and (at := unless_excused(trace, choice, shown[0][1].at))
        ):
            yield Finding(
                at=at,
                subjects=choice.scores[-1].subjects,
                message="only the best fold is reported, which is mostly the luckiest one",
                evidence=notes((choice.scores[-1].call, "the folds are scored here")),
                help=HELP,
                fixes=partial(fix.report_mean_of_folds, trace, choice),
            )
    for evaluation in trace.evaluations if not trace.out_of_budget else ():
        split = evaluation.split
        if split.via is not Via.LOOP or split.splitter.scheme is not Scheme.K_FOLD:
            continue
        after = [
            (score, report)
            for score in evaluation.scores
            for report in trace.reports_of(score)
            if not any(each.loop.split is split for each in report.iterations)
        ]
        if after and all(score.fold == 1 and not score.chosen_by for score, _ in after):
            score, report = after[0]
            summary = next(mark.at for mark in report.measured if mark.score is score)
            yield Finding(
                at=summary or score.call,
                subjects=score.subjects,
                message="only the last fold reaches this result",
                evidence=notes(
                    (split.call, "the folds are made here"), (report.site, "reported here")
                ),
                help=HELP,
                fixes=partial(fix.score_every_fold, trace, score),
                advice=any(trace.is_used(each) for each in evaluation.scores if each.fold == 0),
            )
