"""The functions that `Calculate` names. One that cannot match the code's result raises an error."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from cvlint.data.reading.formulas import evaluate
from cvlint.data.reading.replayed import Values, codes_of
from cvlint.data.view import COMPARISONS, Formula
from cvlint.patterns import Pattern

# A formula is evaluated in Python, once for each distinct value or row.
MAX_EVALUATIONS = 200_000

_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
}
_OF_NUMBERS = ("log", "log1p", "sqrt", "abs", "sin", "cos")
_YEAR_FIRST = Pattern(r"\d{4}\D")
# Any other pattern could take any time to match.
_WORDS = Pattern(r"[\w |,:/-]*")
_DATE_PARTS = ("year", "quarter", "month", "day", "dayofweek", "weekday", "dayofyear", "hour")

Function = Callable[..., Values]


def _of_kind(kinds: str, function: Callable[..., Any]) -> Function:
    """Refuses other types: `"a" * 10**9` would fill the memory, and `~1` is no mask."""

    def checked(*operands: Any) -> Values:
        typed = [it.infer_objects() if isinstance(it, pd.Series) else it for it in operands]
        for operand in typed:
            dtype = operand.dtype if isinstance(operand, pd.Series) else np.asarray(operand).dtype
            if dtype.kind not in kinds:
                raise TypeError
        return pd.Series(function(*typed))

    return checked


def _reflected(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda values, other: function(other, values)


def _to_number(values: Values) -> Values:
    # Text that is no number is in a row that the code has dropped, or turns into a gap.
    if values.dtype.kind in "mM":
        raise TypeError
    return values.astype(int) if values.dtype == bool else pd.to_numeric(values, errors="coerce")


def _to_integer(values: Values, dtype: str) -> Values:
    numbers = _to_number(values)
    whole = pd.Series(np.trunc(numbers)) if numbers.dtype.kind == "f" else numbers
    limits = np.iinfo(np.dtype(dtype))
    if whole.min() < limits.min or whole.max() > limits.max:
        raise OverflowError
    return whole if whole.hasnans else whole.astype("int64")


def _to_boolean(values: Values) -> Values:
    # A gap is true if it is NaN and false if it is None.
    if values.hasnans and values.dtype.kind != "f":
        raise ValueError
    return values.astype(object).astype(bool)


def _to_text(values: Values) -> Values:
    # 1 and 1.0 give different texts, and a gap in a dropped row decides which the column holds.
    if values.dtype.kind not in "biuO":
        raise TypeError
    return values.map(str, na_action="ignore")


def _to_datetime(values: Values, format: str | None, dayfirst: bool, errors: Any) -> Values:
    if values.dtype.kind == "M":
        return values
    if format is None and not _YEAR_FIRST.match(values.dropna().iloc[0]):
        # pandas takes the format from the first row that the code keeps, so 01/02 must be settled.
        errors = "raise"
        other = pd.to_datetime(values, dayfirst=not dayfirst, errors="coerce")
        if other.count() == values.count() and not other.equals(
            pd.to_datetime(values, dayfirst=dayfirst)
        ):
            raise ValueError
    return pd.Series(pd.to_datetime(values, format=format, dayfirst=dayfirst, errors=errors))


def _fill(values: Values, filler: Any) -> Values:
    return _where(values, values.notna(), filler) if values.hasnans else values


def _where(values: Values, keeps: Values, other: Any) -> Values:
    if keeps.infer_objects().dtype != bool:
        raise TypeError
    is_number = values.dtype.kind in "iuf" and type(other) in (int, float)
    kept = values if is_number else values.astype(object)
    return kept.where(keeps.astype(bool), other).infer_objects()


def _mask(values: Values, hides: Values, other: Any) -> Values:
    return _where(values, FUNCTIONS["~"](hides), other)


def _choose(mask: Values, if_true: Any, if_false: Any) -> Values:
    """`np.where`."""
    choices = [np.asarray(choice) for choice in (if_true, if_false)]
    if mask.infer_objects().dtype != bool:
        raise TypeError
    if "U" in (kinds := {choice.dtype.kind for choice in choices}):
        # NumPy would pad each row to the longest text, and turn numbers into text.
        if not kinds <= {"U", "O"}:
            raise TypeError
        choices = [choice.astype(object) for choice in choices]
    return pd.Series(np.where(mask.astype(bool), *choices), mask.index)


def _contains(values: Values, pattern: str) -> Values:
    if not _WORDS.fullmatch(pattern):
        raise ValueError
    return _of_text(values, "contains", pattern)


def _replace_text(values: Values, old: str, new: str) -> Values:
    if len(new) > max(len(old), 1):
        raise ValueError
    return values.str.replace(old, new, regex=False)


def _of_text(values: Values, method: str, *arguments: Any) -> Values:
    """A test gives a gap for a gap in pandas 2, and false in pandas 3."""
    return pd.Series(getattr(values.str, method)(*arguments)).where(values.notna())


def _text_method(method: str) -> Function:
    return lambda values, *arguments: _of_text(values, method, *arguments)


def _date_part(part: str) -> Function:
    return lambda values: pd.Series(getattr(values.dt, part))


def _cut(
    values: Values, edges: tuple[float, ...], labels: Any, right: bool, lowest: bool
) -> Values:
    names = list(labels) if isinstance(labels, tuple) else labels
    bins = pd.cut(values, list(edges), right=right, labels=names, include_lowest=lowest)
    return pd.Series(bins).astype(object).infer_objects()


def _apply(formula: Formula, values: Values, *others: Values) -> Values:
    """A function of one value, or of the fields of one row."""

    def result(row: tuple[object, ...]) -> object:
        try:
            return evaluate(formula, row)
        except (ArithmeticError, TypeError, ValueError):  # often in a row that the code drops
            return None

    columns = (values, *others)
    codes = codes_of(values)
    for other in others:
        codes = pd.factorize(codes * len(values) + codes_of(other))[0]
    first = np.unique(codes, return_index=True)[1]
    if len(first) > MAX_EVALUATIONS:
        raise ValueError
    rows = zip(*(column.iloc[first].tolist() for column in columns), strict=True)
    results = pd.Series([result(row) for row in rows])
    return results.take(codes).set_axis(values.index)


FUNCTIONS: dict[str, Function] = {
    **COMPARISONS,
    **{symbol: _of_kind("biuf", it) for symbol, it in _ARITHMETIC.items()},
    **{f"r{symbol}": _of_kind("biuf", _reflected(it)) for symbol, it in _ARITHMETIC.items()},
    **{name: _of_kind("iuf", getattr(np, name)) for name in _OF_NUMBERS},
    **{name: _text_method(name) for name in ("lower", "upper", "strip", "startswith", "endswith")},
    **{name: _date_part(name) for name in _DATE_PARTS},
    "&": _of_kind("b", operator.and_),
    "|": _of_kind("b", operator.or_),
    "~": _of_kind("b", operator.invert),
    "apply": lambda values, formula: _apply(formula, values),
    "apply_to_rows": lambda _, formula, *fields: _apply(formula, *fields),
    "between": pd.Series.between,
    "choose": _choose,
    "clip": pd.Series.clip,
    "contains": _contains,
    "cut": _cut,
    "fill": _fill,
    "isna": pd.Series.isna,
    "mask": _mask,
    "notna": pd.Series.notna,
    "replace_text": _replace_text,
    "round": _of_kind("iuf", pd.Series.round),
    "to_boolean": _to_boolean,
    "to_category": lambda values: values,
    "to_datetime": _to_datetime,
    "to_integer": _to_integer,
    "to_number": _to_number,
    "to_text": _to_text,
    "where": _where,
}
