"""How much of a loop, or of a function's calls, is worth following.

Nested loops multiply, and each further pass shows less that is new. A loop that is cut short
counts as sampled, so nothing is concluded from the passes that were left out.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from cvlint.domain.taint import Varied, without
from cvlint.domain.values import Const, Unknown, Value, constant, marks_of

LONGEST_UNROLLED = 32
# The statement budget for a loop's middle iterations, by the type of its items.
STEPS_FOR_NUMBERS = 24
STEPS_FOR_NAMES = 160
STEPS_FOR_OBJECTS = 640
# A call that had no effect this many times in a row is skipped from then on.
IDLE_CALLS = 2


class Budget:
    def __init__(self) -> None:
        self._loop_runs: dict[Hashable, int] = {}
        self._idle_calls: dict[Hashable, int] = {}

    def allowance(self, loop: Hashable, values: Sequence[Value]) -> int:
        """The statements that a loop's middle passes may take. It shrinks each time it runs."""
        runs = self._loop_runs[loop] = self._loop_runs.get(loop, 0) + 1
        if isinstance(constant(values[0]), int | float):
            return STEPS_FOR_NUMBERS // runs
        return (STEPS_FOR_NAMES if isinstance(values[0], Const) else STEPS_FOR_OBJECTS) // runs**2

    def is_idle(self, call: Hashable) -> bool:
        return self._idle_calls.get(call, 0) >= IDLE_CALLS

    def note_call(self, call: Hashable, had_effect: bool, result: Value) -> None:
        is_plain = type(result) is Const or (isinstance(result, Unknown) and not result.sources)
        is_idle = is_plain and not had_effect and not without(marks_of(result), Varied)
        # One call with an effect is enough to follow it from then on.
        self._idle_calls[call] = self._idle_calls.get(call, 0) + 1 if is_idle else -(10**9)
