"""Where the values of a valid JSON text are, which `json.loads` does not tell."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_decode = json.JSONDecoder().raw_decode


class Extent(NamedTuple):
    start: int
    end: int


def elements(text: str, start: int) -> Iterator[Extent]:
    """The items of the array at `start`, or an object's keys and values in turn."""
    offset = start + 1
    while True:
        gap = _BETWEEN_VALUES.match(text, offset)
        assert gap
        if text[gap.end()] in "]}":
            return
        offset = _decode(text, gap.end())[1]
        yield Extent(gap.end(), offset)


def members(text: str, start: int) -> dict[str, Extent]:
    """The values of the object at `start`, by key."""
    parts = elements(text, start)
    return {_decode(text, key.start)[0]: value for key, value in zip(parts, parts, strict=True)}
