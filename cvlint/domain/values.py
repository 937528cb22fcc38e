"""The abstract values that stand for a program's objects."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

from cvlint.domain.taint import Doubt, Marks, Step, Varied, Winner, merge, merge_all, without

if TYPE_CHECKING:
    from cvlint.data.view import DataFile, Number
    from cvlint.domain.events import Choice, Split
    from cvlint.domain.loss import Loss
    from cvlint.domain.table import Table
    from cvlint.source.site import Site

tick = count().__next__
# A longer list keeps only samples of its items.
LONGEST_LIST = 256
# How many of the tables that went into an unknown value it remembers.
MOST_SOURCES = 6


class Mutable:
    """Lives on the heap. A branch need not undo changes to what was created inside it."""

    def __init__(self) -> None:
        self.created_at = tick()


class Value:
    marks: Marks = ()
    # Only an `Unknown` is ever refined to something else.
    refined: Value | None = None
    # Whether `if value:` is always taken.
    is_truthy = False
    # For a library's object: the `Entry` of libraries/models that made it.
    entry: Any = None


class Unknown(Value, Mutable):
    """Any value. Once its use shows it to be rows or a model, `refined` holds that for good."""

    children: dict[Hashable, Value] | None = None
    # The value that this one is an item of, and its key there.
    parent: tuple[Unknown, Hashable] | None = None
    # Whether it was unpacked into two values.
    is_pair = False
    # The first call that passed it features and labels, with those two tables.
    examples: tuple[Site, Table, Table] | None = None
    # Why it is unknown. The interpreter fills it in for the result of any expression.
    loss: Loss | None = None
    # The file that holds it, should it turn out to be rows.
    find_file: Callable[[], DataFile | None] | None = None
    # How it is calculated from the data, if it is a statistic of a column or a count of rows.
    number: Number | None = None

    def __init__(self, marks: Marks = (), sources: tuple[Table, ...] = ()) -> None:
        self.created_at = tick()
        self.marks = marks
        # The rows that unknown code made it from.
        self.sources = sources

    def child(self, key: Hashable) -> Value:
        """An attribute or an item, which is the same value each time."""
        if self.children is None:
            self.children = {}
        elif key in self.children:
            return self.children[key]
        child = Unknown(self.marks, self.sources)
        child.parent, child.created_at = (self, key), self.created_at
        child.loss = self.loss
        self.children[key] = child
        return child


class UnknownArgument(Unknown):
    """An argument that a caller may or may not have given."""


class Text(Unknown):
    """A string of which only `literal` is known."""

    def __init__(self, literal: str, marks: Marks) -> None:
        super().__init__(marks)
        self.literal = literal


class Matches(Unknown):
    """The paths that match a pattern. It is None once the code may have changed the list."""

    def __init__(self, pattern: str | None, marks: Marks) -> None:
        super().__init__(marks)
        self.pattern = pattern


class Description(Unknown):
    """A summary of a table. A saved output of kind "classes" or "size" is evidence."""

    def __init__(self, kind: str, table: Table, marks: Marks = ()) -> None:
        super().__init__(marks)
        self.kind = kind
        self.table = table


class DescriptionKeys(Unknown):
    """The keys of a `Description`. They say nothing about its values until some are selected."""

    def __init__(self, digest: Description) -> None:
        super().__init__()
        self.digest = digest


class Const(Value):
    def __init__(self, value: Any, marks: Marks = ()) -> None:
        self.value = value
        self.marks = marks

    @property
    def is_sample(self) -> bool:
        """Whether it stands for the many values of a loop that was not unrolled."""
        return any(isinstance(mark, Varied) and not mark.loop.unrolled for mark in self.marks)

    @property
    def is_sure(self) -> bool:
        if not self.marks:
            return True
        return not self.is_sample and not any(isinstance(m, Doubt | Winner) for m in self.marks)


NONE = Const(None)


class Items(NamedTuple):
    """The contents of a sequence. Unless `complete`, the values are samples of them."""

    values: tuple[Value, ...]
    complete: bool = True
    length: int | None = None
    # Set when the values are the folds of a split.
    split: Split | None = None

    @staticmethod
    def of(values: Iterable[Value]) -> Items:
        known = tuple(values)
        return Items(known, True, len(known))


class Seq(Value, Mutable):
    """A list, a tuple, a set or an iterator."""

    # For a list that a loop filled: the read of what that loop walked.
    walked: Loss | None = None

    def __init__(self, items: Items, is_tuple: bool = False) -> None:
        self.created_at = tick()
        self.items = items
        self.is_tuple = is_tuple
        # Caches the conversion of these items to a table, so each one gives the same rows.
        self.as_rows: tuple[Items, Table] | None = None
        # The loops that filled it, each with the class of its labels or None.
        self.runs: tuple[tuple[Hashable, Hashable], ...] = ()
        # Steps that apply to the result when its items are concatenated.
        self.block_marks: Marks = ()


class RangeSeq(Seq):
    def __init__(self, items: Items, numbers: range) -> None:
        super().__init__(items)
        self.numbers = numbers


def tuple_of(*values: Value) -> Seq:
    return Seq(Items.of(values), is_tuple=True)


class Dict(Value, Mutable):
    """Keyed by constants, or by the unknown values themselves."""

    def __init__(self, entries: dict[Any, Value], complete: bool = True) -> None:
        self.created_at = tick()
        self.entries = entries
        self.complete = complete


class Records(Dict):
    """A frame of results, by column. `ranking` is the choice whose winner is the first row."""

    ranking: Choice | None = None


class Slice(Value):
    def __init__(self, start: Value, stop: Value, step: Value) -> None:
        self.start, self.stop, self.step = start, stop, step


class Rows(Value, Mutable):
    """A frame, a series, an array, a tensor or a loader."""

    # For an array that was made empty: the pieces that have been written into it.
    pieces: Seq | None = None
    shape: Value | None = None

    def __init__(self, table: Table) -> None:
        self.created_at = tick()
        self.table = table
        # The frame and the name that a column was taken from, for `inplace=True`.
        self.owner: tuple[Rows, Value] | None = None


class External(Value):
    """A module, function or class that is not the project's own, by its dotted name."""

    def __init__(self, name: str) -> None:
        self.name = name

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]


