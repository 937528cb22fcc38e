"""Records a cause and a place for every lost fact, so that handlers need not.

A handler that knows a better cause sets `Unknown.loss` or `RowSet.loss` itself, and that stays.
"""

from __future__ import annotations

from cvlint.domain.heap import retain
from cvlint.domain.loss import Loss, LossCause
from cvlint.domain.values import External, Rows, Unknown, Value
from cvlint.libraries.state import State
from cvlint.source.site import Site


def lost(value: Value, cause: LossCause, site: Site, name: str = "") -> Value:
    """The value, with this loss if it is unknown and has none yet."""
    if isinstance(value, Unknown) and value.loss is None:
        retain(value, "loss", Loss(cause, site, name))
    return value


def note_call(state: State, site: Site, callee: Value, method: str, result: Value) -> None:
    """`callee` is the function, or the receiver of `method`, which may have changed in place."""
    if type(callee) is Rows:
        note_rows(state, site, callee)
    if not isinstance(result, Unknown) or result.loss:
        return
    if isinstance(callee, Unknown) and callee.loss:
        # The trail was lost earlier, where the receiver came from.
        retain(result, "loss", callee.loss)
    elif type(callee) is External:
        lost(result, LossCause.UNKNOWN_CALL, site, f"{callee.name}.{method}".rstrip("."))
    else:
        lost(result, LossCause.UNKNOWN_CALL, site)


def note_rows(state: State, site: Site, rows: Value) -> None:
    """Records where a table took its last step, or where it stopped being replayable."""
    if type(rows) is not Rows:
        return
    table = rows.table
    if table.view:
        state.trace.view_sites.setdefault(table.view.digest, site)
    elif table.count_loss is None:
        retain(rows, "table", table._replace(count_loss=Loss(LossCause.UNREPLAYABLE_STEP, site)))
