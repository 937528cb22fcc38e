"""Models are compared on different folds, or by a test that ignores the pairing.

## Why it matters

Some folds are harder than others. When each model gets its own folds, that difference mixes with
the difference between the models and can reverse their ranking. On shared folds, an unpaired test
throws this advantage away.

## What is reported

Models compared on the same rows with an unseeded shuffling splitter, with different seeds or with
different numbers of folds, and an unpaired test such as `ttest_ind` on scores from the same folds.
Also saved outputs that show a gap between two models smaller than their spread. Only an integer
seed repeats its folds; a `RandomState` object or a global seed does not.

Left alone: one splitter with an integer seed for all models, the candidates of one search, and
scores in branches of which a run takes only one.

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

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from cvlint import Finding, Level, Trace, fix, notes, rule
from cvlint.domain import Among, Const, Purpose, Scheme, Score, Split, Summary, Varied
from cvlint.queries import are_exclusive, saved_numbers


@rule("CV404", "unpaired-comparison", Level.ADVICE, needs_data=True)
def check(trace: Trace) -> Iterator[Finding]:
    for comparison in _comparisons(trace):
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


class Comparison(NamedTuple):
    first: Score
    second: Score
    # One loop scores both, or one report shows both.
    is_explicit: bool

    @property
    def difference(self) -> str | None:
        """Why their folds are surely not the same."""
        assert self.first.split and self.second.split
        return _difference(self.first.split, self.second.split)

    def gap_within_spread(self, trace: Trace) -> str | None:
        ours, theirs = (_saved_folds(trace, score) for score in (self.first, self.second))
        if not (ours and theirs):
            return None
        # Slow to import, and needed only for scores in a notebook's saved outputs.
        from statistics import fmean, stdev

        if not 0 < abs(fmean(ours) - fmean(theirs)) < max(stdev(ours), stdev(theirs)):
            return None
        return " against ".join(f"{fmean(s):.2f} ± {stdev(s):.2f}" for s in (ours, theirs))


def _saved_folds(trace: Trace, score: Score) -> tuple[float, ...] | None:
    for report in trace.reports_of(score, Summary.RAW) if trace.document.is_notebook else ():
        saved = (
            saved_numbers(report.site, [score.call])
            if report.alone and not report.iterations
            else None
        )
        if saved and len(saved) > 2:
            return saved
    return None


def _difference(first: Split, second: Split) -> str | None:
    ours, theirs = first.splitter, second.splitter
    if first.partition == second.partition or Scheme.OTHER in (ours.scheme, theirs.scheme):
        return None
    if ours.n_splits and theirs.n_splits and ours.n_splits != theirs.n_splits:
        return f"{theirs.n_splits} folds against {ours.n_splits}"
    if None in (ours.shuffle, theirs.shuffle):
        return None
    if ours.shuffle != theirs.shuffle:
        return "only one of them is shuffled"
    if ours.draws_anew or theirs.draws_anew:
        return f"{theirs.name} has no integer seed, so it shuffles anew for each"
    seeds = [seed.value for seed in (ours.seed, theirs.seed) if isinstance(seed, Const)]
    return "the seeds differ" if len(seeds) == 2 and seeds[0] != seeds[1] else None


def _comparisons(trace: Trace) -> Iterator[Comparison]:
    contests: dict[object, dict[object, list[Score]]] = {}
    for evaluation in trace.evaluations:
        score = evaluation.score
        is_shown = (
            trace.best_reports(score.choice)
            if score.choice
            else score.purpose is Purpose.RESULT and trace.reports_of(score)
        )
        # Unknown models count as compared when a loop takes them from a collection.
        is_listed = score.iterations and not score.iterations[-1].loop.values and score.per_fold
        seed = evaluation.splitter.seed
        # A loop that sets the seed repeats one model.
        is_listed = is_listed and not (seed and Varied(score.iterations[-1].loop) in seed.marks)
        # Single hold-outs may be separate experiments, so require folds or a mean over repeats.
        is_folded = not evaluation.split.is_hold_out or (
            evaluation.split.iterations and trace.reports_of(score, Summary.MEAN)
        )
        if is_shown and is_folded and (score.model.core.site or is_listed):
            label = evaluation.labels and evaluation.labels.column.identity
            entrants = contests.setdefault((evaluation.rows.key, label, score.metric), {})
            core = score.model.core
            entrants.setdefault(core.name or core.site or core, []).append(score)
    # Whatever their classes, the models that one ranking orders are compared.
    for choice in trace.choices:
        ranked = [score for score in choice.scores if score.is_a_result_of_folds]
        if choice.among is Among.MODELS and not choice.loop:
            others = [other for other in ranked[1:] if not are_exclusive(ranked[0], other)]
            pairs = [Comparison(ranked[0], other, True) for other in others]
            yield from [pair for pair in pairs if pair.difference][:1]
    for entrants in contests.values():
        models = list(entrants.values())
        for number, theirs in enumerate(models):
            # Its rival is the latest model that the same run can score.
            rivals = (_pairs(trace, ours, theirs) for ours in reversed(models[:number]))
            if pairs := next(filter(None, rivals), []):
                # One fair pair is enough: the other runs are separate experiments.
                fair = [pair for pair in pairs if not pair.difference]
                yield max(fair or pairs, key=lambda pair: pair.is_explicit)


def _pairs(trace: Trace, ours: list[Score], theirs: list[Score]) -> list[Comparison]:
    pairs = ((a, b) for a in ours[:8] for b in theirs[:8] if not are_exclusive(a, b))
    return [Comparison(a, b, _is_explicit(trace, a, b)) for a, b in pairs]


def _is_explicit(trace: Trace, first: Score, second: Score) -> bool:
    return first.call == second.call or bool(
        set(trace.reports_of(first)) & set(trace.reports_of(second))
    )
