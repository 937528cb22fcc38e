"""The outcomes of looking a question up in the snapshot."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple


class Edited(Enum):
    ROWS_OR_LABELS = auto()
    FEATURES = auto()
    # As far as can be told. The question may come from another rule, or a later cvlint.
    NOTHING = auto()


class Unasked(NamedTuple):
    """Why the snapshot has no answer to a question."""

    edited: Edited
    # The digest of the view that the edit makes, if it added a step.
    made_by: str = ""


class Recalled(NamedTuple):
    value: object
    spare: int | None = None
