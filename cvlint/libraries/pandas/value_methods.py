"""Methods that compute new values: arithmetic, fills, mappings and scaling."""

from __future__ import annotations

from collections.abc import Hashable

from cvlint.data.view import Assign, Derive, Fill, Map, Recode, Select
from cvlint.domain.table import Form, Table, computed
from cvlint.domain.taint import Marks, Statistic, Step, StepKind, having, merge, merge_all
from cvlint.domain.traits import Trait
from cvlint.domain.values import (
    Const,
    DescriptionKeys,
    Dict,
    External,
    Items,
    Rows,
    Seq,
    Unknown,
    Value,
    constant,
    items_of,
    key_of,
    marks_of,
    resolved,
    tick,
    tuple_of,
)
from cvlint.libraries.call import Call, function
from cvlint.libraries.tables import columns
from cvlint.libraries.tables.calculated import is_on_text, text_replaced
from cvlint.libraries.tables.collecting import in_cells
from cvlint.libraries.tables.conversion import some_table
from cvlint.libraries.tables.indexing import take_by
from cvlint.libraries.tables.masks import inverted
from cvlint.libraries.tables.methods import TABLE_METHODS, table_method
from cvlint.libraries.tables.statistics import CENTRES, learned_steps, picking_steps


@table_method("inv_boxcox inv_boxcox1p")
@table_method("log log1p log2 log10 exp expm1 sqrt cbrt tanh sigmoid expit softmax log_softmax")
@table_method("lower upper strip nan_to_num")
def recode(call: Call, table: Table) -> Table:
    return table.then(Recode())


@table_method(
    "abs absolute fabs round around rint floor ceil sign square power pow sin cos cumsum cumprod "
    "rank argmax argmin idxmax idxmin topk extract split len contains startswith "
    "endswith strftime count_matches slice isocalendar total_seconds day_name month_name "
    "to_period normalize_dates title get cumcount rankdata"
)
def elementwise(call: Call, table: Table) -> Table | Value:
    if call.name == "split" and call.is_function:
        return Unknown((), (table,))
    if call.name in ("argmax", "argmin", "idxmax", "idxmin"):
        if table.column.one_hot:
            return table.each(lambda column: column._replace(one_hot=False))
        return table.holding(computed([table.column]))._replace(view=None).decided(call.site)
    reads_others = call.name.startswith("cum") or call.name in ("rank", "rankdata")
    changed = table.derived() if reads_others else _value_by_value(table)
    if call.name in ("round", "around", "rint") and not call.get(0, "decimals"):
        changed = changed.decided(call.site)
    is_test = call.name in ("contains", "startswith", "endswith")
    return changed._replace(form=Form.MASK) if is_test else changed


@function("scipy", "resample decimate")
def along_each_row(call: Call) -> Value:
    return Rows(some_table(call.first(), call.site).derived())


def _value_by_value(table: Table, marks: Marks = ()) -> Table:
    return table.derived(marks)._replace(view=table.then(Derive()).view)


_OPERATORS = {
    "add": "+", "sub": "-", "subtract": "-", "mul": "*", "multiply": "*",
    "div": "/", "divide": "/", "truediv": "/", "eq": "==", "equal": "==", "ne": "!=",
    "not_equal": "!=", "gt": ">", "ge": ">=", "lt": "<", "le": "<=",
}  # fmt: skip


@table_method(" ".join(_OPERATORS))
def operator_method(call: Call, table: Table) -> Value:
    return call.state.binary(_OPERATORS[call.name], Rows(table), call.first(), call.site)


@table_method("logical_not invert")
def logical_not(call: Call, table: Table) -> Table:
    return inverted(table)


