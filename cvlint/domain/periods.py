"""Points in time that the code compares rows with, and the periods between them."""

from __future__ import annotations

from collections.abc import Hashable
from datetime import datetime
from typing import NamedTuple

# Stands for the index where a column's identity is expected.
INDEX = "the index"
_CALENDAR = "the calendar"


class Instant(NamedTuple):
    """So long after an unknown point. With no `base`, a plain number such as a year."""

    base: Hashable
    days: float = 0
    # A month is no fixed number of days, so the two are counted apart.
    months: int = 0

    def plus(self, days: float, months: int = 0) -> Instant:
        return Instant(self.base, self.days + days, self.months + months)

    def order(self, other: Instant) -> int | None:
        """-1 if it is the earlier one, 0 if they are equal, 1 if it is the later one."""
        gaps = (self.days - other.days, self.months - other.months)
        signs = {1 if gap > 0 else -1 for gap in gaps if gap} or {0}
        return signs.pop() if self.base == other.base and len(signs) == 1 else None


class Edge(NamedTuple):
    at: Instant
    is_included: bool

    def may_adjoin(self, end: Edge) -> bool:
        """Whether no whole year, month or day may lie between, as in `2020 < year < 2021`."""
        if self.is_included or end.is_included:
            return False
        days = end.at.days - self.at.days + 31 * (end.at.months - self.at.months)
        return days <= (1 if self.at.base is None else 31)


class Period(NamedTuple):
    """The rows whose time in one column lies between two edges. None is an open end."""

    column: Hashable
    start: Edge | None = None
    end: Edge | None = None

    @property
    def opposite(self) -> Period | None:
        if self.start and self.end:
            return None
        start, end = (e and Edge(e.at, not e.is_included) for e in (self.end, self.start))
        return Period(self.column, start, end)

    def ends_before(self, other: Period) -> bool:
        if not (self.column == other.column and self.end and other.start):
            return False
        order = self.end.at.order(other.start.at)
        return order == -1 or (
            order == 0 and not (self.end.is_included and other.start.is_included)
        )


def date_in(text: str, at_its_end: bool = False) -> Instant | None:
    """An ISO date. As in pandas, a year, a month or a day stands for all of it."""
    padded = text + {4: "-01-01", 7: "-01"}.get(len(text), "")
    try:
        date = datetime.fromisoformat(padded)
        if at_its_end and len(text) in (4, 7):
            years, month = divmod(date.month - 1 + (12 if len(text) == 4 else 1), 12)
            date = date.replace(date.year + years, month + 1)
    except ValueError:
        return None
    if date.tzinfo or padded[4] != "-":
        return None
    days = (date - datetime.min).total_seconds() / 86400
    return Instant(_CALENDAR, days + (at_its_end and len(text) == 10))


def between_labels(start: object, stop: object) -> Period | None:
    """The period of `frame["2023":"2024-06"]`, which includes both of its ends."""
    first = date_in(start) if isinstance(start, str) else None
    last = date_in(stop, at_its_end=True) if isinstance(stop, str) else None
    if (first is None) != (start is None) or (last is None) != (stop is None):
        return None
    is_moment = len(str(stop)) > len("2024-01-01")
    return Period(INDEX, first and Edge(first, True), last and Edge(last, is_moment))
