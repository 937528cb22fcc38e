"""Whether the labels of a fit are among its features."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cvlint.evidence.facts import SharedColumn
from cvlint.trace.events import Fit
from cvlint.trace.marks import StepKind
from cvlint.trace.table import Column, Table
from cvlint.trace.traits import Trait

if TYPE_CHECKING:
    from cvlint.trace.trace import Trace


def targets_in_features(trace: Trace) -> Iterator[tuple[Fit, SharedColumn]]:
    fits = (score.fit for score in reversed(trace.held_out) if score.fit and not score.is_presumed)
    # Every model that is fitted on one table shares its mistake.
    for fit in {tuple(c.identity for c in fit.features.every_column): fit for fit in fits}.values():
        labels = fit.labels
        if labels and _can_tell(fit, labels) and (shared := _shared(trace, fit.features, labels)):
            yield fit, shared


def _can_tell(fit: Fit, labels: Table) -> bool:
    """Whether the model sees these very columns, row by row beside one label."""
    steps = [part for part in fit.model.parts() if part is not fit.model.core]
    if any(p.traits & Trait.COLUMNS or not p.name or "Function" in p.name for p in steps):
        return False
    if (
        fit.features.is_item
        or fit.features.rows.key != labels.rows.key
        or fit.features.steps(StepKind.WINDOW)
    ):
        return False
    # A simulation computes its target from its features on purpose.
    is_simulated = labels.rows.root.is_made_up and labels.name is None
    return len(labels.every_column) == 1 and not is_simulated and not labels.steps(StepKind.LEAD)


def _shared(trace: Trace, features: Table, labels: Table) -> SharedColumn | None:
    label = labels.column
    if labels.name is not None and features.holds(label):
        return SharedColumn(str(labels.name), labels.name)
    if (
        features.view
        and labels.view
        and (found := trace.evidence.target_among_features(features.view, labels.view))
    ):
        return found
    if len(label.inputs) != 1 or labels.steps(StepKind.LAG, StepKind.ROLLING):
        return None
    (source,) = label.inputs
    names = [name for name, column in features.columns.items() if column.identity == source]
    names += [source[1]] if isinstance(source, tuple) else []
    return (
        SharedColumn(str(names[0]), names[0], True)
        if names and features.holds(Column(source))
        else None
    )