@table_method("fillna fill_null fill_nan combine_first")
def fillna(call: Call, table: Table) -> Table | Value:
    method = call.keywords.get("method") or call.keywords.get("strategy")
    if constant(method) in ("bfill", "backfill", "backward"):
        return TABLE_METHODS["bfill"](call, table)
    if constant(method) in ("ffill", "pad", "forward"):
        return TABLE_METHODS["ffill"](call, table)
    if constant(method) in ("mean", "min", "max"):
        step = Step(StepKind.IMPUTE, f"filling with the {constant(method)}", call.site, table.rows)
        return table.marked((step,)).then(Fill())
    value = call.get(0, "value")
    if type(value) is Dict:
        for name, fill in value.entries.items():
            key = name if isinstance(name, Value) else Const(name)
            table = columns.amend(table, key, _fill_steps(fill), Fill())
        return table
    steps = _fill_steps(value)
    for step in having(steps, Step):
        step.filled = table.view
    return table.marked(steps).then(Fill())


def _fill_steps(value: Value | None) -> Marks:
    if not isinstance(value, Rows):
        return learned_steps(value, StepKind.IMPUTE)
    # The value may be a group statistic that `transform` has broadcast to the rows.
    return learned_steps(value, StepKind.IMPUTE) + tuple(
        Step(StepKind.IMPUTE, "filling by group", step.call, step.seen, step.reads)
        for step in value.table.steps(StepKind.LEARN)
        if step.fit is None
    )


@table_method("map replace")
def replace(call: Call, table: Table) -> Table | Value:
    if call.name == "map" and not isinstance(call.first(), Dict | Rows | Unknown):
        return apply(call, table)
    replaced = _replaced(call, table)
    return text_replaced(call, table, replaced) if is_on_text(call) else replaced


def _replaced(call: Call, table: Table) -> Table:
    first = call.first()
    if call.name == "replace":
        marks = _replacing_steps(call)
    else:
        marks = merge_all(learned_steps(value, StepKind.LEARN, minor=True) for value in call.values)
    if marks:
        return (
            table.marked(marks).then(Derive())
            if call.name == "replace"
            else _value_by_value(table, marks)
        )
    if isinstance(first, Dict) and first.entries and call.name == "replace" and not table.single:
        nested = {
            k: v for k, v in first.entries.items() if isinstance(k, str) and isinstance(v, Dict)
        }
        for name, mapping in nested.items():
            view = table.then(Select((name,))).then(_mapping(mapping.entries, True)).view
            table = columns.put(table, name, table.get(name), Assign(name, view))
        if nested:
            return table
    pairs: dict[Hashable, Value] | None = None
    if isinstance(first, Dict) and first.complete:
        pairs = first.entries
    elif len(call.args) == 2:
        old, new = (items_of(v).values for v in call.args)
        keys = [value.value if isinstance(value, Const) else value for value in old]
        pairs = dict(zip(keys, new * len(keys) if len(new) == 1 else new, strict=False))
    is_plain = pairs is not None and "regex" not in call.keywords
    merges = pairs is None or len(set(map(key_of, pairs.values()))) < len(pairs)
    version = object() if merges else table.column.version
    operation = _mapping(pairs or {}, call.name == "replace") if is_plain else Derive()
    return table.each(
        lambda column: column._replace(classes=None, samples=(), version=version)
    ).then(operation)


def _replacing_steps(call: Call) -> Marks:
    """A statistic fills gaps only where it is put in place of a fixed value, such as 0 or NaN."""
    old, new = call.get(0, "to_replace", "old"), call.get(1, "value", "new")
    if new is None:
        is_lookup = any(each.per_group for each in having(call.marks, Statistic))
        is_fixed = isinstance(old, Dict) and old.complete and not is_lookup
        return learned_steps(old, StepKind.IMPUTE if is_fixed else StepKind.LEARN, not is_fixed)
    if old and (isinstance(old, Rows | DescriptionKeys) or having(marks_of(old), Statistic)):
        return merge(picking_steps(old), learned_steps(new, StepKind.LEARN, minor=True))
    return learned_steps(new, StepKind.IMPUTE)


def _mapping(entries: dict[Hashable, Value], keeps_others: bool) -> Map | Derive:
    pairs = [
        (key, None if _is_nan(value) else constant(value, ...)) for key, value in entries.items()
    ]
    scalar = str | int | float | None
    if all(isinstance(key, scalar) and isinstance(value, scalar) for key, value in pairs):
        return Map(tuple(pairs), keeps_others)  # type: ignore[arg-type]
    return Derive()


