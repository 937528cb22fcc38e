"""Literals, operators and subscripts."""

from __future__ import annotations

from collections.abc import Hashable
from pathlib import PurePosixPath

import libcst as cst

from cvlint.domain.join import join, join_all
from cvlint.domain.loss import Loss, LossCause
from cvlint.domain.marking import with_marks
from cvlint.domain.taint import Prediction, Winner, merge_all, only
from cvlint.domain.values import (
    LONGEST_LIST,
    NONE,
    Const,
    Dict,
    Items,
    OneOf,
    Seq,
    Slice,
    Text,
    Unknown,
    Value,
    constant,
    decimal,
    key_of,
    marks_of,
    truth,
    tuple_of,
)
from cvlint.interpreter.losses import derive
from cvlint.interpreter.machine import EXPRESSIONS, Machine, handles
from cvlint.interpreter.objects import operators, subscripts
from cvlint.interpreter.objects.iteration import iterate
from cvlint.interpreter.objects.operators import LONGEST_TEXT
from cvlint.interpreter.objects.sequences import add_item, add_items
from cvlint.interpreter.switches import is_default, is_switch, switched_value
from cvlint.libraries.io.pieces import concatenated_path
from cvlint.libraries.io.printing import text_of

SYMBOLS: dict[type, str] = {
    cst.Add: "+", cst.Subtract: "-", cst.Multiply: "*", cst.Divide: "/", cst.FloorDivide: "//",
    cst.MatrixMultiply: "@",
    cst.Modulo: "%", cst.Power: "**", cst.BitOr: "|", cst.BitAnd: "&",
    cst.AddAssign: "+", cst.SubtractAssign: "-", cst.MultiplyAssign: "*", cst.DivideAssign: "/",
    cst.FloorDivideAssign: "//", cst.BitOrAssign: "|", cst.BitAndAssign: "&",
    cst.Equal: "==", cst.NotEqual: "!=", cst.LessThan: "<", cst.LessThanEqual: "<=",
    cst.GreaterThan: ">", cst.GreaterThanEqual: ">=",
    cst.Minus: "-", cst.Plus: "+", cst.Not: "not", cst.BitInvert: "~",
}  # fmt: skip


@handles(EXPRESSIONS, cst.Integer)
def whole_number(machine: Machine, node: cst.Integer) -> Value:
    return Const(int(node.value, 0)) if len(node.value) < 18 else Unknown()


@handles(EXPRESSIONS, cst.Float)
def decimal_number(machine: Machine, node: cst.Float) -> Value:
    return decimal(float(node.value))


@handles(EXPRESSIONS, cst.Ellipsis)
def ellipsis(machine: Machine, node: cst.Ellipsis) -> Value:
    return Const(...)


def _unescaped(text: str) -> str:
    # Only the escapes that matter in a path or a separator; `ast` would warn about the invalid.
    parts = text.split("\\\\")
    return "\\".join(part.replace("\\t", "\t").replace("\\n", "\n") for part in parts)


@handles(EXPRESSIONS, cst.SimpleString)
def string(machine: Machine, node: cst.SimpleString) -> Value:
    token = node.value
    if token[0] in "'\"" and token[1] != token[0]:
        text = _unescaped(token[1:-1]) if "\\" in token else token[1:-1]
    else:
        text = node.raw_value if "r" in node.prefix else _unescaped(node.raw_value)
    return Const(text) if len(text) <= LONGEST_TEXT else Text(text[:LONGEST_TEXT], ())


@handles(EXPRESSIONS, cst.ConcatenatedString)
def adjacent_strings(machine: Machine, node: cst.ConcatenatedString) -> Value:
    pieces = []
    rest: cst.BaseExpression = node
    while isinstance(rest, cst.ConcatenatedString):
        pieces.append(machine.evaluate(rest.left))
        rest = rest.right
    return _joined(machine, node, [*pieces, machine.evaluate(rest)])


