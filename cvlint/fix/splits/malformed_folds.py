"""Fixes splits whose parts are swapped, misaligned or overlapping."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

import libcst as cst

from cvlint.domain.events import Fit, Split, Via
from cvlint.domain.rowsets import Part
from cvlint.domain.trace import Evaluation, Trace
from cvlint.findings import Fix
from cvlint.fix.editing.patch import Patch, offer
from cvlint.fix.reading.names import means_the_same, occurrences_between, origin, reaching, readers
from cvlint.fix.reading.splitting import slice_of
from cvlint.fix.reading.syntax import (
    CannotFix,
    are_siblings,
    argument,
    assigned_to,
    callee,
    elements,
    enclosing,
    holds,
    is_name,
    known,
    node_of,
    place,
    positional,
    receiver,
    require,
    walk,
)
from cvlint.fix.reading.usage import repeatable
from cvlint.patterns import Pattern
from cvlint.queries.malformed_folds import SAYS_TEST, SAYS_TRAIN, Defect, Flaw
from cvlint.source.site import Site

_ROLE = Pattern(r"train(ing)?|test(ing)?|val(id(ation)?)?", re.IGNORECASE)


def mend_folds(trace: Trace, defect: Defect) -> Iterator[Fix]:
    cure = {
        Flaw.UNPACKED_IN_PAIRS: _reorder_names,
        Flaw.SWAPPED: _reorder_names,
        Flaw.OVERLAPPING_SLICES: _make_slices_meet,
        Flaw.OUT_OF_STEP: _join_calls,
        Flaw.SAME_REPEATS: _vary_seed,
    }.get(defect.flaw)
    return offer(trace.document, partial(cure, trace, defect)) if cure else iter(())


def _unpacked(split: Split) -> list[Site]:
    """The names that get the parts."""
    loop = enclosing(split.call, cst.For, cst.CompFor)
    if targets := elements(assigned_to(split.call)):
        return targets
    for holder in (split.call.statement, *([loop] if loop else [])):
        for targets in map(elements, walk(holder)):
            if [each.text for each in targets] == [name for name, _ in split.names] != []:
                return targets
    raise CannotFix


def _reorder_names(trace: Trace, defect: Defect, patch: Patch) -> str:
    targets = _unpacked(defect.split)
    names = [target.text for target in targets]
    trains = [name for name in names if SAYS_TRAIN.search(name) and not SAYS_TEST.search(name)]
    tests = [name for name in names if SAYS_TEST.search(name) and not SAYS_TRAIN.search(name)]
    require(len(trains) == len(tests) == len(names) / 2)
    pairs = list(zip(trains, tests, strict=True))
    require(len(pairs) == 1 or all(len({_ROLE.sub("", n).lower() for n in p}) == 1 for p in pairs))
    ordered = [name for pair in pairs for name in pair]
    for target, name in zip(targets, ordered, strict=True):
        patch.replace(target, name)
    return f"unpack as {', '.join(ordered)}"


def _bounds(subscript: Site) -> tuple[Site | None, Site | None]:
    cut = node_of(subscript.at(node_of(subscript, cst.Subscript).slice[0].slice), cst.Slice)
    lower, upper = (subscript.at(bound) if bound else None for bound in (cut.lower, cut.upper))
    return lower, upper


def _make_slices_meet(trace: Trace, defect: Defect, patch: Patch) -> str:
    evaluation = next(each for each in trace.evaluations if each.split is defect.split)
    train = slice_of(evaluation.fit.features)
    stop = known(_bounds(train.site)[1])
    start = stop.text
    if train.includes_stop and not isinstance(train.stop, int):
        return _end_before(patch, evaluation, stop)
    if train.includes_stop:
        start = str(int(start) + 1) if start.isdigit() else f"{start} + 1"
    for score in evaluation.scores:
        for table in (score.test, known(score.truth)):
            cut = slice_of(table).site
            require(cut.chunk.document is stop.chunk.document and means_the_same(stop, cut))
            patch.replace(known(_bounds(cut)[0]), start)
    return f"start the test slice at {start}"


def _end_before(patch: Patch, evaluation: Evaluation, stop: Site) -> str:
    """Makes the training slice exclusive, since a label such as a date has no `+ 1`."""
    for table in (evaluation.fit.features, evaluation.fit.labels):
        cut = slice_of(table).site
        lower, upper = _bounds(cut)
        require(lower is None and known(upper).text == stop.text)
        frame = known(receiver(known(receiver(cut))))
        patch.replace(known(known(upper).parent), f"{repeatable(frame)}.index < {stop.text}")
    return f"end the training rows before {stop.text}"


def _join_calls(trace: Trace, defect: Defect, patch: Patch) -> str:
    """Splits or shuffles the features and the labels in one call, so they stay aligned."""
    fit = next(each for each in trace.fits if _is_misaligned_by(each, defect))
    ours, theirs = fit.features.rows, known(fit.labels).rows
    assert isinstance(ours, Part) and isinstance(theirs, Part)
    if ours.split is not theirs.split:
        require(ours.split.via is theirs.split.via is Via.HOLD_OUT)
        first, second = sorted((ours.split.call, theirs.split.call), key=place)
        _merge(patch, first, second)
        return "split features and labels in one call"
    shuffles = sorted(
        {known(o.site) for o in (ours.order, theirs.order) if o and o.permutation}, key=place
    )
    require(shuffles and all(callee(call) == "shuffle" for call in shuffles))
    if shuffles[1:]:
        _merge(patch, *shuffles)
    else:
        require(defect.split.via is Via.HOLD_OUT and len(defect.split.arrays) == 2)
        others = [a for a in positional(defect.split.call) if origin(a) != shuffles[0]]
        require(len(others) == 1 and is_name(others[0]))
        require(means_the_same(others[0], shuffles[0]))
        _extend(patch, shuffles[0], others[0].text, others[0].text)
    return "shuffle features and labels together"


def _is_misaligned_by(fit: Fit, defect: Defect) -> bool:
    parts = [table.rows for table in (fit.features, fit.labels) if table]
    splits = [rows.split for rows in parts if isinstance(rows, Part)]
    return len(splits) == 2 and defect.split in splits


def _extend(patch: Patch, call: Site, array: str, targets: str) -> None:
    target = known(assigned_to(call))
    require(len(positional(call)) == 1 and isinstance(target.node, cst.Name | cst.Tuple))
    last = (elements(target) or [target])[-1]
    patch.wrap(last, "", f", {targets}")
    patch.append(positional(call)[0], array)


def _merge(patch: Patch, first: Site, second: Site) -> None:
    require(first.chunk.document is second.chunk.document is patch.document)
    require(are_siblings(first.statement, second.statement) and first.statement != second.statement)
    target = known(assigned_to(second))
    names = [each.text for each in elements(target) or [target]]
    require(len(positional(second)) == 1 and means_the_same(positional(second)[0], first))
    for name in ("test_size", "train_size"):
        sizes = [argument(call, name) for call in (first, second)]
        require(len({size and size.text for size in sizes}) == 1)
    require(not any(occurrences_between(name, first, target) for name in names))
    if (stratify := argument(second, "stratify")) and not argument(first, "stratify"):
        require(means_the_same(stratify, first))
        patch.set_argument(first, "stratify", stratify.text)
    _extend(patch, first, positional(second)[0].text, ", ".join(names))
    patch.delete(second)


def _vary_seed(trace: Trace, defect: Defect, patch: Patch) -> str:
    splitter, loop = defect.split.splitter, defect.split.iterations[-1].loop.site
    require(splitter.shuffle and not splitter.implicit and holds(loop, splitter.site))
    counter = loop.at(node_of(loop, cst.For).target)
    name = counter.text
    require(is_name(counter) and reaching(name, splitter.site) == [counter])
    if name == "_" and not readers(counter):
        patch.replace(counter, name := patch.free_name("seed", "repeat"))
    patch.set_argument(splitter.site, "random_state", name)
    return f"seed each repeat with {name}"
