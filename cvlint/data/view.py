"""A recipe for the table that a value holds: a data file, and what the code did to it since."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from cvlint.data.record import Record

Name = str | int
Scalar = str | int | float | bool | None
# In place of a reader: a folder with a folder of images for each class, and a declared extract.
CLASS_FOLDERS = "class folders"
EXTRACT = "extract"

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Formula(NamedTuple):
    """The body of a plain function of one value or one row. `reading/formulas.py` evaluates it."""

    # An operator, a built-in, a method of text, or "constant", "argument", "tuple" or "if".
    kind: str
    parts: tuple[Any, ...] = ()


class Number(Record):
    """A statistic of a view, which is then the first operand, or arithmetic on other numbers."""

    function: str
    operands: tuple[View | Number | float, ...]
    steps: int = 1


def share_of_length(number: object) -> tuple[object, float] | None:
    """The view and 0.8 for `int(0.8 * len(view))`, and likewise for a sum of such numbers."""
    match number:
        case Number("len", (view,)):
            return view, 1.0
        case Number("int" | "round", (inner,)):
            return share_of_length(inner)
        case Number("*", (float(share), inner) | (inner, float(share))) if share > 0:
            whole = share_of_length(inner)
            return whole and (whole[0], whole[1] * share)
        case Number("+", (left, right)):
            one, other = share_of_length(left), share_of_length(right)
            return (one[0], one[1] + other[1]) if one and other and one[0] == other[0] else None
    return None


@dataclass(frozen=True, slots=True)
class DataFile:
    """A reader call with its constant arguments."""

    reader: str  # qualified, such as "pandas.read_csv"
    path: str  # as the code spells it
    # Keyword arguments. Lists become tuples, and dicts become tuples of pairs.
    options: tuple[tuple[str, object], ...] = ()
    has_unknown_options: bool = False
    # Where a relative path may start, likeliest first.
    folders: tuple[Path, ...] = ()
    # Whether `path` is a glob. Until `AllFiles`, a view is then of any one of its matches.
    is_pattern: bool = False

    @property
    def is_query(self) -> bool:
        """Whether `path` holds SQL."""
        return self.reader.partition(".")[2].startswith(("read_sql", "read_gbq", "read_database"))

    @property
    def is_polars(self) -> bool:
        return self.reader.startswith("polars.")


@dataclass(frozen=True, slots=True)
class View:
    """A data file after some operations."""

    file: DataFile = field(compare=False)
    operations: tuple[Operation, ...] = field(default=(), compare=False, repr=False)
    # Hash of both fields. Operations nest earlier views, so a deep comparison is exponential.
    digest: str = field(default="", kw_only=True)
    # `file`, then those that were stacked on it or joined to it.
    files: tuple[DataFile, ...] = field(default=(), kw_only=True, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not self.digest:
            digest, files = digest_of(self.file), _with_files((self.file,), None)
            for operation in self.operations:
                digest, files = digest_of(digest, operation), _with_files(files, operation)
            object.__setattr__(self, "digest", digest)
            object.__setattr__(self, "files", files)

    def then(self, operation: Operation) -> View:
        digest, files = digest_of(self.digest, operation), _with_files(self.files, operation)
        return View(self.file, (*self.operations, operation), digest=digest, files=files)

    @property
    def may_have_index(self) -> bool:
        """Whether a column of the file may label the rows."""
        is_stored = self.file.reader.endswith("parquet") or "index_col" in dict(self.file.options)
        return is_stored or any(isinstance(it, SetIndex) for it in self.operations)

    @property
    def hides_columns(self) -> bool:
        choices = [each for each in self.operations if isinstance(each, Select | UnknownColumns)]
        return bool(choices) and isinstance(choices[-1], UnknownColumns)

    def before_last_filter(self) -> View | None:
        """The same columns, over the rows that the last filter chose from."""
        steps = self.operations
        filters = (n for n, it in enumerate(steps) if isinstance(it, Filter | UnknownRows))
        last = max(filters, default=None)
        return None if last is None else View(self.file, steps[:last] + steps[last + 1 :])


def _with_files(files: tuple[DataFile, ...], operation: Operation | None) -> tuple[DataFile, ...]:
    match operation:
        case Stack(others):
            return tuple(dict.fromkeys(files + tuple(it for view in others for it in view.files)))
        case Merge(View() as other):
            return tuple(dict.fromkeys(files + other.files))
    return files


def digest_of(*parts: object) -> str:
    # Only now: it loads OpenSSL.
    from hashlib import blake2b

    return blake2b(ascii(parts).encode(), digest_size=8).hexdigest()


class Select(Record):
    names: tuple[Name, ...]


class Drop(Record):
    names: tuple[Name, ...]


class SelectAt(Record):
    positions: tuple[int, ...]


class SelectRange(Record):
    start: int | None
    stop: int | None


class Rename(Record):
    pairs: tuple[tuple[Name, Name], ...]


class SetNames(Record):
    names: tuple[Name, ...]


class Assign(Record):
    """Sets one column. With no `value`, the column exists and its contents are unknown."""

    name: Name
    value: View | None


class Recode(Record):
    """Replaces values one for one (scaling, encoding, a cast): equal values stay equal."""


class Derive(Record):
    """Replaces each value by an unknown function of that value alone (`apply`, `.str.lower()`)."""


class Expand(Record):
    """One-hot encodes: no information is lost, but column names and positions may change."""


class Fill(Record):
    """Fills the gaps with values that are unknown."""


class Map(Record):
    """`map` (other values go missing) or `replace` (they stay)."""

    pairs: tuple[tuple[Scalar, Scalar], ...]
    keeps_others: bool


class Compare(Record):
    operator: str  # one of COMPARISONS, or "in" with a tuple
    operand: Scalar | tuple[Scalar, ...]


class Filter(Record):
    mask: View


class DropMissing(Record):
    subset: tuple[Name, ...] | None = None


class DropCopies(Record):
    subset: tuple[Name, ...] | None = None


class TakeRows(Record):
    start: int | None
    stop: int | None


class Reorder(Record):
    """Shuffles or sorts: the counts stay valid, and the row order becomes unknown."""


class UnknownRows(Record):
    """A filter that cannot be replayed: the columns stay known, and the counts do not."""


class UnknownColumns(Record):
    """A column selection that cannot be replayed. A later selection by name still works."""


class Constant(Record):
    """One column that holds this value in every row."""

    value: Scalar


class Calculate(Record):
    """Calls a function of `reading/calculations.py` on each column, with these further operands."""

    function: str
    operands: tuple[Scalar | tuple[Scalar, ...] | Formula | Number | View, ...] = ()
    # Where it is called on some of the columns only.
    columns: tuple[Name, ...] | None = None
    # What is known of the step without calculating it. None if nothing is.
    outline: tuple[Operation, ...] | None = None


class SelectTypes(Record):
    """`select_dtypes`."""

    include: tuple[str, ...]
    exclude: tuple[str, ...]


class Respell(Record):
    """Cleans up all column names. One that is used later may differ in case and punctuation."""


class Stack(Record):
    """Puts the rows of other tables below. Arrays and series line up by position."""

    others: tuple[View, ...]
    by_name: bool


class LiteralTable(Record):
    """A table that the code spells out. A column whose values it does not spell has None."""

    columns: tuple[tuple[Name, tuple[Scalar, ...] | None], ...]


class Merge(Record):
    """A join on columns: on those that both sides have, if it names none."""

    right: View | LiteralTable
    how: str
    left_on: tuple[Name, ...]
    right_on: tuple[Name, ...]
    suffixes: tuple[str, str]


class CutAt(Record):
    """A slice whose bounds come from the data, as in `[:len(other)]`."""

    start: Number | float | None
    stop: Number | float | None


class Balance(Record):
    """Resamples each class to the size of the largest, or of the smallest."""

    labels: View
    grows: bool


class AllFiles(Record):
    """Stacks what the earlier steps made of each file that matches a pattern."""


class SetIndex(Record):
    """Gives the rows new labels, which are unknown without a `value`."""

    value: View | None


class TakeIndex(Record):
    """The labels of the rows, as a column."""


class SomeColumn(Record):
    """Picks one column whose name is unknown. Later steps are replayed on every candidate."""


class Perhaps(Record):
    """Any of the columns may have gone through these steps. With none, it may hold anything."""

    steps: tuple[Operation, ...]
    outline: tuple[Operation, ...] | None = None


class Sort(Record):
    """`sort_values`. With no `descends`, a new order that the outline does not record."""

    names: tuple[Name, ...] | None  # None for the values of a series, and empty for the index
    descends: tuple[bool, ...]
    # Whether equal rows keep their order.
    is_stable: bool = False


class AcrossRows(Record):
    """`shift`, `diff` or a window's statistic, within the groups of `keys`."""

    method: str
    options: tuple[tuple[str, Scalar], ...]
    keys: tuple[View, ...]
    statistic: str = ""
    # The result lines up with the table only if that is sorted by the keys.
    needs_blocks: bool = False


