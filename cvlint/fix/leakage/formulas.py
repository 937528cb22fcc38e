"""Recognises hand-written imputation and scaling that a scikit-learn class can replace."""

from __future__ import annotations

import re

import libcst as cst

from cvlint.domain.table import Form, Table
from cvlint.domain.taint import Step
from cvlint.fix.editing.patch import Patch
from cvlint.fix.leakage.preparations import Preparation, Product
from cvlint.fix.reading.names import definition, readers, variables
from cvlint.fix.reading.syntax import (
    CannotFix,
    ancestors,
    argument,
    assigned_to,
    callee,
    is_name,
    known,
    place,
    receiver,
    require,
    walk,
)
from cvlint.fix.reading.usage import is_statement, is_unchanged, squeezed, substituted
from cvlint.source.site import Site

_IMPUTER = "sklearn.impute.SimpleImputer"
_STANDARD = "sklearn.preprocessing.StandardScaler"
_MIN_MAX = "sklearn.preprocessing.MinMaxScaler"
# `@` stands for the rows.
_TYPICAL = r"@\.(?P<strategy>mean|median)\((numeric_only=True)?\)"
_FORMULAS = {
    rf"@\.fillna\((value=)?{_TYPICAL}(,inplace=True)?\)": _IMPUTER,
    rf"(?P<frame>\w+)\.loc\[@\.is(na|null)\(\),(?P<column>[^,]+)\]={_TYPICAL}": _IMPUTER,
    r"\(@-@\.mean\((axis=0)?\)\)/@\.std\(\1?\)": _STANDARD,
    r"(\w+\.)*(zscore|scale)\(@\)": _STANDARD,
    r"\(@-@\.min\((axis=0)?\)\)/\(@\.max\(\1?\)-@\.min\(\1?\)\)": _MIN_MAX,
}


def by_formula(step: Step, features: Table) -> Preparation:
    """A mean or median fill, a standardisation or a min-max scaling."""
    call = step.call
    is_function = callee(call) in ("zscore", "scale")
    rows = known(argument(call, "X", 0) if is_function else receiver(call))
    held = assigned_to(call)
    is_held = held and is_name(held) and not is_function
    for start in readers(known(held)) if is_held else [call]:
        for value in (start, *ancestors(start)):
            if not isinstance(value.node, cst.BaseExpression | cst.Arg | cst.Assign):
                break
            if found := _formula(step, value, rows, features):
                return found
    raise CannotFix


def _formula(step: Step, value: Site, rows: Site, features: Table) -> Preparation | None:
    text, subject = squeezed(value), squeezed(rows)
    helpers = []
    for name in variables(value):
        source = definition(name)
        if source and squeezed(source).startswith(f"{subject}.") and name.text != subject:
            require(is_unchanged(source, value))
            helpers.append(source.statement)
            text = substituted(text, name.text, squeezed(source))
    text = substituted(text, subject, "@")
    pattern, match = next(((p, m) for p in _FORMULAS if (m := re.fullmatch(p, text))), ("", None))
    if not match:
        return None
    dotted, strategy = _FORMULAS[pattern], match.groupdict().get("strategy")
    raw = next(each for each in walk(value) if squeezed(each) == subject)
    is_masked = isinstance(value.node, cst.Assign)
    require(not is_masked or subject == f"{match['frame']}[{match['column']}]")
    require("inplace" not in text or is_statement(value))
    target = raw if is_masked or "inplace" in text else assigned_to(value)
    is_whole = target is None or is_name(target)
    is_frame = features.form is Form.FRAME or strategy is not None
    # Without an axis, NumPy takes one statistic of all columns together.
    require(not is_whole or is_frame or "axis" in text or callee(value))
    require(not is_whole or not features.single)
    # The frame may hold text too, which the imputer refuses.
    require(not is_whole or "numeric_only" not in text)

    def construct(patch: Patch) -> str:
        options = f"strategy={patch.quoted(strategy)}" if strategy else ""
        as_frame = f".set_output(transform={patch.quoted('pandas')})" * (is_whole and is_frame)
        return f"{patch.spell(dotted, value)}({options}){as_frame}"

    title, product = dotted.rpartition(".")[2], Product(value, raw, target)
    found = Preparation(step, title, value.statement, raw, None, [product], construct=construct)
    found.helpers = sorted(set(helpers), key=place, reverse=True)
    return found
