"""Taint marks. They travel with values, also through unknown code, and say what went into them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

from cvlint.domain.traits import Trait

if TYPE_CHECKING:
    from cvlint.data.view import Name, View
    from cvlint.domain.events import Choice, Fit, Loop, Score
    from cvlint.domain.models import Model
    from cvlint.domain.rowsets import RowSet
    from cvlint.domain.table import Order, Table
    from cvlint.source.site import Site

# Keeps merging linear in a long notebook. The oldest marks go first.
MOST_MARKS = 256


class Mark:
    __slots__ = ()


Marks = tuple[Mark, ...]
M = TypeVar("M", bound=Mark)


def merge(left: Marks, right: Marks) -> Marks:
    if not right or left is right:
        return left
    if not left or left == right:
        return right
    return tuple(dict.fromkeys(left + right))[-MOST_MARKS:]


def merge_all(groups: Iterable[Marks]) -> Marks:
    filled = [*filter(None, groups)]
    if len(filled) < 2:
        return filled[0] if filled else ()
    return tuple(dict.fromkeys(chain.from_iterable(filled)))


def having(marks: Marks, kind: type[M]) -> list[M]:
    return [mark for mark in marks if isinstance(mark, kind)] if marks else []


def only(marks: Marks, *kinds: type[Mark]) -> Marks:
    return marks and tuple([mark for mark in marks if isinstance(mark, kinds)])


def without(marks: Marks, *kinds: type[Mark]) -> Marks:
    return marks and tuple([mark for mark in marks if not isinstance(mark, kinds)])


# Statistics that are followed only by group, where they can hold the labels or the future.
TOTALS = frozenset({"sum", "count", "size", "last"})


class StepKind(Enum):
    SCALE = auto()
    IMPUTE = auto()
    LEARN = auto()  # any other step that learns from the features
    ENCODE = auto()  # learns only which categories there are
    SELECT = auto()  # learns from the labels
    TRIM = auto()  # removes rows by a statistic of a column
    TYPED_FILL = auto()  # fills one group's missing values with a constant
    LIMIT = auto()  # in a mask: compares a column with a number
    RESAMPLE = auto()
    COPY = auto()
    AUGMENT = auto()  # in labels: a loop adds each of its items more than once
    WINDOW = auto()
    GROUP = auto()  # a loop makes several rows from each of its sources
    LAG = auto()
    ROLLING = auto()  # a window that includes the row itself
    LEAD = auto()
    PEEK = auto()  # reads later rows as a side effect: a backward fill, a centred window
    FORWARD_FILL = auto()  # leaves gaps only before a column's first value
    STATELESS = auto()
    OPAQUE = auto()  # code that cvlint cannot see


_LEARNING_BY_HAND = {
    StepKind.IMPUTE: "the value that fills the gaps comes from",
    StepKind.TYPED_FILL: "the value that fills the gaps depends on",
    StepKind.SCALE: "the scaling is computed from",
    StepKind.SELECT: "the columns are chosen using",
    StepKind.LEARN: "{} depends on",
}


@dataclass(eq=False, repr=False, slots=True)
class Step(Mark):
    """Something done to rows. `call` is where it learned, or else where it was applied."""

    kind: StepKind
    name: str
    call: Site
    seen: RowSet | None = None
    # The identities of the columns that it read or grouped by, where they are known.
    reads: tuple[object, ...] = ()
    # The transformer's fit; None for a step written by hand.
    fit: Fit | None = None
    # Its effect is too slight or too uncertain for a warning.
    minor: bool = False
    # For a fill, the columns as they were before it.
    filled: View | None = None
    # The traits of the transformer or function, from its library model.
    traits: Trait = Trait.NONE
    # For a step that reads other rows: whether the oldest row came first.
    is_forward: bool = True
    # For a step that reads neighbouring rows: their order, and the columns that group them.
    order: Order | None = None
    within: tuple[object, ...] = ()
    # For windows, copies and groups: the loop that made them.
    loop: Loop | None = None
    # For statistics by group: their names. `within` has the columns that they are grouped by.
    statistics: frozenset[str] = frozenset()
    # It learned only a set of categories: the rare or the common ones.
    picks_categories: bool = False

    @property
    def learns_from(self) -> str:
        """A message's opening, such as "StandardScaler learns from". The rows follow it."""
        by_hand = None if self.fit else _LEARNING_BY_HAND.get(self.kind)
        return (by_hand or "{} learns from").format(self.name)


@dataclass(eq=False, repr=False, slots=True)
class Statistic(Mark):
    """A number learned from rows. It becomes a `Step` when it is applied to rows."""

    name: str
    call: Site
    seen: RowSet
    reads: tuple[object, ...] = ()
    ranks_columns: bool = False
    supervised: bool = False
    per_group: bool = False
    # For a correlation matrix, or statistics by group: the table that they describe.
    table: Table | None = None
    # The identities of the columns that it is grouped by.
    within: tuple[object, ...] = ()

    def of_column(self, name: Name) -> Statistic:
        if self.table is None:
            return self
        others = self.reads if self.per_group else self.reads[-1:]
        table = None if self.per_group else self.table
        return replace(self, reads=(*others, self.table.get(name).identity), table=table)


def without_steps(marks: Marks, *kinds: StepKind) -> Marks:
    return tuple(mark for mark in marks if not (isinstance(mark, Step) and mark.kind in kinds))


def of_column(marks: Marks, name: Name) -> Marks:
    """The marks of one column, out of those of a table of statistics."""
    return marks and tuple([m.of_column(name) if type(m) is Statistic else m for m in marks])


@dataclass(eq=False, repr=False, slots=True)
class Prediction(Mark):
    """What a model gave for some rows."""

    call: Site
    model: Model
    # The fit that was current when it was made.
    fit: Fit | None
    inputs: Table
    # Made in a training step: a loss computed from it is minimised, and is no result.
    is_training: bool = False


@dataclass(eq=False, repr=False, slots=True)
class Residual(Mark):
    """Predictions compared with the labels, row by row. Aggregating them makes a score."""

    predicted: Table
    truth: Table
    metric: str | None


class Summary(Enum):
    # Part of each `Measured`'s hash, and `Enum`'s own is written in Python.
    __hash__ = object.__hash__

    RAW = auto()
    MEAN = auto()
    SPREAD = auto()


@dataclass(frozen=True, slots=True)
class Measured(Mark):
    """A score, or a summary of several."""

    score: Score
    summary: Summary = Summary.RAW
    at: Site | None = None
    # A standard deviation that divides by k.
    population: bool = False
    # "torch" or "polars", while the scores are in a tensor or a series of that library.
    held_in: str = ""
    # The summary covers several folds.
    spans_folds: bool = False


@dataclass(frozen=True, slots=True)
class Winner(Mark):
    """A setting, index or model that a choice picked."""

    choice: Choice


@dataclass(frozen=True, slots=True)
class Best(Winner):
    """The score that won a choice, and where the code took it."""

    at: Site


class Varied(Mark):
    """Depends on a loop's variable. A loop has only one, so that merging compares by identity."""

    __slots__ = ("loop",)
    loop: Loop

    def __new__(cls, loop: Loop) -> Varied:
        if loop.varied is None:
            loop.varied = super().__new__(cls)
            loop.varied.loop = loop
        return loop.varied


@dataclass(frozen=True, eq=False, slots=True)
class Doubt(Mark):
    """The value may be another one at run time."""

    reason: str


MAYBE = Doubt("it may not be in its container")
DEFAULT = Doubt("it is a default that the user may override")
OPERATING_POINT = Doubt("it is the part of a curve where one rate meets a fixed bar")
