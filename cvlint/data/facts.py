"""What can be known about data. `Evidence` redacts each fact, so its text is safe to print."""

from __future__ import annotations

from dataclasses import KW_ONLY, field

from cvlint.data.record import Record
from cvlint.data.view import Name


class Fact(Record, kw_only=True):
    # A short phrase, such as "flights.csv" or "flights.csv, found by its name".
    source: str = ""
    # The file was matched by its name alone, so a finding that rests on it is advice at most.
    circumstantial: bool = False


class RowCount(Fact):
    rows: int


class ClassCounts(Fact):
    counts: tuple[int, ...]  # largest first
    labels: tuple[str, ...] | None = None  # in the same order; None unless all are small codes
    column: str | None = None
    has_fractions: bool = False


class Distinct(Fact):
    values: int


class Gaps(Fact):
    missing: int


class Drift(Fact):
    """A column that changes along the rows by far more than chance."""

    column: str | None
    of_target: bool
    is_sorted: bool
    weak: bool


class Chronology(Fact):
    """How the dates run along the rows."""

    rises: bool
    # Nearly every row is older than the one above it, be it only within each entity.
    falls: bool = False
    # A row's place says little about its date.
    is_mixed: bool = False


class IdColumn(Fact):
    column: str | None
    _: KW_ONLY
    # Counted from 1. It is kept only where the name may not be shown.
    position: int | None = None
    # Every value has a digit, so a name without one is no value that was taken for the header.
    is_numbered: bool | None = field(default=None, compare=False)

    @property
    def title(self) -> str:
        return self.column or (f"the id in column {self.position}" if self.position else "an id")


class Entity(IdColumn):
    """A column that tells which aircraft, patient or speaker a row belongs to."""

    # The key that selects the column, for fixes.
    name: Name | None
    entities: int
    rows: int
    # Each value is unique, and the entity is what comes before its last `separator`.
    is_stem: bool
    in_blocks: bool
    separator: str = ""


class Copies(Fact):
    copies: int  # rows that repeat an earlier one
    rows: int


class SharedRows(Fact):
    """The rows of one file that another file holds too."""

    shared: int
    rows: int


class SharedEntities(IdColumn):
    """The entities of one file that another file, or another group, holds too."""

    shared: int
    entities: int


class SharedColumn(Fact):
    """The target column, under the name that it has among the features."""

    column: str | None
    name: Name | None  # as in `Entity`
    # The labels are not this column itself, but are computed from it.
    is_computed: bool = False


class Declared(Fact):
    """What the configuration says about a file."""

    groups: tuple[str, ...] = ()
    time: str | None = None
