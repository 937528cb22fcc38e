"""Converts any value to a table, once its use shows that it holds rows."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace

from cvlint.data.view import EXTRACT, Name, View
from cvlint.domain.heap import materialize, refine, retain
from cvlint.domain.overlap import one_side
from cvlint.domain.rowsets import Origin, Side, Subset, Union
from cvlint.domain.table import Column, Direction, Form, Table, computed, unknown_table
from cvlint.domain.taint import (
    MAYBE,
    Best,
    Doubt,
    Measured,
    Statistic,
    Step,
    StepKind,
    having,
    merge,
    merge_all,
    only,
    without,
)
from cvlint.domain.values import (
    Const,
    Description,
    DescriptionKeys,
    Dict,
    Object,
    OneOf,
    Rows,
    Seq,
    Unknown,
    UnknownArgument,
    Value,
    contents,
    first_loss,
    known_tables,
    marks_of,
    resolved,
)
from cvlint.libraries.tables.collecting import with_loop_steps
from cvlint.libraries.tables.stacking import (
    are_aligned,
    constant_rows,
    gather,
    in_class_order,
    side_by_side,
    stack,
)
from cvlint.libraries.tables.walks import loop_steps
from cvlint.patterns import Pattern
from cvlint.source.site import Site

PART_PARAMETER = Pattern(r"(?<![a-z])(?:train|test|val|valid|validation)(?![a-z])")


def is_synthetic(value: Value) -> bool:
    return isinstance(value, Rows) and value.table.is_synthetic


def holds_scores(value: Value) -> bool:
    if isinstance(value, Rows) and not value.table.rows.root.is_synthetic:
        return False
    marks = marks_of(value)
    return bool(marks and only(marks, Measured, Best))


def refine_to_rows(value: Unknown, site: Site, form: Form = Form.UNKNOWN) -> Rows:
    marks = without(value.marks, Statistic, Doubt)
    if view := _saved_view(value):
        origin = Origin(site, name=view.file.path, file=view.file)
        if value.parent:
            # The arrays of one archive may be the two sides of a split.
            origin.key = (origin.key, value.parent[1])
        rows = Rows(unknown_table(origin, marks, form)._replace(view=view))
        refine(value, rows)
        return rows
    if value.sources:
        table = _through_unknown_code(_principal(value), site).marked(marks)._replace(form=form)
    else:
        origin = Origin(site, name=_part_named(value))
        origin.item = _keys_to(value)
        table = unknown_table(origin, marks, form)
    if all(table.rows is not source.rows for source in value.sources):
        table.rows.loss = value.loss
    rows = Rows(table._replace(count_loss=value.loss))
    refine(value, rows)
    return rows


def _keys_to(value: Unknown) -> tuple[Hashable, ...]:
    keys: list[Hashable] = []
    while value.parent:
        value, key = value.parent
        keys += [key] if isinstance(key, str | int) else []
    return tuple(keys)


def _saved_view(value: Unknown) -> View | None:
    """The view of an extract, or of an array in an archive."""
    if value.find_file:
        return View(file) if (file := value.find_file()) else None
    parent, key = value.parent or (None, None)
    if not (parent and parent.find_file and isinstance(key, str) and (file := parent.find_file())):
        return None
    return View(replace(file, options=(("member", key),))) if file.reader != EXTRACT else None


def is_extract(value: Unknown) -> bool:
    return bool(value.find_file and (file := value.find_file()) and file.reader == EXTRACT)


def _part_named(value: Unknown) -> str:
    """Parameters named for training and for testing hold other rows, as two files do."""
    name = value.loss.name if isinstance(value, UnknownArgument) and value.loss else ""
    return name if PART_PARAMETER.search(name) else ""


def _principal(result: Unknown) -> Sequence[Table]:
    """The table whose rows an unknown call's result keeps, or all that it may come from."""
    real = [table for table in result.sources if not table.is_synthetic] or result.sources
    first, *others = real
    pair, position = result.parent or (None, None)
    if pair and pair.is_pair and len(real) == 2 and not are_aligned(list(real)):
        # As in `train, test = prepare(train, test)`.
        return [real[position == 1]] if position in (0, 1) else real
    # A lookup table or the labels only accompany the first. Another part of the data may not.
    is_accompanied = all(
        table.rows.root.key != first.rows.root.key
        and not any(step.seen for step in having(table.marks, Step))
        and (table.single or not result.parent)
        for table in others
    )
    return [first] if is_accompanied else real


