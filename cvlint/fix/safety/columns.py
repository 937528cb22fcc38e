"""Code that names a column which the fix takes away."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator

from cvlint.domain.table import Table
from cvlint.domain.uses import Usage, ValueUse
from cvlint.fix.safety.change import Change
from cvlint.fix.safety.hazard import Hazard, at


def lost_columns(change: Change) -> Iterator[Hazard]:
    before = list(_named(change.before.in_order))
    tables = (t for use in change.before.in_order for each in use.operands for t in each.tables)
    known = {name for table in tables for name in table.columns}
    found = {key for key, _, _, _ in before}
    found -= {key for key, name, table, _ in before if _lacks(table, name)}
    for key, name, table, use in _named(change.uses.in_order):
        if key in found and name in known and _lacks(table, name):
            yield Hazard(f"{at(use.site)} needs the column `{name}`", breaks=True)


def _named(uses: Iterable[ValueUse]) -> Iterator[tuple[Hashable, str, Table, ValueUse]]:
    """Each string that is used with a table, under a key that is the same before and after."""
    for use in uses:
        tables = [table for each in use.operands for table in each.tables]
        names = [text for each in use.operands for text in each.texts]
        if tables and use.usage not in (Usage.WRITE_ITEM, Usage.GLOBAL, Usage.LOCAL):
            for name in [use.name] if use.usage is Usage.ATTRIBUTE else names:
                yield (use.usage, use.name, name), name, tables[0], use


def _lacks(table: Table, name: str) -> bool:
    return name in table.absent or (table.rest is None and name not in table.columns)
