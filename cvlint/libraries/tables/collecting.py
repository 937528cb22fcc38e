"""Rows made in a loop come from what the loop walks.

Every way to collect rows asks `steps_of_loops`: a list, a generator, a buffer, or an array that is
joined to itself. Overlapping slices give windows, the same item again gives copies, and several
items for each source give groups. The answer is steps, which travel through unknown code too.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from math import prod

import libcst as cst

from cvlint.data.view import UnknownRows
from cvlint.domain.events import Iteration, Loop
from cvlint.domain.heap import retain
from cvlint.domain.loss import Loss
from cvlint.domain.models import Model
from cvlint.domain.overlap import is_picked
from cvlint.domain.row_tests import RowTest
from cvlint.domain.rowsets import ClassRows, Origin, Part, Subset, Union
from cvlint.domain.table import Arrangement, Form, Order, Table
from cvlint.domain.taint import (
    Mark,
    Marks,
    Measured,
    Prediction,
    Statistic,
    Step,
    StepKind,
    Winner,
    having,
    merge,
    merge_all,
    only,
)
from cvlint.domain.values import (
    NONE,
    Const,
    Dict,
    Items,
    Mutable,
    OneOf,
    Rows,
    Seq,
    Slice,
    Unknown,
    Value,
    contents,
    first_loss,
    first_of,
    integer,
    key_of,
    known_tables,
    marks_of,
    resolved,
)
from cvlint.libraries.state import State
from cvlint.libraries.tables.membership import membership
from cvlint.libraries.tables.walks import (
    entity_of,
    head_names,
    held_before,
    is_class_of,
    is_counter,
    is_item_of,
    is_named_as_class,
    varies,
)
from cvlint.source.site import Site

# Among the `runs` of a list: its labels are in no known order.
UNSORTED = (None, None)
IN_RUNS = "the labels are filled in one class after another"
IS_NO_CLASS = "the labels do not just say which pass of this loop made a row"
IS_ENTITY = "each pass of this loop reads one entity, of which new ones will be met"


@dataclass(frozen=True, slots=True)
class Layers(Mark):
    """Each row is an entity, and holds many items. A reshape may make those the rows."""

    groups: Step
    # How many numbers one item has.
    size: int


@dataclass(frozen=True, slots=True)
class InCell(Mark):
    """Each cell holds the items that a loop made. Its step holds once they become the rows."""

    step: Step


def in_cells(marks: Marks, since: int) -> Marks:
    """A function's marks, once its result for each row is put in one cell."""
    own = [step for step in having(marks, Step) if step.loop and step.loop.created_at > since]
    return (*(mark for mark in marks if mark not in own), *map(InCell, own))


def steps_of_cells(table: Table) -> Marks:
    """The steps for the items of cells as rows. They are new, since a split may lie before them."""
    return tuple(replace(cell.step) for cell in having(table.marks, InCell))


def loops_since(state: State, time: int) -> list[Iteration]:
    """The running loops that began after a container was made, outermost first."""
    return [each for each in state.iterations if each.loop.created_at > time]


def is_data(value: Value) -> bool:
    """Whether a value may be a row, as opposed to a model or a result."""
    is_model = any(isinstance(item, Model) for item in contents(value))
    return not (is_model or only(marks_of(value), Measured, Prediction, Winner))


def steps_of_loops(
    loops: Sequence[Iteration], value: Value, into: Hashable, site: Site, at: int | None = None
) -> Marks:
    """What holds for a container's rows, given that these loops put a value `at` one position."""
    if not loops or not is_data(value):
        return ()
    steps = [loop.walk.steps for loop, _ in loops]
    inner, number = loops[-1]
    if len(loops) > 1 and loops[-2].loop.rows and inner.rows:
        steps.append(steps_of_cells(inner.rows))
    before = inner.walk.collected.get(into)
    for loop, _ in loops[:-1]:
        loop.walk.collected.setdefault(into, (-1, None, value))
    inner.walk.collected[into] = (number, at, value)
    is_next = before and at and before[:2] == (number, at - 1)
    if before and is_next and before[2] is value and not isinstance(value, Const):
        steps.append((_step(inner, StepKind.AUGMENT, site),))
    # It takes two passes to see whether the value changes, unless one item stands for all.
    if len(loops) > 1 and (inner.rows or number):
        changes = varies(value, inner) or bool(before and key_of(before[2]) != key_of(value))
        outer = loops[-2].loop
        if not changes and _makes_versions(inner, outer, value):
            steps.append((_step(outer, StepKind.AUGMENT, site),))
        for loop, _ in loops[:-1]:
            is_cut_up = bool(inner.walk.moving_cuts & loop.walk.new_sources)
            steps.append(_groups(loop, value, is_cut_up, is_per_source=not changes))
    return merge_all(steps)


