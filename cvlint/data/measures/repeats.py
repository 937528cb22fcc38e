"""Finds the column that shows many rows to be about one aircraft, patient or speaker."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cvlint.data.column_names import Naming, is_id_name, naming_of
from cvlint.data.facts import Entity
from cvlint.data.reading.replayed import (
    Integers,
    ReplayedColumn,
    ReplayedTable,
    codes_of,
    count_distinct,
    is_in_blocks,
)
from cvlint.patterns import Pattern

MIN_ENTITIES = 3
# Unless its name says otherwise, a column with fewer values is taken for a category.
MIN_UNNAMED_ENTITIES = 10
# The share of rows whose entity came up before.
MIN_REPEATS = 0.2
# With fewer entities per class, the column is probably another encoding of the label.
MIN_ENTITIES_PER_CLASS = 3
# The share of rows that may lack an id.
MAX_BLANK_IDS = 0.2
MAX_VAGUE_NAMES = 20
_FIRST_ROWS = 1000

_NUMBERED = Pattern(r"(?=\S*[A-Za-z])\S{1,80}([_-])\d{1,4}(\.[A-Za-z]\w{1,3})?")


def entity(features: ReplayedTable, labels: ReplayedTable | None) -> Entity | None:
    if features.rows is None or len(features.rows) < 2 * MIN_ENTITIES:
        return None
    target = labels.only_column if labels else None
    values = labels.complete_values() if labels and labels.has_rows_of(features) else None
    classes = None if values is None else codes_of(values)
    # An id that is being predicted is a class.
    candidates = [
        column
        for column in features.file_columns
        if not (target and target.lineage[0] == column.lineage[0])
    ]
    related = _related_ids(features)
    named = [(naming_of(str(it.name)), it) for it in candidates if it.lineage not in related]
    # Each of these is compared with every other column.
    vague = [it for naming, it in named if naming in (Naming.INDIVIDUAL, Naming.BARE_ID)]
    skipped = set(vague[MAX_VAGUE_NAMES:])
    tried = (column for naming, column in named if naming and column not in skipped)
    found = [it for column in tried if (it := _named(features, column, classes))]
    if not found and classes is not None:
        found = [it for column in candidates if (it := _stem(features, column, classes))]
    # Grouping by the largest entity keeps the ones inside it together too.
    return min(found, key=lambda it: it.entities, default=None)


def _named(table: ReplayedTable, column: ReplayedColumn, classes: Integers | None) -> Entity | None:
    naming = naming_of(str(column.name))
    if naming is None or column.values is None:
        return None
    values = table.on_rows(column.values)
    if values.hasnans:
        return _named_with_gaps(table, column, classes, values.notna().to_numpy())
    codes = codes_of(values)
    entities = count_distinct(codes)
    # One placeholder, such as 0 for a guest, is no entity either.
    repeats = len(codes) - entities - (np.bincount(codes).max() - 1)
    if entities < MIN_ENTITIES or repeats < MIN_REPEATS * len(codes):
        return None
    if naming is Naming.OTHER_ID:
        is_entity = classes is not None and _decides_the_label(codes, classes)
    elif naming is Naming.INDIVIDUAL_ID:
        is_entity = True
    else:
        is_entity = (
            (naming is Naming.INDIVIDUAL or entities >= MIN_UNNAMED_ENTITIES)
            and _are_ids(values)
            and (is_in_blocks(codes) or _has_attribute(table, column, codes))
        )
    return _entity(table, column, codes) if is_entity else None


def _named_with_gaps(
    table: ReplayedTable, column: ReplayedColumn, classes: Integers | None, has_id: NDArray[Any]
) -> Entity | None:
    """Gaps are not one entity, so the rows that have an id decide."""
    if table.rows is None or has_id.mean() < 1 - MAX_BLANK_IDS:
        return None
    with_id = replace(table, rows=table.rows[has_id])
    found = _named(with_id, column, None if classes is None else classes[has_id])
    # The group splitters refuse gaps, so no fix may pass them this column.
    return found and replace(found, name=None, rows=len(has_id))


def _stem(table: ReplayedTable, column: ReplayedColumn, classes: Integers) -> Entity | None:
    if column.is_numeric or column.values is None:
        return None
    if not pd.api.types.is_string_dtype(column.values.dtype):
        return None
    values = table.on_rows(column.values)
    matches = [_NUMBERED.fullmatch(str(value)) for value in values.iloc[:_FIRST_ROWS]]
    separators = {match[1] if match else "" for match in matches}
    if len(separators) > 1 or not (separator := separators.pop()):
        return None
    if values.hasnans or not values.is_unique:
        return None
    codes = codes_of(pd.Series([str(value).rpartition(separator)[0] for value in values.tolist()]))
    if len(codes) < 2 * count_distinct(codes) or not _decides_the_label(codes, classes):
        return None
    return _entity(table, column, codes, separator)


def _entity(
    table: ReplayedTable, column: ReplayedColumn, codes: Integers, separator: str = ""
) -> Entity:
    values = () if column.values is None else column.values.iloc[:_FIRST_ROWS].dropna()
    return Entity(
        column=str(column.name),
        position=[each.name for each in table.file_columns].index(column.name) + 1,
        is_numbered=all(re.search(r"\d", str(value)) for value in values),
        name=column.key,
        entities=count_distinct(codes),
        rows=len(codes),
        is_stem=bool(separator),
        in_blocks=table.in_file_order and is_in_blocks(codes),
        separator=separator,
    )


def _related_ids(table: ReplayedTable) -> set[tuple[object, ...]]:
    """A model of users and items, with ids as its only features, is meant for known users."""
    are_ids = table.knows_columns and all(is_id_name(str(it.name)) for it in table.columns)
    return {feature.lineage for feature in table.columns} if are_ids else set()


def _are_ids(values: pd.Series[Any]) -> bool:
    """Tells `subject` 1, 2, 3 or "S01" from `subject` "politics", and `unit` 7 from "kg"."""
    first = values.iloc[:_FIRST_ROWS]
    return all(re.fullmatch(r"[^\s.]*\d[^\s.]*(\.0)?", str(value)) for value in first.unique())


def _has_attribute(table: ReplayedTable, column: ReplayedColumn, codes: Integers) -> bool:
    """Whether another column varies, but never within an entity."""
    for other in table.file_columns:
        if other.lineage != column.lineage and other.values is not None:
            values = table.on_rows(other.values)
            if _is_constant_within(codes[:_FIRST_ROWS], codes_of(values.iloc[:_FIRST_ROWS])):
                attribute = codes_of(values)
                if attribute.any() and _is_constant_within(codes, attribute):
                    return True
    return False


def _decides_the_label(codes: Integers, classes: Integers) -> bool:
    entities = count_distinct(codes)
    if entities < MIN_UNNAMED_ENTITIES or not _is_constant_within(codes, classes):
        return False
    # A label that hardly varies is constant within anything.
    repeated = classes[np.bincount(codes)[codes] > 1]
    varies = len(repeated) - np.bincount(repeated).max(initial=0) >= 2 * MIN_ENTITIES
    return bool(varies) and entities >= MIN_ENTITIES_PER_CLASS * count_distinct(classes)


def _is_constant_within(codes: Integers, other: Integers) -> bool:
    one_each = np.empty(count_distinct(codes), dtype=np.intp)
    one_each[codes] = other
    return bool((one_each[codes] == other).all())
