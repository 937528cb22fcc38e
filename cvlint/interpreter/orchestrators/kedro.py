"""Kedro's nodes, with the data sets and parameters of `conf/base`."""

from __future__ import annotations

from functools import partial
from typing import Any

from cvlint.domain.values import NONE, Const, Dict, External, Seq, Unknown, Value, constant
from cvlint.libraries.call import Call, function
from cvlint.libraries.io.settings import read_settings, settings_value
from cvlint.libraries.io.storage import save, saved
from cvlint.libraries.state import DeferredWork

_READERS = {
    f"pandas.{name}dataset": f"pandas.read_{name}" for name in ("csv", "excel", "parquet", "json")
}
_RENAMING = ("namespace", "inputs", "outputs", "parameters")


@function("kedro", "node Node")
def node(call: Call) -> Value:
    work = call.get(0, "func")
    inputs, outputs = _names(call.get(1, "inputs")), _names(call.get(2, "outputs"))
    if work is not None and inputs is not None and outputs is not None:
        made = {("data set", name) for name in outputs.values()}
        call.state.declared.append(DeferredWork(partial(_run, call, work, inputs, outputs), made))
    return Unknown()


@function("kedro", "pipeline Pipeline")
def pipeline(call: Call) -> Value:
    """Renamed data sets are not followed, so the nodes are checked one by one."""
    if any(call.get(None, name) for name in _RENAMING):
        call.state.declared.clear()
    return Unknown()


def _names(value: Value | None) -> dict[Any, str] | None:
    """By position or by keyword. A single name has the key None."""
    named: dict[Any, Value] = {None: value} if value else {}
    if isinstance(value, Seq) and value.items.complete:
        named = dict(enumerate(value.items.values))
    elif isinstance(value, Dict) and value.complete:
        named = value.entries
    names = {key: constant(each) for key, each in named.items()}
    return names if all(isinstance(name, str) for name in names.values()) else None


def _run(call: Call, work: Value, inputs: dict[Any, str], outputs: dict[Any, str]) -> None:
    state = call.state
    loaded = {key: _load(call, name) for key, name in inputs.items()}
    args = [value for key, value in loaded.items() if not isinstance(key, str)]
    keywords = {key: value for key, value in loaded.items() if isinstance(key, str)}
    result = state.invoke(work, call.site, args, keywords)
    parts: dict[Any, Value] = {None: result}
    if isinstance(result, Dict):
        parts |= result.entries
    elif isinstance(result, Seq) and result.items.complete:
        parts |= dict(enumerate(result.items.values))
    for key, name in outputs.items():
        value = parts.get(key) or state.unknown_result(result)
        save(call, ("data set", name), value)
        if isinstance(path := _entry(call, name).get("filepath"), str):
            save(call, path, value)


def _load(call: Call, name: str) -> Value:
    if name == "parameters" or name.startswith("params:"):
        found: Any = _settings(call, "parameters")
        keys = name.partition(":")[2].split(".") if ":" in name else []
        for key in keys:
            found = found.get(key, ...) if isinstance(found, dict) else ...
        # Under its own key, so that a secret stays unknown.
        holder = settings_value({(key := keys[-1] if keys else name): found})
        return holder.entries[key] if isinstance(holder, Dict) else Unknown()
    call.state.run_declared(("data set", name))
    if (value := saved(call, ("data set", name))) is not None:
        return Unknown() if value is NONE else value
    entry = _entry(call, name)
    path, kind = entry.get("filepath"), str(entry.get("type")).lower()
    if not isinstance(path, str) or "${" in path:
        return Unknown()
    if reader := _READERS.get(kind.removeprefix("kedro_datasets.")):
        options = settings_value(entry.get("load_args"))
        keywords = options.entries if isinstance(options, Dict) else {}
        named = {str(key): each for key, each in keywords.items()}
        return call.state.invoke(External(reader), call.site, [Const(path)], named)
    return saved(call, path) or Unknown()


def _entry(call: Call, name: str) -> dict[Any, Any]:
    entry = _settings(call, "catalog").get(name)
    return entry if isinstance(entry, dict) else {}


def _settings(call: Call, kind: str) -> dict[Any, Any]:
    """The shared file, and those that are named after the node's pipeline."""
    own = call.site.chunk.document.path.parent.name
    files = (f"conf/base/{stem}.yml" for stem in (kind, f"{kind}_{own}", f"{kind}/{own}"))
    found = (read_settings(call, file) for file in files)
    return {key: item for each in found if isinstance(each, dict) for key, item in each.items()}
