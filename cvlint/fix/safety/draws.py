"""Splits that are repeated to get other folds each time, and that a seed would make all alike."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator

import libcst as cst

from cvlint.domain.trace import Evaluation, Trace
from cvlint.domain.values import Const
from cvlint.fix.reading.names import readers
from cvlint.fix.reading.syntax import enclosing, function_of, holds, node_of
from cvlint.fix.safety.change import Change
from cvlint.fix.safety.hazard import Hazard, at
from cvlint.source.site import Site


def frozen_draws(change: Change) -> Iterator[Hazard]:
    if not change.freezes_a_draw:
        return
    if _repeats(change.after) > _repeats(change.before.trace):
        yield Hazard("repeats of one evaluation would all get the same folds", breaks=True)
    for evaluation in change.after.evaluations:
        if evaluation.split in change.new_splits and _has_fixed_settings(evaluation):
            for name in _uncounted_calls(evaluation.call):
                yield Hazard(f"{at(name.statement)} may repeat the split for new folds", True)
    draws = Counter(split.splitter for split in change.new_splits)
    scored = {each.split for each in change.after.evaluations if not each.score.is_presumed}
    for split in change.after.splits:
        if split in change.new_splits and split not in scored and draws[split.splitter] > 1:
            yield Hazard(f"{at(split.call)} may be meant to draw other rows", split.is_hold_out)


def _repeats(trace: Trace) -> int:
    """How many evaluations give the same model the same folds as an earlier one."""
    alike = Counter(_experiment(each) for each in trace.evaluations if _has_fixed_settings(each))
    return alike.total() - len(alike)


def _experiment(evaluation: Evaluation) -> Hashable:
    features, labels = evaluation.features, evaluation.labels
    models = tuple(
        (part.name, repr([(key, getattr(v, "value", None)) for key, v in part.params.items()]))
        for part in evaluation.fit.model.parts()
    )
    columns = frozenset(each.identity for each in features.columns.values()), features.absent
    rows = evaluation.split.partition, evaluation.rows.key
    metrics = frozenset(score.metric for score in evaluation.scores)
    return rows, columns, labels and labels.column.identity, models, metrics


def _has_fixed_settings(evaluation: Evaluation) -> bool:
    """Otherwise each call may try another candidate, and those should share their folds."""
    return all(
        part.name and (part.members or all(isinstance(v, Const) for v in part.params.values()))
        for part in evaluation.fit.model.parts()
    )


def _uncounted_calls(site: Site) -> Iterator[Site]:
    """Where a function that leads to the site is handed on, or calls itself."""
    for step in site.call_path:
        if function := enclosing(step, cst.FunctionDef):
            for use in readers(Site(function.chunk, node_of(function, cst.FunctionDef).name)):
                call = use.parent
                is_called = call and isinstance(call.node, cst.Call) and function_of(call) == use
                if not is_called or holds(function, use):
                    yield use
