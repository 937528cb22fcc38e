"""Training stops, or a checkpoint is kept, according to the rows that give the reported score.

## Why it matters

The number of rounds is a setting like any other. Stopping where the test score peaks picks the
luckiest point on a noisy curve and then reports that point.

## What is reported

Early stopping or a best checkpoint, by a library's option, a callback or a hand-written loop, that
watches the rows whose score is reported as the result. CatBoost keeps its best round by default, so
its `eval_set` counts.

Left alone: an `eval_set` or `validation_data` that only monitors, a third split, a tuning
objective, and a checkpoint that is never reloaded. It is advice when the report calls it a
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

from cvlint import Finding, Level, Site, Trace, fix, notes, rule
from cvlint.trace.captions import call_it_validation
from cvlint.trace.events import Among, Choice, Fit, Purpose, Score, Via
from cvlint.trace.rowsets import shares_rows
from cvlint.trace.winners import is_scored_independently, later_results

MESSAGE = (
    "training stops on the same rows whose score is reported, which makes that score optimistic"
)
HELP = "stop on a validation split carved from the training rows"


@rule("CV304", "early-stopping-on-test", Level.WARNING, supersedes=["CV301", "CV302", "CV303"])
def check(trace: Trace) -> Iterator[Finding]:
    if not trace.out_of_budget:
        yield from _by_library(trace)
        yield from _by_hand(trace)


def _is_in_folds(score: Score) -> bool:
    if score.split and score.split.via is not Via.SLICES:
        return not score.split.is_hold_out
    # Folds made by hand: a model that is built anew in a loop, on rows of unknown origin.
    return bool(score.model.passes)


def _by_library(trace: Trace) -> Iterator[Finding]:
    for score in trace.held_out:
        fit, reports = score.fit, trace.reports_of(score)
        if not (fit and fit.stops_on and reports) or score.purpose is Purpose.TUNING:
            continue
        if _stops_on(fit, score) and not _has_third_split(trace, fit):
            yield Finding(
                at=fit.call,
                subjects=[score],
                message=MESSAGE,
                evidence=notes((score.call, "scored on them here")),
                help=HELP,
                fixes=partial(fix.carve_validation_split, trace, score),
                advice=_is_in_folds(score) or score.is_curve or call_it_validation(reports),
            )


def _stops_on(fit: Fit, score: Score) -> bool:
    return any(shares_rows(rows, score.test.rows) for rows in fit.stops_on)


def _has_third_split(trace: Trace, fit: Fit) -> bool:
    """Whether this model, or a twin stopped on the same rows, is also scored on other rows."""
    watched = [rows.key for rows in fit.stops_on]
    return any(
        score.purpose is Purpose.RESULT and not _stops_on(fit, score)
        for score in trace.held_out
        if score.fit and score.model.core.name == fit.model.core.name
        if [rows.key for rows in score.fit.stops_on] == watched
    )


def _in_the_loop(choice: Choice) -> Site:
    """The comparison, or the training loop's call of the stopper that holds it."""
    site, around = choice.site, choice.loop and choice.loop.site.caller
    while choice.loop and site.caller and site.caller != around:
        site = site.caller
    return site


def _by_hand(trace: Trace) -> Iterator[Finding]:
    for choice in trace.choices:
        watched = choice.scores[-1]
        if choice.among is not Among.EPOCHS or watched.purpose is Purpose.TUNING:
            continue
        rescored = [
            score
            for score in (*choice.scores, *later_results(trace, choice))
            if choice in score.chosen_by
            or (choice.stops and score.model.site == watched.model.site)
            if shares_rows(watched.test.rows, score.test.rows)
        ]
        reports = [report for report, _ in trace.best_reports(choice)]
        reports += [
            r
            for score in rescored
            for r in trace.reports_of(score)
            if not r.is_inside(choice.loop) and not r.lists_passes(choice)
        ]
        if reports and not is_scored_independently(trace, choice):
            yield Finding(
                at=_in_the_loop(choice),
                subjects=[choice, *rescored],
                message=MESSAGE
                if choice.stops
                else MESSAGE.replace("training stops", "the best epoch is picked"),
                evidence=notes((watched.call, "watched here"), (reports[0].site, "reported here")),
                help=HELP,
                advice=not watched.fit or _is_in_folds(watched) or call_it_validation(reports),
            )
