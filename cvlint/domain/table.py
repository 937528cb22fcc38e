"""The state of a frame, an array or a column at one moment. Tables are immutable."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from enum import Enum, auto
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from cvlint.data.view import Name, Operation, Reorder, Scalar, View
from cvlint.domain.loss import Loss
from cvlint.domain.row_tests import RowTest
from cvlint.domain.rowsets import RowSet
from cvlint.domain.taint import MOST_MARKS, Mark, Marks, Step, StepKind, merge, merge_all, of_column

if TYPE_CHECKING:
    from cvlint.domain.events import Split
    from cvlint.source.site import Site

UNNAMED = ""
_MARKS = attrgetter("marks")


class Classes(NamedTuple):
    """Label counts known from the code alone, largest first."""

    counts: tuple[int, ...]
    site: Site
    source: str
    approximate: bool = False


class Column(NamedTuple):
    # Columns with one identity hold the same information, however it is scaled or encoded.
    identity: Hashable
    marks: Marks = ()
    # The identities of the columns that it was computed from.
    inputs: frozenset[Hashable] = frozenset()
    # False where a choice of columns that cvlint cannot follow may have removed it.
    certain: bool = True
    classes: Classes | None = None
    distinct: int | None = None
    # The first and the last value, or the only one.
    samples: tuple[Scalar, ...] = ()
    continuous: bool = False
    one_hot: bool = False
    is_time: bool = False
    # Changes when values are merged or filled in, so that earlier counts no longer hold.
    version: Hashable = None
    # For a mask: the conditions that a row must all meet.
    tests: tuple[RowTest, ...] = ()
    # For the unnamed columns of a table: how many there are at most.
    width: int | None = None
    # A one-hot encoding that gives two classes a single column, as LabelBinarizer does.
    is_binarized: bool = False
    # Cast to a type that may have no fractions, which the view does not replay.
    is_cast: bool = False
    # It holds the number of each row's test fold in this split.
    folds: Split | None = None
    # It holds classes and not scores: where `predict`, a threshold or rounding made them.
    decided_at: Site | None = None

    def marked(self, marks: Marks) -> Column:
        return Column(self.identity, merge(self.marks, marks), *self[2:]) if marks else self

    def doubted(self) -> Column:
        return self._replace(certain=False) if self.certain else self

    @property
    def test(self) -> RowTest:
        """A mask's conditions, combined into one test."""
        if len(self.tests) == 1:
            return self.tests[0]
        return RowTest(
            self.identity,
            is_of_data=bool(self.tests) and all(test.is_of_data for test in self.tests),
            periods=tuple(period for test in self.tests for period in test.periods),
            is_only_of_time=bool(self.tests) and all(test.is_only_of_time for test in self.tests),
        )

    def comes_from(self, identity: Hashable) -> bool:
        return self.identity == identity or identity in self.inputs


class Arrangement(Enum):
    ORIGINAL = auto()
    SORTED = auto()
    SHUFFLED = auto()


class Order(NamedTuple):
    arrangement: Arrangement
    site: Site | None = None
    # For sorted rows: the column, its name, and a sentence on how they came to be sorted.
    column: Column | None = None
    name: Name | None = None
    cause: str = ""
    # Features drift within each class too, so stratifying is no cure.
    within_classes: bool = False
    is_descending: bool = False
    # The order is only weakly related to the target.
    is_slight: bool = False
    # Equal for tables that were shuffled with the same permutation.
    permutation: Hashable = None


ORIGINAL = Order(Arrangement.ORIGINAL)


class Direction(Enum):
    """Which way time runs down the rows."""

    ASSUMED = auto()  # never sorted, so the oldest row is assumed to be first
    OLDEST_FIRST = auto()
    NEWEST_FIRST = auto()
    UNKNOWN = auto()

    @property
    def is_forward(self) -> bool:
        return self in (Direction.ASSUMED, Direction.OLDEST_FIRST)

    @property
    def opposite(self) -> Direction:
        if self is Direction.OLDEST_FIRST:
            return Direction.NEWEST_FIRST
        # A file is often reversed because it lists the newest row first.
        return Direction.OLDEST_FIRST if self is Direction.NEWEST_FIRST else Direction.UNKNOWN


class Form(Enum):
    UNKNOWN = auto()
    FRAME = auto()  # a pandas frame or series
    ARRAY = auto()
    LIST = auto()
    MASK = auto()
    INDEX = auto()  # labels or numbers of rows
    POSITIONS = auto()  # what a splitter yields
    BATCHES = auto()  # a data set or a loader


class EntityColumn(NamedTuple):
    """A column of repeated ids that the code builds. Kept after the column is dropped."""

    name: str
    site: Site
    distinct: int
    in_blocks: bool


