"""Steps written by hand that a scikit-learn class does too: fills, scalings and rankings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

import libcst as cst

from cvlint.fix.arguments import argument, keywords, positional
from cvlint.fix.names import bindings, definition, readers, surely_precedes, value_of, variables
from cvlint.fix.patch import Patch
from cvlint.fix.preparations import Preparation, Product, picked_by
from cvlint.fix.syntax import (
    CannotFix,
    ancestors,
    assigned_to,
    callee,
    enclosing,
    known,
    place,
    receiver,
    require,
    walk,
)
from cvlint.fix.usage import (
    binding_of,
    indices,
    is_name,
    is_statement,
    is_unchanged,
    member,
    squeezed,
)
from cvlint.source.site import Site
from cvlint.trace.marks import Step
from cvlint.trace.table import Form, Table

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
# `@` stands for the importances.
_COUNT = r"(?P<count>\w+)"
_SORTED = r"(\w+\.argsort\(@\)|@\.argsort\(\))"
_SERIES = r"\w+\.Series\(@,index=[\w.]+\)"
_DESCENDING = _SERIES + r"\.sort_values\(ascending=False\)"
_INDEX = r"\.index(\.tolist\(\))?"
_RANKINGS = (
    rf"{_SORTED}\[-{_COUNT}:\]",
    rf"({_SORTED}\[::-1\]|\w+\.argsort\(-@\))\[0?:{_COUNT}\]",
    rf"{_SERIES}\.nlargest\({_COUNT}\){_INDEX}",
    rf"{_DESCENDING}(\.head\(|\[:){_COUNT}[)\]]{_INDEX}",
    rf"{_DESCENDING}\.index\[:{_COUNT}\]",
)


def _substituted(text: str, old: str, new: str) -> str:
    return re.sub(rf"(?<![\w.]){re.escape(old)}(?!\w)", lambda _: new, text)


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
            text = _substituted(text, name.text, squeezed(source))
    text = _substituted(text, subject, "@")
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

    def construct(patch: Patch) -> str:
        options = f"strategy={patch.quoted(strategy)}" if strategy else ""
        as_frame = f".set_output(transform={patch.quoted('pandas')})" * (is_whole and is_frame)
        return f"{patch.spell(dotted, value)}({options}){as_frame}"

    title, product = dotted.rpartition(".")[2], Product(value, raw, target)
    found = Preparation(step, title, value.statement, raw, None, [product], construct=construct)
    found.helpers = sorted(set(helpers), key=place, reverse=True)
    return found


def by_ranking(step: Step) -> Preparation:
    """The columns with the largest `feature_importances_`."""
    call = step.call
    require(callee(call) == "fit" and not keywords(call) and len(positional(call)) == 2)
    ranker = assigned_to(call) or known(receiver(call))
    require(is_name(ranker) and (assigned_to(call) or is_statement(call)))
    later = readers(ranker if value_of(ranker) else binding_of(ranker))
    later = [use for use in later if place(use) > place(call)]
    for use in later:
        for product, text, helpers in _selections(known(use.parent), "@", []):
            match = next((m for each in _RANKINGS if (m := re.fullmatch(each, text))), None)
            if match and member(use) == "feature_importances_":
                rows, labels = positional(call)
                found = Preparation(
                    step, "SelectFromModel", call.statement, rows, labels, [product]
                )
                found.construct = partial(_selector, call, match["count"])
                found.helpers, found.picks_columns = helpers, True
                found.inspections = [each for each in later if each != use]
                return found
    raise CannotFix


def _selections(
    value: Site, spelled: str, helpers: list[Site]
) -> Iterator[tuple[Product, str, list[Site]]]:
    """Where a value ends up choosing columns, and the whole expression that it has become."""
    for outer in (value, *ancestors(value)):
        if isinstance(outer.node, cst.BaseSmallStatement) or len(helpers) > 3:
            return
        text = _substituted(squeezed(outer), squeezed(value), spelled)
        taken = enclosing(outer, cst.Subscript)
        if product := picked_by(outer):
            yield product, text, helpers
        elif taken and indices(taken) == [outer]:
            yield Product(taken, known(receiver(taken)), assigned_to(taken)), text, helpers
        elif (name := assigned_to(outer)) and is_name(name):
            for use in readers(name):
                yield from _selections(use, text, [name.statement, *helpers])


def _selector(fit: Site, count: str, patch: Patch) -> str:
    require(count.isdigit() or _is_bound_before(count, fit))
    selector = patch.spell("sklearn.feature_selection.SelectFromModel", fit)
    # The default threshold would drop some of the columns that were asked for.
    lowest = patch.spell("numpy.inf", fit)
    return f"{selector}({known(receiver(fit)).text}, max_features={count}, threshold=-{lowest})"


def _is_bound_before(name: str, at: Site) -> bool:
    return len(found := bindings(name, at)) == 1 and surely_precedes(found[0], at)
