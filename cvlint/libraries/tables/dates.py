"""Dates and durations, and the periods that comparisons with them pick."""

from __future__ import annotations

import re

from cvlint.domain.overlap import periods_of
from cvlint.domain.periods import INDEX, Edge, Instant, Period, date_in
from cvlint.domain.rowsets import RowSet
from cvlint.domain.table import Column, Form, Table
from cvlint.domain.taint import Marks, merge
from cvlint.domain.values import Rows, Unknown, Value, constant, key_of, marks_of
from cvlint.libraries.call import Call, function
from cvlint.libraries.state import State
from cvlint.libraries.tables.calculated import Moment
from cvlint.libraries.tables.offsets import parts
from cvlint.patterns import Pattern
from cvlint.source.site import Site

# Names that grow with time. Durations, such as `days_ago` or `time_to_failure`, may shrink.
TIME_NAME = Pattern(
    r"(.*[\W_])?(date|datetime|timestamp)|(date|timestamp)[\W_].*|time|year|month|week|day|ds",
    re.IGNORECASE,
)
_DAYS = {"weeks": 7, "days": 1, "hours": 1 / 24, "minutes": 1 / 1440, "seconds": 1 / 86400}
_MONTHS = {"years": 12, "months": 1}
_UNITS = {"w": "weeks", "d": "days", "day": "days", "h": "hours", "hour": "hours"}
_SPELLED = Pattern(r"(\d{1,6}) ?([A-Za-z]+)")


class Duration(Unknown):
    def __init__(self, days: float, months: int, marks: Marks) -> None:
        super().__init__(marks)
        self.days, self.months = days, months


class MovedDate(Unknown):
    """A date plus or minus a known duration."""

    def __init__(self, instant: Instant, marks: Marks) -> None:
        super().__init__(marks)
        self.instant = instant


def is_time(column: Column | None, name: object) -> bool:
    return bool((column and column.is_time) or TIME_NAME.fullmatch(str(name)))


@function("pandas", "Timedelta DateOffset")
@function("datetime", "timedelta")
@function("dateutil", "relativedelta")
def duration(call: Call) -> Value:
    amounts = {name: constant(value) for name, value in call.keywords.items()}
    if call.args:
        first, unit = constant(call.args[0]), amounts.pop("unit", call.constant(1, "unit"))
        if spelled := isinstance(first, str) and _SPELLED.fullmatch(first):
            first, unit = int(spelled[1]), spelled[2]
        unit = (
            "days" if call.short_name == "timedelta" and len(call.args) == 1 else str(unit).lower()
        )
        amounts[_UNITS.get(unit, unit)] = first
    are_known = all(isinstance(each, int) for each in amounts.values()) and not call.is_open
    if not (amounts and are_known and amounts.keys() <= {*_DAYS, *_MONTHS}):
        return Unknown(call.marks)
    days = sum(amounts.get(unit, 0) * size for unit, size in _DAYS.items())
    months = sum(amounts.get(unit, 0) * size for unit, size in _MONTHS.items())
    return Duration(days, months, call.marks)


def moved(symbol: str, date: Value, by: Value) -> Value | None:
    """`date + duration` or `date - duration`, for a single date."""
    is_column = isinstance(date, Rows) and not date.table.is_item
    if symbol not in ("+", "-") or not isinstance(by, Duration) or is_column:
        return None
    sign = 1 if symbol == "+" else -1
    instant = _instant(date).plus(sign * by.days, sign * by.months)
    return MovedDate(instant, merge(marks_of(date), by.marks))


def _instant(value: Value) -> Instant:
    if isinstance(value, MovedDate):
        return value.instant
    key = value.text if isinstance(value, Moment) else key_of(value)
    return (isinstance(key, str) and date_in(key)) or Instant(*parts(key))


def cutoff_site(state: State, rows: RowSet) -> Site | None:
    """The comparison that ends the period of these rows."""
    periods = [period for period in periods_of(list(rows.lineage())) if period.end]
    return state.cutoffs.get(periods[0]) if periods else None


def period_of(table: Table, symbol: str, bound: Value, declared: str | None) -> Period | None:
    """The period that `table < bound` and the like pick, if the table holds times."""
    text = constant(bound)
    is_date = isinstance(bound, Moment | MovedDate) or (isinstance(text, str) and date_in(text))
    is_index = table.form is Form.INDEX
    holds_times = table.has_time_index if is_index else is_time(table.column, table.name)
    if not table.single or not (is_date or holds_times or (declared and table.name == declared)):
        return None
    column = INDEX if is_index else table.column.identity
    edge = Edge(_instant(bound), is_included="=" in symbol)
    start, end = (edge if symbol == "==" or symbol[0] == side else None for side in "><")
    return Period(column, start, end) if start or end else None
