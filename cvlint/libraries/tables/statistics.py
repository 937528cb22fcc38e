"""Statistics computed by hand, and the preprocessing steps that result from applying them."""

from __future__ import annotations

from collections.abc import Hashable

from cvlint.domain.rowsets import ClassRows
from cvlint.domain.table import Table
from cvlint.domain.taint import Marks, Statistic, Step, StepKind, having, merge, without
from cvlint.domain.values import Rows, Value, marks_of
from cvlint.libraries.call import Call
from cvlint.libraries.names import words

CENTRES = words("mean median mode average nanmean nanmedian")
LOCATION_AND_SCALE = CENTRES | words(
    "std var min max quantile percentile amin amax ptp mad "
    "nanstd nanvar nanmin nanmax nanpercentile nanquantile"
)

USES = {
    StepKind.IMPUTE: "filling with",
    StepKind.SCALE: "scaling by",
    StepKind.LEARN: "a feature built from",
}


def statistic(call: Call, table: Table, name: str, by: tuple[Hashable, ...] = ()) -> Statistic:
    by = (*call.state.grouping, *by)
    if len(table.columns) == 1 and (table.single or not table.rest):
        return Statistic(
            name, call.site, table.rows, (*by, table.column.identity), per_group=bool(by), within=by
        )
    return Statistic(
        name, call.site, table.rows, by, per_group=bool(by), table=table if by else None, within=by
    )


def learned_steps(
    value: Value | None, kind: StepKind, minor: bool = False, picks_categories: bool = False
) -> Marks:
    """The marks that rows get when they are combined with a value."""
    if value is None:
        return ()
    marks = marks_of(value)
    statistics = [mark for mark in having(marks, Statistic) if not mark.ranks_columns]
    if not statistics:
        return without(marks, Statistic)
    if isinstance(value, Rows) and value.table.steps(StepKind.LAG):
        return ()
    # One expression is one mistake, however many statistics of the same rows go into it.
    firsts = {(s.seen.key, s.reads): s for s in reversed(statistics)}.values()
    # A lone min or max usually stands in for a constant, such as 255 or the first date.
    names = {s.name.removeprefix("nan").removeprefix("a") for s in statistics}
    minor = minor or names in ({"max"}, {"min"})
    steps = tuple(
        Step(
            kind,
            f"{USES[kind]} the {s.name.removeprefix('nan')}",
            s.call,
            s.seen,
            s.reads,
            minor=minor or (s.per_group and kind is not StepKind.IMPUTE),
            within=s.within,
            statistics=frozenset(
                each.name for each in statistics if each.within and each.reads == s.reads
            ),
            picks_categories=picks_categories,
        )
        for s in firsts
    )
    return merge(without(marks, Statistic), steps)


def picking_steps(members: Value) -> Marks:
    """The marks that rows get when a list of values picks out some of their cells."""
    is_by_counts = all(each.name == "counts" for each in having(marks_of(members), Statistic))
    return learned_steps(members, StepKind.LEARN, minor=True, picks_categories=is_by_counts)


def _tells_columns_apart(found: Statistic) -> bool:
    """Whether a statistic can rank columns: a spread, or any per-class statistic."""
    is_spread = found.name.removeprefix("nan") in ("var", "std", "mad")
    return not found.reads and (is_spread or isinstance(found.seen, ClassRows))


def rankings_in(value: Value) -> Marks:
    return tuple(mark for mark in having(marks_of(value), Statistic) if mark.ranks_columns)


def selection_steps(marks: Marks) -> Marks:
    """The feature-selection steps for columns chosen by a value with these marks."""
    rankings = [s for s in having(marks, Statistic) if s.ranks_columns or _tells_columns_apart(s)]
    # If one column of a correlation matrix is read, ignore the mark of the whole matrix.
    narrowed = {s.call for s in rankings if s.reads}
    return tuple(
        Step(
            StepKind.SELECT if s.supervised else StepKind.LEARN,
            f"a choice of columns by {'' if s.ranks_columns else 'their '}{s.name}",
            s.call,
            s.seen,
            s.reads,
            minor=not s.ranks_columns,
        )
        for s in rankings
        if s.reads or s.call not in narrowed
    )