@handles(EXPRESSIONS, cst.FormattedString)
def formatted_string(machine: Machine, node: cst.FormattedString) -> Value:
    pieces: list[Value] = []
    for part in node.parts:
        if type(part) is cst.FormattedStringText:
            pieces.append(Const(_unescaped(part.value)))
        elif type(part) is cst.FormattedStringExpression:
            value = machine.evaluate(part.expression)
            is_styled = part.format_spec or part.conversion
            pieces.append(
                Text(text_of(value), value.marks)
                if is_styled and isinstance(value, Const)
                else value
            )
    return _joined(machine, node, pieces)


def _joined(machine: Machine, node: cst.CSTNode, pieces: list[Value]) -> Value:
    marks = merge_all(map(marks_of, pieces))
    known = [
        p.value
        for p in pieces
        if isinstance(p, Const) and isinstance(p.value, (str, int, float, PurePosixPath))
    ]
    if len(known) == len(pieces):
        return Const("".join(map(str, known))[:LONGEST_TEXT], marks)
    if path := concatenated_path(machine, machine.site(node), pieces):
        return path
    return Text(" ".join(map(text_of, pieces))[:LONGEST_TEXT], marks)


@handles(EXPRESSIONS, cst.List, cst.Tuple, cst.Set)
def sequence(machine: Machine, node: cst.List | cst.Tuple | cst.Set) -> Value:
    values: list[Value] = []
    is_counted = complete = True
    for element in node.elements:
        value = machine.evaluate(element.value)
        if type(element) is cst.StarredElement:
            items = iterate(value)
            values += items.values[:LONGEST_LIST]
            complete &= items.complete and len(items.values) <= LONGEST_LIST
            is_counted &= complete and items.length is not None
        else:
            values.append(value)
    items = Items(tuple(values), complete, len(values) if is_counted else None)
    return Seq(items, type(node) is cst.Tuple)


@handles(EXPRESSIONS, cst.Dict)
def dictionary(machine: Machine, node: cst.Dict) -> Value:
    entries: dict[Hashable, Value] = {}
    complete = True
    for element in node.elements:
        if isinstance(element, cst.DictElement):
            key = machine.evaluate(element.key)
            entries[key_of(key)] = machine.evaluate(element.value)
            complete &= isinstance(key, Const)
        elif isinstance(spread := machine.evaluate(element.value), Dict):
            entries.update(spread.entries)
            complete &= spread.complete
        else:
            entries[spread], complete = spread, False
    return Dict(entries, complete)


@handles(EXPRESSIONS, cst.Attribute)
def attribute(machine: Machine, node: cst.Attribute) -> Value:
    return machine.attribute(machine.evaluate(node.value), node.attr.value, machine.site(node))


def subscript_key(machine: Machine, node: cst.Subscript) -> Value:
    keys: list[Value] = []
    for element in node.slice:
        index = element.slice
        if type(index) is cst.Index:
            keys.append(machine.evaluate(index.value))
        elif type(index) is cst.Slice:
            bounds = (index.lower, index.upper, index.step)
            keys.append(Slice(*[machine.evaluate(bound) if bound else NONE for bound in bounds]))
    return keys[0] if len(keys) == 1 else tuple_of(*keys)


@handles(EXPRESSIONS, cst.Subscript)
def subscript(machine: Machine, node: cst.Subscript) -> Value:
    value, key = machine.evaluate(node.value), subscript_key(machine, node)
    site = machine.site(node)
    if type(value) is OneOf:
        return join_all(subscripts.get_item(machine, each, key, site) for each in value.options)
    return subscripts.get_item(machine, value, key, site)


