"""Python's built-in functions, and helpers from the standard library and its like."""

from __future__ import annotations

from itertools import islice, product
from math import prod

from cvlint.libraries.arithmetic import LARGEST_NUMBER
from cvlint.libraries.call import Call, function, handle_method
from cvlint.libraries.dicts import DefaultDict, update
from cvlint.libraries.grids import grid_size, length_of
from cvlint.libraries.indexing import some_rows
from cvlint.libraries.iteration import iterate
from cvlint.libraries.offsets import Offset, parts
from cvlint.libraries.sequences import copy_list
from cvlint.libraries.summaries import size_of
from cvlint.trace.marks import MAYBE, Statistic, Varied, without
from cvlint.trace.models import Model
from cvlint.trace.rowsets import Subset
from cvlint.trace.table import Form
from cvlint.trace.tagging import tagged
from cvlint.trace.values import (
    NONE,
    Const,
    Dict,
    Handle,
    Items,
    Method,
    Object,
    Rows,
    Seq,
    Text,
    Unknown,
    Value,
    constant,
    integer,
    key_of,
    marks_of,
    resolved,
    tuple_of,
)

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
        return Range(Items((Const(first), Const(first + stride)), False, len(numbers)), numbers)
    base, amount = parts(key_of(start))
    if stride is None:
        return Seq(Items((start, Unknown()), complete=False))
    second = Const(amount + stride) if base is None else Offset(base, amount + stride, ())
    return Seq(Items((start, second), complete=False))


class Range(Seq):
    def __init__(self, items: Items, numbers: range) -> None:
        super().__init__(items)
        self.numbers = numbers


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
    if isinstance(value, Range):
        return Range(value.items, value.numbers)
    return copy_list(call, value) if isinstance(value, Seq) else Seq(iterate(value))


@function("six", "iteritems itervalues")
@function("future", "iteritems itervalues")
def iterate_dict(call: Call) -> Value:
    return call.state.invoke(
        Method(call.first(), call.short_name.removeprefix("iter")), call.site, []
    )


@function("builtins", "next")
def next_item(call: Call) -> Value:
    items = iterate(call.first())
    return items.values[0] if items.values else Unknown()


@function("builtins", "enumerate")
def numbered(call: Call) -> Value:
    items = iterate(call.first())
    start = integer(call.get(1, "start")) or 0
    pairs = tuple(tuple_of(Const(start + n), item) for n, item in enumerate(items.values))
    return Seq(items._replace(values=pairs))


@function("builtins", "zip")
def zipped(call: Call) -> Value:
    every = [iterate(value) for value in call.args]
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
    return Seq(Items(rows, complete, min(lengths) if len(lengths) == len(every) else None, split))


@function("itertools", "product")
def cross_product(call: Call) -> Value:
    every = [iterate(value) for value in call.args]
    lengths = [items.length for items in every if items.length is not None]
    count = prod(lengths) if len(lengths) == len(every) and not call.is_open else None
    rows = tuple(tuple_of(*row) for row in islice(product(*(i.values for i in every)), 2))
    return Seq(Items(rows, False, count)) if rows and not call.is_open else Unknown(call.marks)


@function("sklearn", "ParameterGrid ParameterSampler")
def parameter_grid(call: Call) -> Value:
    count = grid_size(call.first()) if call.short_name == "ParameterGrid" else None
    return Seq(Items((Unknown(), Unknown()), False, count))


@function("builtins", "map filter")
def mapped(call: Call) -> Value:
    if len(call.args) != 2:
        return Unknown(call.marks)
    items = iterate(call.args[1])
    if call.short_name == "filter":
        return Seq(Items(tuple(tagged(item, (MAYBE,)) for item in items.values), complete=False))
    values = [call.state.invoke(call.args[0], call.site, [item]) for item in items.values[:32]]
    return Seq(
        items._replace(values=tuple(values), complete=items.complete and len(items.values) <= 32)
    )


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


@function("collections", "defaultdict")
def default_dict(call: Call) -> Value:
    holds_lists = getattr(call.first(), "name", "") == "builtins.list"
    return (DefaultDict if holds_lists else Dict)({}, complete=False)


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
    return value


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
    return Unknown(tuple(mark for mark in call.marks if isinstance(mark, Varied)))


@function("copy", "copy deepcopy")
def copy(call: Call) -> Value:
    value = call.first()
    if isinstance(value, Model):
        return value.copy()
    if isinstance(value, Rows):
        return Rows(value.table)
    if isinstance(value, Dict):
        return type(value)(dict(value.entries), value.complete)
    return Seq(value.items, value.is_tuple) if isinstance(value, Seq) else value


@function("collections", "namedtuple")
def named_tuple(call: Call) -> Value:
    names = call.get(1, "field_names") or Unknown()
    if isinstance(spelled := constant(names), str):
        names = Seq(Items.of(map(Const, spelled.replace(",", " ").split())))
    return Handle("named tuple", call.site, names=names)


@handle_method("named tuple", "__call__")
def make_named_tuple(call: Call) -> Value:
    assert isinstance(call.receiver, Handle)
    names = map(key_of, iterate(call.receiver.fields["names"]).values)
    record = Object()
    record.fields.update(zip(names, call.args, strict=False), **call.keywords)
    return record


@function("functools", "partial")
def partial(call: Call) -> Value:
    keywords = Dict({**call.keywords}, not call.is_open)
    return Handle("partial", call.site, args=Seq(Items.of(call.args)), keywords=keywords)


@handle_method("partial", "__call__")
def call_partial(call: Call) -> Value:
    assert isinstance(call.receiver, Handle)
    args, keywords = call.receiver.fields.values()
    assert isinstance(args, Seq) and isinstance(keywords, Dict)
    target, *bound = args.items.values or [Unknown()]
    named = {str(name): value for name, value in keywords.entries.items()} | call.keywords
    is_open = call.is_open or not keywords.complete
    return call.state.invoke(target, call.site, [*bound, *call.args], named, is_open)


@function("joblib", "Parallel")
def parallel(call: Call) -> Value:
    return Handle("parallel", call.site)


@function("joblib", "delayed")
@function("typing", "cast")
@function("torch", "compile DataParallel")
@handle_method("parallel", "__call__")
def pass_through(call: Call) -> Value:
    return resolved(call.args[-1]) if call.args else Unknown()
