"""Replays the steps that pick, drop, set or rename columns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from cvlint.data import view as recipe
from cvlint.data.reading.locating import LacksColumn
from cvlint.data.reading.replayed import ReplayedColumn, ReplayedTable
from cvlint.data.view import Name, Operation

# The names that `select_dtypes` takes, and the kinds of NumPy types that they stand for.
_BROAD_TYPES = {"number": "iuf", "bool": "b", "object": "O", "O": "O", "category": ""}
_WIDE_NUMBERS = {"int64": "int64", "int": "int64", "float64": "float64", "float": "float64"}


def pick(table: ReplayedTable, names: Iterable[Name]) -> Iterable[ReplayedColumn]:
    by_name: dict[Name, list[ReplayedColumn]] = {}
    for column in table.columns:
        by_name.setdefault(column.name, []).append(column)
    for name in names:
        if name in by_name:
            yield from by_name[name]
        elif table.is_expanded or not table.knows_columns or _has_respelled(table):
            yield ReplayedColumn.unknown(name)
        else:
            raise LacksColumn(name)


def holding(table: ReplayedTable, column: ReplayedColumn) -> ReplayedTable:
    return replace(table, columns=(column,), knows_columns=True, is_expanded=False)


def dropped(table: ReplayedTable, names: Sequence[Name], *, is_strict: bool) -> ReplayedTable:
    gone = set(names)
    absent = gone - {column.name for column in table.columns}
    kept = [column for column in table.columns if column.name not in gone]
    if table.is_expanded:
        # Dropping a dummy merges categories, so the column's values become unknown.
        for position, column in enumerate(kept):
            if dummies := {name for name in absent if str(name).startswith(f"{column.name}_")}:
                kept[position] = column.derived()
                absent -= dummies
    elif absent and is_strict and table.knows_columns and not _has_respelled(table):
        raise LacksColumn(next(name for name in names if name in absent))
    # A name that is not there means that the code changed the columns in a way we missed.
    return replace(table, columns=tuple(kept), knows_columns=table.knows_columns and not absent)


def assigned(table: ReplayedTable, name: Name, value: ReplayedColumn | None) -> ReplayedTable:
    column = replace(value or ReplayedColumn.unknown(name), name=name, is_respelled=False)
    if any(old.name == name for old in table.columns):
        return table.each(lambda old: column if old.name == name else old)
    return replace(table, columns=(*table.columns, column))


def by_position(
    table: ReplayedTable, operation: recipe.SelectAt | recipe.SelectRange | recipe.SetNames
) -> ReplayedTable:
    if table.is_expanded or not table.knows_columns:
        return replace(table, columns=(), knows_columns=False)
    columns = table.columns
    match operation:
        case recipe.SelectRange(start, stop):
            return replace(table, columns=columns[start:stop])
        case recipe.SelectAt(positions) if all(
            -len(columns) <= p < len(columns) for p in positions
        ):
            return replace(table, columns=tuple(columns[position] for position in positions))
        case recipe.SetNames(names) if len(names) == len(columns):
            return _with_names(table, names)
    raise LacksColumn


def by_type(table: ReplayedTable, operation: recipe.SelectTypes) -> ReplayedTable:
    types = {*operation.include, *operation.exclude}
    if table.is_expanded or not types <= {*_BROAD_TYPES, *_WIDE_NUMBERS}:
        return replace(table, knows_columns=False)
    verdicts = [_is_selected(column, operation) for column in table.columns]
    kept = (it for it, verdict in zip(table.columns, verdicts, strict=True) if verdict is not False)
    is_sure = table.knows_columns and None not in verdicts
    return replace(table, columns=tuple(kept), knows_columns=is_sure)


def _is_selected(column: ReplayedColumn, operation: recipe.SelectTypes) -> bool | None:
    values = None if column.is_retyped else column.exact_values
    if values is None:
        return None
    # Only the file's own columns have the very width that they have in the code.
    is_wide = column.is_as_read and len(column.lineage) == 1 and values.dtype.name in _WIDE_NUMBERS
    is_number = values.dtype.kind in "iuf"

    def is_among(types: Sequence[str]) -> bool | None:
        if any(values.dtype.kind in _BROAD_TYPES.get(name, "") for name in types):
            return True
        wide = {_WIDE_NUMBERS[name] for name in types if name in _WIDE_NUMBERS}
        return None if wide and is_number and not is_wide else values.dtype.name in wide

    included = is_among(operation.include) if operation.include else True
    excluded = is_among(operation.exclude)
    return None if None in (included, excluded) else bool(included and not excluded)


def renamed(table: ReplayedTable, new: Mapping[Name, Name]) -> ReplayedTable:
    return _with_names(table, [new.get(column.name) for column in table.columns])


def _with_names(table: ReplayedTable, names: Sequence[Name | None]) -> ReplayedTable:
    """Renames `file_columns` too, so that a column keeps its new name after it is dropped."""

    def called(column: ReplayedColumn, name: Name | None) -> ReplayedColumn:
        return column if name is None else replace(column, name=name, is_respelled=False)

    pairs = list(zip(table.columns, names, strict=True))
    new = {(old.lineage[0], old.name): name for old, name in pairs if isinstance(name, str)}
    return replace(
        table,
        columns=tuple(called(old, name) for old, name in pairs),
        file_columns=tuple(
            called(old, new.get((old.lineage[0], old.name))) for old in table.file_columns
        ),
    )


def respelled(table: ReplayedTable) -> ReplayedTable:
    return replace(
        table.each(lambda column: replace(column, is_respelled=True)),
        file_columns=tuple(replace(column, is_respelled=True) for column in table.file_columns),
    )


def with_spellings(table: ReplayedTable, operation: Operation) -> ReplayedTable:
    """Gives each respelled column that the operation names the spelling that it uses."""
    match operation:
        case recipe.Select(names) | recipe.Drop(names) | recipe.Merge(left_on=names):
            return spelled_as(table, names)
        case recipe.DropMissing(subset) | recipe.DropCopies(subset):
            return spelled_as(table, subset or ())
        case recipe.Calculate(columns=subset):
            return spelled_as(table, subset or ())
        case recipe.Rename(pairs):
            return spelled_as(table, [old for old, _ in pairs])
        case recipe.Assign(name):
            return spelled_as(table, [name])
    return table


def spelled_as(table: ReplayedTable, names: Sequence[Name]) -> ReplayedTable:
    if not _has_respelled(table):
        return table
    alike: dict[str, list[int]] = {}
    for position, column in enumerate(table.columns):
        if column.is_respelled:
            alike.setdefault(_letters(column.name), []).append(position)
    columns = list(table.columns)
    new: list[Name | None] = [None] * len(columns)
    for name in set(names) - {column.key for column in columns}:
        positions = alike.get(_letters(name), [])
        if len(positions) == 1:
            new[positions[0]] = name
        else:
            # Any of them may have the name now.
            for position in positions:
                columns[position] = replace(columns[position].derived(), lineage=(object(),))
    return _with_names(replace(table, columns=tuple(columns)), new)


def _letters(name: Name) -> str:
    return "".join(filter(str.isalnum, str(name))).casefold()


def _has_respelled(table: ReplayedTable) -> bool:
    return any(column.is_respelled for column in table.columns)
