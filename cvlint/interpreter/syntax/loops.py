"""Loops and comprehensions. A short known loop is unrolled; any other runs on samples."""

from __future__ import annotations

from collections.abc import Callable, Sized
from functools import partial

import libcst as cst

from cvlint.domain.events import Iteration, Loop
from cvlint.domain.heap import Checkpoint, retain
from cvlint.domain.taint import Marks, Varied, merge, without
from cvlint.domain.values import (
    Const,
    Dict,
    Items,
    Matches,
    RangeSeq,
    Rows,
    Seq,
    Unknown,
    Value,
    constant,
    items_of,
    tick,
    truth,
)
from cvlint.interpreter.budget import LONGEST_UNROLLED
from cvlint.interpreter.machine import EXPRESSIONS, STATEMENTS, Exit, Machine, handles
from cvlint.interpreter.objects.dicts import write_dict
from cvlint.interpreter.objects.iteration import iterate
from cvlint.interpreter.objects.sequences import add_item
from cvlint.interpreter.scopes import Scope
from cvlint.interpreter.syntax.assignments import assign
from cvlint.interpreter.syntax.branches import (
    Branch,
    control_marks,
    either,
    note_stop,
    nothing,
    on_condition,
)
from cvlint.libraries.tables.columns import OtherName, doubtful
from cvlint.libraries.tables.walks import loop_steps


def _varied(value: Value, marks: Marks) -> Value:
    """Marks the numbers and strings of a loop's item. Objects stay the very same objects."""
    if isinstance(value, Const):
        return Const(value.value, merge(value.marks, marks))
    if isinstance(value, Seq) and value.is_tuple:
        items = tuple(_varied(item, marks) for item in value.items.values)
        return Seq(value.items._replace(values=items), is_tuple=True)
    if (
        type(value) is Dict
        and value.entries
        and all(type(v) is Const for v in value.entries.values())
    ):
        return Dict(
            {key: _varied(item, marks) for key, item in value.entries.items()}, value.complete
        )
    if type(value) is Unknown and not value.parent and not value.sources:
        retain(value, "marks", merge(value.marks, marks))
    return value


def _widen_counters(machine: Machine, checkpoint: Checkpoint, loop: Loop) -> None:
    """Widens constants that a sampled iteration changed, as the skipped ones would too."""
    for owner, slots, key, old in machine.heap.replaced_since(checkpoint).values():
        new = slots.get(key)
        if isinstance(old, Const) and isinstance(new, Const) and old.value != new.value:
            machine.heap.store(owner, slots, key, _varied(new, (Varied(loop),)))


def _run_iteration(machine: Machine, loop: Loop, number: int, body: Branch) -> Exit | None:
    outer, machine.iterations = machine.iterations, (*machine.iterations, Iteration(loop, number))
    checkpoint = machine.heap.checkpoint()
    loop.walk.began_at, loop.walk.filters = tick(), ()
    machine.steps += 1
    control = machine.control
    leaving = body()
    machine.control = control
    if not loop.unrolled:
        _widen_counters(machine, checkpoint, loop)
    machine.iterations = outer
    return leaving


def _loop_over(machine: Machine, node: cst.CSTNode, source: Value, items: Items) -> Loop:
    unrolled = items.complete and len(items.values) <= LONGEST_UNROLLED
    split = None if items.split and items.split.is_hold_out else items.split
    loop = Loop(machine.site(node), items.length, unrolled, split)
    first = items.values[0]
    parts = items_of(first).values
    loop.rows = next((p.table for p in parts if isinstance(p, Rows) and p.table.is_item), None)
    loop.walk.steps = merge(loop_steps(source), loop_steps(Rows(loop.rows)) if loop.rows else ())
    loop.pattern = source.pattern if isinstance(source, Matches) else None
    if isinstance(source, RangeSeq):
        loop.values = source.numbers
    elif items.complete:
        loop.values = [item.value for item in items.values if isinstance(item, Const)]
    return loop


