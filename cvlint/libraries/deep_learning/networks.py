"""Losses, compiling and saved weights in PyTorch and Keras."""

from __future__ import annotations

from dataclasses import replace

from cvlint.domain.events import Fit, Iteration, Purpose, Score
from cvlint.domain.heap import retain
from cvlint.domain.loss import LossCause
from cvlint.domain.marking import with_marks
from cvlint.domain.models import Model
from cvlint.domain.overlap import shares_rows
from cvlint.domain.taint import Measured, Prediction, Winner, having, merge, only
from cvlint.domain.traits import Trait
from cvlint.domain.values import NONE, Const, Unknown, Value, constant, contents, marks_of
from cvlint.libraries.call import Call, function
from cvlint.libraries.io import storage
from cvlint.libraries.io.image_folders import copy_into_folder
from cvlint.libraries.io.storage import saved_key
from cvlint.libraries.names import words
from cvlint.libraries.sklearn.model_methods import configure, model_method
from cvlint.libraries.sklearn.models import setting_marks

ACCURACY = words("accuracy acc binary_accuracy categorical_accuracy sparse_categorical_accuracy")


def note_network(model: Model) -> None:
    """What is trained by gradients is a network, even if it came out of unknown code."""
    retain(model, "traits", model.traits | Trait.KEEPS_WEIGHTS)
    if model.loss and model.loss.cause is LossCause.UNKNOWN_CALL and model.loss.name:
        retain(model, "site", model.site or model.loss.site)


def backward(call: Call) -> Value:
    """Records a fit of the model behind a loss, on the rows that the loss was computed from."""
    marks, site = marks_of(call.receiver), call.site
    latest, iterations = call.state.latest_prediction
    if latest and iterations == call.state.iterations and not only(marks, Measured, Prediction):
        marks, site = (latest,), site.assuming("this loss comes from the latest predictions")
    losses = [(m.score.prediction, m.score.test, m.score.truth) for m in having(marks, Measured)]
    # The network, or code that cvlint cannot see, may have computed the loss.
    unscored = [(made, made.inputs, None) for made in having(marks, Prediction)]
    for made, features, labels in losses or unscored:
        if not made.is_training:
            made.is_training, model = True, made.model
            for each in call.state.trace.scores[-20:]:
                if each.prediction.is_training or _is_of_step(each, made, call.state.iterations):
                    each.purpose = Purpose.TRAINING
            labels = labels or made.inputs.labels
            fit = Fit(site, model, features, labels, call.state.iterations, model.marks)
            fit.continue_from(model.fit)
            note_network(model)
            call.state.trace.fits.append(fit)
            call.state.heap.set(model, "fit", fit)
    return NONE


def _is_of_step(score: Score, made: Prediction, iterations: tuple[Iteration, ...]) -> bool:
    """Whether it is another loss on the batch that is trained on, such as another branch's."""
    is_same_pass = bool(iterations) and score.iterations == iterations
    return (
        is_same_pass
        and score.model is made.model
        and shares_rows(score.test.rows, made.inputs.rows)
    )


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
        retain(model, "traits", model.traits | Trait.CLASSIFIER)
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


@model_method("save_pretrained")
def save_folder(call: Call, model: Model) -> Value:
    return storage.save_at(call, call.first(), model)


@function("torch", "save")
def save(call: Call) -> Value:
    return storage.save(call, saved_key(call.get(1, "f")), call.first())


@function("torch", "load")
@function("keras", "load_model")
@function("lightning", "load_from_checkpoint")
def load(call: Call) -> Value:
    # A path that a choice picked, such as the best epoch's, holds its winner.
    picked = only(setting_marks([call.first()]), Winner)
    return with_marks(storage.saved(call, saved_key(call.first())) or Unknown(), picked)


@function("shutil", "copy copy2 copyfile move")
def copy_file(call: Call) -> Value:
    copy_into_folder(call)
    source, target = saved_key(call.first()), saved_key(call.get(1, "dst"))
    if source and (value := storage.saved(call, source)):
        storage.save(call, target, value)
    return Unknown()


@model_method("load_state_dict set_weights load_weights load_model apply reset_parameters")
def restore(call: Call, model: Model) -> Value:
    given = load(call) if call.name in ("load_weights", "load_model") else call.first()
    sources = [item for item in contents(given) if isinstance(item, Model)]
    if isinstance(given, StateDict) and given.is_alias_of(model):
        sources = [model]
    heap = call.state.heap
    fit = sources[-1].fit if sources else None
    if model.fit and not sources and call.name.startswith(("load", "set")):
        # The weights may also be those from before the training, so no later fit builds on it.
        site = model.fit.call.assuming("the weights that are loaded come from this training")
        site = model.fit.call if only(marks_of(given), Winner) else site
        fit = replace(model.fit, call=site, previous=None, is_interrupted=True, stops_on=())
    heap.set(model, "fit", fit)
    heap.set(model, "marks", merge(model.marks, setting_marks([given])))
    return NONE


@model_method("children modules named_children named_modules")
def layers(call: Call, model: Model) -> Value:
    """Code that iterates over the layers may reset their weights."""
    if model.fit:
        retain(model.fit, "is_interrupted", True)
    return Unknown()
