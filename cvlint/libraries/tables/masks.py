"""Boolean masks, from a comparison or from a test such as `isin`."""

from __future__ import annotations

from cvlint.data.view import Compare
from cvlint.domain.counts import origin_of
from cvlint.domain.row_tests import IS_COPY, MISSING_VALUE, RowTest
from cvlint.domain.rowsets import UniformDraws
from cvlint.domain.table import UNNAMED, Form, Table, computed
from cvlint.domain.taint import Marks, Step, StepKind, merge
from cvlint.domain.values import (
    NONE,
    Const,
    Items,
    Rows,
    Seq,
    Unknown,
    Value,
    constant,
    items_of,
    key_of,
    truth,
)
from cvlint.libraries.call import Call
from cvlint.libraries.state import State
from cvlint.libraries.tables.calculated import after_function
from cvlint.libraries.tables.dates import period_of
from cvlint.libraries.tables.hand_splits import fold_of, note_entity, random_part
from cvlint.libraries.tables.membership import membership
from cvlint.libraries.tables.methods import table_method
from cvlint.libraries.tables.statistics import learned_steps, picking_steps, rankings_in
from cvlint.source.site import Site

ORDERINGS = frozenset({"<", "<=", ">", ">="})
# Bounds that check validity, not outliers: signs, shares, percentages, missing-value codes.
VALIDITY_BOUNDS = frozenset({0, 1, 100, -1, -9, -99, -999, -9999})
_BETWEEN = {"both": (">=", "<="), "left": (">=", "<"), "right": (">", "<="), "neither": (">", "<")}


def compare(state: State, site: Site, table: Table, symbol: str, operand: Value) -> Table:
    number = constant(operand)
    if table.form is Form.MASK and symbol in ("==", "!=") and number in (True, False):
        return table if bool(number) == (symbol == "==") else inverted(table)
    if (
        isinstance(table.rows, UniformDraws)
        and symbol in ORDERINGS
        and isinstance(number, float)
        and 0 < number < 1
    ):
        part = random_part(state, site, table, number if "<" in symbol else 1 - number, Unknown())
        return _with_test(_mask(table, symbol, operand), RowTest(None, "in", part))
    masked = _mask(table, symbol, operand)
    if symbol == "==":
        note_entity(site, table)
    if symbol in ("==", "!=") and (fold := fold_of(state, site, table, operand)):
        return _with_test(masked, RowTest(None, "in", fold, symbol == "=="))
    if symbol in ORDERINGS:
        masked = masked.marked(_limits(site, table, [operand])).decided(site)
    elif table.single and table.column.decided_at:
        masked = masked.decided(table.column.decided_at)
    return _with_test(masked, _comparison(state, site, table, symbol, operand))


def _comparison(state: State, site: Site, table: Table, symbol: str, operand: Value) -> RowTest:
    test = RowTest.of(table.column, symbol, key_of(operand))
    origin = origin_of(table.rows)
    declared = state.trace.evidence.declared(origin.file if origin else None).time
    period = period_of(table, symbol, operand, declared)
    if period is None:
        return test
    state.cutoffs |= {side: site for side in (period, period.opposite) if side}
    return test._replace(periods=(period,), is_only_of_time=True)


def _limits(site: Site, table: Table, bounds: list[Value]) -> Marks:
    numbers = [n for n in map(constant, bounds) if isinstance(n, int | float)]
    if not (table.single and not VALIDITY_BOUNDS.issuperset(numbers)):
        return ()
    return (
        Step(StepKind.LIMIT, "a limit", site, table.rows, (table.column.identity,), minor=True),
    )


def _mask(table: Table, symbol: str, operand: Value) -> Table:
    is_comparison = symbol not in ("", "in")
    steps = (
        learned_steps(operand, StepKind.LEARN, True) if is_comparison else picking_steps(operand)
    )
    column = computed([table.column], merge(steps, rankings_in(operand)))
    values = items_of(operand).values
    is_known = all(isinstance(v, Const) and isinstance(v.value, str | int | float) for v in values)
    masked = table.holding(column, table.name or UNNAMED)._replace(form=Form.MASK)
    if not (symbol and is_known and truth(operand) is not None):
        return masked._replace(view=None, single=table.single)
    test = Compare(symbol, tuple(map(constant, values)) if symbol == "in" else constant(operand))
    column = column._replace(identity=(table.column.identity, test))
    return masked.holding(column, table.name or UNNAMED).then(test if table.single else None)


def _with_test(mask: Table, test: RowTest) -> Table:
    return mask.each(lambda column: column._replace(tests=(test,)))


def inverted(mask: Table) -> Table:
    return _with_test(mask.derived(), mask.column.test.opposite)


def negation(mask: Table) -> Table:
    """`~mask`, with the step that replays it."""
    return after_function("~", mask, inverted(mask))


@table_method("isin in1d is_in")
def isin(call: Call, table: Table) -> Table:
    members = call.first()
    test = membership(table, members.table) if isinstance(members, Rows) else None
    masked = _mask(table, "in" if isinstance(members, Seq) else "", members)
    items = members.items if isinstance(members, Seq) else Items((), complete=False)
    is_listed = items.complete and all(isinstance(v, Const) and v.is_sure for v in items.values)
    operand = frozenset(map(key_of, items.values)) if is_listed else key_of(members)
    return _with_test(masked, test or RowTest(table.column.identity, "in", operand))


@table_method("isnull isna notnull notna isnan is_null is_not_null")
def is_missing(call: Call, table: Table) -> Table:
    test = RowTest.of(table.column, MISSING_VALUE)._replace(holds="not" not in call.name)
    return _with_test(_mask(table, "", NONE)._replace(single=True), test)


@table_method("isfinite isinf duplicated between is_between any all")
def check_each(call: Call, table: Table) -> Table:
    masked = _mask(table, "", Seq(Items.of(call.values)))._replace(single=True)
    if call.name == "duplicated" and not (call.values or table.single):
        return _with_test(masked, RowTest(table.rows.key, IS_COPY))
    if call.name.endswith("between"):
        masked = _between(call, table, masked)
    return masked.marked(_limits(call.site, table, call.args) if call.name == "between" else ())


def _between(call: Call, table: Table, mask: Table) -> Table:
    low, high = call.get(0, "left", "lower_bound"), call.get(1, "right", "upper_bound")
    closed = call.get(2, "inclusive", "closed") or Const("both")
    symbols = _BETWEEN.get(constant(closed))
    if not (low and high and symbols):
        return mask
    tests = tuple(
        _comparison(call.state, call.site, table, symbol, bound)
        for symbol, bound in zip(symbols, (low, high), strict=True)
    )
    return mask.each(lambda column: column._replace(tests=tests))
