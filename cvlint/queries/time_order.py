"""Whether the rows of a split run from the earliest to the latest, as a split by time needs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cvlint.data.column_names import is_time_name, looks_like_entity
from cvlint.data.facts import Chronology
from cvlint.domain.table import Arrangement, Order
from cvlint.domain.taint import Step, StepKind
from cvlint.domain.traits import Trait
from cvlint.queries.memo import memoized
from cvlint.queries.suitability import Reason, grouping_of

if TYPE_CHECKING:
    from cvlint.domain.trace import Evaluation


@memoized
def is_in_time_order(evaluation: Evaluation) -> bool:
    """The code sorts by time, the file's dates rise, or the code reads all rows as one series."""
    if not evaluation.fit.features.direction.is_forward:
        return False
    steps, order = _series_steps(evaluation), evaluation.side.order
    if order and order.arrangement is not Arrangement.ORIGINAL:
        return _is_by_time(evaluation, order) and not order.is_descending
    if dates := _dates(evaluation):
        return dates.rises
    grouping = grouping_of(evaluation)
    if (grouping and grouping.in_blocks) or any(s.within for s in steps):
        return False
    if Trait.FORECASTS in evaluation.fit.model.traits:
        return True
    if order:
        return bool(steps)
    # If the order is unknown, require that the lags or windows were computed in that same order.
    return any(s.order is None and s.seen and evaluation.rows.is_within(s.seen) for s in steps)


@memoized
def against_time(evaluation: Evaluation) -> Reason | None:
    """Why the rows are surely not in time order."""
    order = evaluation.side.order
    if order is None:
        return None
    if order.arrangement is Arrangement.SHUFFLED:
        return Reason(order.site, "the rows are shuffled here")
    if order.column and _is_by_time(evaluation, order):
        return Reason(order.site, "the latest rows come first") if order.is_descending else None
    if order.column:
        keys = {key for step in _series_steps(evaluation) for key in step.within}
        is_by_group = order.column.identity in keys or looks_like_entity(str(order.name))
        return Reason(order.site, f"the rows are sorted by {order.name}") if is_by_group else None
    grouping, dates = grouping_of(evaluation), _dates(evaluation)
    if not dates or dates.rises:
        return None
    is_unsure = dates.circumstantial
    if grouping and grouping.in_blocks:
        text = f"the rows are in blocks by {grouping.title}, and not in date order"
    elif dates.falls:
        text = "the latest rows come first"
    elif dates.is_mixed:
        text = "the rows are not in date order"
        # The dates may be of something else, such as a birth.
        is_unsure |= not evaluation.trace.evidence.declared(evaluation.data_file).time
    else:
        return None
    return Reason(evaluation.source, f"{dates.source}: {text}", is_unsure)


def _series_steps(evaluation: Evaluation) -> list[Step]:
    kinds = (StepKind.LAG, StepKind.ROLLING, StepKind.LEAD, StepKind.WINDOW)
    tables = filter(None, (evaluation.fit.features, evaluation.labels))
    return [step for table in tables for step in table.steps(*kinds)]


def _is_by_time(evaluation: Evaluation, order: Order) -> bool:
    if order.column is None:
        return False
    declared = evaluation.trace.evidence.declared(evaluation.data_file).time
    name = str(order.name)
    return order.column.is_time or name == declared or is_time_name(name)


def _dates(evaluation: Evaluation) -> Chronology | None:
    view = evaluation.features.view or (evaluation.labels and evaluation.labels.view)
    return evaluation.trace.evidence.chronology(view) if view else None
