"""Updates code that refers to features by position, after a column is dropped."""

from __future__ import annotations

from collections.abc import Iterable

import libcst as cst

from cvlint.data.view import Name
from cvlint.domain.events import Fit, Split
from cvlint.domain.table import Table
from cvlint.domain.traits import Trait
from cvlint.fix.editing.patch import Patch
from cvlint.fix.reading.names import binder, reaching, readers, variables
from cvlint.fix.reading.syntax import (
    assigned_to,
    callee,
    elements,
    enclosing,
    is_name,
    keywords,
    known,
    require,
    walk,
)
from cvlint.fix.reading.usage import (
    destinations,
    extended,
    indices,
    member,
    sources_of,
    strings,
    table_of,
)
from cvlint.source.site import Site

# What holds, or shows, one value for each feature.
_BY_FEATURE = frozenset(
    {"coef_", "feature_importances_", "components_", "scores_", "pvalues_", "ranking_", "support_"}
    | {"mean_", "scale_", "var_", "statistics_", "theta_", "feature_log_prob_", "get_support"}
    | {"feature_importance", "get_feature_importance", "importances", "importances_mean"}
    | {"shap_values", "plot_tree", "export_text", "export_graphviz", "from_estimator"}
)
_AS_A_WHOLE = ("tolist", "to_list", "to_numpy", "values", "ravel", "flatten", "round", "T")


def keep_positions_right(patch: Patch, fit: Fit, split: Split, name: Name) -> None:
    """Call after the edits that drop the column. Updates feature-name lists, or gives up."""
    for part in fit.model.parts():
        if part.traits & Trait.COLUMNS:
            require(not any(isinstance(each.node, cst.Integer) for each in walk(known(part.site))))
    lines: dict[Site, None] = {}
    for chunk in patch.document.chunks:
        for site in (each for node in chunk.statements for each in walk(Site(chunk, node))):
            if _is_by_feature(site):
                require(
                    not _is_taken_by_position(site, bool(fit.model.core.traits & Trait.CLASSIFIER))
                )
                lines[_line_of(site)] = None
            elif callee(site) == "DataFrame" and "columns" in keywords(site):
                lines.update({site: None} if _is_narrowed(patch, site) else {})
            elif len(given := indices(site)) == 2 and given[1].text != ":":
                require(strings(given[1]) or not _is_features(patch, table_of(site), split))
    for line in _with_their_readers(lines):
        _mend_names(patch, line, split, name, may_edit=True, seen=set())


def _is_by_feature(site: Site) -> bool:
    if isinstance(site.node, cst.Attribute) and site.node.attr.value in _BY_FEATURE:
        return True
    return isinstance(site.node, cst.Call) and callee(site) in _BY_FEATURE


def _is_taken_by_position(values: Site, has_row_per_class: bool = False) -> bool:
    """`coef_[1]`, `columns[:-1]` or `a, b = coef_`, also under a name."""
    is_by_class = has_row_per_class and values.text.endswith("coef_")
    while outer := extended(values):
        given = indices(outer)[is_by_class:]
        if any(
            isinstance(i.node, cst.Integer | cst.UnaryOperation | cst.Slice) and i.text != ":"
            for i in given
        ):
            return True
        if given or not (indices(outer) or member(values) in _AS_A_WHOLE):
            return False
        values, is_by_class = outer, False
    uses = [use for use in destinations(values) if use != values]
    return bool(elements(assigned_to(values))) or any(map(_is_taken_by_position, uses))


def _is_narrowed(patch: Patch, code: Site) -> bool:
    return any(map(patch.changes, sources_of(code)))


def _is_features(patch: Patch, table: Site, split: Split) -> bool:
    """Whether a variable holds the features that lose the column, or a part of them."""
    held = reaching(table.text, table) if is_name(table) else []
    is_known = table.text in split.variables or any(
        b.statement == split.call.statement for b in held
    )
    return is_known and _is_narrowed(patch, table)


def _line_of(site: Site) -> Site:
    """The statement, or only its head if it is a loop."""
    line = site.statement
    return line.at(line.node.iter) if isinstance(line.node, cst.For) else line


def _with_their_readers(lines: Iterable[Site]) -> list[Site]:
    found = list(lines)
    for line in found:
        bound = (each for each in variables(line) if binder(each))
        later = dict.fromkeys(_line_of(use) for each in bound for use in readers(each))
        found += [each for each in later if each not in found]
    return found


def _mend_names(
    patch: Patch, code: Site, split: Split, name: Name, may_edit: bool, seen: set[Site]
) -> None:
    """Traces the feature names in `code` back to their frame, and drops `name` there too."""
    for listed in walk(code):
        require(not (elements(listed)[1:] and name in (strings(listed) or ())))
    for use in (each for each in variables(code) if not binder(each)):
        table, columns = split.variables.get(use.text), extended(use)
        if _is_narrowed(patch, use):
            require(not (columns and member(use) == "columns" and _is_taken_by_position(columns)))
        elif member(use) == "columns" or (
            table and not table.single and not enclosing(use, cst.Subscript)
        ):
            require(may_edit and member(use) == "columns" and _has_the_same_columns(table, split))
            require(reaching(use.text, use) == reaching(use.text, split.call))
            require(not _is_taken_by_position(known(columns)))
            require(member(known(columns)) in ("", *_AS_A_WHOLE))
            patch.wrap(known(columns), "", f".drop({patch.quoted(name)})")
        else:
            for binding in set(reaching(use.text, use)) - seen:
                seen.add(binding)
                is_loop = isinstance(binding.statement.node, cst.For)
                if is_loop or isinstance(binding.statement.node, cst.SimpleStatementLine):
                    is_own = is_loop or (may_edit and readers(binding) == [use])
                    _mend_names(patch, _line_of(binding), split, name, is_own, seen)


def _has_the_same_columns(table: Table | None, split: Split) -> bool:
    features = split.features
    return bool(table and table.view and table.view == features.view)
