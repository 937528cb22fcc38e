"""Whether two sets of rows share any."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import dropwhile, takewhile

from cvlint.domain.periods import Period, between_labels
from cvlint.domain.row_tests import MISSING_VALUE, RowTest
from cvlint.domain.rowsets import Either, Origin, Part, Range, RowSet, Side, Subset, Union

MOST_OPTIONS = 8
REBUILT = "both runs of this code load the same rows"


class Overlap(Enum):
    YES = auto()
    NO = auto()
    UNKNOWN = auto()


def one_side(members: Sequence[RowSet]) -> Part | None:
    """The part of a split that all of these lie in, as features and their labels do."""
    parts = [member.part for member in members]
    sides = {part and (part.split.partition, part.fold, part.is_test) for part in parts}
    return parts[0] if len(sides) == 1 else None


def overlap_of(left: RowSet, right: RowSet, depth: int = 0) -> Overlap:
    # Checked first: splitting a training part again the same way also gives a test part.
    if left.is_within(right) or right.is_within(left):
        return Overlap.YES
    if opposite_parts(left, right) or _are_apart_in_each_branch(left, right):
        return Overlap.NO
    if fork := find_fork(left, right):
        return _overlap_below(*fork)
    # Expand an uncut union first, since expanding a cut one loses the cut.
    for one, other in (
        ((right, left), (left, right)) if left.parent else ((left, right), (right, left))
    ):
        root = one.root
        if isinstance(root, Union) and depth < 4:
            return _overlap_of_members(one, root, other, depth + 1)
    loaded = all(isinstance(root, Origin) and root.name for root in (left.root, right.root))
    return Overlap.NO if loaded else Overlap.UNKNOWN


def _are_apart_in_each_branch(left: RowSet, right: RowSet) -> bool:
    """Whether each branch cut both of them, as its two sides."""
    ours, theirs = (
        next((node for node in rows.lineage() if isinstance(node, Either)), None)
        for rows in (left, right)
    )
    if not (ours and theirs):
        return False
    return all(
        opposite_parts(one, other)
        or ((fork := find_fork(one, other)) and _overlap_below(*fork) is Overlap.NO)
        for one, other in zip(ours.options, theirs.options, strict=True)
    )


def _overlap_of_members(cut: RowSet, union: Union, other: RowSet, depth: int) -> Overlap:
    meets_every_member = _is_spread_evenly(list(cut.lineage())[:-1])
    result = Overlap.NO
    for member in {member.key: member for member in union.members}.values():
        answer = overlap_of(member, other, depth)
        if answer is Overlap.YES and meets_every_member:
            return answer
        if answer is not Overlap.NO:
            result = Overlap.UNKNOWN
            if not meets_every_member:
                break
    return result


def shares_rows(left: RowSet | None, right: RowSet) -> bool:
    return left is not None and overlap_of(left, right) is Overlap.YES


def reaches(seen: RowSet | None, rows: RowSet) -> bool:
    """Whether a step fitted on `seen` has seen any of `rows`, in any of their columns."""
    if seen is None:
        return False
    others = (other for node in rows.lineage() for other in node.beside)
    return (
        shares_rows(seen, rows)
        or _meets_draw(seen, rows)
        or _meets_every_piece(seen, rows)
        or any(_is_cut_from(other, seen) for other in others)
        or any(option.is_within(seen) for option in _options_before_split(rows))
    )


def pieces_of_listed_folds(rows: RowSet) -> Sequence[RowSet]:
    """The stacked tables that these test rows are cut from, by folds that may spare some."""
    if not (isinstance(rows, Part) and rows.is_test and rows.split.splitter.may_spare_rows):
        return ()
    *cuts, root = rows.parent.lineage()
    return root.members if isinstance(root, Union) and _is_spread_evenly(cuts) else ()


def _meets_every_piece(seen: RowSet, rows: RowSet) -> bool:
    """Whether it does not matter which of the stacked tables is tested."""
    pieces = pieces_of_listed_folds(rows)
    return bool(pieces) and all(shares_rows(seen, piece) for piece in pieces)


def _options_before_split(rows: RowSet) -> Iterator[RowSet]:
    """The alternative data sets, one for each branch, that these rows may be split from."""
    part = rows.part
    pending = [part.parent] if part else []
    for _ in range(MOST_OPTIONS):
        nodes = pending.pop().lineage() if pending else ()
        either = next((node for node in nodes if isinstance(node, Either)), None)
        if either and either.options[0].root.key != either.options[1].root.key:
            yield from either.options
            pending += either.options


def _meets_draw(seen: RowSet, rows: RowSet) -> bool:
    """Whether `rows` is a random sample, which overlaps any filter on the data's values."""
    picks, cuts = find_fork(seen, rows) or ([], [])
    unasked = [node for node in picks if not any(test.is_of_data for test in _tests([node]))]
    # Nearly all the rows, as after `dropna`, meet a split of any filter but the missing ones.
    is_whole = unasked == picks and all(test.operator != MISSING_VALUE for test in _tests(cuts))
    is_split = any(isinstance(node, Part) for node in cuts)
    is_drawn = is_split and (is_whole or _is_spread_evenly(cuts))
    return is_drawn and all(isinstance(node, Subset) and node.most for node in unasked)


