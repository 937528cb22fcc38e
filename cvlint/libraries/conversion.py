"""Reads any value as rows, once the way in which it is used shows that it is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise

from cvlint.evidence.view import Assign, Name, UnknownColumns, View
from cvlint.libraries.offsets import distance
from cvlint.source.site import Site
from cvlint.trace.marks import (
    MAYBE,
    Best,
    Doubt,
    Marks,
    Measured,
    Statistic,
    Step,
    StepKind,
    merge,
    merge_all,
    only,
    without,
)
from cvlint.trace.rowsets import Origin, Range, RowSet, Subset, Union, one_side
from cvlint.trace.table import (
    UNNAMED,
    Arrangement,
    Classes,
    Column,
    Form,
    Order,
    Table,
    computed,
    unknown_table,
    vector,
)
from cvlint.trace.values import (
    Const,
    Dict,
    Object,
    OneOf,
    Rows,
    Seq,
    Unknown,
    Value,
    contents,
    marks_of,
    resolved,
)


def known_tables(value: Value) -> list[Table]:
    """The rows that a value is already known to hold, or to be made from."""
    tables: list[Table] = []
    for item in contents(value):
        if isinstance(item, Rows):
            tables.append(item.table)
        elif isinstance(item, Unknown):
            tables.extend(item.sources)
    return tables


def holds_scores(value: Value) -> bool:
    if isinstance(value, Rows) and not value.table.rows.root.is_made_up:
        return False
    marks = marks_of(value)
    return bool(marks and only(marks, Measured, Best))


def reveal(value: Unknown, site: Site, form: Form = Form.UNKNOWN) -> Rows:
    marks = without(value.marks, Statistic, Doubt)
    if value.sources:
        table = _through_unknown_code(value.sources, site).marked(marks)._replace(form=form)
    else:
        table = unknown_table(Origin(site), marks, form)
    value.revealed = rows = Rows(table)
    # It has been these rows all along, so no branch may claim it as its own.
    rows.born = -1
    return rows


def _through_unknown_code(sources: Sequence[Table], site: Site) -> Table:
    real = [table for table in sources if not table.is_synthetic] or sources
    members = tuple({table.rows.key: table.rows for table in real}.values())
    marks = real[0].marks
    side = one_side(members)
    if len(members) > 1 and not side:
        # Any one result may come from any one argument.
        marks = tuple(mark for mark in marks if all(mark in table.marks for table in real))
    rows = Subset(members[0] if len(members) == 1 else side or Union(members), opaque=True)
    marks = merge(marks, (Step(StepKind.OPAQUE, "", site),))
    is_item = all(table.is_item for table in real)
    return Table(rows, {}, Column(object(), marks, certain=False), order=None, is_item=is_item)


def as_table(value: Value | None, site: Site) -> Table | None:
    if value is None:
        return None
    value = resolved(value)
    if isinstance(value, Rows):
        return value.table
    if isinstance(value, Unknown):
        return reveal(value, site).table
    if isinstance(value, Seq):
        if value.as_rows is None or value.as_rows[0] is not value.items:
            value.as_rows = value.items, _from_sequence(value, site)._replace(is_item=False)
        return value.as_rows[1]
    if isinstance(value, Dict):
        return from_columns(value.entries, site)
    if isinstance(value, Object):
        return _from_data_set(value, site)
    if isinstance(value, OneOf):
        return reveal(Unknown(marks_of(value), tuple(known_tables(value))), site).table
    return None


def some_table(value: Value | None, site: Site) -> Table:
    return as_table(value, site) or unknown_table(Origin(site))


def _from_data_set(value: Object, site: Site) -> Table:
    """A home-made data set holds its features first, perhaps with the indices to use."""
    tables = [table for field in value.fields.values() for table in known_tables(field)]
    if not tables:
        return some_table(value.fields.setdefault("", Unknown()), site)
    same_rows = are_aligned(tables)
    if same_rows or len(tables) == 1 or not any(table.picks_rows for table in tables):
        inputs = [t for t in tables[1:] if same_rows and not t.single]
        return tables[0].marked(merge_all(only(table.marks, Step) for table in inputs))
    return _through_unknown_code(tables, site)


def from_columns(entries: dict[Hashable, Value], site: Site) -> Table:
    flat = {key: value for key, value in entries.items() if not isinstance(value, Dict | Object)}
    tables = {key: as_table(value, site) for key, value in flat.items()}
    given = [table for table in tables.values() if table]
    real = next((table for table in given if not table.is_synthetic), None)
    if real is None:
        size = next((table.rows.size for table in given if table.rows.size), None)
        real = unknown_table(Origin(site, size=size, synthetic=True))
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


def _from_sequence(value: Seq, site: Site) -> Table:
    items = [resolved(item) for item in value.items.values]
    if items and value.items.complete and all(isinstance(item, Const) for item in items):
        runs = [constant_rows(item, 1, site) for item in items[:2000]]
        return stack(runs, site)._replace(form=Form.LIST)
    tables = known_tables(value)
    if not tables:
        rows = Origin(site, size=value.items.length, synthetic=bool(items))
        return unknown_table(rows, without(marks_of(value), Statistic), Form.LIST)
    if not any(isinstance(item, Rows) for item in items):
        return _through_unknown_code(tables, site)
    if len(tables) == 1 and MAYBE not in tables[0].marks:
        return tables[0]
    # Several inputs of one network, as against pieces that a loop has collected.
    if value.items.complete and are_aligned(tables):
        return side_by_side(tables)
    return gather(tables, site)


def are_aligned(tables: list[Table]) -> bool:
    rows = [table.rows for table in tables]
    return len({each.key for each in rows}) == 1 or one_side(rows) is not None


def gather(tables: list[Table], site: Site) -> Table:
    """Rows that a loop collected one by one, or window by window."""
    first = tables[0]
    parent = first.rows.parent
    if parent is None or any(table.rows.parent is not parent for table in tables):
        if all(table.rows.key == first.rows.key for table in tables):
            return first._replace(rows=Subset(first.rows), view=None)
        return stack(tables, site)
    gathered = first._replace(rows=Subset(parent), view=None)
    gathered = gathered.marked(merge_all(table.marks for table in tables[1:]))
    if len(tables) > 1 and _slides(first.rows, tables[1].rows):
        assert isinstance(first.rows, Range)
        step = Step(StepKind.WINDOW, "a sliding window", first.rows.site, parent)
        return gathered._replace(order=first.rows.order).with_row_marks((step,))
    return gathered


def _slides(first: RowSet, second: RowSet) -> bool:
    if not (isinstance(first, Range) and isinstance(second, Range)):
        return False
    stride, width = distance(first.start, second.start), distance(first.start, first.stop)
    if not stride or first.stop is None:
        return False
    return stride == 1 if width is None else 0 < stride < width


def constant_rows(value: Value, size: int | None, site: Site) -> Table:
    samples = (value.value,) if isinstance(value, Const) and not value.is_sample else ()
    column = Column(object(), without(marks_of(value), Statistic), samples=samples)
    return vector(Origin(site, size=size, synthetic=True), column)


def stack(tables: list[Table], site: Site) -> Table:
    """One table below another."""
    first = tables[0]
    if len(tables) == 1:
        return first
    rows: RowSet = Union(tuple(table.rows for table in tables))
    if all(table.is_synthetic for table in tables):
        rows = Origin(site, size=rows.size, synthetic=True)
    if all(table.single for table in tables):
        named = {first.name or UNNAMED: [table.column for table in tables]}
    else:
        names = {name: None for table in tables for name in table.columns}
        named = {name: [table.get(name) for table in tables] for name in names}
    columns = {name: _stack_column(parts, tables, site) for name, parts in named.items()}
    rests = [table.rest for table in tables if table.rest]
    stacked = first._replace(
        rows=rows,
        is_item=False,
        columns=columns,
        rest=rests[0].marked(merge_all(rest.marks for rest in rests)) if rests else None,
        absent=frozenset.intersection(*(table.absent for table in tables)),
        order=None,
        view=None,
        row_marks=without(merge_all(table.row_marks for table in tables), Doubt),
    )
    for name, parts in named.items():
        if _in_blocks(parts):
            cause = "put together one value after another"
            order = Order(Arrangement.SORTED, site, columns[name], name or None, cause)
            return stacked._replace(order=order)
    return stacked


def _in_blocks(parts: list[Column]) -> bool:
    if not all(len(part.samples) == 1 for part in parts):
        return False
    values = [part.samples[0] for part in parts]
    changes = sum(a != b for a, b in pairwise(values))
    return changes > 0 and changes == len(set(values)) - 1


def _stack_column(parts: list[Column], tables: list[Table], site: Site) -> Column:
    first = parts[0]
    marks: Marks = merge_all(part.marks for part in parts)
    column = Column(first.identity, marks, first.inputs, all(part.certain for part in parts))
    if all(len(p.samples) == 1 and t.rows.size for p, t in zip(parts, tables, strict=True)):
        counts: Counter[object] = Counter()
        for part, table in zip(parts, tables, strict=True):
            counts[part.samples[0]] += table.rows.size or 0
        if len(counts) == 1:
            return column._replace(samples=first.samples)
        ranked = tuple(sorted(counts.values(), reverse=True))
        return column._replace(classes=Classes(ranked, site, "as built here"), distinct=len(counts))
    return column._replace(one_hot=first.one_hot, continuous=first.continuous)


def side_by_side(tables: list[Table]) -> Table:
    """The columns of several tables over the same rows."""
    first = next((table for table in tables if not table.is_synthetic), tables[0])
    # Copies of some columns are no copies of the rows that they and others make up.
    related = [t for t in tables if t.is_synthetic or t.row_marks or t.rows.root is first.rows.root]
    columns: dict[Name, Column] = {}
    for table in tables:
        for name, column in table.columns.items():
            columns[name if name != UNNAMED else f"?{len(columns)}"] = column
    rests = [table.rest for table in tables if table.rest]
    rest = rests[0].marked(merge_all(rest.marks for rest in rests)) if rests else None
    return first._replace(
        columns=columns,
        rest=rest if all(each.certain for each in rests) else rest and rest._replace(certain=False),
        absent=next((table.absent for table in tables if table.rest), frozenset()),
        single=False,
        view=_widened(
            next((t for t in tables if t.view and t.rows.key == first.rows.key), first), columns
        ),
        row_marks=merge_all(table.row_marks for table in related)
        if len(related) == len(tables)
        else (),
    )


def _widened(table: Table, columns: dict[Name, Column]) -> View | None:
    """One table's own columns can still be read from its file."""
    for name, column in columns.items():
        if table.columns.get(name) is not column:
            table = table.then(Assign(name, None))
    return table.then(UnknownColumns()).view


def as_column(value: Value, site: Site) -> Column:
    """What a frame's column holds once a value is assigned to it."""
    value = resolved(value)
    if isinstance(value, Const):
        return constant_rows(value, None, site).column
    if isinstance(value, Unknown) and not value.sources:
        return computed([], without(value.marks, Statistic))
    table = as_table(value, site)
    return table.column._replace(certain=True) if table else computed([])
