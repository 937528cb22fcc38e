"""Chooses the one kind of split that cures all that is known to be wrong with another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cvlint.trace.evaluation import Evaluation
from cvlint.trace.events import Via
from cvlint.trace.models import Scheme, Splitter
from cvlint.trace.rowsets import Origin


class Design(NamedTuple):
    """What a splitter has to do, beyond what it does already."""

    in_time: bool = False
    grouped: bool = False
    stratified: bool = False
    shuffled: bool = False

    def on_top_of(self, splitter: Splitter) -> Design:
        if self.in_time:
            return self
        return self._replace(
            grouped=self.grouped or bool(splitter.grouped),
            stratified=self.stratified or bool(splitter.stratified),
            shuffled=self.shuffled or bool(splitter.shuffle),
        )


IN_TIME = Design(in_time=True)


def designs_for(evaluation: Evaluation, sharing: Sequence[Evaluation]) -> Iterator[Design]:
    """Best first. `sharing` holds the evaluations that use the same splitter."""
    if evaluation.forecast and not evaluation.splitter.grouped and _mixes_time(evaluation):
        yield IN_TIME
        return
    stratified = bool(evaluation.imbalance) or (
        any(each.imbalance for each in sharing) and all(map(has_classes, sharing))
    )
    if evaluation.grouping or evaluation.splitter.grouped:
        yield Design(grouped=True, stratified=stratified)
        return
    disorder = evaluation.disorder
    yield Design(stratified=stratified, shuffled=bool(disorder))
    if disorder and disorder.by_time:
        yield IN_TIME


def _mixes_time(evaluation: Evaluation) -> bool:
    return evaluation.is_shuffled or not evaluation.split.is_hold_out


def has_classes(evaluation: Evaluation) -> bool:
    labels, counts = evaluation.labels, evaluation.counts
    if not (labels and evaluation.is_classification) or labels.column.continuous:
        return False
    # Only a splitter that draws at random takes several label columns, and it needs two of each.
    if evaluation.splitter.scheme is Scheme.RANDOM:
        return counts is None or counts.rarest > 1
    folds = evaluation.splitter.n_splits
    if counts and folds and counts.counts[0] < folds:
        return False
    return not labels.column.one_hot and len(labels.every_column) == 1


def suits(design: Design, evaluation: Evaluation) -> bool:
    """Whether an evaluation is still right with such a splitter."""
    if design.in_time:
        disorder = evaluation.disorder
        is_timed = evaluation.forecast or (disorder and disorder.by_time)
        return bool(is_timed) and evaluation.is_in_time_order
    if design.stratified and not (evaluation.splitter.stratified or has_classes(evaluation)):
        return False
    if design.grouped:
        return bool(evaluation.grouping or evaluation.splitter.grouped)
    return not (design.shuffled and (evaluation.forecast or evaluation.grouping))


def needs(design: Design, evaluation: Evaluation) -> bool:
    """Whether an evaluation has a fault that the design is there to cure."""
    splitter = evaluation.splitter
    if splitter.scheme in (Scheme.TIME, Scheme.OTHER):
        return False
    if design.in_time:
        return not splitter.grouped and _mixes_time(evaluation)
    if design.grouped and not splitter.grouped:
        return _mixes_time(evaluation)
    return bool(evaluation.disorder or (evaluation.imbalance and not splitter.stratified))


def is_safe(design: Design, evaluation: Evaluation) -> bool:
    """The stratified twin, or shuffling rows that come from the library."""
    splitter, root = evaluation.splitter, evaluation.rows.root
    if design.in_time or (design.grouped and not splitter.grouped):
        return False
    is_new = design.stratified and not splitter.stratified
    if is_new and (not evaluation.counts or evaluation.counts.circumstantial):
        return False
    is_random = splitter.scheme is Scheme.RANDOM
    if is_new and is_random and splitter.grouped:
        return False
    if splitter.shuffle or not (design.shuffled or (is_new and is_random)):
        return True
    is_bundled = isinstance(root, Origin) and root.name.startswith(("load_", "make_"))
    # Shuffling rows in place reaches all the code below it.
    return is_bundled and evaluation.split.via not in (Via.SLICES, Via.VALIDATION_SPLIT)
