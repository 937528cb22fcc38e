"""Why, and where, the analysis stopped knowing something."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from cvlint.source.site import Site


class LossCause(StrEnum):
    UNKNOWN_CALL = "unknown-call"
    # Any other expression whose value is unknown: an attribute, an item, an operator.
    UNKNOWN_VALUE = "unknown-value"
    # A parameter of a function with no known caller.
    PARAMETER = "parameter"
    CALL_DEPTH = "call-depth"
    BUDGET = "budget"
    UNMODELLED_LIBRARY = "unmodelled-library"
    # A scoring call that gave the interpreter no score.
    UNSEEN_SCORE = "unseen-score"
    UNSCORED_SPLIT = "unscored-split"
    NO_FIT = "no-fit"
    SCORED_ELSEWHERE = "scored-elsewhere"
    UNKNOWN_ROWS = "unknown-rows"
    UNKNOWN_OVERLAP = "unknown-overlap"
    UNNAMED_FILE = "unnamed-file"
    MISSING_FILE = "missing-file"
    # A file whose writer was not followed. The loss's name says why.
    BROKEN_LINK = "broken-link"
    # A step that cannot be replayed on the data file.
    UNREPLAYABLE_STEP = "unreplayable-step"


class Loss(NamedTuple):
    cause: LossCause
    site: Site
    # The call, parameter or step, where the site alone does not name it.
    name: str = ""
