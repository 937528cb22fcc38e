"""Methods that change only the container or the type: `copy`, `to_numpy`, `astype`."""

from __future__ import annotations

from dataclasses import replace

from cvlint.domain.table import Form, Table
from cvlint.domain.taint import having
from cvlint.domain.values import Const, Seq, Unknown, Value, constant
from cvlint.libraries.call import Call, function
from cvlint.libraries.tables.calculated import Moment, operand_of
from cvlint.libraries.tables.collecting import Layers, product_of
from cvlint.libraries.tables.methods import table_method
from cvlint.patterns import Pattern

FLOAT_TYPE = Pattern(r".*(?i:float|double|single|half)\w*|[<>=]?(f[248]?|[deg])")


@table_method(
    "copy clone deepcopy squeeze unsqueeze view expand_dims contiguous "
    "cpu cuda detach float double half toarray todense tocsr lazy collect "
    "infer_objects convert_dtypes rename_axis atleast_2d ascontiguousarray pad_sequences permute "
    "item compute requires_grad_ view_as moveaxis swapaxes to_series asfreq"
)
def unchanged(call: Call, table: Table) -> Table:
    return table


@table_method("reshape")
def reshape(call: Call, table: Table) -> Table:
    """Rows no larger than one item of an entity are those items."""
    for layers in having(table.row_marks, Layers):
        first = call.first()
        shape = first.items.values if isinstance(first, Seq) else call.args
        if (size := product_of(shape[1:])) and size <= layers.size:
            table = table.with_row_marks((replace(layers.groups, minor=True),))
    return table


@table_method("ravel flatten")
def flatten(call: Call, table: Table) -> Table:
    """Labels still match their rows afterwards only if the encoding had a single column."""
    return table.each(lambda c: c._replace(one_hot=False) if c.is_binarized else c)


@table_method("to_pandas to_polars")
def to_other_frame(call: Call, table: Table) -> Table:
    return table._replace(form=Form.FRAME) if table.form is Form.BATCHES else table


def _cast(table: Table, dtype: Value | None) -> Table:
    """Values are known to stay continuous only in a floating-point type."""
    if dtype is None or FLOAT_TYPE.fullmatch(str(getattr(dtype, "name", constant(dtype)))):
        return table
    return table.each(lambda column: column._replace(continuous=False, is_cast=True))


@table_method("long int short bool to type cast")
def cast(call: Call, table: Table) -> Table:
    return _cast(table, call.get(0, "dtype") or Const(call.name))


@table_method("to_numpy numpy array asarray asanyarray tensor as_tensor from_numpy FloatTensor")
@table_method("LongTensor Tensor Variable convert_to_tensor constant as_matrix csr_matrix")
def as_array(call: Call, table: Table) -> Table:
    table = _cast(table, Const("long") if call.name == "LongTensor" else call.get(0, "dtype"))
    return (
        table._replace(form=Form.ARRAY)
        if table.form in (Form.FRAME, Form.UNKNOWN, Form.LIST)
        else table
    )


@table_method("tolist to_list")
def as_list(call: Call, table: Table) -> Table:
    return table if table.form in (Form.INDEX, Form.POSITIONS) else table._replace(form=Form.LIST)


@table_method("to_frame")
def to_frame(call: Call, table: Table) -> Table:
    return table._replace(single=False, form=Form.FRAME)


@table_method("astype to_numeric")
def astype(call: Call, table: Table) -> Table:
    if table.form is Form.MASK:
        return table._replace(form=Form.FRAME)
    return _cast(table, call.get(0, "dtype")) if call.name == "astype" else table


@table_method("to_datetime")
def to_datetime(call: Call, table: Table) -> Table:
    return table.each(lambda column: column._replace(is_time=True))


@function("pandas", "Timestamp")
@function("numpy", "datetime64")
@function("datetime", "datetime date")
def moment(call: Call) -> Value:
    parts = tuple(map(operand_of, call.args))
    if call.keywords or call.is_open:
        return Unknown(call.marks)
    if len(parts) == 1 and isinstance(parts[0], str):
        return Moment(parts[0])
    is_day = len(parts) == 3 and all(isinstance(part, int) for part in parts)
    return Moment("{:04}-{:02}-{:02}".format(*parts)) if is_day else Unknown(call.marks)
