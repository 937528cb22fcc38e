"""Says exactly which values a call or an operator computes, so that they can be replayed.

A handler records a step in outline: `Recode`, `Derive`, or no view at all. Where the operands are
constants or columns of the same rows, the functions here put a `Calculate` in its place.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import libcst as cst

from cvlint.data.view import (
    COMPARISONS,
    Calculate,
    Compare,
    Derive,
    Map,
    Name,
    Number,
    Select,
    SetIndex,
    View,
)
from cvlint.domain.table import Form, Table
from cvlint.domain.values import Const, Dict, External, Rows, Seq, Unknown, Value, resolved
from cvlint.libraries.call import Call, registers
from cvlint.libraries.state import State
from cvlint.libraries.tables.numbers import number_of
from cvlint.patterns import Pattern

ARITHMETIC = ("+", "-", "*", "/", "//", "%")
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
DATE_PARTS = ("year", "quarter", "month", "day", "dayofweek", "weekday", "dayofyear", "hour")
_CASTS = {
    "bool|bool_|Boolean": "to_boolean",
    "str|str_|string|String|Utf8": "to_text",
    "float|float32|float64|double|Float32|Float64": "to_number",
    "category|object|O|Categorical": "to_category",
}
_INTEGER = Pattern(r"(u?int)(8|16|32|64)?|long", re.IGNORECASE)


class Moment(Unknown):
    """A point in time that the code spells out, as in `pd.Timestamp("2024-01-01")`."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text


class _Calculation(NamedTuple):
    function: str
    # `...` is one that is unknown.
    operands: tuple[Any, ...] = ()
    columns: tuple[Name, ...] | None = None


_Describe = Callable[[Call, Table], Iterable[_Calculation]]
_METHODS: dict[str, _Describe] = {}


def _describes(names: str) -> Callable[[_Describe], _Describe]:
    return registers(_METHODS, "", names)


def operand_of(value: Value | None, table: Table | None = None) -> Any:
    """A constant, a tuple of them, a column or a number beside the table, or else `...`."""
    value = value and resolved(value)
    if isinstance(value, Const):
        is_plain = isinstance(value.value, str | int | float | None)
        return value.value if is_plain and value.is_sure else ...
    if isinstance(value, Moment):
        return value.text
    if isinstance(value, External):
        library, _, name = value.name.lower().partition(".")
        is_constant = library in ("numpy", "math") and name in ("inf", "nan")
        return getattr(math, name) if is_constant else (table and number_of(value)) or ...
    if isinstance(value, Seq) and value.items.complete:
        items = tuple(... if isinstance(it, Seq) else operand_of(it) for it in value.items.values)
        return ... if ... in items else items
    if isinstance(value, Rows) and table and value.table.single and value.table.rows is table.rows:
        return value.table.view or ...
    return (table and value and number_of(value)) or ...


def _with_exact_steps(before: Table, result: Table, calculations: Iterable[_Calculation]) -> Table:
    steps = list(calculations)
    view = before.view
    if view is None or not steps or any(... in step.operands for step in steps):
        return result
    outline = result.view.operations[len(view.operations) :] if result.view else None
    for function, operands, columns in steps:
        view, outline = view.then(Calculate(function, operands, columns, outline)), ()
    return result._replace(view=view)


def as_added(table: Table, name: Name) -> View | None:
    """One column of a table, for adding to another. Its outline says nothing of the values."""
    if table.view is None or not (table.single or name in table.columns):
        return None
    return (table.view if table.single else table.view.then(Select((name,)))).then(
        Calculate("copy")
    )


def labelled_by(table: Table, labels: Value | None) -> Table:
    """The table with a new index. Without `labels`, that is the positions of its rows."""
    view = operand_of(labels, table)
    if isinstance(view, View):
        return table.then(SetIndex(view))
    return table.then(SetIndex(None)) if table.view and table.view.may_have_index else table


def after_method(call: Call, before: Table, result: Table) -> Table:
    if "ignore_index" in call.keywords:
        result = labelled_by(result, None)
    describe = _METHODS.get(call.name) if before.view and result.rows is before.rows else None
    return _with_exact_steps(before, result, describe(call, before)) if describe else result