def steps_of_blocks(loops: Sequence[Iteration], block: Value) -> Marks:
    """The same for a value that is several rows, once it is joined to those of the other passes."""
    if not loops or not is_data(block):
        return ()
    label = repeated_item(block)
    if isinstance(block, Rows) and block.table.rows.size == 1:
        return ()
    if isinstance(block, Rows) and block.table.form is Form.FRAME and not _is_whole(block.table):
        return ()
    groups = (_groups(loop, label or block, False, label is not None) for loop, _ in loops)
    of_cell = steps_of_cells(block.table) if isinstance(block, Rows) and block.table.is_item else ()
    return merge_all([*(loop.walk.steps for loop, _ in loops), *groups, of_cell])


def repeated_item(block: Value) -> Value | None:
    """`label` for `[label] * n` or `np.full(n, label)`."""
    if isinstance(block, Seq) and len(set(block.items.values)) == 1 and not block.runs:
        return block.items.values[0]
    if isinstance(block, Rows) and isinstance(block.table.rows, Origin):
        return block.table.rows.fill
    return None


def _is_whole(frame: Table) -> bool:
    """Whether a frame is a file or a group, and not one row of features."""
    return any(
        isinstance(node, ClassRows) or (isinstance(node, Origin) and node.name)
        for node in frame.rows.lineage()
    )


def _step(loop: Loop, kind: StepKind, site: Site, name: str = "a loop") -> Step:
    """One step for all the passes and containers of a loop."""
    return loop.walk.made.setdefault((kind, site.assumption), Step(kind, name, site, loop=loop))


def _makes_versions(inner: Loop, outer: Loop, label: Value) -> bool:
    """Whether the inner loop makes versions of one labelled row, as augmentation does."""
    is_row = isinstance(label, Rows) and label.table.is_item and label.table.single
    is_paired = isinstance(outer.walk.item, Seq) and isinstance(label, Unknown)
    if not (is_row or (is_paired and is_item_of(label, outer))):
        return False
    if inner.rows:
        versions = inner.rows.rows
        is_stacked = isinstance(versions, Union) and outer.rows is not None
        return is_stacked and versions.is_made_of(outer.rows.rows)  # type: ignore[attr-defined,union-attr]
    return head_names(inner)[:1] == ["_"] and not is_named_as_class(outer)


def _groups(loop: Loop, value: Value, is_cut_up: bool, is_per_source: bool) -> Marks:
    """A class is never a group, so the labels of a class do not get the step of its loop."""
    entity = entity_of(loop)
    if loop.count == 1 or loop.split or not (entity or is_cut_up):
        return ()
    if is_class_of(value, loop) or (is_per_source and not entity):
        return ()
    is_sure = entity and not (is_per_source and _may_number(value, loop))
    site = loop.site if is_sure else loop.site.assuming(IS_ENTITY)
    return (_step(loop, StepKind.GROUP, site, entity or "source"),)


def _may_number(label: Value, loop: Loop) -> bool:
    """Whether one label for each entity may only say which entity it is."""
    return not (isinstance(label, Rows) or is_item_of(label, loop))


def block_of(loops: Sequence[Iteration], label: Value, is_repeated: bool) -> Hashable:
    """Equal for the labels of one class, where the loops build them class by class. Else None."""
    if not is_repeated and (not loops or varies(label, loops[-1].loop)):
        return None
    if any(entity_of(loop) for loop, _ in loops):
        return None
    if isinstance(label, Const):
        return ("label", label.value) if isinstance(label.value, int | float | str) else None
    is_outer = len(loops) > (not is_repeated)
    return loops[0] if is_outer and is_class_of(label, loops[0].loop) else None


