"""Unknown numbers that differ by a known amount, such as the bounds of two windows."""

from __future__ import annotations

from collections.abc import Hashable

from cvlint.domain.rowsets import RowSet
from cvlint.domain.taint import Marks
from cvlint.domain.values import Description, Unknown


class Offset(Unknown):
    """`base + amount`."""

    def __init__(self, base: Hashable, amount: int, marks: Marks) -> None:
        super().__init__(marks)
        self.base = base
        self.amount = amount


class Negated(Unknown):
    """`-n`, assumed to be negative."""


def parts(bound: Hashable) -> tuple[Hashable, int]:
    if isinstance(bound, Offset):
        return bound.base, bound.amount
    return (None, bound) if isinstance(bound, int) else (bound, 0)


def distance(start: Hashable, stop: Hashable) -> int | None:
    (start_base, start_amount), (stop_base, stop_amount) = parts(start), parts(stop)
    return stop_amount - start_amount if start_base == stop_base else None


def is_share_of(number: Hashable, rows: RowSet, depth: int = 0) -> bool:
    """Whether a number is computed from the count of these rows."""
    if isinstance(number, Description):
        return number.kind == "size" and number.table.rows.key == rows.key
    inner = (
        (number.base,)
        if isinstance(number, Offset)
        else number
        if isinstance(number, tuple)
        else ()
    )
    return depth < 8 and any(is_share_of(each, rows, depth + 1) for each in inner)
