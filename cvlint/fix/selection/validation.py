"""Carves a validation split out of the training rows, for choices that the test rows made."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, count
from typing import NamedTuple

import libcst as cst

from cvlint.domain.events import Score, Via
from cvlint.domain.models import Scheme
from cvlint.domain.table import Form
from cvlint.domain.taint import StepKind
from cvlint.domain.trace import Trace
from cvlint.findings import Fix
from cvlint.fix.editing.patch import Patch, offer
from cvlint.fix.editing.statements import assignment
from cvlint.fix.reading.names import everywhere, origin, reaching, readers, surely_precedes
from cvlint.fix.reading.syntax import (
    argument,
    assigned_to,
    callee,
    elements,
    is_name,
    keywords,
    known,
    passes_only,
    positional,
    require,
)
from cvlint.fix.reading.usage import is_unchanged, passed_to, sees_only, squeezed
from cvlint.queries.suitability import forecast_of, grouping_of, imbalance_of
from cvlint.source.site import Site

_PER_ROW = ("weight", "group", "qid", "margin", "init_score", "baseline", "steps")


class Carved(NamedTuple):
    fit_features: str
    validation_features: str
    fit_labels: str
    validation_labels: str


def carve(
    patch: Patch, trace: Trace, score: Score, features: Site, labels: Site, before: Site
) -> Carved:
    """Splits a score's training rows as its test rows were split off."""
    evaluation, fit = known(trace.evaluation_of(score)), known(score.fit)
    splitter = evaluation.splitter
    require(splitter.grouped is False and not grouping_of(evaluation))
    require(evaluation.split.via in (Via.HOLD_OUT, Via.LOOP, Via.SLICES))
    require(fit.features.form is not Form.BATCHES and not elements(origin(features)))
    require(not isinstance(origin(features).node, cst.Dict) and not elements(origin(labels)))
    # Resampled or copied rows would land on both sides of the new split.
    require(not fit.features.steps(StepKind.RESAMPLE, StepKind.COPY))
    if earlier := _carved_earlier(features, labels, before):
        return earlier
    carved = _free_names(patch)
    is_in_order = splitter.scheme is Scheme.TIME or (
        evaluation.split.is_hold_out and not splitter.shuffle
    )
    # A forecast must validate on the latest rows, and shuffled training rows have lost their order.
    require(is_in_order or not forecast_of(evaluation))
    options = "shuffle=False" if is_in_order else "random_state=0"
    if (splitter.stratified or imbalance_of(evaluation)) and options != "shuffle=False":
        options += f", stratify={labels.text}"
    split = patch.spell("sklearn.model_selection.train_test_split", before)
    given = [features.text, labels.text, "test_size=0.2", options]
    line = assignment(", ".join(carved), split, given, before)
    gap = "\n\n" * isinstance(before.node, cst.FunctionDef)
    patch.insert_before(before, line + gap, above_comments=True)
    return carved


def _free_names(patch: Patch) -> Carved:
    """Four unused names with matching suffixes, such as `X_fit` and `X_val`."""
    endings = chain(
        [("fit", "val"), ("fit", "valid")], ((f"fit_{n}", f"val_{n}") for n in count(2))
    )
    wishes = ([f"{array}_{part}" for array in "Xy" for part in parts] for parts in endings)
    names = next(each for each in wishes if not any(everywhere(patch.document, n) for n in each))
    return Carved(*map(patch.free_name, names))


def _carved_earlier(features: Site, labels: Site, before: Site) -> Carved | None:
    held = reaching(features.text, before) if is_name(features) else []
    for use in chain.from_iterable(map(readers, held)):
        call = passed_to(use)
        if not (call and callee(call) == "train_test_split" and surely_precedes(call, before)):
            continue
        parts, wholes = elements(assigned_to(call)), positional(call)
        is_same = list(map(squeezed, wholes)) == [squeezed(features), squeezed(labels)]
        is_current = all(is_unchanged(each, before) for each in wholes)
        if is_same and is_current and len(parts) == 4 and all(sees_only(before, p) for p in parts):
            return Carved(*(part.text for part in parts))
    return None


def carve_validation_split(trace: Trace, score: Score) -> Iterator[Fix]:
    def build(patch: Patch) -> str:
        call = known(score.fit).call
        options = keywords(call)
        plain = [name for name in options if not any(word in name for word in _PER_ROW)]
        require(callee(call) == "fit" and passes_only(call, {*plain, "class_weight"}))
        features = known(options.get("x") or argument(call, "X", 0))
        labels = known(argument(call, "y", 1))
        carved = carve(patch, trace, score, features, labels, call.statement)
        patch.replace(features, carved.fit_features)
        patch.replace(labels, carved.fit_labels)
        others = [pair for pair in _watched(options) if squeezed(pair[0]) != squeezed(features)]
        require(len(others) == 1)
        for pair in _watched(options):
            is_held = pair in others
            patch.replace(pair[0], carved.validation_features if is_held else carved.fit_features)
            patch.replace(pair[1], carved.validation_labels if is_held else carved.fit_labels)
        return "stop on a validation split of the training rows"

    return offer(trace.document, build)


def _watched(options: dict[str, Site]) -> list[list[Site]]:
    """The pairs of features and labels that a `fit` call watches."""
    if "X_val" in options:
        return [[options["X_val"], known(options.get("y_val"))]]
    given = known(options.get("eval_set") or options.get("validation_data"))
    items = elements(given)
    pairs = [elements(item) for item in items] if items and elements(items[0]) else [items]
    require(all(len(pair) == 2 for pair in pairs))
    return pairs
