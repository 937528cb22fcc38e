"""The distributions from which a search draws its candidates' settings."""

from __future__ import annotations

from cvlint.domain.values import Const, Handle, Unknown, Value
from cvlint.libraries.call import Call, function


@function("scipy", "randint loguniform")
def between(call: Call) -> Value:
    low, high = _number(call.get(0, "low", "a")), _number(call.get(1, "high", "b"))
    # A further argument shifts or stretches it.
    if low is None or high is None or len(call.values) > 2:
        return Unknown(call.marks)
    return _interval(call, low, high - 1 if call.short_name == "randint" else high)


@function("scipy", "uniform")
def uniform(call: Call) -> Value:
    low, width = _number(call.get(0, "loc") or Const(0)), _number(call.get(1, "scale") or Const(1))
    if low is None or width is None:
        return Unknown(call.marks)
    return _interval(call, low, low + width)


def _interval(call: Call, low: float, high: float) -> Value:
    return Handle("interval", call.site, low=Const(low), high=Const(high))


def _number(value: Value | None) -> float | None:
    if isinstance(value, Const) and not value.marks and isinstance(value.value, int | float):
        return value.value
    return None
