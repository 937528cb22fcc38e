"""Which rows a value holds."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from copy import copy
from typing import TYPE_CHECKING, NamedTuple

from cvlint.data.view import share_of_length
from cvlint.domain.values import Unknown, Value, tick

if TYPE_CHECKING:
    from cvlint.data.view import DataFile, View
    from cvlint.domain.events import Split
    from cvlint.domain.loss import Loss
    from cvlint.domain.row_tests import RowTest
    from cvlint.domain.table import Order
    from cvlint.source.site import Site


MOST_BESIDE = 8


class StoredRows(NamedTuple):
    """Rows were saved and read back, and the evidence about them comes from that file."""

    read: Origin
    # The view of the table that was saved.
    view: View | None


class VagueFile(NamedTuple):
    """The key of rows that were read from a path with unknown pieces."""

    pattern: str
    # Which of one run's reads of this pattern it was.
    number: int


class RowSet:
    """A node in a tree of rows. Nodes with equal keys hold the same rows."""

    parent: RowSet | None = None
    size: int | None = None
    # The row sets of other tables that were joined to this one column-wise.
    beside: tuple[RowSet, ...] = ()
    # Set where the rows came out of an unknown value, so that their lineage has a gap here.
    loss: Loss | None = None
    stored: StoredRows | None = None
    # For a subset: the condition of the mask that selected it.
    test: RowTest | None = None

    def __init__(self, key: Hashable = None) -> None:
        self.key: Hashable = key or self

    def lineage(self) -> Iterator[RowSet]:
        """This node, then its ancestors."""
        node: RowSet | None = self
        while node:
            yield node
            node = node.parent

    @property
    def root(self) -> RowSet:
        node = self
        while node.parent:
            node = node.parent
        return node

    @property
    def counted(self) -> RowSet:
        """The rows that the evidence counts: those that were last read from a file."""
        node = self
        while node.parent and not node.stored:
            node = node.parent
        return node

    def read_back(self, stored: StoredRows) -> RowSet:
        twin = copy(self)
        twin.stored = stored
        return twin

    @property
    def part(self) -> Part | None:
        """The last split that these rows came out of."""
        node: RowSet | None = self
        while not (node is None or isinstance(node, Part)):
            node = node.parent
        return node

    @property
    def parts(self) -> list[Part]:
        """Every split that these rows came out of, latest first."""
        return [node for node in self.lineage() if isinstance(node, Part)]

    @property
    def one_class(self) -> ClassRows | None:
        """The rows of one class that these were taken from, since the last split."""
        cuts = (node for node in self.lineage() if isinstance(node, ClassRows | Part))
        return cut if isinstance(cut := next(cuts, None), ClassRows) else None

    @property
    def is_synthetic(self) -> bool:
        return isinstance(self, Origin) and self.synthetic

    def is_within(self, other: RowSet) -> bool:
        key, node = other.key, self
        while node.key != key:
            if node.parent is None:
                return isinstance(node, Union) and node.is_made_of(other)
            node = node.parent
        return True

    def joined_with(self, others: Sequence[RowSet]) -> RowSet:
        if not others:
            return self
        twin = copy(self)
        twin.beside = (*self.beside, *others)[-MOST_BESIDE:]
        return twin

    def under(self, parent: RowSet) -> RowSet:
        """The same selection, applied to another parent."""
        if type(self) is Subset and self.parent.key == parent.key:
            return self
        rows = Subset(parent, self)
        rows.test = self.test
        return rows


class Origin(RowSet):
    """Where rows come from. A `synthetic` origin is an array made up in the code."""

    is_tensor = False
    # For an array that repeats one value: that value.
    fill: Value | None = None
    # For one of several results of a call: the keys that lead to it.
    item: tuple[Hashable, ...] = ()

    def __init__(
        self,
        site: Site | None = None,
        *,
        name: str = "",
        size: int | None = None,
        file: DataFile | None = None,
        synthetic: bool = False,
        shared: bool = False,
        made_from: RowSet | None = None,
    ) -> None:
        # Loading one file, or one `shared` data set, twice gives the same rows.
        super().__init__(("file", file.path) if file else name if shared else None)
        self.created_at = tick()
        self.site = site
        self.name = name
        self.size = size
        self.file = file
        self.synthetic = synthetic
        # The rows that were aggregated or reshaped into these.
        self.made_from = made_from


class UniformDraws(Origin):
    """Random numbers, spread evenly between 0 and 1."""


class Subset(RowSet):
    """Some of the parent's rows. `most` says that few are missing, as after `dropna`."""

    parent: RowSet

    def __init__(
        self, parent: RowSet, by: Hashable = None, *, most: bool = False, opaque: bool = False
    ) -> None:
        super().__init__(by and (parent.key, by))
        self.parent = parent
        self.most = most
        self.opaque = opaque


