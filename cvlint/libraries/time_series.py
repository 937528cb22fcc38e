"""Methods that read other rows by their place in time."""

from __future__ import annotations

from cvlint.evidence.view import Fill
from cvlint.libraries.call import Call, handle_method
from cvlint.libraries.conversion import some_table
from cvlint.libraries.frames import row_method
from cvlint.libraries.offsets import Negated
from cvlint.trace.marks import Step, StepKind
from cvlint.trace.rowsets import Subset
from cvlint.trace.table import Table
from cvlint.trace.values import Const, Handle, Rows, Value, constant


def _step(call: Call, table: Table, kind: StepKind, name: str, minor: bool = False) -> Step:
    return Step(kind, name, call.site, table.rows, (table.column.identity,), minor=minor)


def _looks_ahead(call: Call, table: Table) -> bool:
    periods = call.get(0, "periods", "n")
    number = constant(periods)
    is_negative = isinstance(periods, Negated) or (isinstance(number, int) and number < 0)
    # With the newest row first, the rows below are the earlier ones.
    return is_negative and not (table.order and table.order.is_descending)


@row_method("shift")
def shift(call: Call, table: Table) -> Table:
    if call.constant(0, "periods") == 0 or call.constant(None, "axis") == 1:
        return table
    if _looks_ahead(call, table):
        return table.derived((_step(call, table, StepKind.LEAD, "a negative shift"),))
    # Whatever read the present or the future may now read only the past.
    cured = table.steps(StepKind.ROLLING, StepKind.LEAD, StepKind.PEEK)
    return table.unmarked(cured).derived((_step(call, table, StepKind.LAG, "a lag"),))


@row_method("diff pct_change")
def difference(call: Call, table: Table) -> Table:
    if call.is_function or call.constant(None, "axis") == 1:
        return table.derived()
    if _looks_ahead(call, table):
        return table.derived((_step(call, table, StepKind.LEAD, f"a negative {call.name}"),))
    kind = StepKind.LAG if table.steps(StepKind.LAG) else StepKind.ROLLING
    return table.derived((_step(call, table, kind, call.name, minor=True),))


@row_method("ffill pad forward_fill")
def forward_fill(call: Call, table: Table) -> Table:
    return table.then(Fill())


@row_method("bfill backfill interpolate backward_fill")
def backward_fill(call: Call, table: Table) -> Table:
    blends = call.name == "interpolate"
    name = "interpolation" if blends else "a backward fill"
    return table.marked((_step(call, table, StepKind.PEEK, name, minor=blends),)).then(Fill())


@row_method("rolling expanding ewm")
def window(call: Call, table: Table) -> Value:
    if call.flag(None, "center", False):
        step = _step(call, table, StepKind.PEEK, "a centred window")
    elif table.steps(StepKind.LAG) or call.constant(None, "closed") in ("left", "neither"):
        step = _step(call, table, StepKind.LAG, "a rolling window")
    else:
        step = _step(call, table, StepKind.ROLLING, "a rolling window")
    return Handle("window", call.site, frame=Rows(table.derived((step,))), by=Const(None))


@row_method("rolling_mean rolling_std rolling_sum rolling_min rolling_max")
def polars_window(call: Call, table: Table) -> Value:
    handle = window(call, table)
    assert isinstance(handle, Handle)
    return handle.fields["frame"]


@handle_method("window", "mean std var sum min max median quantile apply agg skew kurt count corr")
def window_statistic(call: Call) -> Value:
    assert isinstance(call.receiver, Handle)
    return Rows(some_table(call.receiver.fields["frame"], call.site))


@row_method("sliding_window_view")
def sliding_windows(call: Call, table: Table) -> Table:
    step = Step(StepKind.WINDOW, "a sliding window", call.site, table.rows)
    return table._replace(rows=Subset(table.rows), view=None, single=False).with_row_marks((step,))
