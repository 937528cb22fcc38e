"""Recognises code that picks the best of several scores, and what it picks among."""

from __future__ import annotations

from collections.abc import Sequence

from cvlint.domain.events import Among, Choice, Loop, Purpose, Score
from cvlint.domain.taint import Best, Marks, Measured, Summary, Varied, Winner, having, without
from cvlint.domain.traits import Trait
from cvlint.domain.values import marks_of
from cvlint.libraries.state import State
from cvlint.source.site import Site

SEED_PARAMETERS = ("random_state", "seed", "random_seed")


def choose(state: State, site: Site, marks: Marks) -> Choice | None:
    measured = [mark for mark in having(marks, Measured) if mark.summary is not Summary.SPREAD]
    # A best-so-far variable also counts the scores that it has already beaten.
    earlier = [s for best in having(marks, Best) if best.at == site for s in best.choice.scores]
    candidates = dict.fromkeys([*earlier[:4], *(mark.score for mark in measured)])
    scores = sorted(
        (s for s in candidates if s.purpose is not Purpose.TRAINING and not s.is_in_sample),
        key=lambda score: score.time,
    )
    if not scores:
        return None
    last = scores[-1]
    # With several scores per candidate, compare only those from the same call.
    scores = [s for s in scores if s.call == last.call] if _has_several(scores) else scores
    first = scores[0]
    if last.choice and first is last:
        return last.choice
    loop = _varying_loop(first, last)
    if loop:
        among = _varied_by(loop, scores)
    elif last.is_curve and (
        first.fit is last.fit
        or (
            (first.call, first.iterations) == (last.call, last.iterations)
            and last.purpose is Purpose.RESULT
            and not last.per_fold
        )
    ):
        among = _along_curve(last)
    elif first is last:
        is_raw = last.per_fold and all(mark.summary is Summary.RAW for mark in measured)
        among = Among.FOLDS if is_raw else None
    else:
        is_same_network = first.model.site == last.model.site and last.fit and last.fit.previous
        is_blend = first.call == last.call and first.call.caller == last.call.caller
        is_contest = first.fit is not last.fit and _same_rows(first, last) and not is_blend
        among = (Among.EPOCHS if is_same_network else Among.MODELS) if is_contest else None
    if among is None:
        return None
    count = loop.count if loop else len(scores) if among is Among.MODELS else None
    sweeps = [each.loop for each in last.iterations if not each.loop.split]
    if loop in sweeps[:-1]:
        count = None
    choice = Choice(site, tuple(scores), among, count, loop)
    state.trace.choices.append(choice)
    return choice


def _has_several(scores: list[Score]) -> bool:
    last = scores[-1]
    own = [score for score in scores if score.call == last.call]
    return (
        own[0].iterations != last.iterations
        and scores[0].fit is own[0].fit
        and not _same_rows(scores[0], own[0])
    )


def compare_scores(state: State, site: Site, marks: Marks, with_constant: bool) -> Marks:
    """The marks of a comparison's result. Comparing two scores is choosing between them."""
    scores = {mark.score for mark in having(marks, Measured)}
    state.activity += bool(scores)
    is_contest = len(scores) + sum(best.at == site for best in having(marks, Best)) > 1
    if with_constant and len({score.iterations[: len(state.iterations)] for score in scores}) < 2:
        # Comparing with a constant is a choice only across iterations of a running loop.
        is_contest = is_contest and bool(having(marks, Best))
    if with_constant and len(scores) == 1 and (rival := _with_other_seed(state, *scores)):
        marks, is_contest = (Measured(rival), *marks), True
    choice = choose(state, site, marks) if is_contest else None
    rest = without(marks, Measured, Best)
    return (*rest, Winner(choice)) if choice else rest


def _with_other_seed(state: State, score: Score) -> Score | None:
    """The same score under the previous seed. Testing each against a threshold picks a seed."""
    for earlier in reversed(state.trace.scores[-20:]):
        if earlier.call == score.call and (loop := _varying_loop(earlier, score)):
            is_running = any(each.loop is loop for each in state.iterations)
            return (
                earlier
                if is_running and _varied_by(loop, [earlier, score]) is Among.SEEDS
                else None
            )
    return None


def _along_curve(score: Score) -> Among:
    if score.per_fold:
        return Among.SETTINGS
    return Among.EPOCHS if score.purpose is Purpose.MONITOR else Among.THRESHOLDS


def _varying_loop(first: Score, last: Score) -> Loop | None:
    for ours, theirs in zip(first.iterations, last.iterations, strict=False):
        if ours != theirs:
            return ours.loop if ours.loop is theirs.loop else None
    return None


def _same_rows(first: Score, last: Score) -> bool:
    if first.per_fold and first.side and last.side:
        return first.side.parent.key == last.side.parent.key
    pairs = (first.test, last.test), (first.prediction.inputs, last.prediction.inputs)
    return any(
        ours.rows.key == theirs.rows.key
        for ours, theirs in pairs[: 1 + (first.fit is not last.fit)]
    )


def _varied_by(loop: Loop, scores: list[Score]) -> Among | None:
    first, last = scores[0], scores[-1]
    if loop.split:
        return Among.FOLDS
    if first.test.rows.root.key != last.test.rows.root.key and not _same_rows(first, last):
        return None
    if first.truth and last.truth and first.truth.name != last.truth.name:
        return None
    if any(s.prediction is first.prediction and s.iterations == last.iterations for s in scores):
        # The predictions are fixed, so the loop varies a threshold or a blend.
        return Among.THRESHOLDS
    if not (last.fit or last.model.site):
        # The model is unknown: a threshold if the loop variable is used, else more epochs.
        is_counter = isinstance(loop.values, range) or not loop.values
        if Varied(loop) in last.marks:
            return Among.THRESHOLDS
        return Among.EPOCHS if is_counter and _same_rows(first, last) else None
    if first.fit and last.fit and any(fit is first.fit for fit in last.fit.chain()):
        if not _same_rows(first, last):
            return None
        if first.fit is not last.fit:
            return Among.EPOCHS
    if first.model is last.model and first.fit is last.fit:
        if first.fit and first.prediction.inputs is last.prediction.inputs:
            return Among.THRESHOLDS
        # With no visible fit, assume epochs. With one, only the inputs vary: no choice.
        return None if first.fit else Among.EPOCHS
    if first.model is last.model and last.model.traits & Trait.KEEPS_WEIGHTS:
        return Among.EPOCHS
    if first.model.site != last.model.site or first.model.core.site != last.model.core.site:
        swept = (
            mark.loop.values for s in (first, last) for mark in having(s.model.core.marks, Varied)
        )
        return Among.SETTINGS if any(map(_are_numbers, swept)) else Among.MODELS
    if _only_seeds_vary(loop, first, last):
        return Among.SEEDS
    return Among.SETTINGS if last.model.name or _are_numbers(loop.values) else Among.MODELS


def _are_numbers(values: Sequence[object]) -> bool:
    return bool(values) and isinstance(values[0], int | float)


def _only_seeds_vary(loop: Loop, first: Score, last: Score) -> bool:
    varied = Varied(loop)
    parts = last.model.parts()
    if any(varied in part.marks or part.traits & Trait.SEARCH for part in parts):
        return False
    if last.fit and varied in last.fit.features.marks:
        return False
    seeds = [part.params.get(name) for part in parts for name in SEED_PARAMETERS]
    splitter = last.split and last.split.splitter
    if splitter and splitter.seed is None and splitter.shuffle:
        return last.split is not first.split and not last.per_fold
    seeds.append(splitter.seed if splitter else None)
    return any(seed and varied in marks_of(seed) for seed in seeds)