def for_each(
    machine: Machine, node: cst.For | cst.CompFor, body: Branch
) -> tuple[Exit | None, Items]:
    source = machine.evaluate(node.iter)
    items = iterate(source)
    values = items.values
    if not values:
        return None, items
    loop = _loop_over(machine, node, source, items)
    varied = (Varied(loop),)
    limit = machine.steps + machine.budget.allowance((machine.frame.chunk, node), values)
    activity, last = machine.activity, len(values) - 1
    start = machine.heap.checkpoint()

    def step() -> Exit | None:
        loop.walk.item = _varied(values[number], varied)
        assign(machine, node.target, loop.walk.item)
        return body()

    trace = machine.trace
    # One sampled column or row stands for many, so run twice to expose a choice among them.
    events: Sized = trace.scores if isinstance(values[0], OtherName) else trace.splits
    number, before = 0, len(events)
    while True:
        leaving = _run_iteration(machine, loop, number, step)
        if (
            last == 0
            and isinstance(values[0], OtherName | Rows)
            and items.length is None
            and len(events) > before
        ):
            values, last = values * 2, 1
        if leaving not in (None, Exit.CONTINUE):
            return leaving, items
        is_idle = last == 1 and not loop.unrolled and machine.activity == activity
        if number == last or (
            is_idle and _are_alike(*values) and not _collects(machine, loop, start)
        ):
            return None, items
        if machine.is_out_of_budget:
            _cut_short(machine, loop, source, start)
            return None, items
        number += 1
        if number < last and (machine.steps > limit or number == LONGEST_UNROLLED - 1):
            _cut_short(machine, loop, source, start)
            number = last


def _cut_short(machine: Machine, loop: Loop, source: Value, start: Checkpoint) -> None:
    """Marks what the loop changed as incomplete, since the skipped iterations would add to it."""
    loop.unrolled = False
    machine.cut_loops.setdefault(loop.site, (machine.frame.scope, source))
    heap = machine.heap
    for owner in dict.fromkeys(owner for owner, *_ in heap.replaced_since(start).values()):
        if isinstance(owner, Seq):
            heap.set(owner, "items", Items(owner.items.values, complete=False))
        elif isinstance(owner, Dict):
            heap.set(owner, "complete", False)
        elif isinstance(owner, Rows):
            heap.set(owner, "table", doubtful(owner.table))


def _collects(machine: Machine, loop: Loop, start: Checkpoint) -> bool:
    """Whether the loop fills a container, which needs two samples to stand for many items."""
    changes = machine.heap.replaced_since(start).values()
    return bool(loop.walk.collected) or any(
        isinstance(owner, Seq | Dict | Rows) for owner, *_ in changes
    )


def _are_alike(first: Value, second: Value) -> bool:
    """Whether a second pass would only repeat the first."""
    if isinstance(first, Seq) and isinstance(second, Seq):
        return all(map(_are_alike, first.items.values, second.items.values))
    is_plain = isinstance(second, Unknown) or isinstance(constant(second), int | float)
    return first is second or (is_plain and not without(second.marks, Varied))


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
    loop = Loop(machine.site(node), None, unrolled=False)
    leaving, activity, start = None, machine.activity, machine.heap.checkpoint()
    for number in range(3):
        condition = machine.evaluate(node.test)
        note_stop(control_marks(condition))
        is_idle = machine.activity == activity and not _collects(machine, loop, start)
        is_over = number == 2 or (number and (machine.is_out_of_budget or is_idle))
        if is_over or truth(condition) is False:
            break
        leaving = _run_iteration(machine, loop, number, partial(machine.execute, node.body.body))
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
            control = control_marks(condition)
            on_condition(machine, clause.ifs[index], condition, (rest, nothing), control)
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
        lambda: add_item(machine, result, machine.evaluate(node.elt), machine.site(node)),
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