@handles(EXPRESSIONS, cst.BinaryOperation)
def binary_operation(machine: Machine, node: cst.BinaryOperation) -> Value:
    chain = [node]
    while type(chain[-1].left) is cst.BinaryOperation:
        chain.append(chain[-1].left)
    value = machine.evaluate(chain[-1].left)
    for link in reversed(chain):
        symbol = SYMBOLS.get(type(link.operator), "?")
        operands, site = (value, machine.evaluate(link.right)), machine.site(link)
        value = operators.binary(machine, symbol, *operands, site)
        if isinstance(value, Unknown) and not (value.loss or isinstance(value, Text)):
            derive(value, Loss(LossCause.UNKNOWN_VALUE, site), operands)
    return value


@handles(EXPRESSIONS, cst.UnaryOperation)
def unary_operation(machine: Machine, node: cst.UnaryOperation) -> Value:
    return operators.unary(SYMBOLS[type(node.operator)], machine.evaluate(node.expression))


@handles(EXPRESSIONS, cst.Comparison)
def comparison(machine: Machine, node: cst.Comparison) -> Value:
    left = machine.evaluate(node.left)
    results = []
    for target in node.comparisons:
        right, kind = machine.evaluate(target.comparator), type(target.operator)
        if kind in (cst.NotEqual, cst.NotIn) and operators.leaves_out(left, right):
            return Const(True)
        if kind in (cst.Is, cst.IsNot):
            result = operators.is_same(left, right)
        elif kind in (cst.In, cst.NotIn):
            result = operators.contains(right, left)
        else:
            result = operators.binary(machine, SYMBOLS[kind], left, right, machine.site(node))
        results.append(operators.unary("not", result) if kind in (cst.IsNot, cst.NotIn) else result)
        left = right
    return results[0] if len(results) == 1 else join_all(results)


@handles(EXPRESSIONS, cst.BooleanOperation)
def boolean_operation(machine: Machine, node: cst.BooleanOperation) -> Value:
    left = machine.evaluate(node.left)
    decides = isinstance(node.operator, cst.Or)
    if _usual_truth(left) is decides:
        return left
    right = machine.evaluate(node.right)
    if truth(left) is not None:
        return right
    if (
        isinstance(right, Const)
        and isinstance(right.value, bool)
        and _usual_truth(right) is decides
    ):
        return right
    return join(left, right)


def _usual_truth(value: Value) -> bool | None:
    return bool(constant(value)) if is_default(value) else truth(value)


@handles(EXPRESSIONS, cst.IfExp)
def conditional(machine: Machine, node: cst.IfExp) -> Value:
    condition = machine.evaluate(node.test)
    if is_switch(machine, node.test, condition):
        taken, off = (node.body, node.orelse) if constant(condition) else (node.orelse, node.body)
        # What a default decides is itself a default.
        value = switched_value(machine, taken, off)
        return with_marks(value, condition.marks) if isinstance(value, Const) else value
    is_true = truth(condition)
    if is_true is None:
        either = join(machine.evaluate(node.body), machine.evaluate(node.orelse))
        return with_marks(either, only(marks_of(condition), Prediction, Winner))
    return machine.evaluate(node.body if is_true else node.orelse)


@handles(EXPRESSIONS, cst.NamedExpr)
def walrus(machine: Machine, node: cst.NamedExpr) -> Value:
    value = machine.evaluate(node.value)
    if isinstance(node.target, cst.Name):
        machine.bind(node.target.value, value)
    return value


@handles(EXPRESSIONS, cst.Await)
def awaited(machine: Machine, node: cst.Await) -> Value:
    return machine.evaluate(node.expression)


@handles(EXPRESSIONS, cst.Yield)
def yielded(machine: Machine, node: cst.Yield) -> Value:
    frame, site = machine.frame, machine.site(node)
    if frame.yields is None:
        frame.yields = Seq(Items((), complete=False))
        # As old as the call, so that the loops around the `yield` fill it.
        frame.yields.created_at = frame.started_at
    if isinstance(node.value, cst.From):
        add_items(machine, frame.yields, machine.evaluate(node.value.item), site)
    else:
        add_item(machine, frame.yields, machine.evaluate(node.value) if node.value else NONE, site)
    return Unknown()
