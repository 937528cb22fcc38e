"""Records a cause and a place for every lost fact, so that handlers need not.

A handler that knows a better cause sets `Unknown.loss` or `RowSet.loss` itself, and that stays.
"""

from __future__ import annotations

import re

from cvlint.domain.heap import retain
from cvlint.domain.loss import Loss, LossCause
from cvlint.domain.values import External, Rows, Unknown, Value, resolved
from cvlint.libraries.call import Call
from cvlint.libraries.state import State
from cvlint.source.site import Site

# Functions whose result has the rows of their first argument, wherever those come from.
_REARRANGES = re.compile(
    r"(?:numpy|torch|keras|tensorflow)\.(?:\w+\.)*"
    r"(?:expand_dims|(?:un)?squeeze|reshape|transpose|permute|(?:swap|move|roll)ax[ei]s|copy|abs"
    r"|pad|pad_sequences?|to_categorical|one_hot|nan_to_num|float(?:32|64)|cast|from_numpy"
    r"|(?:as_|convert_to_)?tensor|(?:Float|Long)?Tensor|as(?:any|contiguous)array)"
)


def lost(value: Value, cause: LossCause, site: Site, name: str = "") -> Value:
    """The value, with this loss if it is unknown and has none yet."""
    if isinstance(value, Unknown) and value.loss is None:
        retain(value, "loss", Loss(cause, site, name))
    return value


def note_call(call: Call, callee: Value, method: str, result: Value) -> None:
    """`callee` is the function, or the receiver of `method`, which may have changed in place."""
    site = call.site
    if type(callee) is Rows:
        note_rows(call.state, site, callee)
    if not isinstance(result, Unknown) or result.loss:
        return
    if isinstance(callee, Unknown) and callee.loss:
        loss = callee.loss
        if result.sources and not callee.sources and loss.cause is LossCause.UNKNOWN_CALL:
            # Known rows pass through a method, as in `encoder.encode(texts)`.
            loss = Loss(loss.cause, site, f"{loss.name}.{method}".strip("."))
        # Otherwise the trail was lost earlier, where the receiver came from.
        retain(result, "loss", loss)
    elif type(callee) is External:
        name, first = f"{callee.name}.{method}".rstrip("."), resolved(call.first())
        if isinstance(first, Unknown) and not result.sources and _REARRANGES.fullmatch(name):
            retain(result, "loss", first.loss)
        lost(result, LossCause.UNKNOWN_CALL, site, name)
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