class Handle(Value, Mutable):
    """A library object that needs no class of its own here: a study, a callback, a file."""

    def __init__(self, kind: str, site: Site, **fields: Value) -> None:
        self.created_at = tick()
        self.kind = kind
        self.site = site
        self.fields = fields


class Method(Value):
    """A library object's method, not yet called."""

    def __init__(self, receiver: Value, name: str) -> None:
        self.receiver = receiver
        self.name = name


class OneOf(Value):
    def __init__(self, options: tuple[Value, ...]) -> None:
        self.options = options


class Object(Value, Mutable):
    """An instance of one of the project's classes, or a namespace."""

    # For a class with `__getitem__`: finds the rows that the method indexes.
    serve: Callable[[Site], Table | None] | None = None

    def __init__(self) -> None:
        self.created_at = tick()
        self.fields: dict[Any, Value] = {}
        # The dotted names of the library classes that it inherits from, in order.
        self.external_bases: tuple[str, ...] = ()


CONTAINERS = (Seq, Dict, OneOf)


def resolved(value: Value) -> Value:
    return value.refined or value


def items_of(value: Value) -> Items:
    """For an argument that may be a list, or else its only item."""
    return value.items if isinstance(value, Seq) else Items.of([value])


def first_of(value: Value) -> Value:
    """The first item of a sequence, or else the value itself."""
    return value.items.values[0] if isinstance(value, Seq) and value.items.values else value


def contents(value: Value) -> list[Value]:
    """The value itself or, for containers, everything inside them."""
    if not isinstance(value, CONTAINERS):
        return [value.refined or value]
    found: list[Value] = []
    seen: set[Value] = set()
    pending: list[Value] = [value]
    while pending:
        item = pending.pop()
        if type(item) is Const or not isinstance(item, CONTAINERS):
            found.append(item.refined or item)
        elif item not in seen:
            seen.add(item)
            if isinstance(item, Dict):
                pending.extend(reversed(item.entries.values()))
            else:
                pending.extend(
                    reversed(item.items.values if isinstance(item, Seq) else item.options)
                )
    return found


def known_tables(value: Value) -> list[Table]:
    """The rows that a value is already known to hold, or to be made from."""
    tables: list[Table] = []
    for item in contents(value):
        if isinstance(item, Rows):
            tables.append(item.table)
        elif isinstance(item, Unknown):
            tables.extend(item.sources)
    return tables


def first_loss(values: Iterable[Value]) -> Loss | None:
    """Where the unknown contents of these values come from. A read counts before anything else."""
    first = None
    for value in values:
        for item in contents(value)[:MOST_SOURCES]:
            loss = item.table.rows.loss if isinstance(item, Rows) else getattr(item, "loss", None)
            if loss and loss.origin.is_read:
                return loss
            first = first or loss
    return first


def marks_of(value: Value) -> Marks:
    """Everything that went into a value, apart from the steps that stay with rows."""
    value = value.refined or value
    if type(value) is Const or isinstance(value, Unknown):
        return value.marks
    if isinstance(value, Rows):
        return without(value.table.marks, Step)
    if isinstance(value, CONTAINERS):
        items = [item for item in contents(value) if item.marks or type(item) is not Const]
        return merge_all([value.marks, *map(marks_of, items)])
    if isinstance(value, Slice):
        return merge(marks_of(value.start), marks_of(value.stop))
    return value.marks


def constant(value: Value | None, default: Any = None) -> Any:
    return value.value if isinstance(value, Const) else default


def decimal(value: float, marks: Marks = ()) -> Value:
    """Unknown if it is so extreme that sizes worked out from it might not be finite."""
    return Const(value, marks) if value == 0 or 1e-100 < abs(value) < 1e100 else Unknown(marks)


def integer(value: Value | None) -> int | None:
    """A whole number that is the same in every pass of a loop."""
    if isinstance(value, Const) and type(value.value) is int and not value.is_sample:
        return value.value
    return None


def truth(value: Value | None) -> bool | None:
    """Whether `if value:` is taken, or None when that is unknown."""
    if isinstance(value, Const):
        return bool(value.value) if value.is_sure else None
    if isinstance(value, Seq) and value.items.complete and value.items.length is not None:
        return value.items.length > 0
    if type(value) is Dict and value.complete:
        return bool(value.entries)
    return True if value and value.is_truthy else None


def key_of(value: Value) -> Hashable:
    """Equal for values that are surely equal."""
    if isinstance(value, Const):
        return value.value  # type: ignore[no-any-return]
    if isinstance(value, Seq) and value.is_tuple and len(value.items.values) < 8:
        items = value.items.values
        if all(isinstance(item, Const) for item in items):
            return tuple(map(key_of, items))
    return value


def length_of(value: Value) -> int | None:
    value = resolved(value)
    if isinstance(value, Rows):
        return value.table.rows.size
    if type(value) is Dict:
        return len(value.entries) if value.complete else None
    return value.items.length if isinstance(value, Seq) else None
