"""Assignment, unpacking and `del`."""

from __future__ import annotations

import libcst as cst

from cvlint.domain.heap import MISSING, retain
from cvlint.domain.join import join_all
from cvlint.domain.marking import with_marks
from cvlint.domain.rowsets import Part
from cvlint.domain.table import Form
from cvlint.domain.taint import Measured, Prediction, Winner, only
from cvlint.domain.values import (
    Const,
    Description,
    Dict,
    Items,
    OneOf,
    Rows,
    Seq,
    Unknown,
    Value,
    key_of,
    marks_of,
    resolved,
)
from cvlint.interpreter.losses import note_rows
from cvlint.interpreter.machine import STATEMENTS, Machine, handles
from cvlint.interpreter.objects import operators, subscripts
from cvlint.interpreter.objects.sequences import add_items
from cvlint.interpreter.syntax.expressions import SYMBOLS, subscript_key
from cvlint.libraries.tables import columns
from cvlint.libraries.tables.indexing import batch_item


def assign(machine: Machine, target: cst.BaseExpression, value: Value) -> None:
    if type(target) is cst.Tuple or type(target) is cst.List:
        _unpack(machine, target, resolved(value))
        return
    if machine.control:
        # `labels[i] = 1` under a condition on a prediction is itself a prediction.
        is_verdict = isinstance(value, Const) and isinstance(target, cst.Subscript)
        value = with_marks(
            value, only(machine.control, Winner, *([Prediction] if is_verdict else []))
        )
    if type(target) is cst.Name:
        machine.bind(target.value, value)
    elif type(target) is cst.Attribute:
        owner = machine.evaluate(target.value)
        machine.set_attribute(owner, target.attr.value, value, machine.site(target))
        note_rows(machine, machine.site(target), resolved(owner))
    elif type(target) is cst.Subscript:
        owner, key = machine.evaluate(target.value), subscript_key(machine, target)
        subscripts.set_item(machine, owner, key, value, machine.site(target))
        note_rows(machine, machine.site(target), resolved(owner))


def _unpack(machine: Machine, target: cst.Tuple | cst.List, value: Value) -> None:
    elements = target.elements
    star = next((n for n, e in enumerate(elements) if type(e) is cst.StarredElement), None)
    if isinstance(value, Seq) and star is not None and value.items.length is not None:
        items, after = value.items.values, len(elements) - star - 1
        middle = Seq(Items.of(items[star : len(items) - after]))
        value = Seq(Items.of([*items[:star], middle, *items[len(items) - after :]]))
    for position, element in enumerate(elements):
        part = _part(machine, value, position, len(elements), target)
        _note_name(element.value, part)
        assign(machine, element.value, part)


def _part(machine: Machine, value: Value, position: int, count: int, node: cst.CSTNode) -> Value:
    if isinstance(value, Seq):
        items = value.items.values
        return items[position] if len(items) == count else Unknown(marks_of(value))
    if isinstance(value, OneOf):
        return join_all(_part(machine, each, position, count, node) for each in value.options)
    if isinstance(value, Rows):
        if value.table.form is Form.BATCHES:
            return batch_item(value.table, position)
        return Unknown(marks_of(value), (value.table,))
    if isinstance(value, Description) and value.kind == "shape":
        return subscripts.get_item(machine, value, Const(position), machine.site(node))
    if not isinstance(value, Unknown):
        return Unknown()
    retain(value, "is_pair", count == 2)
    return value.child(position)


def _note_name(target: cst.BaseExpression, value: Value) -> None:
    """Records on a split the first names that its parts were unpacked into."""
    if isinstance(value, Rows) and isinstance(part := value.table.rows, Part):
        name = target.attr if type(target) is cst.Attribute else target
        if type(name) is cst.Name and len(part.split.names) < 2:
            part.split.names.append((name.value, part.is_test))


@handles(STATEMENTS, cst.Assign)
def assignment(machine: Machine, node: cst.Assign) -> None:
    value = machine.evaluate(node.value)
    for target in node.targets:
        assign(machine, target.target, value)


@handles(STATEMENTS, cst.AnnAssign)
def annotated_assignment(machine: Machine, node: cst.AnnAssign) -> None:
    if node.value:
        assign(machine, node.target, machine.evaluate(node.value))


@handles(STATEMENTS, cst.AugAssign)
def augmented_assignment(machine: Machine, node: cst.AugAssign) -> None:
    old, operand = machine.evaluate(node.target), machine.evaluate(node.value)
    symbol = SYMBOLS.get(type(node.operator), "?")
    if isinstance(old, Seq) and not old.is_tuple and symbol == "+":
        add_items(machine, old, operand, machine.site(node))
    else:
        result = operators.binary(machine, symbol, old, operand, machine.site(node))
        assign(machine, node.target, with_marks(result, only(machine.control, Measured)))


@handles(STATEMENTS, cst.Del)
def deletion(machine: Machine, node: cst.Del) -> None:
    is_several = isinstance(node.target, cst.Tuple | cst.List)
    for target in [e.value for e in node.target.elements] if is_several else [node.target]:  # type: ignore[attr-defined]
        if not isinstance(target, cst.Subscript):
            continue
        owner, key = machine.evaluate(target.value), subscript_key(machine, target)
        if isinstance(owner, Rows):
            machine.heap.set(owner, "table", columns.drop(owner.table, key, machine.control))
        elif isinstance(owner, Dict):
            machine.heap.store(owner, owner.entries, key_of(key), MISSING)
        elif isinstance(owner, Seq):
            machine.heap.set(owner, "items", Items((Unknown(marks_of(owner)),), complete=False))
