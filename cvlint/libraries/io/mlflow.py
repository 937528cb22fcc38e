"""Models that go through MLflow's runs and its registry, each of which counts as a file."""

from __future__ import annotations

from cvlint.domain.marking import with_marks
from cvlint.domain.models import Model
from cvlint.domain.taint import Winner, only
from cvlint.domain.values import NONE, Handle, Unknown, Value, constant
from cvlint.libraries.call import Call, function
from cvlint.libraries.io.paths import symbolic_path_of
from cvlint.libraries.io.pieces import placeholder
from cvlint.libraries.io.places import LOGGED_MODEL
from cvlint.libraries.io.storage import loaded, lose, save, saved
from cvlint.patterns import Pattern

_MODELS = ("sk_model", "xgb_model", "lgb_model", "cb_model", "pytorch_model", "model")
# A string that is known only in part has spaces around its pieces.
_IN_REGISTRY = Pattern(r"models:/ ?([\w.-]+) ?[/@]")
_IN_RUN = Pattern(r"runs:/[^/]+/([\w./-]+)\Z")
_ANY_RUN = placeholder("an MLflow run")


def _registered(name: str) -> str:
    return f"models:/registry/{name}{LOGGED_MODEL}"


@function("mlflow", "log_model")
def log_model(call: Call) -> Value:
    model = call.get(0, *_MODELS) or NONE
    if not isinstance(model, Model):
        lose(model)
        return Unknown()
    paths = []
    if isinstance(name := constant(call.get(1, "artifact_path", "name")), str):
        paths.append(f"{_ANY_RUN}/{name}{LOGGED_MODEL}")
    if isinstance(name := call.constant(None, "registered_model_name"), str):
        paths.append(_registered(name))
    for path in paths:
        _add_version(call, path, model)
    if not paths:
        lose(model)
    return Handle("logged model", call.site, model_uri=Handle("model", call.site, it=model.copy()))


@function("mlflow", "register_model")
def register_model(call: Call) -> Value:
    model = _model_at(call, call.get(0, "model_uri"))
    if isinstance(name := call.constant(1, "name"), str):
        _add_version(call, _registered(name), model or Unknown())
    return Unknown()


@function("mlflow", "load_model")
def load_model(call: Call) -> Value:
    return _model_at(call, call.get(0, "model_uri")) or Unknown(call.marks)


def _add_version(call: Call, path: str, model: Value) -> None:
    """A reader may pick any version, so all of them must have been fitted on the same rows."""
    earlier = call.state.disk.slots.entries.get(path, model)
    is_alike = _fitted_rows(earlier) == _fitted_rows(model)
    save(call, path, model if is_alike else lose(earlier, model))


def _fitted_rows(model: Value) -> object:
    return model.fit.features.rows.key if isinstance(model, Model) and model.fit else None


def _model_at(call: Call, uri: Value | None) -> Value | None:
    if isinstance(uri, Handle) and uri.kind == "model":
        return uri.fields["it"]
    text = symbolic_path_of(uri) or getattr(uri, "literal", "")
    if found := _IN_REGISTRY.match(text):
        model = saved(call, _registered(found[1]))
    elif found := _IN_RUN.match(text):
        # Another stage's run is only assumed to be the one that is meant.
        own = f"{_ANY_RUN}/{found[1]}{LOGGED_MODEL}"
        other = f"{placeholder(text)}/{found[1]}{LOGGED_MODEL}"
        model = saved(call, own if own in call.state.disk.slots.entries else other)
    else:
        model = None if text.startswith(("models:", "runs:")) else loaded(call, uri)
    # The id of the best run carries its choice.
    return model and with_marks(model, only((uri or NONE).marks, Winner))
