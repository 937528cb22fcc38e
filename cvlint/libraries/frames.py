"""The table of methods of frames, arrays and tensors, and those that only change the container."""

from __future__ import annotations

from collections.abc import Callable

from cvlint.libraries import columns
from cvlint.libraries.call import Call, listing
from cvlint.trace.table import Form, Table
from cvlint.trace.values import (
    Rows,
    Value,
    constant,
)

# A handler that returns a table gets `inplace=True` for free.
RowMethod = Callable[[Call, Table], Table | Value]
ROW_METHODS: dict[str, RowMethod] = {}


def row_method(names: str) -> Callable[[RowMethod], RowMethod]:
    return listing(ROW_METHODS, "", names)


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


@row_method(
    "copy clone deepcopy reshape ravel flatten squeeze unsqueeze view expand_dims contiguous to "
    "cpu cuda detach float long double half int type toarray todense tocsr to_pandas lazy collect "
    "infer_objects convert_dtypes rename_axis atleast_2d ascontiguousarray pad_sequences permute "
    "item compute requires_grad_ view_as moveaxis swapaxes cast to_series asfreq"
)
def unchanged(call: Call, table: Table) -> Table:
    return table


@row_method("to_numpy numpy array asarray asanyarray tensor as_tensor from_numpy FloatTensor")
@row_method("LongTensor Tensor Variable convert_to_tensor constant as_matrix csr_matrix")
def as_array(call: Call, table: Table) -> Table:
    return (
        table._replace(form=Form.ARRAY)
        if table.form in (Form.FRAME, Form.UNKNOWN, Form.LIST)
        else table
    )


@row_method("tolist to_list")
def as_list(call: Call, table: Table) -> Table:
    return table if table.form in (Form.INDEX, Form.POSITIONS) else table._replace(form=Form.LIST)


@row_method("to_frame")
def to_frame(call: Call, table: Table) -> Table:
    return table._replace(single=False, form=Form.FRAME)


@row_method("astype to_numeric")
def astype(call: Call, table: Table) -> Table:
    kind = call.first()
    to_integer = "int" in str(getattr(kind, "name", constant(kind, "")))
    if to_integer and table.form is not Form.MASK:
        return table.each(lambda column: column._replace(continuous=False))
    return table._replace(form=Form.FRAME) if table.form is Form.MASK else table


@row_method("to_datetime")
def to_datetime(call: Call, table: Table) -> Table:
    return table.each(lambda column: column._replace(is_time=True))
