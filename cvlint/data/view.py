"""A recipe for the table that a value holds: a data file, and what the code did to it since."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from typing import Any

Name = str | int
Scalar = str | int | float | bool | None

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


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

    @property
    def is_polars(self) -> bool:
        return self.reader.startswith("polars.")


@dataclass(frozen=True, slots=True)
class View:
    file: DataFile = field(compare=False)
    operations: tuple[Operation, ...] = field(default=(), compare=False, repr=False)
    # Hash of both fields. Operations nest earlier views, so a deep comparison is exponential.
    digest: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        if not self.digest:
            digest = digest_of(self.file)
            for operation in self.operations:
                digest = digest_of(digest, operation)
            object.__setattr__(self, "digest", digest)

    def then(self, operation: Operation) -> View:
        digest = digest_of(self.digest, operation)
        return View(self.file, (*self.operations, operation), digest=digest)


def digest_of(*parts: object) -> str:
    return blake2b(ascii(parts).encode(), digest_size=8).hexdigest()


@dataclass(frozen=True, slots=True)
class Select:
    names: tuple[Name, ...]


@dataclass(frozen=True, slots=True)
class Drop:
    names: tuple[Name, ...]


@dataclass(frozen=True, slots=True)
class SelectAt:
    positions: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class SelectRange:
    start: int | None
    stop: int | None


@dataclass(frozen=True, slots=True)
class Rename:
    pairs: tuple[tuple[Name, Name], ...]


@dataclass(frozen=True, slots=True)
class SetNames:
    names: tuple[Name, ...]


@dataclass(frozen=True, slots=True)
class Assign:
    """Sets one column. With no `value`, the column exists and its contents are unknown."""

    name: Name
    value: View | None


@dataclass(frozen=True, slots=True)
class Recode:
    """Replaces values one for one (scaling, encoding, a cast): equal values stay equal."""


@dataclass(frozen=True, slots=True)
class Derive:
    """Replaces each value by an unknown function of that value alone (`apply`, `.str.lower()`)."""


@dataclass(frozen=True, slots=True)
class Expand:
    """One-hot encodes: no information is lost, but column names and positions may change."""


@dataclass(frozen=True, slots=True)
class Fill:
    """Fills the gaps with values that are unknown."""


@dataclass(frozen=True, slots=True)
class Map:
    """`map` (other values go missing) or `replace` (they stay)."""

    pairs: tuple[tuple[Scalar, Scalar], ...]
    keeps_others: bool


@dataclass(frozen=True, slots=True)
class Compare:
    operator: str  # one of COMPARISONS, or "in" with a tuple
    operand: Scalar | tuple[Scalar, ...]


@dataclass(frozen=True, slots=True)
class Filter:
    mask: View


@dataclass(frozen=True, slots=True)
class DropMissing:
    subset: tuple[Name, ...] | None = None


@dataclass(frozen=True, slots=True)
class DropCopies:
    subset: tuple[Name, ...] | None = None


@dataclass(frozen=True, slots=True)
class TakeRows:
    start: int | None
    stop: int | None


@dataclass(frozen=True, slots=True)
class Reorder:
    """Shuffles or sorts: the counts stay valid, and the row order becomes unknown."""


@dataclass(frozen=True, slots=True)
class UnknownRows:
    """A filter that cannot be replayed: the columns stay known, and the counts do not."""


@dataclass(frozen=True, slots=True)
class UnknownColumns:
    """A column selection that cannot be replayed. A later selection by name still works."""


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
)
