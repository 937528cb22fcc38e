"""What becomes of the winner of a choice."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from cvlint.domain.events import Among, Choice, Loop, Purpose, Score, ScoreReport
from cvlint.domain.models import GRID_PARAMETERS, Model
from cvlint.domain.overlap import Overlap, opposite_parts, overlap_of, shares_rows
from cvlint.domain.rowsets import Origin, RowSet, Side
from cvlint.domain.taint import Summary, Varied
from cvlint.domain.values import Const, Dict, Seq, constant, contents
from cvlint.queries.captions import TEST, calls_rows_test

if TYPE_CHECKING:
    from cvlint.domain.trace import Trace


class ChoiceOutcome(NamedTuple):
    choice: Choice
    # Later scores of the winner, on rows that chose it.
    rescored: list[Score]
    reports: list[ScoreReport]
    # The reports only say which candidate won.
    is_named_only: bool = False


def later_results(trace: Trace, choice: Choice) -> Iterator[Score]:
    """Scores that come after the candidates' own."""
    last = choice.scores[-1]
    for score in trace.scores:
        is_later = score.time > last.time and score.purpose is Purpose.RESULT
        if is_later and not (score.iterations and _is_in_the_same_loop(score, last, choice)):
            yield score


def _is_in_the_same_loop(score: Score, candidate: Score, choice: Choice) -> bool:
    """It is another candidate, or in another pass: the next fold has a choice of its own."""
    if choice.loop and any(each.loop is choice.loop for each in score.iterations):
        return True
    around = takewhile(lambda each: each.loop is not choice.loop, candidate.iterations)
    pairs = zip(around, score.iterations, strict=False)
    return any(ours.loop is theirs.loop and ours != theirs for ours, theirs in pairs)


def is_scored_independently(trace: Trace, choice: Choice) -> bool:
    """Whether the winner gets a score on rows that had no say in the choice, or may get one."""
    if trace.out_of_budget or (choice.escaped and not _uses_the_only_hold_out(choice)):
        return True
    beside = (mark.score for report, _ in trace.best_reports(choice) for mark in report.measured)
    if any(_is_outer_test(score, choice) for score in beside):
        return True
    if choice.search and any(
        score.per_fold and score.fit and score.fit.choice and score.fit.choice.site == score.call
        for score in trace.scores
        if score.model.core.site == choice.scores[0].model.core.site
    ):
        return True
    rows, candidate = choice.rows, choice.scores[-1]
    trained = candidate.fit.features.rows if candidate.fit else None
    return any(
        _may_be_winner(score, choice)
        and not score.is_in_sample
        and not shares_rows(rows, score.test.rows)
        and not _is_cut_from_used_rows(score, rows)
        and not shares_rows(trained, score.test.rows)
        for score in later_results(trace, choice)
    )


def _is_cut_from_used_rows(score: Score, rows: RowSet) -> bool:
    """Whether it is on some of a test part, all over which the choice's rows are spread."""
    part = score.part
    return bool(part and part.is_test and not rows.is_within(part) and shares_rows(rows, part))


def _is_outer_test(score: Score, choice: Choice) -> bool:
    """Whether its rows were set aside before those of the choice were cut from the rest."""
    part = opposite_parts(choice.rows, score.test.rows)
    return bool(part and part.is_test and score.is_on_hold_out)


def _uses_the_only_hold_out(choice: Choice) -> bool:
    """Whether no rows are left for unknown code to test on, or these are called test rows."""
    candidate = choice.scores[-1]
    side = candidate.side
    if choice.is_cross_validated or (
        side and any(isinstance(node, Side) for node in side.parent.lineage())
    ):
        return False
    is_whole = side and isinstance(root := side.root, Origin) and root.name
    tested = candidate.test.rows.root
    is_test_file = isinstance(tested, Origin) and tested.file and TEST.search(tested.name)
    is_called_so = choice.among is Among.MODELS and calls_rows_test(candidate)
    return bool(is_whole or (candidate.fit and (is_test_file or is_called_so)))