class Either(Subset):
    """The rows that one of two branches gave."""

    def __init__(self, left: RowSet, right: RowSet) -> None:
        super().__init__(Union((left, right)), opaque=True)
        self.options = (left, right)


class ClassRows(Subset):
    """The rows in which one column has one value."""

    def __init__(self, parent: RowSet, by: Hashable, column: object) -> None:
        super().__init__(parent, by)
        self.column = column


class FoldByFold(Subset):
    """The test rows of all folds, concatenated in fold order."""

    def __init__(self, first: Part) -> None:
        super().__init__(first.parent)
        self.split = first.split


class Side(RowSet):
    """Rows cut out by position. `order` is that of the rows that they were cut from."""

    parent: RowSet
    order: Order | None


class Part(Side):
    """The training or the test rows of one fold. A `fold` of None stands for every fold."""

    def __init__(
        self, parent: RowSet, order: Order | None, split: Split, is_test: bool, fold: int | None
    ) -> None:
        super().__init__((parent.key, split.partition, is_test, fold))
        self.parent = parent
        self.order = order
        self.split = split
        self.is_test = is_test
        self.fold = fold

    @property
    def is_every_row(self) -> bool:
        """Whether these are the test rows of all folds, and no row is kept out of them."""
        return self.is_test and self.fold is None and not self.split.splitter.may_spare_rows

    @property
    def opposite(self) -> Part:
        return Part(self.parent, self.order, self.split, not self.is_test, self.fold)

    def under(self, parent: RowSet) -> RowSet:
        return Part(parent, self.order, self.split, self.is_test, self.fold)


class Cutoff(Side):
    """Stands for the test rows of a split by date, which a mask picked."""

    def __init__(self, picked: Subset) -> None:
        super().__init__(picked.key)
        self.parent = picked.parent
        # The dates decide, however the rows were ordered.
        self.order = None


class Range(Side):
    """A slice. A bound is None, a constant, or an unknown value compared by identity."""

    # Which operation of the cut table's view is the slice, or -1.
    step = -1

    def __init__(
        self,
        parent: RowSet,
        order: Order | None,
        site: Site,
        bounds: tuple[Hashable, Hashable],
        *,
        includes_stop: bool = False,
    ) -> None:
        super().__init__((parent.key, bounds, includes_stop, order and order.permutation))
        self.parent = parent
        self.order = order
        self.site = site
        self.start, self.stop = bounds
        self.includes_stop = includes_stop
        start, stop = bounds
        if (
            parent.size is not None
            and isinstance(start, int | None)
            and isinstance(stop, int | None)
        ):
            self.size = len(range(parent.size)[start:stop])

    def under(self, parent: RowSet) -> RowSet:
        return Range(parent, self.order, self.site, (self.start, self.stop))

    def ends_before(self, other: Range) -> bool:
        if self.stop is None or other.start is None:
            return False
        if isinstance(self.stop, int) and isinstance(other.start, int):
            return (self.stop < 0) == (other.start < 0) and self.stop <= other.start
        ours, theirs = (
            share_of_length(it.number) if isinstance(it, Unknown) else None
            for it in (self.stop, other.start)
        )
        # The margin covers rounding.
        if ours and theirs and ours[0] == theirs[0] and ours[1] + 0.01 < theirs[1]:
            return True
        return self.stop == other.start

    def runs_into(self, other: Range) -> bool:
        """Whether this slice starts first, and its last rows are the other's first."""
        if self.start not in (None, 0) or other.start in (None, 0) or self.stop is None:
            return False
        if self.includes_stop and self.stop == other.start:
            return True
        if not (isinstance(self.stop, int) and isinstance(other.start, int)):
            return False
        ends_later = other.stop is None or (isinstance(other.stop, int) and other.stop > self.stop)
        return ends_later and 0 < other.start < self.stop


class Union(RowSet):
    def __init__(self, members: tuple[RowSet, ...]) -> None:
        super().__init__()
        self.members = members
        sizes = [member.size for member in members if member.size is not None]
        self.size = sum(sizes) if len(sizes) == len(members) and sum(sizes) < 10**15 else None
        self._made_of: dict[RowSet, bool] = {}

    def is_made_of(self, other: RowSet) -> bool:
        if other not in self._made_of:
            self._made_of[other] = all(member.is_within(other) for member in self.members)
        return self._made_of[other]
