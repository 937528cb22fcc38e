"""Methods of frames, series, arrays and tensors that change values or columns."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from cvlint.evidence.view import Assign, Derive, Expand, Fill, Map, Recode, Rename, Select
from cvlint.libraries import columns
from cvlint.libraries.arithmetic import binary, derive, mask
from cvlint.libraries.call import Call, listing
from cvlint.libraries.indexing import take_by
from cvlint.libraries.statistics import learned_steps
from cvlint.trace.marks import Marks, Statistic, Step, StepKind, having, merge_all
from cvlint.trace.table import Column, Form, Table, computed
from cvlint.trace.values import (
    NONE,
    Const,
    Dict,
    External,
    Items,
    Rows,
    Seq,
    Unknown,
    Value,
    constant,
    key_of,
    marks_of,
    resolved,
)

# A handler that returns a table gets `inplace=True` for free.
RowMethod = Callable[[Call, Table], Table | Value]
ROW_METHODS: dict[str, RowMethod] = {}


def row_method(names: str) -> Callable[[RowMethod], RowMethod]:
    return listing(ROW_METHODS, "", names)


def store(call: Call, table: Table) -> None:
    """Changes the receiver in place, and the frame that it is a column of."""
    receiver = call.receiver
    if isinstance(receiver, Rows):
        call.state.heap.set(receiver, "table", table)
        if receiver.owner and table.rows is receiver.owner[0].table.rows:
            frame, key = receiver.owner
            call.state.heap.set(
                frame, "table", columns.assign(frame.table, key, receiver, call.site)
            )


@row_method(
    "copy clone deepcopy reshape ravel flatten squeeze unsqueeze view expand_dims contiguous to "
    "cpu cuda detach float long double half int type toarray todense tocsr to_pandas lazy collect "
    "infer_objects convert_dtypes rename_axis atleast_2d ascontiguousarray pad_sequences permute "
    "item compute requires_grad_ view_as moveaxis swapaxes cast to_series asfreq"
)
def unchanged(call: Call, table: Table) -> Table:
    return table


@row_method("to_numpy numpy array asarray asanyarray tensor as_tensor from_numpy FloatTensor")
@row_method("LongTensor Tensor Variable convert_to_tensor constant as_matrix csr_matrix")
def as_array(call: Call, table: Table) -> Table:
    return (
        table._replace(form=Form.ARRAY)
        if table.form in (Form.FRAME, Form.UNKNOWN, Form.LIST)
        else table
    )


@row_method("tolist to_list")
def as_list(call: Call, table: Table) -> Table:
    return table if table.form in (Form.INDEX, Form.POSITIONS) else table._replace(form=Form.LIST)


@row_method("to_frame")
def to_frame(call: Call, table: Table) -> Table:
    return table._replace(single=False, form=Form.FRAME)


@row_method("astype to_numeric")
def astype(call: Call, table: Table) -> Table:
    kind = call.first()
    to_integer = "int" in str(getattr(kind, "name", constant(kind, "")))
    if to_integer and table.form is not Form.MASK:
        return table.each(lambda column: column._replace(continuous=False))
    return table._replace(form=Form.FRAME) if table.form is Form.MASK else table


@row_method("to_datetime")
def to_datetime(call: Call, table: Table) -> Table:
    return table.each(lambda column: column._replace(is_time=True))


@row_method("log log1p log2 log10 exp expm1 sqrt cbrt tanh sigmoid expit softmax log_softmax")
@row_method("lower upper strip nan_to_num")
def one_for_one(call: Call, table: Table) -> Table:
    return table.then(Recode())


@row_method(
    "abs absolute fabs round around rint floor ceil sign square power pow sin cos cumsum cumprod "
    "rank argmax argmin idxmax idxmin topk dot matmul extract split len contains startswith "
    "endswith strftime count_matches slice isocalendar total_seconds day_name month_name "
    "to_period normalize_dates title get cumcount logical_not"
)
def elementwise(call: Call, table: Table) -> Table | Value:
    if call.name in ("argmax", "argmin", "idxmax", "idxmin"):
        if table.column.one_hot:
            return table.each(lambda column: column._replace(one_hot=False))
        return table.holding(computed([table.column]))._replace(view=None)
    reads_others = call.name.startswith("cum") or call.name in ("rank", "dot", "matmul")
    return derive(table) if reads_others else _value_by_value(table)


def _value_by_value(table: Table, marks: Marks = ()) -> Table:
    return derive(table, marks)._replace(view=table.then(Derive()).view)


@row_method("add sub subtract mul multiply div divide truediv eq ne gt ge lt le equal not_equal")
def operator_method(call: Call, table: Table) -> Value:
    symbols = {"ad": "+", "su": "-", "mu": "*", "di": "/", "tr": "/", "eq": "==", "ne": "!="}
    symbols |= {"no": "!=", "gt": ">", "ge": ">=", "lt": "<", "le": "<="}
    return binary(call.state, symbols[call.name[:2]], Rows(table), call.first(), call.site)


@row_method("isin")
def isin(call: Call, table: Table) -> Table:
    return mask(table, "in" if isinstance(call.first(), Seq) else "", call.first())


@row_method("isnull isna notnull notna isnan isfinite isinf duplicated between any all")
def test_each(call: Call, table: Table) -> Table:
    limits = Seq(Items.of(call.values))
    return mask(table, "", limits)._replace(single=True)


@row_method("drop")
def drop(call: Call, table: Table) -> Table | Value:
    key = call.get(None, "columns")
    labels = call.get(0, "labels")
    if key is None and labels is not None:
        first = (
            labels.items.values[0] if isinstance(labels, Seq) and labels.items.values else labels
        )
        # polars has no `axis`, and pandas has no rows that are named by strings alone.
        if call.constant(1, "axis") in (1, "columns") or isinstance(constant(first), str):
            key = Seq(Items.of(call.args)) if _are_names(call.args) else labels
    if key is None:
        return ROW_METHODS["query"](call, table)
    return columns.drop(table, key, call.state.control)


def _are_names(values: list[Value]) -> bool:
    return len(values) > 1 and all(isinstance(constant(value), str) for value in values)


@row_method("delete")
def delete(call: Call, table: Table) -> Table | Value:
    if call.constant(1, "axis") == 1:
        return columns.drop(table, Unknown(marks_of(call.first())))
    return ROW_METHODS["query"](call, table)


@row_method("pop")
def pop(call: Call, table: Table) -> Value:
    store(call, columns.drop(table, call.first()))
    return Rows(columns.select(table, call.first()))


@row_method("insert")
def insert(call: Call, table: Table) -> Value:
    name, value = call.get(1, "column"), call.get(2, "value")
    if name and value:
        # The new column is not at the end, so positions can no longer be replayed.
        store(call, columns.doubtful(columns.assign(table, name, value, call.site)))
    return NONE


@row_method("assign")
def assign(call: Call, table: Table) -> Table:
    for name, value in call.keywords.items():
        if not isinstance(resolved(value), Rows | Const | Unknown | Seq):
            value = call.state.invoke(value, call.site, [Rows(table)])
        table = columns.assign(table, Const(name), value, call.site)
    return table


@row_method("select_dtypes filter reindex _get_numeric_data add_prefix add_suffix")
def some_columns(call: Call, table: Table) -> Table | Value:
    names = call.get(0 if call.name == "filter" else None, "items", "columns")
    if isinstance(names, Seq):
        return columns.select(table, names)
    if call.name in ("filter", "reindex") and call.args:
        return ROW_METHODS["query"](call, table)
    return columns.doubtful(table)


@row_method("set_index")
def set_index(call: Call, table: Table) -> Table:
    key = call.first()
    is_name = isinstance(key, Const | Seq) and call.flag(1, "drop", True)
    return columns.drop(table, key) if is_name else table


@row_method("reset_index")
def reset_index(call: Call, table: Table) -> Table:
    if call.flag(None, "drop", False):
        return table
    rest = table.rest or Column(object(), tuple(having(table.marks, Statistic)), certain=False)
    return columns.doubtful(table._replace(rest=rest, single=False))._replace(columns=table.columns)


@row_method("rename")
def rename(call: Call, table: Table) -> Table:
    mapping = call.get(0, "columns", "mapper")
    if table.single or mapping is None:
        return table
    if not (isinstance(mapping, Dict) and mapping.complete):
        return columns.doubtful(table)._replace(view=None)
    pairs = {
        old: constant(new) for old, new in mapping.entries.items() if isinstance(old, str | int)
    }
    if not all(isinstance(new, str | int) for new in pairs.values()):
        return columns.doubtful(table)._replace(view=None)
    named = {**{old: table.get(old) for old in pairs if table.rest}, **table.columns}
    renamed = {pairs.get(name, name): column for name, column in named.items()}
    absent = (table.absent | frozenset(pairs)) - frozenset(renamed)
    return table._replace(columns=renamed, absent=absent).then(Rename(tuple(pairs.items())))


@row_method("fillna fill_null fill_nan combine_first")
def fillna(call: Call, table: Table) -> Table | Value:
    method = call.keywords.get("method") or call.keywords.get("strategy")
    if constant(method) in ("bfill", "backfill", "backward"):
        return ROW_METHODS["bfill"](call, table)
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
    # A statistic by group that has already been spread over the rows.
    return learned_steps(value, StepKind.IMPUTE) + tuple(
        Step(StepKind.IMPUTE, "filling by group", step.call, step.seen, step.reads)
        for step in value.table.steps(StepKind.LEARN)
        if step.fit is None
    )


@row_method("map replace")
def replace(call: Call, table: Table) -> Table | Value:
    first = call.first()
    if call.name == "map" and not isinstance(first, Dict | Rows | Unknown):
        return apply(call, table)
    kind = StepKind.IMPUTE if call.name == "replace" else StepKind.LEARN
    marks = merge_all(learned_steps(value, kind, minor=call.name == "map") for value in call.values)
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
        old, new = (v.items.values if isinstance(v, Seq) else (v,) for v in call.args)
        keys = [value.value if isinstance(value, Const) else value for value in old]
        pairs = dict(zip(keys, new * len(keys) if len(new) == 1 else new, strict=False))
    is_plain = pairs is not None and "regex" not in call.keywords
    merges = pairs is None or len(set(map(key_of, pairs.values()))) < len(pairs)
    version = object() if merges else table.column.version
    operation = _mapping(pairs or {}, call.name == "replace") if is_plain else Derive()
    return table.each(
        lambda column: column._replace(classes=None, samples=(), version=version)
    ).then(operation)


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


@row_method("apply applymap transform pipe")
def apply(call: Call, table: Table) -> Table | Value:
    function = call.first()
    if call.name == "pipe":
        return call.state.invoke(function, call.site, [Rows(table), *call.args[1:]], call.keywords)
    by_row = call.constant(None, "axis") in (1, "columns")
    if (table.single and not call.state.grouping) or call.name == "applymap" or by_row:
        # The function sees one value or one row, so it can learn nothing from the others.
        used = marks_of(call.state.invoke(function, call.site, [Unknown()]))
        marks = learned_steps(Unknown(used), StepKind.IMPUTE)
        if by_row:
            return table.holding(computed([], marks))._replace(view=None)
        return _value_by_value(table, marks)
    result = resolved(call.state.invoke(function, call.site, [Rows(table)]))
    if isinstance(result, Rows) and result.table.rows is table.rows:
        return result.table
    return result if having(marks_of(result), Statistic) else Unknown(marks_of(result), (table,))


@row_method("clip clamp maximum minimum")
def clip(call: Call, table: Table) -> Table:
    marks = merge_all(learned_steps(value, StepKind.LEARN, minor=True) for value in call.values)
    return table.marked(marks).then(Derive())


@row_method("where mask")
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


@row_method("cut qcut digitize")
def bins(call: Call, table: Table) -> Table:
    marks = learned_steps(call.get(0, "bins"), StepKind.LEARN, minor=True)
    if call.name == "qcut":
        marks = (Step(StepKind.LEARN, "qcut", call.site, table.rows, minor=True),)
    return _value_by_value(table, marks)


@row_method("get_dummies to_dummies to_categorical one_hot label_binarize")
def one_hot(call: Call, table: Table) -> Table:
    if table.single:
        return table.holding(table.column._replace(one_hot=True))
    named = call.get(None, "columns")
    rest = table.rest or Column(object(), certain=False)
    if isinstance(named, Seq):
        encoded = columns.select(table, named).column
        view = table.then(Expand()).view
        return columns.drop(table, named)._replace(rest=rest.marked(encoded.marks), view=view)
    return table._replace(rest=rest).then(Expand())


@row_method("factorize")
def factorize(call: Call, table: Table) -> Value:
    step = Step(StepKind.ENCODE, "factorize", call.site, table.rows)
    return Seq(Items.of([Rows(table.marked((step,)).then(Recode())), Unknown()]), is_tuple=True)


@row_method("zscore scale minmax_scale robust_scale maxabs_scale quantile_transform normalize")
@row_method("power_transform winsorize")
def scale(call: Call, table: Table) -> Table:
    by_row = table.is_item or call.constant(None, "axis", int(call.name == "normalize")) != 0
    kind = StepKind.STATELESS if by_row else StepKind.SCALE
    return table.marked((Step(kind, f"{call.name}()", call.site, table.rows),)).then(Recode())