def _through_unknown_code(sources: Sequence[Table], site: Site) -> Table:
    real = [table for table in sources if not table.is_synthetic] or sources
    members = tuple({table.rows.key: table.rows for table in real}.values())
    marks = real[0].marks
    side = one_side(members)
    if len(members) > 1 and not side:
        # The result may derive from any one argument, so keep only the marks common to all.
        marks = tuple(mark for mark in marks if all(mark in table.marks for table in real))
    rows = Subset(members[0] if len(members) == 1 else side or Union(members), opaque=True)
    marks = merge(marks, (Step(StepKind.OPAQUE, "", site),))
    is_item = all(table.is_item for table in real)
    direction = Direction.ASSUMED if real[0].direction.is_forward else Direction.UNKNOWN
    rest = Column(object(), marks, certain=False)
    return Table(rows, {}, rest, order=None, is_item=is_item, direction=direction)


def as_table(value: Value | None, site: Site) -> Table | None:
    if value is None:
        return None
    value = resolved(value)
    if isinstance(value, Rows):
        return value.table
    if isinstance(value, Unknown):
        return refine_to_rows(value, site).table
    if isinstance(value, Seq):
        if value.as_rows is None or value.as_rows[0] is not value.items:
            table = _collected_rows(value, site)._replace(is_item=False)
            retain(value, "as_rows", (value.items, table))
            return table
        return value.as_rows[1]
    if isinstance(value, Dict):
        return from_columns(value.entries, site)
    if isinstance(value, Object):
        return (value.serve and value.serve(site)) or _from_data_set(value, site)
    if isinstance(value, OneOf) and all(isinstance(each, Object) for each in value.options):
        # A branch picks the class of a data set. Its first path is one that the program can take.
        return as_table(value.options[0], site)
    if isinstance(value, OneOf):
        return refine_to_rows(Unknown(marks_of(value), tuple(known_tables(value))), site).table
    return None


def some_table(value: Value | None, site: Site) -> Table:
    return as_table(value, site) or unknown_table(Origin(site))


def as_inputs(value: Value | None, site: Site) -> Table:
    """What a model is given. A list or a dict of arrays is several inputs for each row."""
    items = contents(value) if value and (type(value) is Dict or isinstance(value, Seq)) else []
    tables = [item.table for item in items if isinstance(item, Rows) and not item.table.is_item]
    # A list that a loop filled may hold batches, unless each item has the very same rows.
    is_open = isinstance(value, Seq) and not value.items.complete
    are_batches = is_open and len({table.rows.key for table in tables}) > 1
    is_several = len(items) == len(tables) > 1 and not are_batches
    return side_by_side(tables) if is_several else some_table(value, site)


def _from_data_set(value: Object, site: Site) -> Table:
    """The rows of an object that indexes none in sight. Its first table holds the features."""
    fields = [resolved(field) for field in value.fields.values()]
    # An unknown call's result holds some of its sources' rows, and not surely all of them.
    made = (refine_to_rows(f, site) if isinstance(f, Unknown) and f.sources else f for f in fields)
    tables = [table for field in made for table in known_tables(field)]
    if not tables:
        return some_table(materialize(value.fields, "", Unknown()), site)
    # It serves the part that it cut out, though it may keep the whole.
    cuts = [t.rows for t in tables if isinstance(t.rows, Side) and not t.picks_rows]
    tables = [t for t in tables if all(cut.parent.key != t.rows.key for cut in cuts)]
    same_rows = are_aligned(tables)
    if same_rows or len(tables) == 1 or not any(table.picks_rows for table in tables):
        inputs = [t for t in tables[1:] if same_rows and not t.single]
        first = tables[0].marked(merge_all(only(table.marks, Step) for table in inputs))
        others = [t.rows for t in inputs if t.rows.key != first.rows.key]
        labels = tables[1] if same_rows and len(tables) == 2 else None
        return first._replace(
            rows=first.rows.joined_with(others), labels=labels and labels._replace(view=None)
        )
    return _through_unknown_code(tables, site)


