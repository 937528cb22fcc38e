"""Splits made by hand: a random mask, a sample, a list of ids, a fold column or `np.split`.

Such a split enters the trace only once one side is fitted on and the other is scored.
"""

from __future__ import annotations

import re
from itertools import pairwise

import libcst as cst

from cvlint.data.column_names import looks_like_entity
from cvlint.domain.events import Split, Via
from cvlint.domain.heap import retain
from cvlint.domain.models import Splitter
from cvlint.domain.rowsets import Part
from cvlint.domain.table import Table
from cvlint.domain.taint import Varied, having
from cvlint.domain.values import (
    NONE,
    Const,
    Items,
    Rows,
    Seq,
    Slice,
    Unknown,
    Value,
    constant,
    integer,
)
from cvlint.libraries.call import Call, function
from cvlint.libraries.state import State
from cvlint.libraries.tables.conversion import some_table
from cvlint.libraries.tables.indexing import take
from cvlint.patterns import Pattern
from cvlint.source.site import Site, last_name

MOST_CHUNKS = 10
SIDE_NAME = Pattern(r"^(train|test|val|valid)_|_(train|test|val|valid)$")
FOLD_NAME = Pattern(r"(k|cv)?_?fold(_?(id|idx|no|num))?", re.IGNORECASE)


def random_part(state: State, site: Site, table: Table, share: float, seed: Value | None) -> Part:
    """A random part with that share of the rows. The smaller side counts as the test side."""
    splitter = Splitter.at_random(site, "a random hold-out", seed)
    splitter.test_size = round(min(share, 1 - share), 10)
    split = Split(site, splitter, Via.BY_HAND, table, iterations=state.iterations)
    split.seedings = state.seedings
    return Part(table.rows, table.order, split, share < 0.5, 0)


def numbered_by_fold(table: Table, key: Value, number: Value) -> Table:
    """`table.loc[test, "fold"] = number` in a loop over folds writes their split down."""
    index, name = (
        key.items.values[:2] if isinstance(key, Seq) and key.items.length == 2 else (key, NONE)
    )
    part = index.table.rows if isinstance(index, Rows) else None
    if not (isinstance(part, Part) and part.is_test and isinstance(number, Const)):
        return table
    if not any(mark.loop.split is part.split for mark in having(number.marks, Varied)):
        return table
    if table.single:
        return table.each(lambda column: column._replace(folds=part.split))
    if (name := constant(name)) not in table.columns:
        return table
    return table._replace(
        columns={**table.columns, name: table.columns[name]._replace(folds=part.split)}
    )


def fold_of(state: State, site: Site, numbers: Table, number: Value) -> Part | None:
    """The rows that `numbers == number` picks, if these are the numbers of folds."""
    split = numbers.column.folds
    if split is None and FOLD_NAME.fullmatch(str(numbers.name)):
        # The folds were dealt out elsewhere, so nothing is known of how.
        splitter = Splitter.unknown(site, "the fold column")
        made = Split(site, splitter, Via.BY_HAND, numbers, iterations=state.iterations[:-1])
        split = state.fold_columns.setdefault(numbers.column.identity, made)
    fold = constant(number, 0)
    if split is None or type(fold) is not int or fold < 0:
        return None
    for mark in having(number.marks, Varied)[-1:]:
        retain(mark.loop, "split", mark.loop.split or split)
    return Part(numbers.rows, numbers.order, split, True, fold)


def note_entity(site: Site, ids: Table) -> None:
    """Code that picks one entity's rows out of a side of a split shows that entities repeat."""
    part, node = ids.rows, site.node
    if isinstance(part, Part) and isinstance(node, cst.Comparison):
        name = SIDE_NAME.sub("", str(ids.name or last_name(node.left)).lower())
        if looks_like_entity(name) and not part.split.entity:
            retain(part.split, "entity", (name, site))


@function("numpy", "split array_split vsplit")
def cut(call: Call) -> Value:
    table, places = some_table(call.first(), call.site), call.get(1, "indices_or_sections")
    count = integer(places) or 0
    inner: list[Value] = [Unknown() for _ in range(min(count, MOST_CHUNKS) - 1)]
    if isinstance(places, Seq) and places.items.complete:
        inner = list(places.items.values)
    if not inner or count > MOST_CHUNKS or call.constant(2, "axis", 0) != 0:
        return Unknown((), (table,))
    slices = (Slice(start, stop, NONE) for start, stop in pairwise([NONE, *inner, NONE]))
    return Seq(Items.of(Rows(take(table, each, call.site)) for each in slices))
