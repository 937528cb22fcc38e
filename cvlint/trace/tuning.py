"""Choices that depend on the test rows, and where their outcome is reported."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from cvlint.trace.events import Among, Choice, Fit, Purpose, Report, Score, Via
from cvlint.trace.overlap import shares_rows
from cvlint.trace.winners import (
    is_scored_independently,
    later_results,
    leaves_test_rows,
    mean_is_shown,
    retypes_winner,
)

if TYPE_CHECKING:
    from cvlint.source.site import Site
    from cvlint.trace.trace import Trace


class Outcome(NamedTuple):
    choice: Choice
    # Later scores of the winner, on rows that chose it.
    rescored: list[Score]
    reports: list[Report]
    # The reports only say which candidate won.
    is_named_only: bool = False


def tuned_on_test(trace: Trace, choice: Choice) -> Outcome | None:
    in_folds, candidate = choice.is_cross_validated, choice.scores[-1]
    if not (candidate.fit or candidate.model.site or candidate.is_on_test_part):
        # Predictions from a file or from unseen code may well be out-of-fold ones.
        return None
    rows = choice.rows
    rescored = [
        score
        for score in later_results(trace, choice)
        if (score.is_on_hold_out if in_folds else not score.per_fold)
        and trace.reports_of(score)
        and (choice in score.chosen_by or retypes_winner(trace, score, choice))
        and (score.is_on_test_part or not score.is_in_sample)
        and shares_rows(rows, score.test.rows)
    ]
    reports = [report for score in rescored for report in trace.reports_of(score)]
    namings = []
    if not in_folds:
        reports += [report for report, _ in trace.best_reports(choice)]
        # Printing a threshold alone reports no score that depends on it.
        namings = [] if reports or choice.among is Among.THRESHOLDS else trace.namings(choice)
    if not (reports or namings) or is_scored_independently(trace, choice):
        return None
    if not in_folds and (leaves_test_rows(trace, choice) or mean_is_shown(trace, choice)):
        return None
    return Outcome(choice, rescored, reports or namings, not reports)


def best_shown(trace: Trace, choice: Choice) -> list[tuple[Report, Site]]:
    """Where a winner's own score is reported, and where the code took it."""
    shown = [(report, best.at) for report, best in trace.best_reports(choice)]
    if shown or choice.among is not Among.THRESHOLDS:
        return shown
    # The best weight or threshold is applied to the same predictions once more.
    judged = {score.prediction for score in choice.scores}
    again = (
        s for s in later_results(trace, choice) if s.prediction in judged and choice in s.chosen_by
    )
    return [(report, score.call) for score in again for report in trace.reports_of(score)]


def picked_by_eye(trace: Trace) -> Iterator[tuple[Score, Score]]:
    """Pairs of a sweep's score and a later score of one hard-coded setting on the same rows."""
    results = [score for score in trace.results if score.is_on_hold_out]
    chosen = {choice.loop for choice in trace.choices}
    swept = {
        each.loop: score for score in results for each in score.passes if each.loop not in chosen
    }
    for loop, tried in reversed(swept.items()):
        choice = Choice(loop.site, (tried,), Among.SETTINGS, loop=loop)
        for score in later_results(trace, choice):
            # Inside another loop, it is a baseline for whatever that loop varies.
            is_outside = len(score.passes) < len(tried.passes)
            is_again = is_outside and score.test.rows.key == tried.test.rows.key
            if (
                is_again
                and not score.is_in_sample
                and trace.reports_of(score)
                and retypes_winner(trace, score, choice)
                and not (is_scored_independently(trace, choice) or leaves_test_rows(trace, choice))
            ):
                yield tried, score


def stopped_by_library(trace: Trace) -> Iterator[tuple[Score, Fit]]:
    """Reported scores on the rows that a fit watched to decide when to stop."""
    for score in trace.held_out:
        fit = score.fit
        is_result = trace.reports_of(score) and score.purpose is not Purpose.TUNING
        if fit and is_result and _stops_on(fit, score) and not _has_third_split(trace, fit):
            yield score, fit


def _stops_on(fit: Fit, score: Score) -> bool:
    return any(shares_rows(rows, score.test.rows) for rows in fit.stops_on)


def _has_third_split(trace: Trace, fit: Fit) -> bool:
    """Whether a model of this class, stopped on the same rows, is also scored on other rows."""
    watched = [rows.key for rows in fit.stops_on]
    return any(
        score.purpose in (Purpose.RESULT, Purpose.PRESUMED) and not _stops_on(fit, score)
        for score in trace.held_out
        if score.fit and score.model.core.name == fit.model.core.name
        if [rows.key for rows in score.fit.stops_on] == watched
    )


def stopped_by_hand(trace: Trace) -> Iterator[Outcome]:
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
            report
            for score in rescored
            for report in trace.reports_of(score)
            if not report.is_inside(choice.loop) and not report.lists_passes(choice)
        ]
        if reports and not is_scored_independently(trace, choice):
            yield Outcome(choice, rescored, reports)


def is_in_folds(score: Score) -> bool:
    if score.split and score.split.via is not Via.SLICES:
        return not score.split.is_hold_out
    # Folds made by hand: a model that is built anew in a loop, on rows of unknown origin.
    return bool(score.model.passes)
