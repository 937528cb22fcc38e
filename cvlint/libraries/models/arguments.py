"""Reads an entry's references, such as `rows = "frame"` or `"self.label"`, against one call."""

from __future__ import annotations

from pathlib import PurePath
from typing import Any

from cvlint.domain.events import Choice
from cvlint.domain.models import Model, Splitter
from cvlint.domain.table import Column, Form, Table
from cvlint.domain.values import (
    Const,
    Dict,
    Handle,
    Items,
    Method,
    Rows,
    Seq,
    Text,
    Unknown,
    UnknownArgument,
    Value,
    constant,
    contents,
    resolved,
    truth,
    tuple_of,
)
from cvlint.libraries.call import Call
from cvlint.libraries.models.index import Entry, listed
from cvlint.libraries.sklearn.models import model_attribute, search_result
from cvlint.libraries.tables import columns
from cvlint.libraries.tables.conversion import as_inputs, as_table
from cvlint.patterns import Pattern

# Without `parameters`, the roles that an entry names are taken to come in this order.
USUAL_ORDER = ("model", "value", "path", "rows", "labels", "truth", "predicted")
IN_FORMULA = Pattern(r"(?<![\w.])[^\W\d]\w*(?![\w.(])")


def parameters_of(entry: Entry) -> list[str]:
    if "parameters" in entry.keys:
        return list(entry.keys["parameters"])
    first = (listed(entry.keys[role])[0] for role in USUAL_ORDER if entry.keys.get(role))
    return [str(name) for name in first if name != "self" and "." not in str(name)]


def fields_of(value: Value) -> dict[str, Value]:
    """The arguments that an object was made with, and what its methods have kept in it."""
    if isinstance(value, Model):
        return value.params
    if isinstance(value, Splitter):
        return value.arguments
    return value.fields if isinstance(value, Handle) else {}


class Outcome(Value):
    """What a tuner chose. Its fields are named as those of scikit-learn's searches."""

    def __init__(self, choice: Choice) -> None:
        self.choice = choice


