"""The registry of the methods of frames, arrays and tensors."""

from __future__ import annotations

from collections.abc import Callable

from cvlint.domain.table import Table
from cvlint.domain.values import Rows, Value
from cvlint.libraries.call import Call, registers
from cvlint.libraries.tables import columns

# If a handler returns a table, the dispatcher applies `inplace=True` for it.
TableMethod = Callable[[Call, Table], Table | Value]
TABLE_METHODS: dict[str, TableMethod] = {}


def table_method(names: str) -> Callable[[TableMethod], TableMethod]:
    return registers(TABLE_METHODS, "", names)


def store(call: Call, table: Table) -> None:
    """Changes the receiver in place, and the frame that it is a column of."""
    receiver = call.receiver
    if isinstance(receiver, Rows):
        call.state.heap.set(receiver, "table", table)
        if receiver.owner and table.rows is receiver.owner[0].table.rows:
            frame, key = receiver.owner
            call.state.heap.set(
                frame, "table", columns.assign(frame.table, key, receiver, call.site)
            )
