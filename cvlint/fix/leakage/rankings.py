"""Recognises feature selection by `feature_importances_`, to rewrite it as `SelectFromModel`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

import libcst as cst

from cvlint.domain.taint import Step
from cvlint.fix.editing.patch import Patch
from cvlint.fix.leakage.preparations import Preparation, Product, picked_by
from cvlint.fix.reading.names import bindings, readers, surely_precedes, value_of
from cvlint.fix.reading.syntax import (
    CannotFix,
    ancestors,
    assigned_to,
    callee,
    enclosing,
    is_name,
    keywords,
    known,
    place,
    positional,
    receiver,
    require,
)
from cvlint.fix.reading.usage import (
    binding_of,
    indices,
    is_statement,
    member,
    squeezed,
    substituted,
)
from cvlint.source.site import Site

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
    """Follows a value to where it selects columns, with its variables inlined in the text."""
    for outer in (value, *ancestors(value)):
        if isinstance(outer.node, cst.BaseSmallStatement) or len(helpers) > 3:
            return
        text = substituted(squeezed(outer), squeezed(value), spelled)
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
