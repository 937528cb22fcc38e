"""What a mask asks of each row, so that two masks can be told to pick different rows."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

_OPPOSITES = {"!=": "==", ">=": "<", ">": "<="}
MISSING_VALUE = "is missing"


class RowTest(NamedTuple):
    # The identity of the column that is asked.
    column: Hashable
    # "==", "<", "<=", "in" or MISSING_VALUE; empty when the column is the answer itself.
    operator: str = ""
    # A constant, or an unknown value that stands for itself.
    operand: Hashable = None
    holds: bool = True

    @staticmethod
    def of(column: Hashable, operator: str, operand: Hashable) -> RowTest:
        holds = operator not in _OPPOSITES
        return RowTest(column, _OPPOSITES.get(operator, operator), operand, holds)

    @property
    def opposite(self) -> RowTest:
        return self._replace(holds=not self.holds)

    def excludes(self, other: RowTest) -> bool:
        """Whether no row can pass both."""
        if self == other.opposite:
            return True
        ours, theirs = self.operand, other.operand
        is_comparable = isinstance(ours, int | float | str) and type(ours) is type(theirs)
        if self.column != other.column or not is_comparable or ours == theirs:
            return False
        if self.operator == other.operator == "==":
            return self.holds and other.holds
        are_bounds = {self.operator, other.operator} <= {"<", "<="}
        return are_bounds and self.holds != other.holds and self.holds == (ours < theirs)  # type: ignore[operator]
