"""Python's built-in functions."""

from __future__ import annotations

from cvlint.domain.marking import with_marks
from cvlint.domain.models import Model
from cvlint.domain.rowsets import Subset
from cvlint.domain.table import Direction, Form
from cvlint.domain.taint import MAYBE, Statistic, Varied, merge_all, without
from cvlint.domain.values import (
    NONE,
    Const,
    Description,
    Dict,
    Items,
    Object,
    RangeSeq,
    Rows,
    Seq,
    Text,
    Unknown,
    Value,
    constant,
    integer,
    key_of,
    length_of,
    marks_of,
    resolved,
    tuple_of,
)
from cvlint.interpreter.objects.dicts import update
from cvlint.interpreter.objects.iteration import iterate
from cvlint.interpreter.objects.operators import LARGEST_NUMBER
from cvlint.interpreter.objects.sequences import copy_list
from cvlint.libraries.call import Call, function
from cvlint.libraries.pandas.summaries import size_of
from cvlint.libraries.tables.collecting import is_data
from cvlint.libraries.tables.columns import Names
from cvlint.libraries.tables.indexing import some_rows
from cvlint.libraries.tables.numbers import converted_number
from cvlint.libraries.tables.offsets import Offset, parts
from cvlint.libraries.tables.walks import loop_steps

# Longer ranges are sweeps or epochs, for which two sample iterations are enough.
LONGEST_UNROLLED_RANGE = 8


@function("builtins", "len")
def length(call: Call) -> Value:
    value = call.first()
    if isinstance(value, Rows):
        return size_of(call.state, value.table)
    known = length_of(value)
    if known is not None:
        return Const(known)
    if isinstance(value, Names) and value.table:
        return call.state.memo.setdefault(("len", value), Description("width", value.table))
    return call.state.memo.setdefault(("len", value), Unknown())


@function("builtins", "range")
@function("tqdm", "trange")
def make_range(call: Call) -> Value:
    if not 1 <= len(call.args) <= 3:
        return Unknown()
    given = [Const(0), *call.args] if len(call.args) == 1 else call.args
    start, stop, step = [*given, Const(1)][:3]
    first, last, stride = integer(start), integer(stop), integer(step)
    if first is not None and last is not None and stride:
        numbers = range(first, last, stride)
        if len(numbers) <= LONGEST_UNROLLED_RANGE:
            return Seq(Items.of(map(Const, numbers)))
        return RangeSeq(Items((Const(first), Const(first + stride)), False, len(numbers)), numbers)
    base, amount = parts(key_of(start))
    if stride is None:
        return Seq(Items((start, Unknown()), complete=False))
    second = Const(amount + stride) if base is None else Offset(base, amount + stride, ())
    return Seq(Items((start, second), complete=False))


@function("builtins", "list tuple set frozenset iter reversed sorted")
@function("tqdm", "tqdm tqdm_notebook")
def collect(call: Call) -> Value:
    if not call.values:
        return Seq(Items.of([]))
    value = call.first()
    if isinstance(value, Rows) and value.table.form is Form.FRAME and not value.table.single:
        return call.state.attribute(value, "columns", call.site)
    if isinstance(value, Rows):
        if call.short_name == "list" and value.table.form is Form.FRAME:
            return Rows(value.table._replace(form=Form.LIST))
        if call.short_name == "reversed":
            return Rows(value.table.reversed())
        return Unknown() if call.short_name in ("set", "sorted") else value
    if not isinstance(value, Seq | Dict):
        return value
    if call.short_name in ("reversed", "sorted"):
        items = iterate(value)
        return Seq(
            items._replace(
                values=items.values[::-1] if call.short_name == "reversed" else items.values
            )
        )
    if isinstance(value, RangeSeq):
        return RangeSeq(value.items, value.numbers)
    return copy_list(call, value) if isinstance(value, Seq) else Seq(iterate(value))


@function("builtins", "next")
def next_item(call: Call) -> Value:
    items = iterate(call.first())
    if not items.values:
        return Unknown()
    return items.values[0] if items.complete or items.split else _another(items.values[0])


def _another(item: Value) -> Value:
    """A stream's sample stands for all its items, but each `next` takes different rows."""
    item = resolved(item)
    if isinstance(item, Seq) and item.is_tuple:
        return tuple_of(*map(_another, item.items.values))
    if isinstance(item, Rows) and not item.table.picks_rows and not item.table.rows.part:
        return Rows(item.table._replace(rows=Subset(item.table.rows)))
    return item


@function("builtins", "enumerate")
def numbered(call: Call) -> Value:
    items = iterate(call.first())
    start = integer(call.get(1, "start")) or 0
    pairs = tuple(tuple_of(Const(start + n), item) for n, item in enumerate(items.values))
    return _walking(call, items._replace(values=pairs))


