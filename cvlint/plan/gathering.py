"""Sorts a trace's fits into evaluations."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING

from cvlint.plan.arithmetic import Training
from cvlint.plan.plan import Plan
from cvlint.trace.events import Fit, Pass, Split, Via
from cvlint.trace.rowsets import Part
from cvlint.trace.traits import Trait

if TYPE_CHECKING:
    from cvlint.trace.trace import Trace

PREDICTS = Trait.CLASSIFIER | Trait.REGRESSOR | Trait.KEEPS_WEIGHTS


def plans(trace: Trace) -> list[Plan]:
    """One plan for each outermost split, in the order in which they run."""
    continued = {fit.call.call_path for fit in trace.fits if fit.previous}

    def training_of(fit: Fit) -> Training:
        passes = _own_passes(fit) if fit.call.call_path in continued else fit.passes
        return Training(fit, passes, _library_splits(fit))

    dealt_by = {split.by_group: split for split in trace.splits}
    # By the call and its passes, since a branch or a checkpoint may have copied the fit.
    scored_by: dict[Hashable, dict[Split, None]] = {}
    for score in trace.held_out:
        if score.fit:
            training = training_of(score.fit)
            known = scored_by.setdefault((training.key, training.passes), {})
            if score.split:
                known[dealt_by.get(score.split, score.split)] = None

    found: dict[Hashable, Plan] = {}
    for training in map(training_of, trace.fits):
        scoring = scored_by.get((training.key, training.passes))
        if not _is_counted(training, is_scored=scoring is not None):
            continue
        for splits in _evaluations(training, list(scoring or ())):
            key = (splits[0].call.call_path, splits[0].via)
            if key not in found:
                found[key] = Plan(trace, splits[0])
            found[key].add(training, splits)
    order = {split: number for number, split in enumerate(trace.splits)}
    shown = [plan for plan in found.values() if plan.split in order and plan.sites]
    return sorted(shown, key=lambda plan: order[plan.split])


def _is_counted(training: Training, is_scored: bool) -> bool:
    """Transformers are not models, and the folds inside `RidgeCV` are part of one fit."""
    if splits := training.library_splits:
        return all(
            split.via is not Via.SEARCH or (split.model and split.model.traits & Trait.SEARCH)
            for split in splits
        )
    fit = training.fit
    return is_scored or bool(fit.choice or fit.model.core.traits & PREDICTS)


def _evaluations(training: Training, scoring: list[Split]) -> Iterator[list[Split]]:
    """For each evaluation that a fit is part of, its splits, outermost first."""
    splits, choice = training.splits, training.fit.choice
    held_out = [split for split in scoring if split not in splits]
    inner = [split for split in held_out if any(each.loop.split for each in split.passes)]
    if splits:
        yield splits + inner
    elif choice and choice.scores[0].split:
        yield [choice.scores[0].split]
    yield from ([split] for split in held_out if not (splits and split in inner))


def _library_splits(fit: Fit) -> tuple[Split, ...]:
    rows = fit.features.rows
    split = rows.split if isinstance(rows, Part) and rows.fold is None else None
    splits = []
    while split and split.call == fit.call:
        splits.append(split)
        split = split.outer
    return tuple(reversed(splits))


def _own_passes(fit: Fit) -> tuple[Pass, ...]:
    """The loops that create a new network or new folds. Loops inside those are epochs."""
    starts = {*fit.model.passes}
    for node in fit.features.rows.lineage():
        starts.update(node.split.passes if isinstance(node, Part) else ())
    depths = [n for n, each in enumerate(fit.passes, 1) if each in starts or each.loop.split]
    return fit.passes[: max(depths, default=0)]
