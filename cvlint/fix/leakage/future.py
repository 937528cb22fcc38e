"""Makes a feature read only earlier rows."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from cvlint.domain.taint import Step, StepKind
from cvlint.domain.trace import Trace
from cvlint.findings import Fix
from cvlint.fix.editing.patch import Patch, offer
from cvlint.fix.reading.names import origin
from cvlint.fix.reading.syntax import (
    argument,
    callee,
    calls_in,
    known,
    node_of,
    place,
    receiver,
    require,
)
from cvlint.source.site import Site


def use_earlier_rows(trace: Trace, step: Step) -> Iterator[Fix]:
    return offer(trace.document, partial(_look_back, trace, step))


def _look_back(trace: Trace, step: Step, patch: Patch) -> str:
    call, method = step.call, callee(step.call)
    labels = [each.labels for each in trace.evaluations if each.labels]
    require(not any(step in table.marks for table in labels))
    is_of_target = any(table.column.identity in step.reads for table in labels)
    if step.kind is StepKind.LEAD:
        periods = known(argument(call, "periods", 0))
        patch.replace(periods, periods.at(node_of(periods, cst.UnaryOperation).expression).text)
        if method != "shift" and is_of_target:
            _shift_source(patch, call)
        return f"let {method} look back"
    if method in ("bfill", "backfill"):
        _require_gaps_dropped(patch, call)
        patch.call_instead(call, "ffill")
        return "fill from earlier rows, with ffill"
    require(method in ("rolling", "expanding", "ewm", "diff", "pct_change"))
    if method in ("expanding", "ewm") or argument(call, "min_periods"):
        _require_gaps_dropped(patch, call)
    if step.kind is StepKind.PEEK:
        patch.remove_argument(call, "center")
    if is_of_target or step.kind is not StepKind.PEEK:
        _shift_source(patch, call)
        return "read only earlier rows" if step.kind is StepKind.PEEK else "shift by one row first"
    return "let the window end at its own row"


def _shift_source(patch: Patch, call: Site) -> None:
    source = known(receiver(call))
    if "groupby" in origin(source).text:
        # A shift would end the grouping.
        require(callee(call) == "rolling" and not argument(call, "closed"))
        patch.set_argument(call, "closed", patch.quoted("left"))
    else:
        patch.wrap(source, "", ".shift(1)")


def _require_gaps_dropped(patch: Patch, call: Site) -> None:
    """The fix leaves the first rows empty, which many models refuse."""
    require(any(place(later) > place(call) for later in calls_in(patch.document, "dropna")))
