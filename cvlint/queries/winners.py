"""What becomes of the winner of a choice."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple

from cvlint.domain.events import Among, Choice, Loop, Purpose, Score, ScoreReport
from cvlint.domain.models import GRID_PARAMETERS, Model
from cvlint.domain.taint import Summary, Varied
from cvlint.domain.values import Const, Dict, Handle, RangeSeq, Seq, Value, constant, contents
from cvlint.queries.memo import memoized

if TYPE_CHECKING:
    from cvlint.domain.trace import Trace


class ChoiceOutcome(NamedTuple):
    choice: Choice
    # Later scores of the winner, on rows that chose it.
    rescored: list[Score]
    reports: list[ScoreReport]
    # The reports only say which candidate won.
    is_named_only: bool = False


class Interval(NamedTuple):
    """The values of a distribution or of a long range. Both ends count."""

    low: float
    high: float


def after(choice: Choice, scores: Sequence[Score]) -> Iterator[Score]:
    """The scores that come after the candidates' own. `scores` must be sorted by time."""
    last = choice.scores[-1]
    start = bisect_right(scores, last.time, key=lambda score: score.time)
    for score in map(scores.__getitem__, range(start, len(scores))):
        if not (score.iterations and _is_in_the_same_loop(score, last, choice)):
            yield score


@memoized
def _results_by_subject(trace: Trace) -> dict[object, list[Score]]:
    """Results, indexed by their choices, their model's site, and its literal parameters."""
    index: dict[object, list[Score]] = {}
    for score in trace.scores:
        if score.purpose is Purpose.RESULT:
            core = score.model.core
            typed = [(core.name, name) for name, value in core.params.items() if _is_literal(value)]
            for key in {*score.chosen_by, score.model.site, *typed}:
                index.setdefault(key, []).append(score)
    return index


def winner_scores(trace: Trace, choice: Choice) -> list[Score]:
    """The later scores of what a choice picked, or of the model whose training it stopped."""
    index = _results_by_subject(trace)
    stopped = index.get(choice.scores[-1].model.site, []) if choice.stops else []
    return list(dict.fromkeys([*after(choice, index.get(choice, [])), *after(choice, stopped)]))


def retyped_winner_scores(trace: Trace, choice: Choice) -> list[Score]:
    """The later scores of a model whose parameters were copied by hand from a candidate."""
    index, tuned = _results_by_subject(trace), choice.search or choice.scores[-1].model
    tried = tried_settings(tuned, choice.loop)
    alike = (s for name in tried for s in after(choice, index.get((tuned.core.name, name), [])))
    return [s for s in dict.fromkeys(alike) if _is_retyped(trace, s, choice, tried)]


def _is_in_the_same_loop(score: Score, candidate: Score, choice: Choice) -> bool:
    """Whether it is another candidate, or from another outer iteration with its own choice."""
    if choice.loop and any(each.loop is choice.loop for each in score.iterations):
        return True
    around = takewhile(lambda each: each.loop is not choice.loop, candidate.iterations)
    pairs = zip(around, score.iterations, strict=False)
    return any(ours.loop is theirs.loop and ours != theirs for ours, theirs in pairs)


@memoized
def _extremes_shown(trace: Trace) -> dict[Score, set[str]]:
    shown: dict[Score, set[str]] = {}
    for choice in filter(trace.best_reports, trace.choices):
        shown.setdefault(choice.scores[-1], set()).add(choice.extreme)
    return shown


def mean_is_shown(trace: Trace, choice: Choice) -> bool:
    """Whether the best score stands beside the mean, the spread or the range of all."""
    if choice.among is Among.MODELS:
        return False
    if choice.scores[-1].purpose is Purpose.TUNING and choice.among is not Among.FOLDS:
        # The objective is interpreted once for all trials, so a mean in it is not over trials.
        return False
    is_luck = choice.among in (Among.FOLDS, Among.SEEDS)
    if is_luck and {"min", "max"} <= _extremes_shown(trace).get(choice.scores[-1], set()):
        return True
    return any(
        not report.is_inside(choice.loop)
        and len({m.score for m in report.measured} & set(choice.scores))
        >= min(2, len(choice.scores))
        for score in choice.scores
        for report in trace.reports_of(score, Summary.MEAN, Summary.SPREAD)
    )


def tried_settings(model: Model, loop: Loop | None) -> dict[str, Sequence[object]]:
    """The settings that a search or a sweep tries, with any known values or `Interval`s."""
    tried: dict[str, Sequence[object]] = {}
    for name in GRID_PARAMETERS:
        grid = model.params.get(name)
        for part in grid.items.values if isinstance(grid, Seq) else (grid,):
            for key, values in part.entries.items() if isinstance(part, Dict) else ():
                setting, known = str(key).rpartition("__")[2], _values_in(values)
                tried[setting] = () if known is None else [*tried.get(setting, ()), *known]
    for key, value in model.core.params.items() if loop else ():
        if loop and Varied(loop) in value.marks and key != "random_state":
            tried[str(key)] = loop.values
    return tried


def _values_in(space: Value) -> list[object] | None:
    if isinstance(space, Handle) and space.kind == "interval":
        return [Interval(constant(space.fields["low"]), constant(space.fields["high"]))]
    if isinstance(space, RangeSeq):
        return [Interval(*sorted((space.numbers[0], space.numbers[-1])))]
    if isinstance(space, Seq) and space.items.complete:
        return [item.value for item in contents(space) if isinstance(item, Const)]
    return None


def _is_retyped(
    trace: Trace, score: Score, choice: Choice, tried: dict[str, Sequence[object]]
) -> bool:
    candidate = choice.scores[-1]
    core, tuned = score.model.core, choice.search or candidate.model
    is_new = core.created_at >= candidate.time and not (score.fit and score.fit.choice)
    if not is_new or not _is_same_kind(core, tuned.core):
        return False
    # That one script runs after another does not show that it was written after it.
    if score.call.stage_path != candidate.call.stage_path or not _has_tried_values(core, tried):
        return False
    # A setting that was already used before the search was not copied from it.
    settings = _typed(core, tried)
    earlier = (
        fit.model.core for fit in trace.fits if fit.model.core.created_at < tuned.core.created_at
    )
    return not any(
        _has_tried_values(model, tried) and _typed(model, tried) == settings
        for model in earlier
        if _is_same_kind(model, tuned.core)
    )


def _is_literal(value: Value) -> bool:
    return isinstance(value, Const) and not value.marks


def _typed(model: Model, tried: dict[str, Sequence[object]]) -> dict[str, object]:
    return {name: constant(model.params[name]) for name in tried if name in model.params}


def _is_same_kind(core: Model, tuned: Model) -> bool:
    """The same class of model, built in another place."""
    return bool(core.name) and core.name == tuned.name and core.site != tuned.site


def _has_tried_values(core: Model, tried: dict[str, Sequence[object]]) -> bool:
    typed = {name: core.params[name] for name in tried if name in core.params}
    # A setting with one value was never a choice.
    is_chosen = any(len(tried[name]) != 1 or type(tried[name][0]) is Interval for name in typed)
    return is_chosen and all(
        _is_literal(value) and _may_be_among(constant(value), tried[name])
        for name, value in typed.items()
    )


def _may_be_among(value: object, tried: Sequence[object]) -> bool:
    if not tried or value in tried:
        return True
    return isinstance(value, int | float) and any(
        isinstance(each, Interval) and each.low <= value <= each.high for each in tried
    )
