"""The rows of a project's class with `__getitem__`: those that the method indexes."""

from __future__ import annotations

import re

from cvlint.domain.heap import retain
from cvlint.domain.loss import LossCause
from cvlint.domain.overlap import find_fork
from cvlint.domain.rowsets import Origin, Part, RowSet, Side, Subset, Union
from cvlint.domain.table import Form, Table
from cvlint.domain.taint import Marks, Prediction, Step, StepKind, having, merge_all
from cvlint.domain.values import (
    Dict,
    Object,
    Rows,
    Seq,
    Slice,
    Unknown,
    Value,
    known_tables,
    resolved,
)
from cvlint.libraries.deep_learning.fields import LABEL_KEYS
from cvlint.libraries.state import State
from cvlint.libraries.tables import columns
from cvlint.libraries.tables.conversion import as_table, is_plain
from cvlint.libraries.tables.indexing import take_by
from cvlint.libraries.tables.offsets import distance
from cvlint.patterns import Pattern
from cvlint.source.site import Site

PART_NAME = Pattern("train|test|val|dev|holdout", re.IGNORECASE)


class ItemKey(Unknown):
    """The argument of `__getitem__`. It lists the tables that it indexes."""

    def __init__(self, indexed: list[Table], picks: Table | None = None) -> None:
        super().__init__()
        self.indexed = indexed
        # The list of positions that it was looked up in, as in `self.rows[self.kept[i]]`.
        self.picks = picks


def item_at(state: State, value: Value, accessor: str, key: Value, site: Site) -> Value | None:
    """One row or window of a table, if the key starts with a `ItemKey`."""
    first, *others = key.items.values if type(key) is Seq and key.items.length else (key,)
    position = first.start if type(first) is Slice else first
    if type(position) is not ItemKey or isinstance(value, Dict):
        return None
    is_rows = not isinstance(value, Unknown) or is_plain(value)
    if not (table := as_table(value, site) if is_rows else None):
        return None
    state.activity += 1
    if isinstance(value, Seq) and isinstance(table.rows, Union):
        table = table._replace(rows=_source_of(table.rows))
    if position.picks:
        table = take_by(table, position.picks)
    if type(first) is Slice and distance(position, first.stop) != 1:
        table = table.in_windows(site)
    position.indexed.append(table)
    if table.form in (Form.INDEX, Form.POSITIONS):
        return ItemKey(position.indexed, table)
    if others:
        table = (columns.select if accessor == "loc" else columns.select_at)(table, others[0])
    if isinstance(value, Seq) and any(isinstance(each, Seq | Dict) for each in value.items.values):
        table = table._replace(form=Form.BATCHES)
    return Rows(table._replace(is_item=True))


def _source_of(pieces: Union) -> RowSet:
    """Pieces that were only picked out of one table are some of its rows."""
    forks = [find_fork(pieces.members[0], other) for other in pieces.members[1:]]
    cuts = [node for fork in forks for side in fork or () for node in side]
    sources = {fork and fork[0][-1].parent for fork in forks}
    source = sources.pop() if len(sources) == 1 else None
    return Subset(source) if source and all(isinstance(cut, Subset) for cut in cuts) else pieces


def served_by(state: State, instance: Object, made_at: Site, site: Site) -> Table | None:
    """Runs `__getitem__` once. None means that it indexes nothing that cvlint can see."""
    indexed: list[Table] = []
    checkpoint = state.heap.checkpoint()
    state.serving += 1
    item = state.invoke(state.attribute(instance, "__getitem__", site), site, [ItemKey(indexed)])
    state.serving -= 1
    state.heap.undo(checkpoint)
    if not indexed:
        return None
    source = min(indexed, key=lambda table: (table.picks_rows, table.rows.root.is_synthetic))
    _name_own_part(source.rows, made_at)
    parts = list(item.items.values) if isinstance(item, Seq) and item.items.values else [item]
    if isinstance(item, Dict):
        named = [value for key, value in item.entries.items() if key in LABEL_KEYS]
        parts = [next((v for v in item.entries.values() if v not in named), item), *named[:1]]
    features, *others = (_over(source, part, indexed) for part in parts)
    # An item pairs the rows of every table that it is taken from.
    paired = [table.rows for table in indexed if _is_cut_alike(table.rows, features.rows)]
    return features._replace(
        rows=features.rows.joined_with(paired),
        form=Form.BATCHES,
        labels=others[-1] if others else features.labels,
        others=tuple(others) if len(others) > 1 else (),
    )


def _is_cut_alike(rows: RowSet, other: RowSet) -> bool:
    """Whether they are the same side of two different splits."""
    if not (isinstance(rows, Part) and isinstance(other, Part)):
        return False
    return rows.key != other.key and rows.is_test == other.is_test


def _name_own_part(rows: RowSet, made_at: Site) -> None:
    """A data set that reads the part that it is asked for holds other rows, as two files do."""
    root, loss = rows.root, rows.root.loss
    is_whole = not any(isinstance(node, Side) for node in rows.lineage())
    if not (isinstance(root, Origin) and loss and is_whole and made_at in loss.site.call_path):
        return
    if loss.cause is LossCause.UNKNOWN_CALL and PART_NAME.search(made_at.code):
        retain(root, "name", root.name or "the data set")
        if loss.name.partition(".")[0] in ("", "builtins"):
            # Only Python's own methods took the file's text apart.
            retain(root, "loss", None)


def _over(source: Table, part: Value, indexed: list[Table]) -> Table:
    """A part of one item, as a table of all the items."""
    part = resolved(part)
    windows = tuple(source.steps(StepKind.WINDOW))
    if isinstance(part, Rows) and not having(part.table.marks, Prediction):
        table = part.table
        if any(table.rows.key == each.rows.key and not each.picks_rows for each in indexed):
            return table._replace(is_item=False).with_row_marks(windows)
    unknown = source.blended()._replace(labels=None, form=Form.ARRAY)
    return unknown.marked(_learned_steps(part))


def _learned_steps(part: Value) -> Marks:
    marks = merge_all([part.marks, *(table.marks for table in known_tables(part))])
    return tuple(step for step in having(marks, Step) if step.seen)
