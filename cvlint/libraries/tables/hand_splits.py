"""Splits made without a splitter: by a random mask, a sample, a list of ids or `np.split`.

Such a split enters the trace only once one side is fitted on and the other is scored.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from cvlint.domain.events import Split, Via
from cvlint.domain.models import Scheme, Splitter
from cvlint.domain.row_tests import RowTest
from cvlint.domain.rowsets import Part
from cvlint.domain.table import Form, Table
from cvlint.domain.values import NONE, Items, Rows, Seq, Slice, Unknown, Value, integer
from cvlint.libraries.call import Call, function
from cvlint.libraries.state import State
from cvlint.libraries.tables.conversion import some_table
from cvlint.libraries.tables.indexing import take
from cvlint.source.site import Site

MOST_CHUNKS = 10


def random_part(state: State, site: Site, table: Table, share: float, seed: Value | None) -> Part:
    """A random part with that share of the rows. The smaller side counts as the test side."""
    splitter = Splitter("a random hold-out", site, Scheme.RANDOM, None, False, True, 1, seed=seed)
    splitter.test_size = round(min(share, 1 - share), 10)
    split = Split(site, splitter, Via.BY_HAND, table, iterations=state.iterations)
    split.globally_seeded = state.globally_seeded
    return Part(table.rows, table.order, split, share < 0.5, 0)


def membership(table: Table, members: Table) -> RowTest | None:
    """The row test for `table.isin(members)`, where the members are one side of a split."""
    part = members.rows
    if not isinstance(part, Part):
        return None
    if table.form is Form.INDEX and part.parent.key == table.rows.key:
        return RowTest(None, "in", part)
    if table.rows.is_within(part.parent):
        # The split was of these rows, not of their ids, so an id may be on both sides.
        return None
    split = part.split
    if split.by_group is None:
        # The splitter saw only ids, so nothing is known of how it treats the rows.
        splitter = replace(split.splitter, scheme=Scheme.OTHER, stratified=None, grouped=None)
        split.by_group = Split(
            split.call, splitter, Via.BY_HAND, table, iterations=split.iterations
        )
    return RowTest(None, "in", Part(table.rows, None, split.by_group, part.is_test, part.fold))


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
