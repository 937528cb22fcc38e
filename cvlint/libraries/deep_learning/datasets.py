"""Data sets, loaders and samplers in PyTorch and Keras."""

from __future__ import annotations

from cvlint.data.view import Reorder
from cvlint.domain.rowsets import Subset
from cvlint.domain.table import Form, Table
from cvlint.domain.taint import Step, StepKind
from cvlint.domain.values import Handle, Rows, Unknown, Value, contents
from cvlint.libraries.call import Call, function
from cvlint.libraries.names import words
from cvlint.libraries.pandas.row_methods import shuffled
from cvlint.libraries.tables.conversion import as_table, batches, some_table
from cvlint.libraries.tables.indexing import some_rows, take
from cvlint.libraries.tables.methods import table_method
from cvlint.libraries.tables.stacking import side_by_side

# Data set methods that keep the same rows.
KEEP_BATCHES = words("batch prefetch cache repeat map with_format remove_columns rename_column")


@table_method("shuffle")
def shuffle_data_set(call: Call, table: Table) -> Table | Value:
    if table.single and table.form is not Form.BATCHES:
        return Unknown(call.marks, (table,))
    # tf.data mixes rows only within a buffer. Hugging Face permutes them all.
    is_whole = not call.args and "buffer_size" not in call.keywords
    order = shuffled(table, call, call.get(None, "seed")).order if is_whole else None
    labels = table.labels and table.labels._replace(order=order).then(Reorder())
    return table._replace(order=order, labels=labels).then(Reorder())


@function("torch", "TensorDataset")
def tensor_data_set(call: Call) -> Value:
    if len(call.args) > 2:
        first, *others = (some_table(value, call.site) for value in call.args)
        return batches(
            first._replace(rows=side_by_side([first, *others]).rows, others=tuple(others)),
            others[-1],
        )
    features = some_table(call.get(0, "data"), call.site)
    return batches(features, as_table(call.get(1, "label"), call.site))


@function("keras", "from_tensor_slices")
def tensor_slices(call: Call) -> Value:
    parts = [some_table(item, call.site) for item in contents(call.first())[:2]]
    return batches(parts[0], parts[1] if len(parts) > 1 else None) if parts else Unknown()


@function("keras", "TimeseriesGenerator timeseries_dataset_from_array")
def windows(call: Call) -> Value:
    table = some_table(call.get(0, "data"), call.site)
    step = Step(StepKind.WINDOW, "a sliding window", call.site, table.rows)
    return batches(table.with_row_marks((step,)), as_table(call.get(1, "targets"), call.site))


@function("torch", "DataLoader")
@function("torch_geometric", "DataLoader")
def data_loader(call: Call) -> Value:
    table = some_table(call.get(0, "dataset"), call.site)
    sampler = call.get(None, "sampler", "batch_sampler")
    if isinstance(sampler, Rows):
        table = take(table, sampler, call.site)
    elif sampler is not None and not isinstance(sampler, Handle):
        table = some_rows(table, Subset(table.rows, opaque=True))
    return batches(table, None)


@function("torch", "Subset")
def subset(call: Call) -> Value:
    table = some_table(call.get(0, "dataset"), call.site)
    return batches(take(table, call.get(1, "indices") or Unknown(), call.site), None)


@function("torch", "SubsetRandomSampler")
def index_sampler(call: Call) -> Value:
    return call.first()


@function("torch", "WeightedRandomSampler RandomSampler SequentialSampler")
def whole_sampler(call: Call) -> Value:
    return Handle("sampler", call.site)
