"""Pairs of models whose cross-validated scores are compared."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean, stdev
from typing import TYPE_CHECKING, NamedTuple

from cvlint.evidence.outputs import saved_numbers
from cvlint.trace.events import Purpose, Score, Split
from cvlint.trace.marks import Summary
from cvlint.trace.models import Scheme
from cvlint.trace.values import Const

if TYPE_CHECKING:
    from cvlint.trace.trace import Trace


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
        if not (ours and theirs) or not 0 < abs(fmean(ours) - fmean(theirs)) < max(
            stdev(ours), stdev(theirs)
        ):
            return None
        return " against ".join(f"{fmean(s):.2f} ± {stdev(s):.2f}" for s in (ours, theirs))


def _saved_folds(trace: Trace, score: Score) -> tuple[float, ...] | None:
    for report in trace.reports_of(score, Summary.RAW) if trace.document.is_notebook else ():
        saved = (
            saved_numbers(report.site, [score.call]) if report.alone and not report.passes else None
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


def comparisons(trace: Trace) -> Iterator[Comparison]:
    contests: dict[object, dict[object, list[Score]]] = {}
    for evaluation in trace.evaluations:
        score = evaluation.score
        is_shown = (
            trace.best_reports(score.choice)
            if score.choice
            else score.purpose is Purpose.RESULT and trace.reports_of(score)
        )
        # Unknown models count as compared when a loop takes them from a collection.
        is_listed = score.passes and not score.passes[-1].loop.values and score.per_fold
        # One hold-out for each model may be a separate experiment, unlike a mean over several.
        is_folded = not evaluation.split.is_hold_out or (
            evaluation.split.passes and trace.reports_of(score, Summary.MEAN)
        )
        if is_shown and is_folded and (score.model.core.site or is_listed):
            label = evaluation.labels and evaluation.labels.column.identity
            entrants = contests.setdefault((evaluation.rows.key, label, score.metric), {})
            core = score.model.core
            entrants.setdefault(core.name or core.site or core, []).append(score)
    for entrants in contests.values():
        for ours, theirs in pairwise(entrants.values()):
            pairs = [
                Comparison(a, b, _is_explicit(trace, a, b)) for a in ours[:8] for b in theirs[:8]
            ]
            # One fair pair is enough: the other runs are separate experiments.
            fair = [pair for pair in pairs if not pair.difference]
            yield max(fair or pairs, key=lambda pair: pair.is_explicit)


def _is_explicit(trace: Trace, first: Score, second: Score) -> bool:
    return first.call == second.call or bool(
        set(trace.reports_of(first)) & set(trace.reports_of(second))
    )