def _walking(call: Call, items: Items) -> Seq:
    """An iterator that keeps the loop steps of the lists that it iterates over."""
    result = Seq(items)
    result.marks = merge_all(loop_steps(value) for value in call.args if isinstance(value, Seq))
    return result


@function("builtins", "zip")
def zipped(call: Call) -> Value:
    if call.is_open and len(call.args) == 1 and (columns := _unzipped(call.first())):
        return columns
    every = [iterate(value) for value in call.args]
    if call.is_open and len(every) == 1 and every[0].length:
        # `zip(*records)` gives a sequence for each field.
        fields = (Seq(Items((field,), complete=False)) for field in every[0].values)
        return Seq(Items.of(fields))
    if call.is_open or not every or not all(items.values for items in every):
        return Unknown(call.marks)
    complete = all(items.complete and items.length is not None for items in every)
    count = (min if complete else max)(len(items.values) for items in every)
    rows = tuple(
        tuple_of(*(items.values[min(n, len(items.values) - 1)] for items in every))
        for n in range(count)
    )
    lengths = [items.length for items in every if items.length is not None]
    split = next((items.split for items in every if items.split), None)
    length = min(lengths) if len(lengths) == len(every) else None
    return _walking(call, Items(rows, complete, length, split))


def _unzipped(record: Value) -> Value | None:
    """The result of `zip(*records)`, given one of the records, in whatever order they are."""
    if not (isinstance(record, Seq) and record.items.complete and is_data(record)):
        return None
    pick = object()

    def column(field: Value) -> Value:
        if not isinstance(field, Rows):
            return field if type(field) is Unknown else Unknown(marks_of(field))
        table = some_rows(field.table, Subset(field.table.rows, pick))
        return Rows(table._replace(is_item=False, form=Form.LIST, direction=Direction.UNKNOWN))

    return tuple_of(*map(column, record.items.values))


@function("builtins", "map filter")
def mapped(call: Call) -> Value:
    if len(call.args) != 2:
        return Unknown(call.marks)
    items = iterate(call.args[1])
    if call.short_name == "filter":
        return Seq(
            Items(tuple(with_marks(item, (MAYBE,)) for item in items.values), complete=False)
        )
    values = [call.state.invoke(call.args[0], call.site, [item]) for item in items.values[:32]]
    complete = items.complete and len(items.values) <= 32
    return _walking(call, items._replace(values=tuple(values), complete=complete))


@function("builtins", "dict")
@function("collections", "OrderedDict")
def make_dict(call: Call) -> Value:
    result = Dict({})
    update(call, result)
    return result


@function("builtins", "fromkeys")
def distinct(call: Call) -> Value:
    keys = call.first()
    if isinstance(keys, Rows):
        return Rows(some_rows(keys.table, Subset(keys.table.rows, most=True)))
    return Unknown(call.marks)


@function("builtins", "int float round abs bool")
@function("math", "floor ceil")
def number(call: Call) -> Value:
    value = call.first()
    if isinstance(value, Const):
        is_plain = isinstance(value.value, int | float) and abs(value.value) < LARGEST_NUMBER
        if is_plain and call.short_name in ("int", "float", "abs"):
            convert = {"int": int, "float": float, "abs": abs}[call.short_name]
            return Const(convert(value.value), value.marks)  # type: ignore[operator]
        return call.state.memo.setdefault((call.name, value.value), Unknown(value.marks))
    return converted_number(call, value)


@function("builtins", "str repr format")
def text(call: Call) -> Value:
    value = call.first()
    if isinstance(value, Const) and len(call.values) == 1 and call.short_name == "str":
        return Const(str(value.value), value.marks)
    return Text("", () if isinstance(value, Model) else marks_of(value))


@function("builtins", "getattr")
def get_attribute(call: Call) -> Value:
    name = constant(call.get(1))
    if isinstance(name, str):
        return call.state.attribute(call.first(), name, call.site)
    return Unknown(without(call.marks, Statistic))


@function("builtins", "vars")
@function("dataclasses", "asdict")
def fields_of(call: Call) -> Value:
    record = call.first()
    return Dict(dict(record.fields), complete=False) if isinstance(record, Object) else Unknown()


@function("builtins", "setattr")
def set_attribute(call: Call) -> Value:
    if len(call.args) == 3 and isinstance(name := constant(call.args[1]), str):
        call.state.set_attribute(call.first(), name, call.args[2], call.site)
    return NONE


@function("builtins", "isinstance hasattr callable type id issubclass")
def inspect(call: Call) -> Value:
    kind = getattr(call.get(1), "name", "") if call.short_name == "isinstance" else ""
    if kind == "builtins.dict" and type(call.first()) is Dict:
        return Const(True)
    return Unknown(tuple(mark for mark in call.marks if isinstance(mark, Varied)))
