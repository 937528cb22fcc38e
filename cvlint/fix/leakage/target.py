"""Takes the target out of the features."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from cvlint.data.view import Name
from cvlint.domain.events import Fit, Split, Via
from cvlint.domain.rowsets import Part
from cvlint.domain.table import Form
from cvlint.domain.trace import Trace
from cvlint.findings import Fix
from cvlint.fix.editing.patch import Patch, offer
from cvlint.fix.leakage.positions import keep_positions_right
from cvlint.fix.reading.names import definition, origin, reaching, readers
from cvlint.fix.reading.splitting import rows_given
from cvlint.fix.reading.syntax import (
    assigned_to,
    callee,
    calls_in,
    elements,
    enclosing,
    is_name,
    known,
    mentions,
    node_of,
    positional,
    receiver,
    require,
)
from cvlint.fix.reading.usage import binding_of, dropped_columns, indices, passed_to
from cvlint.source.site import Site

# Attributes of a feature table that still work with one column fewer.
_ANY_WIDTH = ("values", "shape", "columns", "head", "copy", "to_numpy", "dtypes", "info")
_FITS_ANY_WIDTH = ("sklearn", "xgboost", "lightgbm", "catboost")


def drop_target(trace: Trace, fit: Fit, name: Name | None) -> Iterator[Fix]:
    return offer(trace.document, partial(_drop_column, trace, fit, name))


def _drop_column(trace: Trace, fit: Fit, name: Name | None, patch: Patch) -> str:
    require(name is not None and fit.model.core.name.startswith(_FITS_ANY_WIDTH))
    # Rows from elsewhere would still have the column.
    scored = {score.prediction.call for score in trace.scores}
    require(scored.issuperset(calls_in(patch.document, "predict", "predict_proba")))
    parts = [rows for rows in fit.features.rows.lineage() if isinstance(rows, Part)]
    require(parts)
    split = parts[-1].split
    if split.via is Via.LOOP or len(split.arrays) == 1:
        # Columns are selected from each part, so only a column list that they share can be fixed.
        picked = origin(rows_given(fit.call))
        [columns, *_] = indices(picked) or [picked]
        require(is_name(columns) and len(readers(binding_of(columns))) > 1)
        require(_remove_from_list(patch, columns, name))
    else:
        require(not split.features.single)
        _drop_from(patch, rows_given(split.call), name, split, split.features.form)
    keep_positions_right(patch, fit, split, known(name))
    return f"drop {name} from the features"


def _spells(site: Site, name: Name | None) -> bool:
    node = origin(site).node
    return isinstance(node, cst.SimpleString) and node.evaluated_value == name


def _holds_only_features(value: Site) -> bool:
    """Whether no code picks single columns from the variable that a value is assigned to."""
    variable = assigned_to(value)
    for use in readers(variable) if variable else ():
        parent = known(use.parent).node
        if isinstance(parent, cst.Subscript) or (
            isinstance(parent, cst.Attribute) and parent.attr.value not in _ANY_WIDTH
        ):
            return False
    return variable is not None


def _drop_from(patch: Patch, features: Site, name: Name | None, split: Split, form: Form) -> None:
    """Goes back to where the columns are chosen. `form` is that of the expression's value."""
    node, key = features.node, patch.quoted(name)
    if isinstance(node, cst.Name):
        made = definition(features)
        is_derived = made and not callee(made).startswith(("read_", "DataFrame", "load_"))
        if made and is_derived and _holds_only_features(made):
            return _drop_from(patch, made, name, split, form)
        table = split.variables.get(node.value)
        require(table and table.form is Form.FRAME)
        require(reaching(node.value, features) == reaching(node.value, split.call))
        return patch.wrap(features, "", f".drop(columns={key})")
    if callee(features) in ("copy", "astype"):
        return _drop_from(patch, known(receiver(features)), name, split, form)
    is_values = isinstance(node, cst.Attribute) and node.attr.value == "values"
    if is_values or callee(features) == "to_numpy":
        return _drop_from(patch, known(receiver(features)), name, split, Form.FRAME)
    if callee(features) in ("array", "asarray", "fit_transform") and positional(features):
        return _drop_from(patch, positional(features)[0], name, split, Form.FRAME)
    if callee(features) == "drop":
        dropped = known(dropped_columns(features))
        if listed := elements(dropped):
            return patch.append(listed[-1], key)
        if isinstance(dropped.node, cst.SimpleString):
            return patch.replace(dropped, f"[{dropped.text}, {key}]")
    else:
        require(len(indices(features)) == 1)
        if _remove_from_list(patch, indices(features)[0], name):
            return None
    require(form is Form.FRAME and not mentions(patch.document, "polars"))
    return patch.wrap(features, "", f".drop(columns={key})")


def _picks_features(columns: Site) -> bool:
    """`frame[columns]`, where that goes straight into a call or is used only as features."""
    subscript = enclosing(columns, cst.Subscript)
    if not subscript or indices(subscript) != [columns]:
        return False
    return bool(passed_to(subscript)) or _holds_only_features(subscript)


def _exclude(patch: Patch, columns: Site, name: Name | None) -> bool:
    """Adds to the condition of `[column for column in ... if column not in [...]]`."""
    node = node_of(columns, cst.ListComp)
    loop, variable = node.for_in, columns.at(node.elt).text
    if loop.inner_for_in or variable != columns.at(loop.target).text:
        return False
    condition = f"{variable} != {patch.quoted(name)}"
    if not loop.ifs:
        patch.wrap(columns.at(loop.iter), "", f" if {condition}")
        return True
    test = columns.at(loop.ifs[-1].test)
    if not isinstance(test.node, cst.Comparison):
        patch.wrap(test, "", f" if {condition}")
        return True
    listed = elements(test.at(test.node.comparisons[0].comparator))
    if listed and test.text.startswith(f"{variable} not in "):
        patch.append(listed[-1], patch.quoted(name))
    else:
        patch.wrap(test, "", f" and {condition}")
    return True


def _remove_from_list(patch: Patch, columns: Site, name: Name | None) -> bool:
    if isinstance(columns.node, cst.BinaryOperation) and isinstance(columns.node.operator, cst.Add):
        sides = (columns.at(columns.node.left), columns.at(columns.node.right))
        return any(_remove_from_list(patch, side, name) for side in sides)
    if made := definition(columns):
        uses = readers(binding_of(columns))
        is_own = all(use == columns or _picks_features(use) for use in uses)
        return is_own and _remove_from_list(patch, made, name)
    if isinstance(columns.node, cst.ListComp):
        return _exclude(patch, columns, name)
    items = [known(item.parent) for item in elements(columns)]
    unwanted = [known(item.parent) for item in elements(columns) if _spells(item, name)]
    require(not items or len(unwanted) < len(items))
    patch.remove_items(items, unwanted)
    return bool(unwanted)