def after_operator(state: State, symbol: str, left: Value, right: Value, result: Table) -> Table:
    if not isinstance(left, Rows):
        symbol = f"r{symbol}" if symbol in ARITHMETIC else MIRRORED.get(symbol, symbol)
        left, right = right, left
    assert isinstance(left, Rows)
    table = left.table
    if not (table.view and table.single and result.rows is table.rows) or table.form is Form.LIST:
        return result
    operand = operand_of(right, table)
    if symbol.removeprefix("r") in ARITHMETIC:
        is_known = state.runs_each_pass
    else:
        last = result.view and result.view.operations[-1:]
        is_compared = bool(last and isinstance(last[0], Compare))
        is_known = symbol in ("&", "|") or (symbol in COMPARISONS and not is_compared)
    is_known = is_known and not isinstance(operand, tuple)
    # Within a group, a count is that of the group.
    is_known = is_known and not (state.grouping and isinstance(operand, Number))
    return _with_exact_steps(table, result, [_Calculation(symbol, (operand,))] if is_known else [])


def after_function(function: str, before: Table, result: Table) -> Table:
    """For a function of one column alone, such as `~` or `.dt.year`."""
    return _with_exact_steps(before, result, [_Calculation(function)] if before.single else [])


def after_write(
    before: Table, mask: Value, name: Value | None, value: Value, result: Table
) -> Table:
    """`table.loc[mask, name] = value`, or `column[mask] = value`."""
    is_mask = isinstance(mask, Rows) and mask.table.form is Form.MASK
    column, new = operand_of(name), operand_of(value, before)
    is_named = isinstance(column, str) and not before.single
    if not (is_mask and (is_named or (before.single and name is None))) or isinstance(new, tuple):
        return result
    operands = (operand_of(mask, before), new)
    return _with_exact_steps(
        before, result, [_Calculation("mask", operands, (column,) if is_named else None)]
    )


def _argument(call: Call, table: Table, position: int | None, name: str, default: Any = ...) -> Any:
    value = call.get(position, name)
    return default if value is None else operand_of(value, table)


def _scalar(operand: Any) -> Any:
    return ... if isinstance(operand, tuple) else operand


def _has_only(call: Call, *keywords: str) -> bool:
    return not call.is_open and call.keywords.keys() <= {"inplace", *keywords}


@_describes("log log1p sqrt abs sin cos lower upper isna isnull notna notnull is_null is_not_null")
def _without_arguments(call: Call, table: Table) -> Iterable[_Calculation]:
    name = {"is_null": "isna", "is_not_null": "notna"}.get(call.name, call.name)
    if table.single and not call.values:
        yield _Calculation(name.replace("null", "na"))


@_describes("strip startswith endswith contains round")
def _with_constants(call: Call, table: Table) -> Iterable[_Calculation]:
    if table.single and _has_only(call, "na") and len(call.args) < 2:
        yield _Calculation(call.name, tuple(map(operand_of, call.args)))


@_describes("between is_between")
def _between(call: Call, table: Table) -> Iterable[_Calculation]:
    bounds = [_scalar(_argument(call, table, n, name)) for n, name in enumerate(("left", "right"))]
    if table.single and _has_only(call, "left", "right", "inclusive"):
        yield _Calculation("between", (*bounds, _argument(call, table, 2, "inclusive", "both")))


@_describes("clip")
def _clip(call: Call, table: Table) -> Iterable[_Calculation]:
    names = enumerate(("lower", "upper"))
    if table.single and _has_only(call, "lower", "upper"):
        yield _Calculation(
            "clip", tuple(_scalar(_argument(call, table, *it, None)) for it in names)
        )


@_describes("astype cast to_numpy array asarray to_numeric bool long int")
def _cast(call: Call, table: Table) -> Iterable[_Calculation]:
    dtype = Const(call.name) if call.name in ("bool", "long", "int") else call.get(0, "dtype")
    if call.name == "to_numeric":
        if call.constant(0, "errors") in (None, "raise", "coerce"):
            yield _Calculation("to_number")
    elif "strict" in call.keywords or "errors" in call.keywords:
        return
    elif type(dtype) is Dict:
        for name, each in dtype.entries.items():
            yield from _cast_to(each, (name,)) if isinstance(name, str) else ()
    elif dtype:
        yield from _cast_to(dtype, None)