def as_collected(value: Value, loops: Sequence[Iteration]) -> tuple[Value, Marks]:
    """A value as one row of a container, and the steps that it has as a block of rows."""
    inner, value = loops[-1].loop, resolved(value)
    own = value.table.row_marks if isinstance(value, Rows) else value.marks
    as_block = () if isinstance(value, Unknown) else _nested(own, inner)
    value = _as_one_row(value, inner)
    if inner.rows and _is_blank(value, inner):
        value = Unknown((), (inner.rows,))
    elif isinstance(value, Unknown) and value.loss and value.created_at > inner.created_at:
        retain(value, "loss", _per_item(value.loss, inner))
    filters = tuple(each for loop, _ in loops for each in loop.walk.filters)
    if filters and is_data(value):
        value = _filtered(value, filters)
    root = value.table.rows if isinstance(value, Rows) else None
    origins = root.members if isinstance(root, Union) else (root,)
    loaded = [it for it in origins if isinstance(it, Origin) and it.created_at > inner.created_at]
    if isinstance(value, Rows) and len(loaded) == len(origins):
        # Scaling an item that was loaded in this pass leaks nothing across items.
        scalings = [s for s in value.table.steps(StepKind.SCALE) if s.seen is root and not s.fit]
        table = value.table.unmarked(scalings) if scalings else value.table
        if (
            inner.rows
            and is_picked(inner.rows.rows)
            and not any(it.synthetic or it.file for it in loaded)
        ):
            # The files of one side of a split hold the rows of that side.
            table = table._replace(rows=Subset(inner.rows.rows, opaque=True))
        value = value if table is value.table else Rows(table)
    return value, as_block


def _per_item(loss: Loss, loop: Loop) -> Loss:
    """An item of unknown origin comes from what the loop walks, such as the files of a folder."""
    loss = loss._replace(is_per_item=True)
    walked = None if loss.origin.is_read else read_walked_by(loop)
    return loss._replace(source=walked) if walked else loss


def read_walked_by(loop: Loop) -> Loss | None:
    loss = first_loss([loop.walk.item]) if loop.walk.item else None
    return loss.origin if loss and loss.origin.is_read else None


def _filtered(value: Value, by: Sequence[RowTest], depth: int = 0) -> Value:
    """An item that stands for all the rows stands for fewer once it has passed a condition."""

    def fewer(table: Table) -> Table:
        if not table.is_item or table.is_synthetic:
            return table
        return reduce(_passing, by, table)

    value = resolved(value)
    if not any(table.is_item for table in known_tables(value)):
        return value
    if isinstance(value, Rows):
        return Rows(fewer(value.table))
    if depth < 2 and (inner := _with_each(value, lambda it: _filtered(it, by, depth + 1))):
        return inner
    if type(value) is Unknown:
        return Unknown(value.marks, tuple(map(fewer, value.sources)))
    return value


def _with_each(value: Value, change: Callable[[Value], Value]) -> Value | None:
    """A list or a dict with each item changed. None for any other value."""
    if isinstance(value, Seq):
        values = tuple(map(change, value.items.values))
        return Seq(value.items._replace(values=values), value.is_tuple)
    if type(value) is Dict:
        return Dict({key: change(each) for key, each in value.entries.items()}, value.complete)
    return None


def _passing(table: Table, test: RowTest) -> Table:
    side = membership(table, test.operand.table) if isinstance(test.operand, Rows) else None
    if side and isinstance(part := side.operand, Part):
        return table._replace(rows=(part if test.holds else part.opposite).under(table.rows))
    rows = Subset(table.rows, test)
    rows.test = test
    return table._replace(rows=rows).then(UnknownRows())


def _nested(marks: Marks, outer: Loop) -> Marks:
    """The steps of the loops that ran inside a pass of this one."""
    steps = having(marks, Step)
    return tuple(step for step in steps if step.loop and step.loop.created_at > outer.created_at)


def _as_one_row(value: Value, loop: Loop, depth: int = 0) -> Value:
    """Frames that are summed up into one row are not rows themselves."""
    value = resolved(value)
    marks, tables = marks_of(value), known_tables(value)
    nested = _nested(merge_all([marks, *(table.marks for table in tables)]), loop)
    if not (nested and is_data(value)):
        return value
    if isinstance(value, Rows):
        return Rows(_without(value.table, nested))
    if depth < 2 and (inner := _with_each(value, lambda it: _as_one_row(it, loop, depth + 1))):
        return inner
    sources = tuple(_without(table, nested) for table in tables)
    return Unknown(tuple(mark for mark in marks if mark not in nested), sources)


def _without(table: Table, steps: Marks) -> Table:
    kept = tuple(mark for mark in table.row_marks if mark not in steps)
    return table.unmarked(steps)._replace(row_marks=kept) if steps else table


def _is_blank(value: Value, loop: Loop) -> bool:
    """Whether nothing says which rows a value comes from."""
    is_empty = isinstance(value, Unknown | OneOf) or (type(value) is Dict and not value.complete)
    is_blank = (isinstance(value, Rows) and value.table.is_synthetic) or (
        is_empty and all(isinstance(v, Unknown) and not v.sources for v in contents(value))
    )
    return is_blank and all(_is_own_statistic(mark, loop) for mark in marks_of(value))


