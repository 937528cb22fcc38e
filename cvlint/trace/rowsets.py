"""Which rows a value holds, and whether two values share any."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cvlint.evidence.view import DataFile
    from cvlint.source.site import Site
    from cvlint.trace.events import Split
    from cvlint.trace.table import Order


class Overlap(Enum):
    YES = auto()
    NO = auto()
    UNKNOWN = auto()


class RowSet:
    """A node in a tree of rows. Nodes with equal keys hold the same rows."""

    parent: RowSet | None = None
    size: int | None = None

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
    def part(self) -> Part | None:
        """The last split that these rows came out of."""
        return next((node for node in self.lineage() if isinstance(node, Part)), None)

    @property
    def one_class(self) -> ClassRows | None:
        """The rows of one class that these were taken from, since the last split."""
        cuts = (node for node in self.lineage() if isinstance(node, ClassRows | Part))
        return cut if isinstance(cut := next(cuts, None), ClassRows) else None

    @property
    def is_made_up(self) -> bool:
        return isinstance(self, Origin) and self.synthetic

    def is_within(self, other: RowSet) -> bool:
        key, node = other.key, self
        while node.key != key:
            if node.parent is None:
                return isinstance(node, Union) and node.is_made_of(other)
            node = node.parent
        return True

    def under(self, parent: RowSet) -> RowSet:
        """The same choice of rows, made from other ones."""
        return Subset(parent, self)


class Origin(RowSet):
    """Where rows come from. A `synthetic` origin is an array made up in the code."""

    def __init__(
        self,
        site: Site | None = None,
        *,
        name: str = "",
        size: int | None = None,
        file: DataFile | None = None,
        synthetic: bool = False,
        shared: bool = False,
    ) -> None:
        # Loading one file, or one `shared` data set, twice gives the same rows.
        super().__init__(("file", file.path) if file else name if shared else None)
        self.site = site
        self.name = name
        self.size = size
        self.file = file
        self.synthetic = synthetic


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


class ClassRows(Subset):
    """The rows in which one column has one value."""

    def __init__(self, parent: RowSet, by: Hashable, column: object) -> None:
        super().__init__(parent, by)
        self.column = column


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

    def under(self, parent: RowSet) -> RowSet:
        return Part(parent, self.order, self.split, self.is_test, self.fold)


class Range(Side):
    """A slice. A bound is None, a constant, or an unknown value that stands for itself."""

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


def one_side(members: Sequence[RowSet]) -> Part | None:
    """The part of a split that all of these lie in, as features and their labels do."""
    parts = [member.part for member in members]
    sides = {part and (part.split.partition, part.fold, part.is_test) for part in parts}
    return parts[0] if len(sides) == 1 else None


def overlap(left: RowSet, right: RowSet, depth: int = 0) -> Overlap:
    if opposite_parts(left, right):
        return Overlap.NO
    if left.is_within(right) or right.is_within(left):
        return Overlap.YES
    if fork := find_fork(left, right):
        return _overlap_below(*fork)
    for one, other in ((left, right), (right, left)):
        root = one.root
        if isinstance(root, Union) and depth < 4:
            answers = {overlap(member, other, depth + 1) for member in root.members}
            if answers == {Overlap.NO}:
                return Overlap.NO
            if Overlap.YES in answers and _is_spread_evenly(list(one.lineage())[:-1]):
                return Overlap.YES
            return Overlap.UNKNOWN
    loaded = all(isinstance(root, Origin) and root.name for root in (left.root, right.root))
    return Overlap.NO if loaded else Overlap.UNKNOWN


def shares_rows(left: RowSet | None, right: RowSet) -> bool:
    return left is not None and overlap(left, right) is Overlap.YES


def opposite_parts(left: RowSet, right: RowSet) -> Part | None:
    """The part that holds `right`, if `left` lies on the other side of the same fold."""
    sides = {
        (node.split.partition, node.fold, node.is_test)
        for node in left.lineage()
        if isinstance(node, Part)
    }
    for node in right.lineage():
        if isinstance(node, Part) and (node.split.partition, node.fold, not node.is_test) in sides:
            return node
    return None


def find_fork(left: RowSet, right: RowSet) -> tuple[list[RowSet], list[RowSet]] | None:
    """Both lineages below their nearest common ancestor, each ending at that ancestor's child."""
    lefts = list(left.lineage())
    depths = {node.key: depth for depth, node in enumerate(lefts)}
    rights: list[RowSet] = []
    for node in right.lineage():
        if node.key in depths:
            return (lefts[: depths[node.key]], rights) if rights and depths[node.key] else None
        rights.append(node)
    return None


def _overlap_below(lefts: list[RowSet], rights: list[RowSet]) -> Overlap:
    left, right = lefts[-1], rights[-1]
    if isinstance(left, Range) and isinstance(right, Range):
        if (left.order and left.order.permutation) != (right.order and right.order.permutation):
            return Overlap.UNKNOWN
        if left.ends_before(right) or right.ends_before(left):
            return Overlap.NO
        same_end = left.start == right.start or left.stop == right.stop
        return Overlap.YES if same_end and len(lefts) == len(rights) == 1 else Overlap.UNKNOWN
    if isinstance(left, Part) and isinstance(right, Part):
        if left.split.partition == right.split.partition:
            if left.is_test and right.is_test:
                return Overlap.UNKNOWN
        elif not left.split.is_independent_of(right.split):
            # One seed gives one permutation, and every test part starts at its top.
            is_nested = left.is_test == right.is_test and left.split.shuffles_like(right.split)
            return Overlap.YES if is_nested and len(lefts) == len(rights) == 1 else Overlap.UNKNOWN
        lefts, rights = lefts[:-1], rights[:-1]
    return Overlap.YES if _is_spread_evenly(lefts + rights) else Overlap.UNKNOWN


def _is_spread_evenly(nodes: list[RowSet]) -> bool:
    """Whether these cuts leave rows from everywhere in what they were cut from."""
    return all(
        (isinstance(node, Subset) and node.most)
        or (
            isinstance(node, Part)
            and (node.split.splitter.shuffle or (node.is_test and node.fold is None))
        )
        for node in nodes
    )