class Given:
    """A call's arguments under their names. `owner` is what `self` stands for."""

    def __init__(self, call: Call, entry: Entry, owner: Value) -> None:
        self.call, self.entry, self.keys, self.owner = call, entry, entry.keys, owner
        self.named: dict[str, Value] = {}
        for position, name in enumerate(parameters_of(entry)):
            if name.startswith("*"):
                self.named[name[1:]] = Seq(Items.of(call.args[position:]))
            elif position < len(call.args):
                self.named[name] = call.args[position]
        self.named.update(call.keywords)
        # What the effect has made, for `returns` and `keeps`.
        self.made: dict[str, Value] = {}

    def find(self, reference: Any) -> Value | None:
        """What a reference stands for, or None when that is absent or `None`."""
        if isinstance(reference, list):
            found = [value for each in reference if (value := self.find(each))]
            sure = (value for value in found if not isinstance(value, UnknownArgument))
            return next(sure, found[0] if found else None)
        if not isinstance(reference, str):
            return self.call.get(reference) if type(reference) is int else Const(reference)
        if reference == "unknown":
            return Unknown()
        name, *path = reference.split(".")
        value = self.owner if name == "self" else self.made.get(name) or self.named.get(name)
        value = value or _default(self.entry, name, self.call.is_open)
        for field in path:
            value = value and self._field(resolved(value), field)
        return resolved(value) if value and constant(value, ...) is not None else None

    def _field(self, value: Value, name: str) -> Value | None:
        state, site, fields = self.call.state, self.call.site, fields_of(value)
        if isinstance(value, Outcome):
            if name == "cv_results_":
                # The best of these scores is this choice, and no new one.
                value.choice.scores[0].choice = value.choice
            return search_result(value.choice, name, site)
        if isinstance(value, Dict):
            return value.entries.get(name) or (None if value.complete else UnknownArgument())
        if isinstance(value, Model) and name not in fields:
            fields = {
                **fields,
                name: model_attribute(state, value, name, site) or Method(value, ""),
            }
        elif not isinstance(value, Model | Handle | Splitter):
            fields = {name: state.attribute(value, name, site)}
        if name in fields and not isinstance(fields[name], Method):
            return fields[name]
        # A pipeline or a search has the settings of the models inside it.
        inner = (self._field(each, name) for each in getattr(value, "members", ())[::-1])
        own = _default(value.entry, name, any(key.startswith("?") for key in fields))
        return next(filter(None, inner), own)

    def role(self, name: str, otherwise: Any = None) -> Value | None:
        reference = self.keys.get(name, otherwise)
        return None if reference is None else self.find(reference)

    def flag(self, name: str, otherwise: bool | None = None) -> bool | None:
        """An option that is true or false. It is `otherwise` where the entry does not name it."""
        if name not in self.keys:
            return otherwise
        value = self.role(name)
        return truth(value) if value else False

    def rows(self) -> Value | None:
        """A function's rows come first, or after its model, unless the entry says otherwise."""
        if "on" in self.keys or self.entry.is_class:
            return self.role("rows", "self" if "on" in self.keys else None)
        return self.role("rows", int("model" in self.keys and not isinstance(self.owner, Model)))

    def tables(self, rows: Value | None = None) -> tuple[Table, Table | None]:
        """The features and the labels. Either role may name columns of the rows."""
        site = self.call.site
        table, labels = as_inputs(rows or self.rows(), site), self.role("labels")
        whole, names = table, self.role("features")
        if "formula" in self.keys:
            return _by_formula(table, constant(self.role("formula")))
        if "target" in self.keys:
            return self._by_target(table, names)
        if names:
            table = columns.select(table, names).blended()
        if labels and _names_columns(labels, table):
            if whole.labels:
                return table, whole.labels._replace(rows=whole.rows)
            return table if names else columns.drop(table, labels), columns.select(whole, labels)
        return table, as_table(labels, site) or table.labels

    def _by_target(self, table: Table, names: Value | None) -> tuple[Table, Table]:
        target = self.role("target") or Unknown()
        features = columns.select(table, _as_list(names)) if names else table
        if ignored := self.role("ignored"):
            features = columns.drop(features, ignored)
        if isinstance(target, Rows):
            return features, target.table
        if isinstance(constant(target), str):
            return columns.drop(features, target), columns.select(table, target)
        return columns.doubtful(features), table.holding(Column(target))._replace(view=None)

    def with_column(self, table: Table, value: Value, role: str = "column") -> Table:
        """Adds the columns that a role names, literally or by a reference."""
        for reference in listed(self.keys.get(role)):
            is_literal = "." not in reference and reference not in parameters_of(self.entry)
            names = Const(reference) if is_literal else self.find(reference)
            for name in contents(names) if names else ():
                if isinstance(constant(name), str) and constant(name) != "*":
                    table = columns.assign(table, name, value, self.call.site)
        return table

    def shaped(self, shape: Any) -> Value:
        """The value of `returns`: one reference, a tuple of them, or a dict."""
        if isinstance(shape, list):
            return tuple_of(*map(self.shaped, shape))
        if isinstance(shape, dict):
            return Dict({key: self.shaped(each) for key, each in shape.items()}, complete=False)
        return self.find(shape) or Unknown()

    def meets(self, conditions: dict[str, Any]) -> bool:
        """Whether the call surely meets a `when`."""
        return all(
            any(_is(self.find(reference), each) for each in listed(wanted))
            for reference, wanted in conditions.items()
        )


def _is(value: Value | None, wanted: Any) -> bool:
    if wanted in ("given", "absent"):
        return not isinstance(value, UnknownArgument) and bool(value) == (wanted == "given")
    if wanted == "text":
        return isinstance(value, Text) or isinstance(constant(value), str | PurePath)
    return bool(constant(value, ...) == wanted)


def _as_list(names: Value) -> Value:
    return Seq(Items.of([names])) if isinstance(names, Const) else names


def _by_formula(table: Table, formula: Any) -> tuple[Table, Table | None]:
    """As in `rent ~ area + floor`. On the right, the target is lagged or subtracted."""
    targets, _, terms = map(IN_FORMULA.findall, str(formula).partition("~"))
    if len(targets) != 1 or not terms:
        return columns.doubtful(table), None
    used = Seq(Items.of(Const(name) for name in terms if name not in targets))
    return columns.select(table, used), columns.select(table, Const(targets[0]))


def _names_columns(value: Value, table: Table) -> bool:
    are_strings = {type(constant(item)) for item in contents(value)} == {str}
    return are_strings and table.form not in (Form.ARRAY, Form.LIST)


def _default(entry: Entry | None, name: str, is_open: bool) -> Value | None:
    if is_open:
        return UnknownArgument()
    defaults = entry.keys.get("defaults", {}) if entry else {}
    return Const(defaults[name]) if name in defaults else None
