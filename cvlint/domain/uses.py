"""Every operation on a value, as recorded when a fix has to be judged."""

from __future__ import annotations

from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from cvlint.domain.events import Fit, Split
    from cvlint.domain.models import Model, Splitter
    from cvlint.domain.table import Table
    from cvlint.domain.taint import Marks, Measured
    from cvlint.source.document import Chunk
    from cvlint.source.site import Site


class Operand(NamedTuple):
    """What a value held at the moment of its use, with the contents of containers."""

    tables: tuple[Table, ...] = ()
    # Rows that it was computed from, but is not aligned with.
    made_from: tuple[Table, ...] = ()
    models: tuple[tuple[Model, Fit | None], ...] = ()
    splitters: tuple[Splitter, ...] = ()
    marks: Marks = ()
    # A string, or the path of an open file.
    path: str | None = None
    # A whole number, or a list of them.
    is_integer: bool = False
    is_container: bool = False
    holds_unknown: bool = False
    scores: tuple[Measured, ...] = ()
    # For a row count: the tables that were counted.
    counted: tuple[Table, ...] = ()
    texts: tuple[str, ...] = ()
    # The splits whose folds change its value, as they change a fold index.
    varies_with: tuple[Split, ...] = ()
    # A dict with a plain list or a range among its values, such as a column of ids.
    holds_list: bool = False

    @property
    def is_traced(self) -> bool:
        return bool(self.tables or self.made_from or self.models or self.splitters or self.marks)

    @property
    def is_of_interest(self) -> bool:
        return self.is_traced or bool(self.path or self.scores or self.counted or self.varies_with)

    @property
    def fits(self) -> list[Fit]:
        return [fit for _, fit in self.models if fit]


class Usage(Enum):
    # Part of each use's fingerprint, and `Enum`'s own hash is written in Python.
    __hash__ = object.__hash__

    # The first operand of a call is its receiver.
    LIBRARY_CALL = auto()
    UNKNOWN_CALL = auto()
    # The operands are the subscripted value, the keys, and for a write the new value.
    READ_ITEM = auto()
    WRITE_ITEM = auto()
    OPERATOR = auto()
    # A read of an attribute.
    ATTRIBUTE = auto()
    # A variable's value after a statement that names it.
    GLOBAL = auto()
    LOCAL = auto()


class ValueUse(NamedTuple):
    site: Site
    usage: Usage
    # A function's dotted name, a method's name, an accessor such as `loc`, or a variable.
    name: str
    operands: tuple[Operand, ...]
    result: Operand = Operand()
    keywords: tuple[str, ...] = ()


class Uses(NamedTuple):
    in_order: list[ValueUse]
    # The reads of variables that ran. Any other lies in code that was not followed.
    # By the node's id, since libcst hashes a node in Python.
    reads: set[tuple[Chunk, int]]

    def has_read(self, site: Site) -> bool:
        return (site.chunk, id(site.node)) in self.reads
