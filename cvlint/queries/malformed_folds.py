"""Splits that run without error, but whose parts are swapped, misaligned or overlapping."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from cvlint.domain.events import Fit, Score, Split, Via
from cvlint.domain.models import Model, Scheme
from cvlint.domain.overlap import (
    REBUILT,
    Overlap,
    find_fork,
    find_rebuilt_cuts,
    opposite_parts,
    overlap_of,
)
from cvlint.domain.rowsets import FoldByFold, Part, Range
from cvlint.domain.table import Order
from cvlint.domain.taint import StepKind, Summary, Varied
from cvlint.domain.traits import Trait
from cvlint.domain.values import Rows, resolved
from cvlint.patterns import Pattern
from cvlint.queries.suitability import Reason

if TYPE_CHECKING:
    from cvlint.domain.trace import Evaluation, Trace
    from cvlint.source.site import Site

SAYS_TRAIN = Pattern("train", re.IGNORECASE)
SAYS_TEST = Pattern("test|val", re.IGNORECASE)


class Flaw(Enum):
    UNPACKED_IN_PAIRS = auto()
    SWAPPED = auto()
    OVERLAPPING_SLICES = auto()
    OUT_OF_STEP = auto()
    INPUTS_APART = auto()
    OTHER_ROWS = auto()
    SAME_REPEATS = auto()
    JOINED_FOLDS = auto()
    CUT_TWICE = auto()


class Defect(NamedTuple):
    flaw: Flaw
    split: Split
    message: str
    help: str
    reason: Reason


def defects_in(trace: Trace) -> Iterator[Defect]:
    for fit in trace.fits:
        yield from _misaligned(fit)
        yield from _inputs_split_apart(fit)
    for evaluation in trace.evaluations:
        yield from _swapped(evaluation)
        yield from _overlapping(evaluation)
        yield from _joined_end_to_end(evaluation)
    yield from _same_repeats(trace)
    for score in trace.scores:
        yield from _cut_twice(score)


def _misaligned(fit: Fit) -> Iterator[Defect]:
    if fit.labels is None:
        return
    ours, theirs = fit.features.rows, fit.labels.rows
    fitted = Reason(fit.call, "fitted on them here")
    if part := opposite_parts(ours, theirs):
        if part.split.via is Via.HOLD_OUT:
            message = (
                "the parts are unpacked in the wrong order, so the labels belong to other rows"
            )
            cure = "the order is X_train, X_test, y_train, y_test"
            yield Defect(Flaw.UNPACKED_IN_PAIRS, part.split, message, cure, fitted)
    elif not (isinstance(ours, Part) and isinstance(theirs, Part)):
        return
    elif ours.parent.key != theirs.parent.key:
        if (
            ours.split is theirs.split
            and ours.split.via is Via.LOOP
            and (_is_drawn(ours, theirs) or _is_drawn(theirs, ours))
        ):
            message = (
                "these positions count within one part of the rows, "
                "but also pick from the whole, so features and labels no longer match"
            )
            cure = "index the features and the labels that were split"
            yield Defect(Flaw.OTHER_ROWS, ours.split, message, cure, fitted)
    else:
        if ours.split is not theirs.split and ours.split.is_independent_of(theirs.split):
            message = "the features and the labels are split apart, so their rows no longer match"
            yield Defect(Flaw.OUT_OF_STEP, theirs.split, message, "split them in one call", fitted)
        elif ours.split.partition == theirs.split.partition and (
            order := _out_of_step(ours.order, theirs.order)
        ):
            if ours.split.iterations and not (ours.order and ours.order.permutation):
                # Shuffling only the labels in each iteration is a permutation test.
                return
            message = (
                "the features and the labels are shuffled apart, so their rows no longer match"
            )
            shuffled = Reason(order.site, "shuffled here")
            yield Defect(Flaw.OUT_OF_STEP, ours.split, message, "shuffle them together", shuffled)


def _inputs_split_apart(fit: Fit) -> Iterator[Defect]:
    """Inputs that are paired row by row, as tokens and their masks are, come from two draws."""
    ours = fit.features.rows
    for theirs in ours.beside:
        if not (isinstance(ours, Part) and isinstance(theirs, Part)):
            continue
        are_twins = ours.parent.key == theirs.parent.key and ours.is_test == theirs.is_test
        if are_twins and ours.split is not theirs.split:
            is_repeated = ours.split.call.node is theirs.split.call.node
            if not is_repeated and ours.split.is_independent_of(theirs.split):
                message = "two inputs of the model are split apart, so their rows no longer match"
                fitted = Reason(fit.call, "fitted on them here")
                cure = "split them in one call"
                yield Defect(Flaw.INPUTS_APART, theirs.split, message, cure, fitted)


def _is_drawn(inner: Part, outer: Part) -> bool:
    """Whether `inner` splits a shuffled hold-out part of the array that `outer` splits."""
    drawn = inner.parent
    if not (isinstance(drawn, Part) and drawn.split.is_shuffled_hold_out):
        return False
    return any(array.rows.key == outer.parent.key for array in drawn.split.arrays)


def _out_of_step(ours: Order | None, theirs: Order | None) -> Order | None:
    if ours is None or theirs is None or ours.permutation == theirs.permutation:
        return None
    # Two seeds that cannot be compared may be equal.
    seeded = [isinstance(order.permutation, tuple) for order in (ours, theirs)]
    return None if all(seeded) else ours if ours.permutation else theirs


def _swapped(evaluation: Evaluation) -> Iterator[Defect]:
    split, side = evaluation.split, evaluation.side
    if len(split.names) != 2 or not isinstance(side, Part) or side.is_test:
        return
    (first, _), (second, _) = split.names
    is_deliberate = (split.splitter.tested_share(None) or 0) >= 0.5
    if SAYS_TEST.search(first) and SAYS_TRAIN.search(second) and not is_deliberate:
        message = f"the training rows come first, so {first} gets them and {second} the test rows"
        fitted = Reason(evaluation.fit.call, "fitted on the smaller part here")
        yield Defect(Flaw.SWAPPED, split, message, "swap the names", fitted)


def _overlapping(evaluation: Evaluation) -> Iterator[Defect]:
    tested = evaluation.score.test
    fork = find_fork(evaluation.fit.features.rows, tested.rows)
    # The first windows of a test period rightly reach back into the training period.
    if fork is None or len(fork[1]) > 1 or tested.steps(StepKind.WINDOW):
        return
    train, test = fork[0][-1], fork[1][-1]
    if isinstance(train, Range) and isinstance(test, Range) and train.runs_into(test):
        cause = ": a slice by label includes both of its ends" if train.includes_stop else ""
        message = f"the training and the test slice overlap{cause}"
        reason = Reason(train.site, "the training slice")
        cure = "start the test slice where the training slice ends"
        yield Defect(Flaw.OVERLAPPING_SLICES, evaluation.split, message, cure, reason)


def _cut_twice(score: Score) -> Iterator[Defect]:
    """Each side comes from a call of its own, and the two calls do not make the same cut."""
    if score.split or not score.fit:
        return
    rows = score.fit.features.rows, score.test.rows
    fork = find_fork(*rows)
    train, test = (fork[0][-1], fork[1][-1]) if fork else find_rebuilt_cuts(*rows) or (None, None)
    if not (isinstance(train, Part) and isinstance(test, Part)) or train.is_test == test.is_test:
        return
    message = "the training and the test rows come from two different cuts, so they overlap"
    if at := _reshuffled(train, test):
        reason = Reason(at if fork else at.assuming(REBUILT), "shuffled anew before each cut")
        yield Defect(Flaw.CUT_TWICE, test.split, message, "seed the shuffle, or drop it", reason)
    elif (
        train.split.via is test.split.via is Via.BY_HAND and overlap_of(train, test) is Overlap.YES
    ):
        reason = Reason(train.split.call, "the training rows are cut here")
        cure = "give both calls the same seed, share and shuffling"
        if test.split.splitter.seed is None and test.order and test.order.permutation:
            reason = Reason(test.order.site, "shuffled anew each time that it is read")
            cure = "split first and shuffle the training rows, or shuffle only once"
        yield Defect(Flaw.CUT_TWICE, test.split, message, cure, reason)


def _reshuffled(train: Part, test: Part) -> Site | None:
    """The unseeded shuffle that makes one seeded call cut differently each time that it runs."""
    ours, theirs = train.order, test.order
    if not (ours and theirs and test.is_test and test.split.splitter.seed):
        return None
    if train.split.call.node is not test.split.call.node or train.split.iterations:
        return None
    if train.split.seedings != test.split.seedings:
        # A global seed that is set again may repeat the shuffle.
        return None
    are_unseeded = all(type(order.permutation) is object for order in (ours, theirs))
    return theirs.site if are_unseeded and ours.permutation is not theirs.permutation else None


def _joined_end_to_end(evaluation: Evaluation) -> Iterator[Defect]:
    split, splitter = evaluation.split, evaluation.splitter
    if splitter.scheme is not Scheme.K_FOLD or not (splitter.shuffle or splitter.stratified):
        return
    wholes = [(t.rows.key, t.order) for t in (split.features, split.labels) if t and t.order]
    for score in evaluation.scores:
        predicted, truth = score.predicted, score.truth
        if not (predicted and truth and isinstance(predicted.rows, FoldByFold)):
            continue
        is_unsorted = predicted.order == split.features.order
        if (
            is_unsorted
            and predicted.rows.split is split
            and (truth.rows.key, truth.order) in wholes
        ):
            message = (
                "the predictions are joined fold by fold, but the labels are in their own order, "
                "so each prediction meets the label of another row"
            )
            cure = "write each fold's predictions at its test positions, or use cross_val_predict"
            yield Defect(
                Flaw.JOINED_FOLDS, split, message, cure, Reason(score.call, "compared here")
            )
            return


def _same_repeats(trace: Trace) -> Iterator[Defect]:
    firsts: dict[object, Evaluation] = {}
    for again in trace.evaluations:
        first = firsts.setdefault(again.call, again)
        ours, theirs = first.split, again.split
        if first is again or not ours.iterations or not theirs.iterations:
            continue
        loop = theirs.iterations[-1].loop
        is_repeat = (
            ours.iterations[-1].loop is loop and loop.values and isinstance(loop.values[0], int)
        )
        is_same = ours.partition == theirs.partition and ours.features is theirs.features
        if not (
            is_repeat
            and is_same
            and ours.labels is theirs.labels
            and _groups_of(ours) == _groups_of(theirs)
        ) or _varies_model(again, Varied(loop)):
            continue
        reason = Reason(None, "")
        if not _is_repeatable(again.fit.model):
            if theirs.globally_seeded or Trait.KEEPS_WEIGHTS in again.fit.model.core.traits:
                # Runs from several random starts rightly share their folds.
                continue
            at = again.fit.call.assuming("the repeats are meant to draw new folds")
            reason = Reason(at, "only this model's own randomness can differ")
        if any(
            not r.is_inside(loop)
            for r in trace.reports_of(again.score, Summary.MEAN, Summary.SPREAD)
        ):
            message = "every repeat makes the same folds, so the spread over repeats is too small"
            cure = "vary random_state, or use RepeatedKFold"
            yield Defect(Flaw.SAME_REPEATS, theirs, message, cure, reason)


def _groups_of(split: Split) -> object:
    groups = split.groups and resolved(split.groups)
    return (
        (groups.table.rows.key, groups.table.column.identity)
        if isinstance(groups, Rows)
        else groups
    )


def _varies_model(evaluation: Evaluation, varied: Varied) -> bool:
    """Whether the code changes the model or its inputs from one repeat to the next."""
    fit = evaluation.fit
    steps = [step.fit for step in fit.features.steps(*StepKind) if step.fit]
    if any(varied in each.marks for each in (fit, *steps)) or varied in fit.features.marks:
        return True
    if varied in evaluation.score.prediction.inputs.marks or fit.previous:
        return True
    return any(varied in v.marks for part in fit.model.parts() for v in part.params.values())


def _is_repeatable(model: Model) -> bool:
    return all(
        part.name.startswith("sklearn")
        and (
            "random_state" in part.params
            or not part.traits & (Trait.TREES | Trait.WARM_START_LEAKS)
        )
        for part in model.parts()
    )
