"""Operators on abstract values."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable
from pathlib import PurePosixPath
from typing import Any

from cvlint.data.view import COMPARISONS, Recode
from cvlint.domain.heap import retain
from cvlint.domain.table import Form
from cvlint.domain.taint import Best, Marks, Measured, Varied, having, merge, without
from cvlint.domain.values import (
    LONGEST_LIST,
    Const,
    Dict,
    Items,
    OneOf,
    Rows,
    Seq,
    Text,
    Unknown,
    Value,
    constant,
    integer,
    items_of,
    key_of,
    marks_of,
    resolved,
    truth,
)
from cvlint.libraries.deep_learning.fields import has_field
from cvlint.libraries.io.paths import joined_path
from cvlint.libraries.io.pieces import concatenated_path
from cvlint.libraries.io.printing import text_of
from cvlint.libraries.polars import Expression, negated, operated
from cvlint.libraries.scores.choices import compare_scores
from cvlint.libraries.state import State
from cvlint.libraries.tables.arithmetic import binary_on_rows
from cvlint.libraries.tables.calculated import after_operator
from cvlint.libraries.tables.collecting import accumulate
from cvlint.libraries.tables.columns import Names, OtherName
from cvlint.libraries.tables.conversion import holds_scores, is_synthetic
from cvlint.libraries.tables.dates import moved
from cvlint.libraries.tables.masks import ORDERINGS, negation
from cvlint.libraries.tables.membership import IsMember
from cvlint.libraries.tables.numbers import after_arithmetic
from cvlint.libraries.tables.offsets import Negated, Offset, parts
from cvlint.libraries.tables.stacking import constant_rows
from cvlint.libraries.tables.statistics import rankings_in
from cvlint.libraries.tables.walks import loop_steps
from cvlint.source.site import Site

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    **COMPARISONS,
    "in": lambda item, container: item in container,
}
# Constants beyond these sizes are of no use to a rule, and could take any time to compute.
LONGEST_TEXT = 1000
LARGEST_NUMBER = 10**15
_PATH_PARTS = (str, PurePosixPath)


def binary(state: State, symbol: str, left: Value, right: Value, site: Site) -> Value:
    left, right = resolved(left), resolved(right)
    if symbol in ("/", "+") and (path := _path_operation(state, symbol, left, right, site)):
        return path
    if isinstance(left, Const) and isinstance(right, Const):
        return _fold(symbol, left, right)
    if date := moved(symbol, left, right):
        return date
    for noise, data in ((left, right), (right, left)) if symbol == "+" else ():
        if is_synthetic(noise) and isinstance(data, Unknown) and data.sources:
            return Unknown(data.marks, data.sources)
    if is_synthetic(left) and rankings_in(right):
        # A synthetic array that accumulates column rankings is itself a ranking.
        return Unknown(merge(marks_of(left), marks_of(right)))
    if isinstance(left, Rows) or isinstance(right, Rows):
        table = binary_on_rows(state, symbol, left, right, site)
        return Rows(after_operator(state, symbol, left, right, table))
    if isinstance(left, Expression) or isinstance(right, Expression):
        return operated(state, site, symbol, left, right)
    marks = merge(marks_of(left), marks_of(right))
    if isinstance(left, Seq) or isinstance(right, Seq):
        if result := _on_sequences(symbol, left, right, site):
            if symbol == "+" and isinstance(result, Seq):
                result.marks = merge(loop_steps(left), loop_steps(right))
                accumulate(state, site, result, (left, right))
            return result
    elif symbol == "|" and isinstance(left, Dict) and isinstance(right, Dict):
        return Dict({**left.entries, **right.entries}, left.complete and right.complete)
    if symbol in ORDERINGS:
        return Unknown(compare_scores(state, site, left, right) if marks else ())
    if _is_text(left) or _is_text(right):
        return Text(f"{text_of(left)} {text_of(right)}"[:LONGEST_TEXT], marks)
    if symbol == "-" and holds_scores(left) and holds_scores(right):
        # The difference of two scores is not the best score, so drop that mark.
        marks = without(marks, Best)
    sources = getattr(left, "sources", ()) + getattr(right, "sources", ())
    if sources or without(marks, Varied):
        return after_arithmetic(state, symbol, left, right, Unknown(marks, sources[:4]))
    return after_arithmetic(
        state, symbol, left, right, _symbolic(state, symbol, left, right, marks)
    )


def _is_text(value: Value) -> bool:
    return isinstance(value, Text) or isinstance(constant(value), str)


def _path_operation(
    state: State, symbol: str, left: Value, right: Value, site: Site
) -> Value | None:
    texts = isinstance(constant(left), _PATH_PARTS) + isinstance(constant(right), _PATH_PARTS)
    if symbol == "/":
        return joined_path(state, site, (left, right)) if texts else None
    return concatenated_path(state, site, (left, right)) if texts == 1 else None


def _fold(symbol: str, left: Const, right: Const) -> Value:
    marks = merge(left.marks, right.marks)
    a, b = left.value, right.value
    is_text = isinstance(a, str) or isinstance(b, str)
    too_large = (symbol == "**" and isinstance(b, int) and abs(b) > 64) or (
        is_text and (symbol == "*" or (symbol == "%" and len(str(a)) > 0 and _pads(str(a))))
    )
    if symbol in OPERATORS and not too_large:
        try:
            value = OPERATORS[symbol](a, b)
        except (TypeError, ValueError, ArithmeticError):
            return Unknown(marks)
        if isinstance(value, str | PurePosixPath):
            is_small = len(str(value)) <= LONGEST_TEXT
        else:
            is_small = isinstance(value, int | float) and abs(value) <= LARGEST_NUMBER
        if is_small:
            return Const(value, marks)
    return Text(str(a)[:LONGEST_TEXT], marks) if is_text else Unknown(marks)


def _pads(template: str) -> bool:
    """Whether a `%` template may ask for a width, which could be any size."""
    return any(field[:1] not in "sdi" for field in template.split("%")[1:])


def _symbolic(state: State, symbol: str, left: Value, right: Value, marks: Marks) -> Value:
    """Builds a symbolic number, so that equal expressions are one value and `n + 1` stays n + 1."""
    amount = 0
    key: Hashable = (symbol, key_of(left), key_of(right))
    if symbol in "+-":
        (base, amount), (other, more) = parts(key_of(left)), parts(key_of(right))
        amount += more if symbol == "+" else -more
        if other is None or (base is None and symbol == "+"):
            key = base or other
        else:
            key = None if base == other and symbol == "-" else (symbol, base, other)
        if key is None:
            return Const(amount, marks)
        if not amount and isinstance(key, Unknown):
            return key
    return state.memo.setdefault((key, amount), Offset(key, amount, marks))


def _on_sequences(symbol: str, left: Value, right: Value, site: Site) -> Value | None:
    if symbol == "*":
        seq, times = (left, right) if isinstance(left, Seq) else (right, left)
        assert isinstance(seq, Seq)
        count = integer(times)
        if count is not None and seq.items.length and seq.items.length * count <= 8:
            return Seq(Items.of(seq.items.values * count), seq.is_tuple)
        if seq.items.length == 1 and isinstance(constant(seq.items.values[0]), int | str):
            return Rows(constant_rows(seq.items.values[0], count, site)._replace(form=Form.LIST))
        return Seq(Items(seq.items.values * (2 if seq.items.length == 1 else 1), complete=False))
    if symbol == "+":
        items = [v.items if isinstance(v, Seq) else Items((v,), False) for v in (left, right)]
        return Seq(concatenated(*items))
    if isinstance(left, Seq) and (
        isinstance(right, Seq) if symbol == "-" else symbol == "!=" and isinstance(left, Names)
    ):
        return Seq(excluding(left.items, right))
    if symbol == "==" and isinstance(left, Names) and isinstance(constant(right), str):
        return Seq(Items.of([right]))
    return None


def concatenated(left: Items, right: Items) -> Items:
    values = left.values + right.values
    if len(values) > LONGEST_LIST:
        return Items(values[: LONGEST_LIST // 2] + values[-LONGEST_LIST // 2 :], complete=False)
    length = None if left.length is None or right.length is None else left.length + right.length
    return Items(values, left.complete and right.complete, length)


def excluding(items: Items, removed: Value) -> Items:
    gone = items_of(removed)
    keys = {key_of(value) for value in gone.values}
    kept = tuple(value for value in items.values if key_of(value) not in keys)
    if gone.complete and all(isinstance(value, Const) and value.is_sure for value in gone.values):
        kept = tuple(
            OtherName(v.source, v.excluded | keys) if isinstance(v, OtherName) else v for v in kept
        )
        return Items(kept, items.complete, None if items.length is None else len(kept))
    return Items((Unknown(merge(marks_of(Seq(items)), marks_of(removed))),), complete=False)


def unary(symbol: str, operand: Value) -> Value:
    operand = resolved(operand)
    if symbol == "not":
        if isinstance(operand, IsMember):
            return IsMember(operand.members, not operand.holds, operand.marks)
        is_true = truth(operand)
        if is_true is None and isinstance(operand, Const):
            return Const(not operand.value, operand.marks)
        return Unknown(marks_of(operand)) if is_true is None else Const(not is_true)
    if isinstance(operand, Const) and isinstance(operand.value, int | float) and symbol in "+-":
        return Const(-operand.value if symbol == "-" else operand.value, operand.marks)
    if isinstance(operand, Rows):
        table = operand.table
        return Rows(negation(table) if symbol == "~" else table.then(Recode()))
    if isinstance(operand, Expression) and symbol == "~":
        return negated(operand)
    marks = marks_of(operand)
    return Negated(marks) if symbol == "-" and not having(marks, Measured) else Unknown(marks)


def leaves_out(name: Value, unwanted: Value) -> bool:
    """Assumes that `name != "id"` holds for a frame's unnamed columns, and excludes "id"."""
    items = items_of(unwanted)
    if (
        isinstance(name, OtherName)
        and items.complete
        and all(isinstance(v, Const) for v in items.values)
    ):
        retain(name, "excluded", name.excluded | frozenset(map(key_of, items.values)))
        return True
    return False


def is_same(left: Value, right: Value) -> Value:
    """`left is right`, which is known when it tests for None."""
    left, right = resolved(left), resolved(right)
    if not isinstance(right, Const) or isinstance(left, Unknown | OneOf):
        return Unknown()
    if not isinstance(left, Const):
        return Const(False)
    return Const(left.value is right.value, left.marks)


def contains(container: Value, item: Value) -> Value:
    container, item = resolved(container), resolved(item)
    if isinstance(item, Const) and isinstance(container, Const):
        return _fold("in", item, container)
    if isinstance(container, Seq):
        members, complete = container.items.values, container.items.complete
    elif isinstance(container, Dict):
        members = tuple(k if isinstance(k, Value) else Const(k) for k in container.entries)
        complete = container.complete
    elif isinstance(container, Rows) and has_field(container.table, constant(item)):
        return Const(True)
    else:
        members, complete = (), False
    if isinstance(item, Const):
        sure = [m.value for m in members if isinstance(m, Const) and m.is_sure]
        if item.value in sure or (complete and len(sure) == len(members)):
            return Const(item.value in sure, item.marks if item.is_sample else ())
    return IsMember(container, True, merge(marks_of(item), marks_of(container)))