def _is_own_statistic(mark: Mark, loop: Loop) -> bool:
    """Whether it describes something that this pass loaded."""
    root = mark.seen.root if isinstance(mark, Statistic) else None
    return isinstance(root, Origin) and root.created_at > loop.created_at


def accumulate(
    state: State,
    site: Site,
    joined: Rows | Seq,
    parts: Sequence[Value],
    takes_scalars: bool = False,
) -> None:
    """Gives the result of `rows = join(rows, block)` in a loop the steps of that loop."""
    if len(parts) != 2 or not isinstance(old := parts[0], Mutable) or not state.iterations:
        return
    loops = [each for each in state.iterations if each.loop.walk.began_at > old.created_at]
    if not (loops and _is_assigned_to_operand(site)):
        return
    # It is the same container as before, so the next pass finds the same loops.
    retain(joined, "created_at", old.created_at)
    block = parts[1]
    if isinstance(block, Seq) and block.items.length == 1:
        steps = steps_of_loops(loops, block.items.values[0], site, site)
    else:
        steps = steps_of_loops(loops, block, site, site)
        if not takes_scalars or repeated_item(block):
            steps = merge(steps, steps_of_blocks(loops[-1:], block))
    if isinstance(joined, Rows):
        summed_up = _nested(joined.table.column.marks, loops[-1].loop)
        retain(joined, "table", with_loop_steps(joined.table.unmarked(summed_up), steps))
    else:
        values = tuple(_as_one_row(value, loops[-1].loop) for value in joined.items.values)
        is_whole = all(loop.unrolled for loop, _ in loops)
        items = joined.items._replace(values=values) if is_whole else Items(values, complete=False)
        retain(joined, "items", items)
        retain(joined, "marks", merge(joined.marks, steps))


def after_write(
    state: State, buffer: Rows, table: Table, key: Value, value: Value, site: Site
) -> Table:
    """A buffer's table after a write, with what the write shows of its rows."""
    root, loops = buffer.table.rows.root, loops_since(state, buffer.created_at)
    row = first_of(key)
    if table.form is Form.FRAME or not (root.is_synthetic or buffer.pieces):
        return table
    if table.order and table.order.cause == IN_RUNS:
        table = table._replace(order=None)
    if isinstance(row, Slice):
        is_run = row.step is NONE and row.start is not row.stop and isinstance(value, Const)
        is_class = not loops or (len(loops) == 1 and is_class_of(value, loops[0].loop))
        if is_run and is_class and root.is_synthetic and table.single and not state.control:
            order = Order(Arrangement.SORTED, site, table.column, None, IN_RUNS)
            return table._replace(order=order)
    # In `buffer[subject, window] = ...` the row stays the same, so the windows are not the rows.
    elif loops:
        at = row.value if isinstance(row, Const) and is_counter(row) else None
        steps, key_now = steps_of_loops(loops, value, buffer, site, at), key_of(row)
        if varies(row, loops[-1].loop) or held_before(loops[-1], site, key_now) != key_now:
            return with_loop_steps(_without(table, _nested(table.marks, loops[-1].loop)), steps)
        return table.with_row_marks(_layers(buffer, row, loops))
    return table


def _layers(buffer: Rows, row: Value, loops: Sequence[Iteration]) -> Marks:
    shape = buffer.shape.items.values if isinstance(buffer.shape, Seq) else ()
    size = product_of(shape[2:])
    entities = (loop for loop, _ in loops if entity_of(loop) and varies(row, loop))
    if not (size and (loop := next(entities, None))):
        return ()
    step = _step(loop, StepKind.GROUP, loop.site.assuming(IS_NO_CLASS), entity_of(loop))
    return (Layers(step, size),)


def product_of(lengths: Sequence[Value]) -> int | None:
    known = [length for length in map(integer, lengths) if length and length > 0]
    return prod(known) if known and len(known) == len(lengths) else None


def with_loop_steps(table: Table, steps: Marks) -> Table:
    return table.unmarked(steps).with_row_marks(steps) if steps else table


def _is_assigned_to_operand(site: Site) -> bool:
    parent = site.parent
    while parent and isinstance(parent.node, cst.IfExp):
        parent = parent.parent
    if not (parent and isinstance(parent.node, cst.Assign)):
        return False
    target = re.escape(site.at(parent.node.targets[0].target).code)
    return bool(re.search(rf"(^|[(\[])\s*{target}\s*[,+.]", site.code))