def _may_be_winner(score: Score, choice: Choice) -> bool:
    if choice in score.chosen_by:
        return True
    if choice.among is Among.THRESHOLDS:
        return False
    model, candidate = score.model.core, choice.scores[-1]
    if choice.among is Among.EPOCHS:
        if score.split is candidate.split and score.fold != candidate.fold:
            return False
        # The best weights may be loaded into a network that is built anew.
        trained = score.fit.model if score.fit else None
        is_reloaded = not trained and model.name == candidate.model.name
        return not model.site or is_reloaded or (trained or model).site == candidate.model.site
    if not model.name or candidate.model.core.name in (model.name, ""):
        return True
    # Another model won a wider contest on the same rows, and only that one needs a score.
    rival_rows = score.fit.features.rows if score.fit else None
    return choice.is_cross_validated and shares_rows(rival_rows, choice.rows)


def leaves_test_rows(trace: Trace, choice: Choice) -> bool:
    """Whether the rows were cut in three, and the third part has not been looked at yet."""
    tested = choice.scores[-1].test.rows
    splits = [part.split for part in tested.parts]
    cuts = [split for split in splits if split.is_hold_out and split in trace.splits]
    return len(cuts) > 1 and not any(
        score.is_on_hold_out and overlap_of(tested, score.test.rows) is Overlap.NO
        for score in trace.held_out
        if not score.is_presumed
    )


def mean_is_shown(trace: Trace, choice: Choice) -> bool:
    """Whether the best score stands beside the mean or the spread of all."""
    if choice.among is Among.MODELS:
        return False
    if choice.scores[-1].purpose is Purpose.TUNING:
        # One run of an objective stands for all trials, so its mean is over something else.
        return False
    return any(
        not report.is_inside(choice.loop)
        and len({m.score for m in report.measured} & set(choice.scores))
        >= min(2, len(choice.scores))
        for score in choice.scores
        for report in trace.reports_of(score, Summary.MEAN, Summary.SPREAD)
    )


def tried_settings(model: Model, loop: Loop | None) -> dict[str, Sequence[object]]:
    """The settings that a search or a sweep tries, with their values where those are known."""
    tried: dict[str, Sequence[object]] = {}
    for name in GRID_PARAMETERS:
        grid = model.params.get(name)
        for part in grid.items.values if isinstance(grid, Seq) else (grid,):
            for key, values in part.entries.items() if isinstance(part, Dict) else ():
                is_listed = isinstance(values, Seq) and values.items.complete
                listed = [item.value for item in contents(values) if isinstance(item, Const)]
                setting = str(key).rpartition("__")[2]
                tried[setting] = [*tried.get(setting, ()), *listed] if is_listed else ()
    for key, value in model.core.params.items() if loop else ():
        if loop and Varied(loop) in value.marks and key != "random_state":
            tried[str(key)] = loop.values
    return tried


def repeats_winning_settings(trace: Trace, score: Score, choice: Choice) -> bool:
    """Whether what is scored is one of the candidates, written out again after the choice."""
    candidate = choice.scores[-1]
    core, tuned = score.model.core, choice.search or candidate.model
    is_new = core.created_at >= candidate.time and not (score.fit and score.fit.choice)
    if not is_new or not _is_same_kind(core, tuned.core):
        return False
    tried = tried_settings(tuned, choice.loop)
    if not _has_tried_values(core, tried):
        return False
    # A setting that was in use before owes nothing to the choice.
    settings = _typed(core, tried)
    earlier = (
        fit.model.core for fit in trace.fits if fit.model.core.created_at < tuned.core.created_at
    )
    return not any(
        _has_tried_values(model, tried) and _typed(model, tried) == settings
        for model in earlier
        if _is_same_kind(model, tuned.core)
    )


def _typed(model: Model, tried: dict[str, Sequence[object]]) -> dict[str, object]:
    return {name: constant(model.params[name]) for name in tried if name in model.params}


def _is_same_kind(core: Model, tuned: Model) -> bool:
    """The same class of model, built in another place."""
    return bool(core.name) and core.name == tuned.name and core.site != tuned.site


def _has_tried_values(core: Model, tried: dict[str, Sequence[object]]) -> bool:
    typed = {name: core.params[name] for name in tried if name in core.params}
    # A setting with one value was never a choice.
    is_chosen = any(len(tried[name]) != 1 for name in typed)
    return is_chosen and all(
        isinstance(value, Const)
        and not value.marks
        and (not tried[name] or value.value in tried[name])
        for name, value in typed.items()
    )