def _is_cut_from(rows: RowSet, whole: RowSet) -> bool:
    """Whether `rows` is a split or filter of `whole`, and not a lookup, as of word vectors."""
    cuts = takewhile(lambda node: node.key != whole.key, rows.lineage())
    return rows.is_within(whole) and all(
        not isinstance(n, Subset) or n.most or n.test for n in cuts
    )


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


def find_rebuilt_cuts(left: RowSet, right: RowSet) -> tuple[Side, Side] | None:
    """The first cut of each, where two runs of the same code made the rows that were cut.

    A data set's class that is built once for each part does this. That both runs make the same
    rows is only an assumption, `REBUILT`.
    """
    ours, theirs = (
        next((node for node in reversed([*rows.lineage()]) if isinstance(node, Side)), None)
        for rows in (left, right)
    )
    if not (ours and theirs) or ours.root.key == theirs.root.key:
        return None
    makers = _makers(ours.root)
    return (ours, theirs) if None not in makers and makers == _makers(theirs.root) else None


def _makers(root: RowSet, depth: int = 0) -> set[object]:
    """The code that made these rows. None stands for a known file, or for code that is unknown."""
    if isinstance(root, Union) and depth < 4:
        members = root.members[:MOST_OPTIONS]
        return {maker for member in members for maker in _makers(member.root, depth + 1)}
    return {root.site.node if isinstance(root, Origin) and root.site and not root.file else None}


def _overlap_below(lefts: list[RowSet], rights: list[RowSet]) -> Overlap:
    lefts, rights = _from_twin_cuts(lefts, rights)
    left, right = lefts[-1], rights[-1]
    if is_earlier(lefts, rights) or is_earlier(rights, lefts):
        return Overlap.NO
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
            # The same seed gives the same permutation, and each test part is a prefix of it.
            is_nested = left.split.shuffles_like(right.split) and (
                left.is_test == right.is_test
                or _tests_more(left, right)
                or _tests_more(right, left)
            )
            return Overlap.YES if is_nested and len(lefts) == len(rights) == 1 else Overlap.UNKNOWN
        lefts, rights = lefts[:-1], rights[:-1]
    elif _are_picked_apart(lefts, rights):
        return Overlap.NO
    elif _tests_every_row(lefts) or _tests_every_row(rights):
        return Overlap.YES
    return Overlap.YES if _is_spread_evenly(lefts + rights) else Overlap.UNKNOWN


def _from_twin_cuts(lefts: list[RowSet], rights: list[RowSet]) -> tuple[list[RowSet], list[RowSet]]:
    """Two scripts that each clean a table and then split it may have dropped the same rows."""
    ours, theirs = (
        list(dropwhile(lambda node: isinstance(node, Subset) and node.most, reversed(side)))[::-1]
        for side in (lefts, rights)
    )
    are_both_cleaned = len(ours) < len(lefts) and len(theirs) < len(rights)
    are_split = all(side and isinstance(side[-1], Part) for side in (ours, theirs))
    return (ours, theirs) if are_both_cleaned and are_split else (lefts, rights)


def _tests_more(test: Part, training: Part) -> bool:
    """With one permutation, the larger test part reaches into the other split's training part."""
    ours, theirs = (part.split.splitter.tested_share(None) for part in (test, training))
    return test.is_test and bool(ours and theirs and ours > theirs)


def periods_of(cuts: Sequence[RowSet]) -> list[Period]:
    """The periods that rows lie in after these cuts."""
    slices = (between_labels(cut.start, cut.stop) for cut in cuts if isinstance(cut, Range))
    return [*filter(None, slices), *(period for test in _tests(cuts) for period in test.periods)]


def is_earlier(lefts: Sequence[RowSet], rights: Sequence[RowSet]) -> bool:
    later = periods_of(rights)
    return bool(later) and any(one.ends_before(two) for one in periods_of(lefts) for two in later)


def _tests(nodes: Sequence[RowSet]) -> list[RowTest]:
    return [node.test for node in nodes if node.test]


def is_picked(rows: RowSet) -> bool:
    """Whether a split or a condition picked these rows, so that others may be proved apart."""
    return any(isinstance(node, Part) or node.test for node in rows.lineage())


def _are_picked_apart(lefts: list[RowSet], rights: list[RowSet]) -> bool:
    for kept, others in ((lefts, rights), (rights, lefts)):
        # Dropping rows by their index leaves a test that names those rows.
        dropped = {test.column for test in _tests(kept) if not test.holds}
        if dropped and any(node.key in dropped for node in others):
            return True
    return any(ours.excludes(theirs) for ours in _tests(lefts) for theirs in _tests(rights))


def _tests_every_row(cuts: list[RowSet]) -> bool:
    """Whether these are the test rows of all folds together, which overlap any other subset."""
    parts = [node for node in cuts if isinstance(node, Part)]
    are_all = all(part.is_every_row for part in parts)
    return bool(parts) and are_all and _is_spread_evenly(cuts)


def _is_spread_evenly(nodes: list[RowSet]) -> bool:
    """Whether each cut keeps rows from all over its parent: nearly all, or a random sample."""
    return all(
        (isinstance(node, Subset) and node.most)
        or (isinstance(node, Part) and (node.split.splitter.shuffle or node.is_every_row))
        for node in nodes
    )
