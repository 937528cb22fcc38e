"""Splits that scikit-learn refuses to make."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from cvlint.domain.counts import counts_of, rows_in
from cvlint.domain.events import Split, Via
from cvlint.domain.models import Scheme, Splitter
from cvlint.domain.rowsets import Part
from cvlint.domain.values import Const, Rows
from cvlint.queries.suitability import Reason

if TYPE_CHECKING:
    from cvlint.domain.trace import Trace


class Cause(Enum):
    ONE_FOLD = auto()
    SEED_WITHOUT_SHUFFLE = auto()
    STRATIFY_WITHOUT_SHUFFLE = auto()
    NO_GROUPS = auto()
    NO_PARTITION = auto()
    CONTINUOUS_TARGET = auto()
    LONE_ROW = auto()
    TOO_MANY_FOLDS = auto()


class Refusal(NamedTuple):
    cause: Cause
    splitter: Splitter
    message: str
    help: str
    split: Split | None = None
    reason: Reason = Reason(None, "")
    # For too many folds: the most that would work.
    limit: int | None = None


def impossible_splits_in(trace: Trace) -> Iterator[Refusal]:
    for splitter in trace.splitters:
        yield from _of_splitter(splitter)
    for split in trace.splits:
        yield from _of_use(split)
        if split.splitter.stratified:
            yield from _of_labels(trace, split)
        if split.splitter.scheme in (Scheme.K_FOLD, Scheme.TIME):
            yield from _of_sizes(trace, split)


def _of_splitter(splitter: Splitter) -> Iterator[Refusal]:
    name, folds = splitter.name, splitter.n_splits
    if splitter.scheme in (Scheme.K_FOLD, Scheme.TIME) and folds is not None and folds < 2:
        message = f"{name} needs at least 2 folds, and is given {folds}"
        yield Refusal(Cause.ONE_FOLD, splitter, message, "use 5 folds, or a hold-out split")
    if splitter.shuffle is not False:
        return
    if splitter.scheme is Scheme.K_FOLD and isinstance(splitter.seed, Const):
        message = (
            f"{name} has a random_state but does not shuffle: scikit-learn refuses this, "
            "and before 0.24 the seed was ignored"
        )
        yield Refusal(Cause.SEED_WITHOUT_SHUFFLE, splitter, message, "pass shuffle=True")
    if name == "train_test_split" and isinstance(splitter.arguments.get("stratify"), Rows):
        message = "train_test_split cannot stratify with shuffle=False"
        yield Refusal(Cause.STRATIFY_WITHOUT_SHUFFLE, splitter, message, "remove one of the two")


def _of_use(split: Split) -> Iterator[Refusal]:
    splitter = split.splitter
    used = Reason(split.call, "used here")
    if splitter.implicit and splitter.n_splits is not None and splitter.n_splits < 2:
        yield from _of_splitter(splitter)
    if splitter.grouped and split.groups is None:
        cure = (
            'pass params={"groups": ...} to reach the inner search'
            if split.outer
            else "pass groups"
        )
        message = f"{splitter.name} needs groups, and gets none"
        yield Refusal(Cause.NO_GROUPS, splitter, message, cure, split, used)
    repeats = splitter.n_repeats is not None and splitter.n_repeats > 1
    if split.via is Via.CROSS_PREDICTION and (
        repeats or splitter.scheme in (Scheme.RANDOM, Scheme.TIME)
    ):
        message = (
            f"cross_val_predict must test every row exactly once, and {splitter.name} does not"
        )
        yield Refusal(Cause.NO_PARTITION, splitter, message, "use a k-fold splitter", split, used)


def _of_labels(trace: Trace, split: Split) -> Iterator[Refusal]:
    splitter, labels = split.splitter, split.labels
    if labels is None or len(labels.every_column) != 1 or splitter.implicit:
        return
    counts = counts_of(trace, labels)
    reason = (
        Reason(counts.site, counts.source, counts.circumstantial) if counts else Reason(None, "")
    )
    if labels.column.continuous or (
        counts and counts.has_fractions and (splitter.scheme is Scheme.K_FOLD or counts.rarest == 1)
    ):
        message = f"{splitter.name} cannot stratify a continuous target"
        yield Refusal(Cause.CONTINUOUS_TARGET, splitter, message, "do not stratify", split, reason)
    elif counts and counts.is_exact and counts.rarest == 1 and splitter.scheme is Scheme.RANDOM:
        message = f"{splitter.name} cannot stratify, since a class has only one row"
        cure = "merge or drop that class"
        yield Refusal(Cause.LONE_ROW, splitter, message, cure, split, reason)


def _of_sizes(trace: Trace, split: Split) -> Iterator[Refusal]:
    splitter, folds = split.splitter, split.splitter.n_splits
    if not folds:
        return
    limits: list[tuple[int | None, str, Reason]] = []
    nowhere = Reason(None, "")
    if splitter.grouped and isinstance(split.groups, Rows):
        groups = split.groups.table
        found = groups.view and trace.evidence.distinct(groups.view)
        count = found.values if found else groups.column.distinct
        outer = split.outer.splitter if split.outer else None
        if count and outer and outer.grouped and outer.n_splits and outer.scheme is Scheme.K_FOLD:
            # An inner search sees only the outer fold's training groups.
            count -= -(-count // outer.n_splits)
        limits.append(
            (
                count,
                "there are only {:,} groups" if count != 1 else "there is only one group",
                Reason(
                    split.call, "the groups are given here", bool(found and found.circumstantial)
                ),
            )
        )
    counts = split.labels and splitter.stratified and counts_of(trace, split.labels)
    if counts and counts.is_exact:
        reason = Reason(counts.site, counts.summary, counts.circumstantial)
        largest = counts.counts[0]
        what = "the largest class has only {:,} rows"
        if largest == 1:
            what = "the target looks continuous: every row would be a class of its own"
        limits.append((largest, what, reason))
    if not isinstance(split.features.rows, Part):
        rows = rows_in(trace, split.features)
        tested = rows and rows - (splitter.scheme is Scheme.TIME)
        limits.append((tested, "only {:,} of the rows can be tested", nowhere))
    for limit, what, reason in limits:
        if limit and folds > limit:
            message = f"{splitter.title} cannot make {folds:,} folds, as {what.format(limit)}"
            cure = f"use at most {limit:,} folds" if limit > 1 else "use another kind of split"
            yield Refusal(Cause.TOO_MANY_FOLDS, splitter, message, cure, split, reason, limit)
            return