class Table(NamedTuple):
    rows: RowSet
    # The columns that the code has named or made.
    columns: Mapping[Name, Column]
    # Summarises all other columns, apart from those in `absent`.
    rest: Column | None = None
    absent: frozenset[Name] = frozenset()
    # One dimension: a series or a vector.
    single: bool = False
    form: Form = Form.UNKNOWN
    order: Order | None = ORIGINAL
    view: View | None = None
    # What was done to whole rows.
    row_marks: Marks = ()
    entity: EntityColumn | None = None
    # One row, window or batch: a statistic of it does not leak into other rows.
    is_item: bool = False
    # A data set or a loader holds its labels too.
    labels: Table | None = None
    # For a data set of three or more arrays: all but the first. Any may be the labels.
    others: tuple[Table, ...] = ()
    # Unlike `order`, it survives filters and holds within each group of a sort by several keys.
    direction: Direction = Direction.ASSUMED
    has_time_index: bool = False
    # Where `view` became None. The interpreter fills it in.
    count_loss: Loss | None = None
    # The first unknown call that was given the frame, and may have changed its columns in place.
    passed_to: Site | None = None
    # The rows that it held when its index was reset.
    renumbered: RowSet | None = None

    @property
    def every_column(self) -> list[Column]:
        return [*self.columns.values(), self.rest] if self.rest else [*self.columns.values()]

    @property
    def marks(self) -> Marks:
        of_rest = self.rest.marks if self.rest else ()
        if not (self.columns or (of_rest and self.row_marks)):
            return of_rest or self.row_marks
        return merge_all((self.row_marks, *map(_MARKS, self.columns.values()), of_rest))

    @property
    def column(self) -> Column:
        """The only column, or a summary of all of them."""
        columns = self.every_column
        if len(columns) == 1:
            return columns[0]
        identities = frozenset(column.identity for column in columns)
        inputs = identities.union(*(column.inputs for column in columns))
        return Column(identities, merge_all(map(_MARKS, columns)), inputs)

    @property
    def name(self) -> Name | None:
        """The name of the only column."""
        if len(self.columns) != 1 or self.rest:
            return None
        name = next(iter(self.columns))
        return None if name == UNNAMED else name

    @property
    def is_synthetic(self) -> bool:
        return self.rows.is_synthetic

    @property
    def picks_rows(self) -> bool:
        return self.form in (Form.INDEX, Form.POSITIONS, Form.MASK)

    def steps(self, *kinds: StepKind) -> list[Step]:
        marks = self.marks
        return [it for it in marks if isinstance(it, Step) and it.kind in kinds] if marks else []

    def holds(self, column: Column) -> bool:
        """Whether this very column, or a recoding of it, is surely among the table's."""
        identity = column.identity
        if any(own.identity == identity and own.certain for own in self.columns.values()):
            return True
        if not (self.rest and self.rest.certain and isinstance(identity, tuple)):
            return False
        source, name = identity
        is_named = isinstance(name, str | int) and name not in self.columns
        return source == self.rest.identity and is_named and name not in self.absent

    def get(self, name: Name) -> Column:
        if name in self.columns:
            return self.columns[name]
        if self.rest is None:
            # Made by code that cvlint did not follow, such as a one-hot encoding.
            return Column((self.rows.root, name))
        rest = self.rest
        marks = of_column(rest.marks, name)
        return Column((rest.identity, name), marks, rest.inputs, is_cast=rest.is_cast)

    def each(self, change: Callable[[Column], Column]) -> Table:
        columns = {name: change(column) for name, column in self.columns.items()}
        return Table(self.rows, columns, self.rest and change(self.rest), *self[3:])

    def marked(self, marks: Marks) -> Table:
        return self.each(lambda column: column.marked(marks)) if marks else self

    def unmarked(self, gone: Sequence[Mark]) -> Table:
        return self.each(lambda c: c._replace(marks=tuple(m for m in c.marks if m not in gone)))

    def decided(self, site: Site | None) -> Table:
        return self.each(lambda column: column._replace(decided_at=site))

    def with_row_marks(self, marks: Marks) -> Table:
        return self._replace(row_marks=merge(self.row_marks, marks)) if marks else self

    def in_windows(self, site: Site) -> Table:
        """Each row is a window of neighbouring rows."""
        return self.with_row_marks((Step(StepKind.WINDOW, "a sliding window", site, self.rows),))

    def then(self, operation: Operation | None) -> Table:
        """Records an operation for replay on the data. None is one that cannot be replayed."""
        if self.view is None:
            return self
        return self._replace(view=self.view.then(operation) if operation else None)

    def reversed(self) -> Table:
        order = self.order
        if order and order.arrangement is Arrangement.SORTED:
            order = order._replace(is_descending=not order.is_descending)
        return self._replace(order=order, direction=self.direction.opposite).then(Reorder())

    def holding(self, column: Column, name: Name = UNNAMED) -> Table:
        """The same rows with one column."""
        return Table(self.rows, {name: column}, None, frozenset(), True, *self[5:])

    def derived(self, marks: Marks = ()) -> Table:
        """New values in every column, each computed from the old ones."""
        changed = self.each(lambda old: computed([old], marks)._replace(certain=old.certain))
        return changed._replace(view=None)

    def blended(self) -> Table:
        """The same rows with new columns, each of which may depend on all the old ones."""
        rest = computed([self.column])
        return self._replace(columns={}, rest=rest, absent=frozenset(), single=False, view=None)


def computed(inputs: Iterable[Column], marks: Marks = ()) -> Column:
    columns = list(inputs)
    identities = frozenset(column.identity for column in columns)
    return Column(
        object(),
        merge_all([*map(_MARKS, columns), marks])[-MOST_MARKS:],
        identities.union(*(column.inputs for column in columns if len(column.inputs) < 64)),
    )


def unknown_table(rows: RowSet, marks: Marks = (), form: Form = Form.UNKNOWN) -> Table:
    return Table(rows, {}, Column(object(), marks), form=form)


def vector(rows: RowSet, column: Column, form: Form = Form.ARRAY) -> Table:
    return Table(rows, {UNNAMED: column}, single=True, form=form)