def from_columns(entries: dict[Hashable, Value], site: Site) -> Table:
    flat = {key: value for key, value in entries.items() if not isinstance(value, Dict | Object)}
    tables = {key: as_table(value, site) for key, value in flat.items()}
    given = [table for table in tables.values() if table]
    real = next((table for table in given if not table.is_synthetic), None)
    if real is None:
        size = next((table.rows.size for table in given if table.rows.size), None)
        real = unknown_table(Origin(site, size=size, synthetic=True))
        real.rows.loss = first_loss(map(Rows, given))
        real = real._replace(
            order=next((t.order for t in given if t.order and t.order.column), real.order)
        )
    columns: dict[Name, Column] = {
        key if isinstance(key, str | int) else f"?{n}": table.column if table else Column(object())
        for n, (key, table) in enumerate(tables.items())
    }
    return real._replace(
        columns=columns, rest=None, absent=frozenset(), single=False, form=Form.FRAME, view=None
    )


def _collected_rows(value: Seq, site: Site) -> Table:
    """A list as rows, with what the loops that filled it did to them."""
    table, steps = _from_sequence(value, site), loop_steps(value)
    if steps:
        rows = Origin(site, size=table.rows.size) if table.is_synthetic else table.rows
        table = with_loop_steps(table, steps)._replace(rows=rows)
    return in_class_order(table, value.runs, site)


def _from_sequence(value: Seq, site: Site) -> Table:
    items = [resolved(item) for item in value.items.values]
    if items and value.items.complete and all(isinstance(item, Const) for item in items):
        runs = [constant_rows(item, 1, site) for item in items[:2000]]
        return stack(runs, site)._replace(form=Form.LIST)
    tables = known_tables(value)
    if not tables:
        rows = Origin(site, size=value.items.length, synthetic=bool(items))
        rows.loss = first_loss(items) or value.walked
        return unknown_table(rows, without(marks_of(value), Statistic), Form.LIST)
    if not any(isinstance(item, Rows) for item in items):
        return _through_unknown_code(tables, site)
    if len(tables) == 1 and MAYBE not in tables[0].marks:
        return tables[0]
    # Aligned tables are the inputs of one model. Others are pieces collected by a loop.
    if value.items.complete and are_aligned(tables):
        return side_by_side(tables)
    is_sliding = any(step.kind is StepKind.WINDOW for step in having(value.marks, Step))
    return gather(tables, site, is_sliding, value.items.complete)


def as_column(value: Value, site: Site) -> Column:
    """What a frame's column holds once a value is assigned to it."""
    value = resolved(value)
    if isinstance(value, Const):
        return constant_rows(value, None, site).column
    if isinstance(value, Unknown) and not value.sources:
        return computed([], without(value.marks, Statistic))
    table = as_table(value, site)
    return table.column._replace(certain=True) if table else computed([])


def is_plain(value: Unknown) -> bool:
    """Whether an unknown value is free of marks that make it a score or a statistic."""
    if isinstance(value, Description | DescriptionKeys):
        return False
    is_blank = not (value.marks or value.refined)
    return is_blank or not (holds_scores(value) or having(value.marks, Statistic))


def batches(features: Table, labels: Table | None) -> Rows:
    return Rows(features._replace(form=Form.BATCHES, labels=labels or features.labels))
