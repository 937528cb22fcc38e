"""Chooses one kind of split that fixes all the known problems of an evaluation's split."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cvlint.domain.events import Via
from cvlint.domain.models import Scheme, Splitter
from cvlint.domain.rowsets import Origin
from cvlint.domain.trace import Evaluation
from cvlint.queries.suitability import disorder_of, forecast_of, grouping_of, imbalance_of
from cvlint.queries.time_order import is_in_time_order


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
    if forecast_of(evaluation) and not evaluation.splitter.grouped and _mixes_time(evaluation):
        yield IN_TIME
        return
    stratified = bool(imbalance_of(evaluation)) or (
        any(imbalance_of(each) for each in sharing) and all(map(has_classes, sharing))
    )
    if grouping_of(evaluation) or evaluation.splitter.grouped:
        yield Design(grouped=True, stratified=stratified)
        return
    disorder = disorder_of(evaluation)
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
        disorder = disorder_of(evaluation)
        is_timed = forecast_of(evaluation) or (disorder and disorder.by_time)
        return bool(is_timed) and is_in_time_order(evaluation)
    if design.stratified and not (evaluation.splitter.stratified or has_classes(evaluation)):
        return False
    if design.grouped:
        return bool(grouping_of(evaluation) or evaluation.splitter.grouped)
    return not (design.shuffled and (forecast_of(evaluation) or grouping_of(evaluation)))


def needs(design: Design, evaluation: Evaluation) -> bool:
    """Whether an evaluation has a fault that the design is there to cure."""
    splitter = evaluation.splitter
    if splitter.scheme in (Scheme.TIME, Scheme.OTHER):
        return False
    if design.in_time:
        return not splitter.grouped and _mixes_time(evaluation)
    if design.grouped and not splitter.grouped:
        return _mixes_time(evaluation)
    return bool(disorder_of(evaluation) or (imbalance_of(evaluation) and not splitter.stratified))


def is_safe(design: Design, evaluation: Evaluation) -> bool:
    """Whether the change only adds stratification, or shuffles a library's bundled data set."""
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
    # Shuffling rows in place would affect all later code.
    return is_bundled and evaluation.split.via not in (Via.SLICES, Via.VALIDATION_SPLIT)