Operation = (
    Select
    | Drop
    | SelectAt
    | SelectRange
    | Rename
    | SetNames
    | Assign
    | Recode
    | Derive
    | Expand
    | Fill
    | Map
    | Compare
    | Filter
    | DropMissing
    | DropCopies
    | TakeRows
    | Reorder
    | UnknownRows
    | UnknownColumns
    | Constant
    | Calculate
    | SelectTypes
    | Respell
    | Stack
    | Merge
    | CutAt
    | Balance
    | AllFiles
    | SetIndex
    | TakeIndex
    | SomeColumn
    | Perhaps
    | Sort
    | AcrossRows
)


def outline_of(operation: Operation) -> tuple[Operation, ...] | None:
    """The operation in terms that need no look at the values. None if there are none."""
    match operation:
        case Calculate() | Perhaps():
            return operation.outline
        case SelectTypes():
            return (UnknownColumns(),)
        case CutAt() | Balance():
            return (UnknownRows(),)
        case SetIndex():
            return ()
        case Sort():
            return (Reorder(),) if operation.descends else ()
        case (
            AllFiles()
            | Constant()
            | Respell()
            | Stack()
            | Merge()
            | AcrossRows()
            | SomeColumn()
            | TakeIndex()
        ):
            return None
    return (operation,)
