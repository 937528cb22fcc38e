"""Data sets, losses and saved weights in PyTorch, Keras and the boosters' own interfaces."""

from __future__ import annotations

from cvlint.evidence.view import Reorder
from cvlint.libraries import storage
from cvlint.libraries.call import Call, function, handle_method, words
from cvlint.libraries.conversion import as_table, some_table
from cvlint.libraries.estimators import ESTIMATORS
from cvlint.libraries.fitting import make_fit, saved_key
from cvlint.libraries.frames import row_method
from cvlint.libraries.indexing import some_rows, take
from cvlint.libraries.model_methods import configure, model_method
from cvlint.libraries.models import setting_marks
from cvlint.libraries.row_methods import shuffled
from cvlint.libraries.stacking import side_by_side
from cvlint.libraries.stopping import watch
from cvlint.trace.events import Fit, Purpose
from cvlint.trace.marks import Measured, Prediction, Step, StepKind, having, merge
from cvlint.trace.models import Model
from cvlint.trace.rowsets import Subset
from cvlint.trace.table import Form, Table
from cvlint.trace.traits import Trait
from cvlint.trace.values import (
    NONE,
    Const,
    Dict,
    Handle,
    Rows,
    Unknown,
    Value,
    constant,
    contents,
    marks_of,
)

ACCURACY = words("accuracy acc binary_accuracy categorical_accuracy sparse_categorical_accuracy")
# Data set methods that keep the same rows.
KEEP_BATCHES = words("batch prefetch cache repeat map with_format remove_columns rename_column")


def batches(features: Table, labels: Table | None) -> Rows:
    return Rows(features._replace(form=Form.BATCHES, labels=labels or features.labels))


@row_method("shuffle")
def shuffle_data_set(call: Call, table: Table) -> Table | Value:
    if table.single and table.form is not Form.BATCHES:
        return Unknown(call.marks, (table,))
    # tf.data mixes rows only within a buffer. Hugging Face permutes them all.
    is_whole = not call.args and "buffer_size" not in call.keywords
    order = shuffled(table, call, call.get(None, "seed")).order if is_whole else None
    labels = table.labels and table.labels._replace(order=order).then(Reorder())
    return table._replace(order=order, labels=labels).then(Reorder())


@function("torch", "TensorDataset")
@function("xgboost", "DMatrix QuantileDMatrix")
@function("lightgbm", "Dataset")
@function("catboost", "Pool")
def data_set(call: Call) -> Value:
    if call.short_name == "TensorDataset" and len(call.args) > 2:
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


@function("xgboost", "train")
@function("lightgbm", "train")
@function("catboost", "train")
def train_booster(call: Call) -> Value:
    traits = (
        ESTIMATORS["catboost.CatBoost"].traits if call.name == "catboost.train" else Trait.TREES
    )
    model = Model(call.name.replace("train", "Booster"), call.site, traits)
    is_catboost = call.name == "catboost.train"
    settings = call.get(int(is_catboost), "params") or NONE
    model.marks, model.passes = setting_marks([settings]), call.state.passes
    # XGBoost ignores a stopping rule in its dict of settings.
    if isinstance(settings, Dict) and call.name != "xgboost.train":
        model.params.update({k: v for k, v in settings.entries.items() if isinstance(k, str)})
    table = some_table(call.get(int(not is_catboost), "dtrain", "train_set", "pool"), call.site)
    if len(call.args) > 3 and not is_catboost:
        call.keywords = {"evals": call.args[3], **call.keywords}
    model.fit = make_fit(call, model, table, table.labels)
    watch(call, model, model.fit)
    return model


def backward(call: Call) -> Value:
    """Records a fit of the model behind a loss, on the rows that the loss was computed from."""
    marks = marks_of(call.receiver)
    losses = [(m.score.prediction, m.score.test, m.score.truth) for m in having(marks, Measured)]
    # The network, or code that cvlint cannot see, may have computed the loss.
    unscored = [(made, made.inputs, None) for made in having(marks, Prediction)]
    for made, features, labels in losses or unscored:
        if not made.is_training:
            made.is_training, model = True, made.model
            for each in call.state.trace.scores[-20:]:
                each.purpose = Purpose.TRAINING if each.prediction.is_training else each.purpose
            fit = Fit(call.site, model, features, labels, call.state.passes, model.marks)
            fit.continue_from(model.fit)
            model.traits |= Trait.KEEPS_WEIGHTS
            call.state.trace.fits.append(fit)
            call.state.heap.set(model, "fit", fit)
    return NONE


@function("keras", "BinaryCrossentropy CategoricalCrossentropy SparseCategoricalCrossentropy")
def cross_entropy(call: Call) -> Value:
    return Const("crossentropy")


@model_method("compile")
def compile_network(call: Call, model: Model) -> Value:
    """Infers from the loss and metrics that it is a classifier, and what `evaluate` returns."""
    loss, metrics = call.get(1, "loss"), call.get(None, "metrics") or NONE
    names = [str(constant(item)) for item in contents(metrics)]
    heap = call.state.heap
    if "crossentropy" in str(getattr(loss, "name", constant(loss))) and set(names) & ACCURACY:
        model.traits |= Trait.CLASSIFIER
        heap.store(
            model,
            model.params,
            "scoring",
            Const("accuracy") if ACCURACY.issuperset(names) else Unknown(),
        )
    return configure(call, model)


class StateDict(Model):
    """PyTorch's `state_dict()`: the network's own tensors, which training goes on changing."""

    def __init__(self, network: Model) -> None:
        vars(self).update(vars(network.copy()))
        self.network = network

    def is_alias_of(self, network: Model) -> bool:
        return self.network is network and self.storage is network.storage


@model_method("state_dict get_weights")
def weights(call: Call, model: Model) -> Value:
    return StateDict(model) if call.name == "state_dict" else model.copy()


@model_method("copy")
def shallow_copy(call: Call, model: Model) -> Value:
    return model if isinstance(model, StateDict) else Unknown()


@model_method("save save_weights save_model")
def save_model(call: Call, model: Model) -> Value:
    return storage.save(call, saved_key(call.first()), model)


@function("torch", "save")
def save(call: Call) -> Value:
    return storage.save(call, saved_key(call.get(1, "f")), call.first())


@function("torch", "load")
@function("keras", "load_model")
def load(call: Call) -> Value:
    return storage.saved(call, saved_key(call.first())) or Unknown()


@model_method("load_state_dict set_weights load_weights apply reset_parameters")
def restore(call: Call, model: Model) -> Value:
    given = load(call) if call.name == "load_weights" else call.first()
    sources = [item for item in contents(given) if isinstance(item, Model)]
    if isinstance(given, StateDict) and given.is_alias_of(model):
        sources = [model]
    heap = call.state.heap
    heap.set(model, "fit", sources[-1].fit if sources else None)
    heap.set(model, "marks", merge(model.marks, setting_marks([given])))
    return NONE


@model_method("children modules named_children named_modules")
def layers(call: Call, model: Model) -> Value:
    """Code that iterates over the layers may reset their weights."""
    if model.fit:
        model.fit.is_interrupted = True
    return Unknown()


@handle_method("scaler", "scale")
def scale_loss(call: Call) -> Value:
    return call.first()


@function("torch", "GradScaler")
def gradient_scaler(call: Call) -> Value:
    return Handle("scaler", call.site)
