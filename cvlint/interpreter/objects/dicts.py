"""Reading and writing dicts."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator

from cvlint.domain.heap import MISSING
from cvlint.domain.marking import with_marks
from cvlint.domain.taint import Statistic, Winner, having, only
from cvlint.domain.values import (
    NONE,
    Const,
    Dict,
    Items,
    Rows,
    Seq,
    Unknown,
    Value,
    items_of,
    key_of,
    marks_of,
    resolved,
    tuple_of,
)
from cvlint.interpreter.objects.sequences import any_of
from cvlint.libraries.call import Call, registers
from cvlint.libraries.sklearn.grids import grid_of
from cvlint.libraries.state import State
from cvlint.libraries.tables.conversion import holds_scores, is_synthetic

DICT_METHODS: dict[str, Callable[[Call, Dict], Value]] = {}


class DefaultDict(Dict):
    """A `defaultdict`, whose missing values are lists."""


def read_dict(state: State, mapping: Dict, key: Value) -> Value:
    name = key_of(key)
    if name in mapping.entries and not only(key.marks, Winner):
        return mapping.entries[name]
    if isinstance(mapping, DefaultDict) and not only(key.marks, Winner):
        write_dict(state, mapping, key, Seq(Items.of([])))
        return mapping.entries[name]
    if isinstance(key, Const) and not key.marks:
        others = [value for own, value in mapping.entries.items() if isinstance(own, Value)]
        return any_of(others, key)
    item = any_of(list(mapping.entries.values()), key)
    if isinstance(key, Rows) and (isinstance(item, Const | Unknown) or is_synthetic(item)):
        # A lookup keyed by a row's value keeps that row's lineage.
        return Unknown(marks_of(item), (key.table,))
    return item


def write_dict(state: State, mapping: Dict, key: Value, value: Value) -> None:
    if isinstance(key, Rows):
        # Keys ordered by a statistic taint their values with it, as in a frequency encoding.
        value = with_marks(value, only(key.table.marks, Statistic))
    earlier = mapping.entries.get(key) if isinstance(key, Unknown) else None
    if (
        earlier
        and state.iterations
        and holds_scores(earlier)
        and state.iterations[-1].loop.created_at > mapping.created_at
    ):
        # Each iteration has its own key, so keep the earlier score under a fresh one.
        state.heap.store(mapping, mapping.entries, Unknown(), earlier)
    state.heap.store(mapping, mapping.entries, key_of(key), value)
    if mapping.complete and not (isinstance(key, Const) and not key.is_sample):
        state.heap.set(mapping, "complete", False)


def as_key(key: Hashable) -> Value:
    if isinstance(key, tuple):
        return tuple_of(*map(as_key, key))
    return key if isinstance(key, Value) else Const(key)


@registers(DICT_METHODS, "", "keys values items")
def dict_view(call: Call, mapping: Dict) -> Value:
    pairs = [(as_key(key), value) for key, value in mapping.entries.items()]
    pick = {"keys": lambda pair: pair[0], "values": lambda pair: pair[1]}
    values = tuple(map(pick.get(call.name, lambda pair: tuple_of(*pair)), pairs))
    return Seq(Items.of(values) if mapping.complete else Items(values or (Unknown(),), False))


@registers(DICT_METHODS, "", "get pop __getitem__")
def get(call: Call, mapping: Dict) -> Value:
    key = call.first()
    if isinstance(key, Const) and key.value not in mapping.entries and not key.is_sample:
        return (call.get(1) or NONE) if mapping.complete else Unknown()
    value = read_dict(call.state, mapping, key)
    if call.name == "pop":
        call.state.heap.store(mapping, mapping.entries, key_of(key), MISSING)
    return value


@registers(DICT_METHODS, "", "setdefault")
def setdefault(call: Call, mapping: Dict) -> Value:
    if key_of(call.first()) not in mapping.entries:
        write_dict(call.state, mapping, call.first(), call.get(1) or NONE)
    return mapping.entries[key_of(call.first())]


@registers(DICT_METHODS, "", "update")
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
            for name in [name for name in _searched_names(source) if name in mapping.entries]:
                write_dict(call.state, mapping, as_key(name), Unknown(marks_of(source)))
            write_dict(call.state, mapping, Unknown(), Unknown(marks_of(source)))
        if not (
            source.complete
            if isinstance(source, Dict)
            else isinstance(source, Seq) and source.items.complete
        ):
            call.state.heap.set(mapping, "complete", False)
    return NONE


def _searched_names(settings: Value) -> Iterator[Hashable]:
    """The keys of a search's winning settings."""
    for winner in having(marks_of(settings), Winner):
        grid = winner.choice.search and grid_of(winner.choice.search)
        for part in items_of(grid).values if grid else ():
            yield from part.entries if isinstance(part, Dict) else ()


@registers(DICT_METHODS, "", "copy")
def copy_dict(call: Call, mapping: Dict) -> Value:
    return type(mapping)(dict(mapping.entries), mapping.complete)
