"""Applies an entry to a call."""

from __future__ import annotations

from collections.abc import Callable

from cvlint.domain.heap import materialize
from cvlint.domain.rowsets import Origin
from cvlint.domain.table import Form, unknown_table
from cvlint.domain.values import (
    NONE,
    Const,
    External,
    Handle,
    Mutable,
    Rows,
    Unknown,
    Value,
)
from cvlint.libraries.call import Call
from cvlint.libraries.io.printing import report, show
from cvlint.libraries.io.storage import loaded, save_at
from cvlint.libraries.models import splitting, training
from cvlint.libraries.models.arguments import Given, fields_of
from cvlint.libraries.models.index import Entry
from cvlint.libraries.state import State
from cvlint.libraries.tables.conversion import batches
from cvlint.libraries.tables.methods import TABLE_METHODS
from cvlint.source.site import Site


def _read(given: Given) -> Value:
    call, path = given.call, given.role("path", 0) or Unknown()
    if "format" in given.keys:
        # Its other arguments may change what is read.
        reader = External(f"pandas.read_{given.keys['format']}")
        rows = call.state.invoke(reader, call.site, [path], is_open=len(call.values) > 1)
    else:
        rows = loaded(call, path) or Unknown()
    if type(rows) is Unknown and not rows.marks:
        rows = Rows(unknown_table(Origin(call.site, name="the file")))
    has_roles = given.keys.keys() & {"labels", "features"}
    return given.made.setdefault("rows", batches(*given.tables(rows)) if has_roles else rows)


def _write(given: Given) -> Value:
    is_itself = "on" in given.keys or given.call.receiver is given.owner
    value = given.role("value", "self" if is_itself else 0)
    path = given.role("path", int(not is_itself))
    if given.flag("prints"):
        show(given.call)
    return save_at(given.call, path, value, given.keys.get("suffix", ""))


def _hold(given: Given) -> Value:
    features, labels = given.tables(given.role("rows", "self" if "on" in given.keys else 0))
    rows = batches(features, labels) if "labels" in given.keys else Rows(features)
    return given.made.setdefault("rows", rows)


def _plain(given: Given) -> Value:
    """Without an effect, a call makes an object that remembers its arguments."""
    if not (given.entry.is_class or given.keys.keys() & {"methods", "attributes"}):
        return Unknown()
    made = Handle(given.entry.key, given.call.site)
    made.fields, made.entry = dict(given.named), given.entry
    return made


EFFECTS: dict[str, Callable[[Given], Value]] = {
    "read": _read,
    "write": _write,
    "hold": _hold,
    "split": splitting.split,
    "learn": training.fit,
    "transform": training.transform,
    "resample": training.fit,
    "fit": training.fit,
    "predict": training.predict,
    "score": training.score,
    "cross-validate": training.cross_validate,
    "search": training.fit,
    "report": lambda given: show(given.call),
}


def apply(call: Call, entries: list[Entry], owner: Value | None = None) -> Value | None:
    """The result of the first entry that applies, if any does.

    An entry that is `like` something modelled in code gives None too, and rewrites the call.
    """
    for entry in entries:
        given = Given(call, entry, owner or _shared_by(call, entry.name.partition(".")[0]))
        if not given.applies():
            continue
        keys = entry.keys
        if not entry.is_built_in:
            call.state.trace.taught_calls.add(call.site)
        if "like" in keys:
            call.name = keys["like"]
            if "passes" in keys:
                passed = ((name, given.find(each)) for name, each in keys["passes"].items())
                call.args, call.keywords = [], {name: value for name, value in passed if value}
            return None
        result = given.made["result"] = EFFECTS.get(keys.get("effect", ""), _plain)(given)
        if given.flag("prints") and result is not NONE:
            report(
                call.state, call.site, [Const(entry.short_name), given.made.get("score", result)]
            )
        holder = result if entry.is_class and result.entry else given.owner
        for name, reference in keys.get("keeps", {}).items():
            if isinstance(holder, Mutable):
                call.state.heap.store(
                    holder, fields_of(holder), name, given.find(reference) or NONE
                )
        return given.shaped(keys["returns"]) if "returns" in keys else result
    return None


def _shared_by(call: Call, library: str) -> Value:
    """The `self` of a library's plain functions, in which one keeps values for another."""
    if ("library", library) not in call.state.memo:
        shared = Handle(library, call.site)
        # Predates every branch, so a rollback undoes what the branch kept in it.
        shared.created_at = -1
        materialize(call.state.memo, ("library", library), shared)
    return call.state.memo["library", library]


def modelled_method(call: Call) -> Value | None:
    receiver = call.receiver
    if not isinstance(receiver, Rows):
        return apply(call, receiver.entry.methods(call.name), receiver) if receiver.entry else None
    if receiver.table.form is Form.FRAME and call.name in TABLE_METHODS:
        # A frame may be pandas' own, so only an entry that tells by its arguments applies.
        entries = [
            each for each in call.state.row_methods.get(call.name, ()) if "when" in each.keys
        ]
        return apply(call, entries, receiver)
    return apply(call, call.state.row_methods.get(call.name, []), receiver)


def modelled_attribute(state: State, value: Value, name: str, site: Site) -> Value | None:
    shape = value.entry.keys.get("attributes", {}).get(name)
    if shape is None:
        return value.fields.get(name) if isinstance(value, Handle) else None
    return Given(Call(state, site, [], {}), value.entry, value).shaped(shape)
