"""Builds the expressions for a split's labels and groups, valid at the splitting call."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import libcst as cst

from cvlint.data.view import Name
from cvlint.domain.events import Split, Via
from cvlint.domain.rowsets import Part
from cvlint.domain.table import Form, Table
from cvlint.domain.trace import Evaluation
from cvlint.domain.traits import Trait
from cvlint.fix.editing.patch import Patch
from cvlint.fix.editing.statements import can_precede
from cvlint.fix.reading.names import means_the_same, origin, reaching, read_in, surely_precedes
from cvlint.fix.reading.splitting import is_given_folds, rows_given
from cvlint.fix.reading.syntax import (
    CannotFix,
    argument,
    callee,
    enclosing,
    holds,
    known,
    mentions,
    node_of,
    operand,
    positional,
    require,
)
from cvlint.fix.reading.usage import repeatable, table_of
from cvlint.libraries.sklearn.splitters import CROSS_VALIDATORS
from cvlint.queries.suitability import grouping_of
from cvlint.source.site import Site

_RENUMBERS = r"reset_index|ignore_index|set_index|index_col|concat|merge|DataFrame\("


def _are_aligned(one: Table, other: Table) -> bool:
    """Whether two tables hold the same rows in the same order."""
    if one.rows.key != other.rows.key or one.order is None or other.order is None:
        return one.rows is other.rows and one.order is other.order
    ours, theirs = one.order, other.order
    return (ours.arrangement, ours.site) == (theirs.arrangement, theirs.site)


def _is_usable(name: str, call: Site) -> bool:
    """Whether the variable is surely bound at the call, and is local if the split rows are."""
    found = reaching(name, call)
    if any(enclosing(binding, cst.Del) for binding in found):
        return False
    function = enclosing(call, cst.FunctionDef)
    if function and not all(holds(function, binding) for binding in found):
        rows = rows_given(call)
        if any(holds(function, each) for n in read_in(rows) for each in reaching(n, rows)):
            return False
    return any(surely_precedes(binding, call) for binding in found)


def _tables_at(split: Split, is_wanted: Callable[[Table], object]) -> Iterator[tuple[str, Table]]:
    """Variables that hold rows at the split. Those that the code uses there come first."""
    named, near = read_in(split.call), read_in(split.call.statement)
    for name in sorted(split.variables, key=lambda name: (name not in named, name not in near)):
        if is_wanted(table := split.variables[name]) and _is_usable(name, split.call):
            yield name, table


def _aligned(split: Split, rows: Table) -> Iterator[tuple[str, Table]]:
    return _tables_at(split, partial(_are_aligned, rows))


def labels_at(patch: Patch, split: Split, evaluation: Evaluation) -> str:
    """The labels of the rows that a hold-out or `.split` is given."""
    labels = known(evaluation.labels)
    given = zip(positional(split.call), split.arrays, strict=False)
    candidates = [(site, table) for site, table in given if _are_aligned(table, split.features)]

    def is_them(table: Table) -> bool:
        ours, theirs = table.column, labels.column
        return ours.identity == theirs.identity and ours.version == theirs.version

    for site, table in candidates:
        if is_them(table):
            return repeatable(site)
    for name, table in _aligned(split, split.features):
        if is_them(table) and (split.via is Via.HOLD_OUT or not table.column.one_hot):
            return name
    if (column := labels.name) is not None:
        for name, table in _aligned(split, split.features):
            if _has_column(evaluation, table, column) and is_them(table.holding(table.get(column))):
                return f"{name}[{patch.quoted(column)}]"
    return _indexed_by_fold(split, evaluation)


def _indexed_by_fold(split: Split, evaluation: Evaluation) -> str:
    """`data.target` in `model.fit(..., data.target[train])`."""
    taken = origin(known(argument(evaluation.fit.call, "y", 1)))
    require(split.via is Via.LOOP)
    [index, *others] = node_of(taken, cst.Subscript).slice
    require(not others and taken.at(index).text in dict(split.names))
    whole = table_of(taken)
    require(whole.chunk.document is split.call.chunk.document)
    require(means_the_same(whole, split.call))
    return repeatable(whole)


def _has_column(evaluation: Evaluation, table: Table, name: Name) -> bool:
    if table.single or table.form is not Form.FRAME:
        return False
    if name in table.columns:
        return table.columns[name].certain
    if table.view is None or name in table.absent or not (table.rest and table.rest.certain):
        return False
    columns = evaluation.trace.evidence.columns(table.view)
    return columns is None or name in columns


def groups_at(patch: Patch, split: Split, evaluation: Evaluation) -> str:
    """The groups of the rows that a call splits."""
    if split.groups is not None:
        position = 2 if split.via is Via.LOOP else None
        return repeatable(known(argument(split.call, "groups", position)))
    if evaluation.splitter.grouped and "groups" in dict(_aligned(split, split.features)):
        return "groups"
    grouping = known(grouping_of(evaluation))
    column = known(grouping.name)
    key = patch.quoted(column)
    stem = f".str.rsplit({patch.quoted(grouping.separator)}, n=1).str[0]" * bool(grouping.separator)
    features = split.features

    def of_rows(rows: Table) -> str | None:
        tables = list(_aligned(split, rows))
        for name, table in tables:
            if table.single and table.name == column and table.form is Form.FRAME:
                return name
        for name, table in tables:
            if _has_column(evaluation, table, column):
                return f"{name}[{key}]"
        return None

    if found := of_rows(features):
        return found + stem
    if isinstance(features.rows, Part):
        whole = of_rows(features._replace(rows=features.rows.parent, order=features.rows.order))
        for name, table in _aligned(split, features) if whole else ():
            if table.form is Form.POSITIONS:
                return f"{whole}.iloc[{name}]{stem}"
    # Rows that were filtered or split keep their index.
    require(features.form is Form.FRAME and features.view)
    require(not mentions(patch.document, _RENUMBERS))
    given = rows_given(split.call)
    for name, table in _tables_at(split, lambda table: features.rows.is_within(table.rows)):
        if _has_column(evaluation, table, column) and repeatable(given):
            return f"{name}.loc[{operand(given)}.index, {key}]{stem}"
    raise CannotFix


def groups_as_params(patch: Patch, groups: str) -> str:
    """The `params` that hand groups on to an inner search."""
    return f"{{{patch.quoted('groups')}: {groups}}}"


def pass_groups(patch: Patch, split: Split, evaluation: Evaluation) -> None:
    """Gives a split its groups, in the one way that the library takes them there."""
    if split.groups is not None:
        return
    call, tuner = split.call, split.model
    # Folds that are already made get their groups in the call of `split`.
    if split.via is not Via.LOOP and is_given_folds(split):
        return
    if split.via is Via.SEARCH:
        require(tuner and (tuner.traits & Trait.SEARCH or tuner.short_name == "RFECV"))
        # Inside a pipeline, the groups would have to be addressed to its step.
        fitted = [fit.model for fit in evaluation.trace.fits if fit.call == call]
        require(not any(m.traits & Trait.PIPELINE and tuner in m.parts() for m in fitted))
    groups = groups_at(patch, split.outer or split, evaluation)
    is_nested = split.outer or any(each.outer is split for each in evaluation.trace.splits)
    if is_nested and not groups.isidentifier() and can_precede(call):
        groups = patch.name_for(groups, call, "groups")
    if callee(call) not in CROSS_VALIDATORS:
        require(callee(call) in ("split", "fit", "fit_transform"))
        patch.set_argument(call, "groups", groups)
    elif split.outer or evaluation.trace.routes_metadata:
        # The curves and the permutation test take `params` only from scikit-learn 1.6 on.
        require(callee(call).startswith("cross_val"))
        require(not (argument(call, "params") or argument(call, "fit_params")))
        patch.set_argument(call, "params", groups_as_params(patch, groups))
    else:
        patch.set_argument(call, "groups", groups)
