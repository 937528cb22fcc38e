"""Evaluates a `Formula` as Python would. Only the operations listed here ever run."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

from cvlint.data.view import COMPARISONS, Formula


def _numeric(function: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """On text, `*` and `%` could build a result of any size."""

    def checked(left: Any, right: Any) -> Any:
        if not (isinstance(left, int | float) and isinstance(right, int | float)):
            raise TypeError
        return function(left, right)

    return checked


def _is_gap(value: object) -> bool:
    return value is None or bool(value != value)


OPERATIONS: dict[str, Callable[..., Any]] = {
    **COMPARISONS,
    "+": _numeric(operator.add),
    "-": _numeric(operator.sub),
    "*": _numeric(operator.mul),
    "/": _numeric(operator.truediv),
    "//": _numeric(operator.floordiv),
    "%": _numeric(operator.mod),
    "in": lambda item, container: item in container,
    "not": operator.not_,
    "abs": abs,
    "bool": bool,
    "float": float,
    "int": int,
    "len": len,
    "max": max,
    "min": min,
    "isna": _is_gap,
    "isnull": _is_gap,
    "notna": lambda value: not _is_gap(value),
    "notnull": lambda value: not _is_gap(value),
}
TEXT_METHODS = frozenset({"endswith", "lower", "startswith", "strip", "upper"})


def evaluate(formula: Formula, row: Sequence[object]) -> Any:
    """`row` holds the function's argument, or those of its fields that the formula reads."""
    kind, parts = formula
    if kind == "constant":
        return parts[0]
    if kind == "argument":
        return row[parts[0]]
    if kind == "tuple":
        return tuple(evaluate(part, row) for part in parts)
    first = evaluate(parts[0], row)
    if kind == "if":
        return evaluate(parts[1] if first else parts[2], row)
    if kind in ("and", "or"):
        return evaluate(parts[1], row) if bool(first) == (kind == "and") else first
    others = [evaluate(part, row) for part in parts[1:]]
    if kind == "str":
        # A gap in a dropped row decides whether a whole number is 1 or 1.0.
        if isinstance(first, float) and not _is_gap(first):
            raise TypeError
        return str(first)
    function = getattr(str, kind) if kind in TEXT_METHODS else OPERATIONS[kind]
    return function(first, *others)
