"""Loops and comprehensions. A short known loop is unrolled; any other runs on samples."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import prod

import libcst as cst

from cvlint.flow.assignments import assign
from cvlint.flow.branches import Branch, control_marks, either, note_stop, nothing
from cvlint.flow.machine import EXPRESSIONS, STATEMENTS, Exit, Machine, handles
from cvlint.flow.scopes import Scope
from cvlint.libraries.containers import extend, write_dict
from cvlint.libraries.iteration import iterate
from cvlint.libraries.standard import Range
from cvlint.trace.events import Loop, Pass
from cvlint.trace.heap import Checkpoint
from cvlint.trace.marks import Marks, Varied, merge
from cvlint.trace.values import (
    Const,
    Dict,
    Items,
    Seq,
    Unknown,
    Value,
    constant,
    truth,
)

LONGEST_UNROLLED = 32
# How many times nested loops may run one statement before the inner ones are sampled.
MOST_PASSES = 128


def _varied(value: Value, marks: Marks) -> Value:
    """Marks the numbers and strings of a loop's item. Objects stay the very same objects."""
    if isinstance(value, Const):
        return Const(value.value, merge(value.marks, marks))
    if isinstance(value, Seq) and value.is_tuple:
        items = tuple(_varied(item, marks) for item in value.items.values)
        return Seq(value.items._replace(values=items), is_tuple=True)
    if type(value) is Unknown and not value.parent and not value.sources:
        value.marks = merge(value.marks, marks)
    return value


def _loosen_counters(machine: Machine, checkpoint: Checkpoint, loop: Loop) -> None:
    """A constant that a sampled pass has changed would change again in the passes left out."""
    for owner, slots, key, old in machine.heap.replaced_since(checkpoint).values():
        new = slots.get(key)
        if isinstance(old, Const) and isinstance(new, Const) and old.value != new.value:
            machine.heap.store(owner, slots, key, _varied(new, (Varied(loop),)))


def _run_pass(machine: Machine, loop: Loop, number: int, body: Branch) -> Exit | None:
    outer, machine.passes = machine.passes, (*machine.passes, Pass(loop, number))
    checkpoint = machine.heap.checkpoint()
    machine.steps += 1
    leaving = body()
    if not loop.unrolled:
        _loosen_counters(machine, checkpoint, loop)
    machine.passes = outer
    return leaving


def for_each(
    machine: Machine, node: cst.For | cst.CompFor, body: Branch
) -> tuple[Exit | None, Items]:
    source = machine.evaluate(node.iter)
    items = iterate(source)
    values = items.values
    around = prod(current.loop.passes for current in machine.passes)
    limit = min(LONGEST_UNROLLED, max(2, MOST_PASSES // around))
    unrolled = items.complete and len(values) <= limit
    if len(values) > limit:
        # Numbers are all alike, where names and models are not.
        is_numeric = all(isinstance(constant(value), int | float) for value in values)
        values = values[: 1 if is_numeric else limit - 1] + values[-1:]
    loop = Loop(machine.site(node), items.length, unrolled, items.split, passes=len(values) or 1)
    if items.split and items.split.is_hold_out:
        loop.split = None
    if isinstance(source, Range):
        loop.values = source.numbers
    elif items.complete:
        loop.values = [item.value for item in items.values if isinstance(item, Const)]

    def step(value: Value) -> Exit | None:
        assign(machine, node.target, _varied(value, (Varied(loop),)))
        return body()

    for number, value in enumerate(values):
        leaving = _run_pass(machine, loop, number, partial(step, value))
        if leaving not in (None, Exit.CONTINUE):
            return leaving, items
        if machine.is_spent:
            break
    return None, items


def _finish(machine: Machine, node: cst.For | cst.While, leaving: Exit | None) -> Exit | None:
    if leaving is None and node.orelse:
        return either(machine, (partial(machine.execute, node.orelse.body.body), nothing))
    return None if leaving is Exit.BREAK else leaving


@handles(STATEMENTS, cst.For)
def for_statement(machine: Machine, node: cst.For) -> Exit | None:
    leaving, _ = for_each(machine, node, partial(machine.execute, node.body.body))
    return _finish(machine, node, leaving)


@handles(STATEMENTS, cst.While)
def while_statement(machine: Machine, node: cst.While) -> Exit | None:
    loop = Loop(machine.site(node), None, unrolled=False, passes=2)
    leaving = None
    for number in range(3):
        condition = machine.evaluate(node.test)
        note_stop(control_marks(condition))
        if number == 2 or truth(condition) is False or (number and machine.is_spent):
            break
        leaving = _run_pass(machine, loop, number, partial(machine.execute, node.body.body))
        if leaving not in (None, Exit.CONTINUE):
            break
    return _finish(machine, node, None if leaving is Exit.CONTINUE else leaving)


def _comprehend(machine: Machine, clause: cst.CompFor, emit: Callable[[], None]) -> Items:
    def guarded(index: int) -> None:
        if index == len(clause.ifs):
            if clause.inner_for_in:
                _comprehend(machine, clause.inner_for_in, emit)
            else:
                emit()
            return
        condition = machine.evaluate(clause.ifs[index].test)
        rest = partial(guarded, index + 1)
        if truth(condition) is None:
            either(machine, (rest, nothing), control_marks(condition))
        elif truth(condition):
            rest()

    return for_each(machine, clause, partial(guarded, 0))[1]


def _in_own_scope(machine: Machine, clause: cst.CompFor, emit: Callable[[], None]) -> Items:
    frame = machine.frame
    outer, frame.scope = frame.scope, Scope(frame.scope)
    items = _comprehend(machine, clause, emit)
    frame.scope = outer
    return items


@handles(EXPRESSIONS, cst.ListComp, cst.SetComp, cst.GeneratorExp)
def list_comprehension(
    machine: Machine, node: cst.ListComp | cst.SetComp | cst.GeneratorExp
) -> Value:
    result = Seq(Items.of([]))
    source = _in_own_scope(
        machine,
        node.for_in,
        lambda: extend(machine, result, Items.of([machine.evaluate(node.elt)])),
    )
    if not (node.for_in.ifs or node.for_in.inner_for_in):
        result.items = result.items._replace(length=source.length, split=source.split)
    elif source.length is None:
        result.items = result.items._replace(length=None)
    return result


@handles(EXPRESSIONS, cst.DictComp)
def dict_comprehension(machine: Machine, node: cst.DictComp) -> Value:
    result = Dict({})

    def emit() -> None:
        write_dict(machine, result, machine.evaluate(node.key), machine.evaluate(node.value))

    result.complete &= _in_own_scope(machine, node.for_in, emit).complete and result.complete
    return result
