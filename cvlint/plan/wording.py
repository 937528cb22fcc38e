"""A plan as lines of text, for the terminal and the editors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from cvlint.plan.arithmetic import Factor, Term, total
from cvlint.plan.diagram import diagram

if TYPE_CHECKING:
    from cvlint.plan.folds import Folds
    from cvlint.plan.plan import Plan


def amount(terms: Sequence[Term]) -> str:
    count = total(terms)
    if count is None:
        return "unknown"
    return f"at most {count:,}" if any(term.is_bound for term in terms) else f"{count:,}"


def lines(plan: Plan) -> Iterator[str]:
    yield f"Models scored: {amount(plan.scored_terms)}"
    yield f"Fits: {amount(plan.terms)}"
    for term in plan.terms if any(term.factors for term in plan.terms) else ():
        is_summed = len(plan.terms) > 1 and len(term.factors) > 1
        yield f"  {term} = {amount([term])}" if is_summed else f"  {term}"
    if plan.uncounted:
        yield f"  Not counted: the fits inside {' and '.join(plan.uncounted)}"
    is_nested = any(depth for depth, _ in plan.levels)
    for number, (depth, folds) in enumerate(plan.levels):
        heading, *table = fold_lines(folds)
        yield f"{'Inner split' if depth else 'Outer split' if is_nested else 'Split'}: {heading}"
        yield from (f"  {line}" for line in (*table, *(() if number else diagram(folds))))


def _rare_title(folds: Folds) -> str:
    classes = folds.classes
    if not (classes and classes.labels):
        return "rarest class"
    return " ".join(f"{classes.column or 'label'} = {classes.labels[-1]}".split())


def fold_lines(folds: Folds) -> list[str]:
    """A heading, and then a table."""
    splitter = folds.splitter
    heading = [folds.name]
    if not folds.split.is_hold_out:
        heading.append(str(Factor(folds.count, "folds")))
    if splitter.name.startswith("Repeated"):
        heading.append(str(Factor(splitter.n_repeats, "repeats")))
    if splitter.shuffle is not None:
        heading.append("shuffled" if splitter.shuffle else "not shuffled")
    divisions = {
        "rows": folds.rows,
        _rare_title(folds): folds.rare,
        "groups": folds.groups if splitter.grouped else None,
    }
    table = [["", "all", "train", "test"]]
    table += [[title, *map(str, each)] for title, each in divisions.items() if each]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [", ".join(heading), *(_row(cells, widths) for cells in table)]


def _row(cells: Sequence[str], widths: Sequence[int]) -> str:
    numbers = (cell.rjust(width) for cell, width in zip(cells[1:], widths[1:], strict=True))
    return "  ".join([cells[0].ljust(widths[0]), *numbers])
