"""Lists, tuples, dicts and strings."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from cvlint.libraries.arithmetic import LONGEST_TEXT, concatenated, excluding
from cvlint.libraries.call import Call, listing, words
from cvlint.libraries.columns import Names, NamesAt
from cvlint.libraries.iteration import iterate
from cvlint.libraries.results import Ranked, rank
from cvlint.libraries.state import State
from cvlint.trace.heap import MISSING
from cvlint.trace.join import join_all
from cvlint.trace.marks import MAYBE, Best, Measured, Statistic, Winner, merge, only, without
from cvlint.trace.table import Table
from cvlint.trace.tagging import tagged
from cvlint.trace.values import (
    NONE,
    Const,
    Dict,
    Items,
    Rows,
    Seq,
    Slice,
    Text,
    Unknown,
    Value,
    constant,
    key_of,
    marks_of,
    resolved,
    tuple_of,
)

LIST_METHODS: dict[str, Callable[[Call, Seq], Value]] = {}
DICT_METHODS: dict[str, Callable[[Call, Dict], Value]] = {}
PURE_TEXT_METHODS = words("lower upper strip lstrip rstrip title startswith endswith capitalize")
# An unknown index may pick any item. Joining more than a few tells nothing new.
MOST_JOINED = 8


class DefaultDict(Dict):
    """A `defaultdict`, whose missing values are lists."""


def _any_of(values: tuple[Value, ...] | list[Value], key: Value) -> Value:
    if len(values) > MOST_JOINED:
        half = MOST_JOINED // 2
        values = [*values[:half], *values[-half:]]
    item = join_all(values)
    if isinstance(item, Const) and len(values) == 1 and not isinstance(item.value, str):
        item = Unknown(item.marks)
    return tagged(item, only(without(marks_of(key), Best), Winner, Statistic))


def read_sequence(seq: Seq, key: Value) -> Value:
    items = seq.items
    if isinstance(seq, Names) and items.length is None and not only(marks_of(key), Statistic):
        return NamesAt(key) if isinstance(key, Slice | Const | Seq) else Unknown(marks_of(key))
    if isinstance(key, Slice):
        bounds = (key.start, key.stop, key.step)
        is_known = all(
            isinstance(b, Const) and isinstance(b.value, int | None) and b.is_sure for b in bounds
        )
        if items.complete and items.length is not None and is_known and constant(key.step) != 0:
            return Seq(Items.of(items.values[slice(*map(constant, bounds))]), seq.is_tuple)
        doubt = (MAYBE, *only(marks_of(key), Winner))
        values = (tagged(v, doubt) if isinstance(v, Const) else v for v in items.values)
        return Seq(Items(tuple(values), complete=False))
    index = constant(key)
    if isinstance(index, int) and -len(items.values) <= index < len(items.values):
        is_exact = items.complete and items.length is not None
        if not only(key.marks, Winner) and (
            is_exact or items.split or index in (0, -1) or key.marks
        ):
            return items.values[index]
    if isinstance(key, Rows | Seq) or only(marks_of(key), Statistic):
        return Unknown(merge(marks_of(seq), marks_of(key)))
    return _any_of(items.values, key)


def write_sequence(state: State, seq: Seq, key: Value, value: Value) -> None:
    values, index = list(seq.items.values), constant(key)
    if isinstance(index, int) and seq.items.complete and -len(values) <= index < len(values):
        values[index] = value
        state.heap.set(seq, "items", seq.items._replace(values=tuple(values)))
    else:
        extend(state, seq, Items((value,), complete=False))


def _of_row(value: Value, rows: Table) -> Value:
    """What is collected for each row belongs to that row, however it was made."""
    is_made_up = isinstance(value, Rows) and value.table.is_synthetic
    if (is_made_up or (isinstance(value, Unknown) and not value.sources)) and not marks_of(value):
        return Unknown((), (rows,))
    return value


def extend(state: State, seq: Seq, added: Items) -> None:
    loop = state.passes[-1].loop if state.passes else None
    if loop and loop.rows and loop.born > seq.born:
        added = added._replace(values=tuple(_of_row(value, loop.rows) for value in added.values))
    if state.control:
        values = (v if isinstance(v, Rows) else tagged(v, state.control) for v in added.values)
        added = added._replace(values=tuple(values))
    items = concatenated(seq.items, added)
    if any(not p.loop.unrolled and p.loop.born > seq.born for p in state.passes):
        items = Items(items.values, complete=False)
    state.heap.set(seq, "items", items)


@listing(LIST_METHODS, "", "append add insert")
def append(call: Call, seq: Seq) -> Value:
    extend(call.state, seq, Items.of(call.args[-1:]))
    if call.name == "insert" and constant(call.first()) == 0 and len(call.args) == 2:
        *others, last = seq.items.values
        call.state.heap.set(seq, "items", seq.items._replace(values=(last, *others)))
    return NONE


@listing(LIST_METHODS, "", "extend update")
def extend_list(call: Call, seq: Seq) -> Value:
    added = call.first()
    extend(call.state, seq, Items((added,), False) if isinstance(added, Rows) else iterate(added))
    return NONE


@listing(LIST_METHODS, "", "remove discard")
def remove(call: Call, seq: Seq) -> Value:
    call.state.heap.set(
        seq, "items", excluding(seq.items, tagged(call.first(), call.state.control))
    )
    return NONE


@listing(LIST_METHODS, "", "drop difference")
def difference(call: Call, seq: Seq) -> Value:
    return Seq(excluding(seq.items, call.first()))


@listing(LIST_METHODS, "", "pop")
def pop_item(call: Call, seq: Seq) -> Value:
    item = read_sequence(seq, call.get(0) or Const(-1))
    kept = tuple(value for value in seq.items.values if value is not item)
    is_exact = seq.items.length == len(kept) + 1
    call.state.heap.set(
        seq, "items", Items.of(kept) if is_exact else Items((Unknown(marks_of(seq)),), False)
    )
    return item


@listing(LIST_METHODS, "", "clear")
def clear(call: Call, seq: Seq) -> Value:
    call.state.heap.set(seq, "items", Items.of([]))
    return NONE


@listing(LIST_METHODS, "", "copy tolist to_list to_numpy astype")
def copy_list(call: Call, seq: Seq) -> Value:
    twin = Names.__new__(type(seq))
    Seq.__init__(twin, seq.items, seq.is_tuple)
    return twin


@listing(LIST_METHODS, "", "sort reverse")
def sort_in_place(call: Call, seq: Seq) -> Value:
    values = seq.items.values
    if only(marks_of(seq), Measured) and isinstance(ranked := rank(call), Ranked):
        values = (ranked.top, *values, ranked.top)
    call.state.heap.set(seq, "items", Items(values, complete=False, length=seq.items.length))
    return NONE


def read_dict(state: State, mapping: Dict, key: Value) -> Value:
    name = key_of(key)
    if name in mapping.entries and not only(key.marks, Winner):
        return mapping.entries[name]
    if isinstance(mapping, DefaultDict) and not only(key.marks, Winner):
        write_dict(state, mapping, key, Seq(Items.of([])))
        return mapping.entries[name]
    if isinstance(key, Const) and not key.marks:
        others = [value for own, value in mapping.entries.items() if isinstance(own, Value)]
        return _any_of(others, key)
    return _any_of(list(mapping.entries.values()), key)


def write_dict(state: State, mapping: Dict, key: Value, value: Value) -> None:
    state.heap.store(mapping, mapping.entries, key_of(key), value)
    if mapping.complete and not (isinstance(key, Const) and not key.is_sample):
        state.heap.set(mapping, "complete", False)


def as_key(key: Hashable) -> Value:
    if isinstance(key, tuple):
        return tuple_of(*map(as_key, key))
    return key if isinstance(key, Value) else Const(key)


@listing(DICT_METHODS, "", "keys values items")
def dict_view(call: Call, mapping: Dict) -> Value:
    pairs = [(as_key(key), value) for key, value in mapping.entries.items()]
    pick = {"keys": lambda pair: pair[0], "values": lambda pair: pair[1]}
    values = tuple(map(pick.get(call.name, lambda pair: tuple_of(*pair)), pairs))
    return Seq(Items.of(values) if mapping.complete else Items(values or (Unknown(),), False))


@listing(DICT_METHODS, "", "get pop __getitem__")
def get(call: Call, mapping: Dict) -> Value:
    key = call.first()
    if isinstance(key, Const) and key.value not in mapping.entries and not key.is_sample:
        return (call.get(1) or NONE) if mapping.complete else Unknown()
    value = read_dict(call.state, mapping, key)
    if call.name == "pop":
        call.state.heap.store(mapping, mapping.entries, key_of(key), MISSING)
    return value


@listing(DICT_METHODS, "", "setdefault")
def setdefault(call: Call, mapping: Dict) -> Value:
    if key_of(call.first()) not in mapping.entries:
        write_dict(call.state, mapping, call.first(), call.get(1) or NONE)
    return mapping.entries[key_of(call.first())]


@listing(DICT_METHODS, "", "update")
def update(call: Call, mapping: Dict) -> Value:
    for source in (*map(resolved, call.args), Dict({**call.keywords}, not call.is_open)):
        if isinstance(source, Dict):
            for key, value in list(source.entries.items()):
                write_dict(call.state, mapping, as_key(key), value)
        elif isinstance(source, Seq):
            for pair in source.items.values:
                is_pair = isinstance(pair, Seq) and len(pair.items.values) == 2
                key, value = (
                    pair.items.values if isinstance(pair, Seq) and is_pair else (Unknown(), pair)
                )
                write_dict(call.state, mapping, key, value)
        else:
            write_dict(call.state, mapping, Unknown(), Unknown(marks_of(source)))
        if not (
            source.complete
            if isinstance(source, Dict)
            else isinstance(source, Seq) and source.items.complete
        ):
            call.state.heap.set(mapping, "complete", False)
    return NONE


@listing(DICT_METHODS, "", "copy")
def copy_dict(call: Call, mapping: Dict) -> Value:
    return type(mapping)(dict(mapping.entries), mapping.complete)


def text_method(call: Call, text: str) -> Value:
    arguments = [constant(value, ...) for value in call.args]
    is_plain = ... not in arguments and not call.keywords and not call.is_open
    if call.name == "format" and is_plain and text.count("{") == text.count("{}") == len(arguments):
        pieces = text.split("{}")
        result = "".join(
            f"{piece}{value}" for piece, value in zip(pieces, [*arguments, ""], strict=True)
        )
        return Const(result[:LONGEST_TEXT], call.marks)
    if is_plain and all(isinstance(argument, str) for argument in arguments):
        if call.name in PURE_TEXT_METHODS and len(arguments) == call.name.endswith("with"):
            return Const(getattr(text, call.name)(*arguments), call.marks)
        if call.name == "replace" and len(arguments) == 2:
            return Const(text.replace(*arguments)[:LONGEST_TEXT], call.marks)
        if call.name == "split" and len(arguments) <= 1 and "" not in arguments:
            return Seq(Items.of(Const(part, call.marks) for part in text.split(*arguments)))
    return Text(text, call.marks) if call.name in ("format", "join") else Unknown(call.marks)