def _is_nan(value: Value) -> bool:
    return isinstance(value, External) and value.name.lower().endswith((".nan", ".na"))


@table_method("apply applymap map_elements transform pipe")
def apply(call: Call, table: Table) -> Table | Value:
    applied = call.first()
    if call.name == "pipe":
        return call.state.invoke(applied, call.site, [Rows(table), *call.args[1:]], call.keywords)
    by_row = call.is_along_columns()
    if (table.single and not call.state.grouping) or call.name == "applymap" or by_row:
        # The function sees one value or one row, so it can learn nothing from the others.
        began = tick()
        used = in_cells(marks_of(call.state.invoke(applied, call.site, [Unknown()])), began)
        fills = all(each.name in CENTRES for each in having(used, Statistic))
        marks = learned_steps(Unknown(used), StepKind.IMPUTE if fills else StepKind.LEARN)
        if by_row:
            return table.holding(computed([], marks))._replace(view=None)
        return _value_by_value(table, marks)
    result = resolved(call.state.invoke(applied, call.site, [Rows(table)]))
    if isinstance(result, Rows) and result.table.rows is table.rows:
        return result.table
    return result if having(marks_of(result), Statistic) else Unknown(marks_of(result), (table,))


@table_method("clip clamp maximum minimum")
def clip(call: Call, table: Table) -> Table:
    marks = merge_all(learned_steps(value, StepKind.LEARN, minor=True) for value in call.values)
    return table.marked(marks).then(Derive())


@table_method("where mask")
def where(call: Call, table: Table) -> Table | Value:
    if not call.is_function:
        return table.marked(learned_steps(call.get(1, "other"), StepKind.IMPUTE)).then(None)
    if not call.args:
        return take_by(table, table)._replace(form=Form.INDEX, view=None)
    choices = [resolved(value) for value in call.args]
    if all(isinstance(value, Const) for value in choices):
        return table._replace(form=Form.ARRAY).then(Recode())
    kept = [value.table.column for value in choices if isinstance(value, Rows)]
    fills = merge_all(learned_steps(v, StepKind.IMPUTE) for v in choices if not isinstance(v, Rows))
    column = computed([table.column, *kept], fills)
    return table.holding(column)._replace(form=Form.ARRAY, view=None)


@table_method("cut qcut digitize")
def bins(call: Call, table: Table) -> Table:
    marks = learned_steps(call.get(0, "bins"), StepKind.LEARN, minor=True)
    if call.name == "qcut":
        marks = (Step(StepKind.LEARN, "qcut", call.site, table.rows, minor=True),)
    return _value_by_value(table, marks)


@table_method("factorize")
def factorize(call: Call, table: Table) -> Value:
    step = Step(
        StepKind.ENCODE, "factorize", call.site, table.rows, traits=Trait.NUMBERS_CATEGORIES
    )
    return Seq(Items.of([Rows(table.marked((step,)).then(Recode())), Unknown()]), is_tuple=True)


@function("scipy", "boxcox yeojohnson")
def power_transform(call: Call) -> Value:
    table = some_table(call.first(), call.site)
    if call.get(1, "lmbda"):
        return Rows(table.then(Recode()))
    step = Step(
        StepKind.LEARN, f"the exponent of {call.short_name}", call.site, table.rows, minor=True
    )
    return tuple_of(Rows(table.marked((step,)).then(Recode())), Unknown())


@table_method("zscore scale minmax_scale robust_scale maxabs_scale quantile_transform normalize")
@table_method("power_transform winsorize")
def scale(call: Call, table: Table) -> Table:
    by_row = table.is_item or call.constant(None, "axis", int(call.name == "normalize")) != 0
    kind = StepKind.STATELESS if by_row else StepKind.SCALE
    reads = (table.column.identity,) if table.single else ()
    return table.marked((Step(kind, f"{call.name}()", call.site, table.rows, reads),)).then(
        Recode()
    )