def _cast_to(dtype: Value, columns: tuple[Name, ...] | None) -> Iterable[_Calculation]:
    name = dtype.short_name if isinstance(dtype, External) else str(operand_of(dtype))
    if found := _INTEGER.fullmatch(name):
        yield _Calculation("to_integer", (f"{found[1] or 'int'}{found[2] or 64}".lower(),), columns)
    for pattern, function in _CASTS.items():
        if re.fullmatch(pattern, name):
            yield _Calculation(function, (), columns)


@_describes("to_datetime")
def _to_datetime(call: Call, table: Table) -> Iterable[_Calculation]:
    defaults = {"format": None, "dayfirst": False, "errors": "raise"}
    options = tuple(_argument(call, table, None, *each) for each in defaults.items())
    if table.single:
        is_known = _has_only(call, *defaults, "infer_datetime_format") and not call.args
        yield _Calculation("to_datetime", options if is_known and ... not in options else ())


@_describes("fillna fill_null")
def _fill(call: Call, table: Table) -> Iterable[_Calculation]:
    value = call.get(0, "value")
    if not _has_only(call, "value") or len(call.args) > 1:
        return
    if type(value) is Dict and value.complete and not table.single:
        for name, filler in value.entries.items():
            known = _scalar(operand_of(filler, table))
            yield _Calculation("fill", () if known is ... else (known,), (name,))
    elif table.single or call.name == "fillna":
        # polars fills only the columns of the filler's type.
        yield _Calculation("fill", (_scalar(operand_of(value, table if table.single else None)),))


@_describes("where mask")
def _where(call: Call, table: Table) -> Iterable[_Calculation]:
    operands = tuple(_scalar(operand_of(value, table)) for value in call.args)
    if not (table.single and _has_only(call)):
        return
    if call.is_function and len(operands) == 2:
        yield _Calculation("choose", operands)
    elif not call.is_function and operands and isinstance(operands[0], View):
        yield _Calculation(call.name, (*operands, float("nan"))[:2])


@_describes("cut")
def _cut(call: Call, table: Table) -> Iterable[_Calculation]:
    edges = _argument(call, table, 0, "bins")
    defaults = {"labels": None, "right": True, "include_lowest": False}
    options = (_argument(call, table, None, *each) for each in defaults.items())
    if isinstance(edges, tuple) and call.is_function and len(call.args) < 2:
        yield _Calculation("cut", (edges, *options))


@_describes("apply map map_elements")
def _apply(call: Call, table: Table) -> Iterable[_Calculation]:
    by_row = call.is_along_columns() and not table.single
    is_plain = _has_only(call, "axis", "return_dtype") and len(call.args) == 1
    if not (is_plain and (by_row or table.single)) or call.state.grouping:
        return
    if found := call.state.formula_of(call.first(), by_row):
        formula, fields = found
        assert table.view
        views = (table.view.then(Select((name,))) for name in fields)
        yield _Calculation("apply_to_rows" if by_row else "apply", (formula, *views))


def is_on_text(call: Call) -> bool:
    """Whether the method is called through `.str`, which has no value of its own."""
    match call.site.node:
        case cst.Call(func=cst.Attribute(value=cst.Attribute(attr=cst.Name("str")))):
            return True
    return False


def text_replaced(call: Call, before: Table, result: Table) -> Table:
    """`.str.replace`, which changes parts of values where `.replace` changes whole ones."""
    last = result.view.operations[-1] if result.view and result.view.operations else None
    if (
        isinstance(last, Map)
        and len(call.args) == 2
        and call.constant(None, "regex") in (None, False)
    ):
        operands = tuple(map(operand_of, call.args))
        if _has_only(call, "regex") and ... not in operands:
            return _with_exact_steps(before, result, [_Calculation("replace_text", operands)])
    return result._replace(view=before.then(Derive()).view)
