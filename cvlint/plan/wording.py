"""Counts and folds as text: amounts, tables and a small diagram."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cvlint.domain.events import Via
from cvlint.domain.models import Scheme
from cvlint.plan.fit_counts import Factor, Term, total
from cvlint.plan.fold_sizes import Amount

if TYPE_CHECKING:
    from cvlint.plan.folds import Folds

WIDTH = 30
MOST_LINES = 6
TRAIN, TEST = ".", "#"


def amount(terms: Sequence[Term]) -> str:
    count = total(terms)
    if count is None:
        return "unknown"
    return f"at most {count:,}" if any(term.is_bound for term in terms) else f"{count:,}"


def _rare_title(folds: Folds) -> str:
    classes = folds.classes
    if not (classes and classes.labels):
        return "rarest class"
    return " ".join(f"{classes.column or 'label'} = {classes.labels[-1]}".split())


def fold_heading(folds: Folds) -> str:
    splitter = folds.splitter
    heading = [folds.name]
    if not folds.split.is_hold_out:
        heading.append(str(Factor(folds.count, "folds")))
    if splitter.name.startswith("Repeated"):
        heading.append(str(Factor(splitter.n_repeats, "repeats")))
    if splitter.shuffle is not None:
        heading.append("shuffled" if splitter.shuffle else "not shuffled")
    return ", ".join(heading)


def fold_lines(folds: Folds) -> list[str]:
    """A heading, and then a table."""
    divisions = {
        "rows": folds.rows,
        _rare_title(folds): folds.rare,
        "groups": folds.groups if folds.splitter.grouped else None,
    }
    table = [["", "all", "train", "test"]]
    table += [[title, *map(str, each)] for title, each in divisions.items() if each]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [fold_heading(folds), *(_row(cells, widths) for cells in table)]


def _row(cells: Sequence[str], widths: Sequence[int]) -> str:
    numbers = (cell.rjust(width) for cell, width in zip(cells[1:], widths[1:], strict=True))
    return "  ".join([cells[0].ljust(widths[0]), *numbers])


def diagram(folds: Folds) -> list[str]:
    splitter, count = folds.splitter, folds.count
    if splitter.scheme is Scheme.RANDOM:
        return _one_draw(folds)
    is_reshaped = {"gap", "test_size", "max_train_size"} & splitter.arguments.keys()
    if not count or count < 2 or is_reshaped:
        return []
    is_time = splitter.scheme is Scheme.TIME
    shown = range(count) if count <= MOST_LINES else (0, 1, None, count - 1)
    title_width = len(f"fold {count:,}")
    lines = []
    for fold in shown:
        if fold is None:
            lines.append(":")
            continue
        blocks, block = count + is_time, fold + is_time
        start = max(block * WIDTH // blocks, min(block, 1))
        stop = max(start + 1, (block + 1) * WIDTH // blocks)
        bar = TRAIN * start + TEST * (stop - start) + ("" if is_time else TRAIN * (WIDTH - stop))
        lines.append(f"{f'fold {fold + 1:,}':{title_width}}  {bar}")
    is_in_order = splitter.shuffle is splitter.stratified is splitter.grouped is False
    return [*lines, _legend("in their own order" if is_in_order else "sorted by fold")]


def _one_draw(folds: Folds) -> list[str]:
    whole, train, test = map(_middle, folds.rows)
    if not (whole and train and test) or folds.split.via is Via.SLICES:
        return []
    trained, tested = (max(1, round(WIDTH * side / whole)) for side in (train, test))
    order = "in their own order" if folds.splitter.shuffle is False else "sorted by part"
    return [TRAIN * trained + TEST * tested, _legend(order)]


def _middle(amount: Amount) -> float | None:
    return amount.mean or amount.most


def _legend(order: str) -> str:
    return f"({TRAIN} train, {TEST} test; rows {order})"
