"""A small picture of the folds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cvlint.plan.amounts import Amount
from cvlint.trace.events import Via
from cvlint.trace.models import Scheme

if TYPE_CHECKING:
    from cvlint.plan.folds import Folds

WIDTH = 30
MOST_LINES = 6
TRAIN, TEST = ".", "#"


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
