"""A reason to distrust a fix."""

from __future__ import annotations

from typing import NamedTuple

from cvlint.source.site import Site


class Hazard(NamedTuple):
    reason: str
    # The fix would break something, so it is withheld. Otherwise it is only unsafe.
    breaks: bool = False


def at(site: Site) -> str:
    """Quotes the code, since the fix has moved its line."""
    first, *more = site.text.splitlines()
    return f"`{first[:57]}...`" if more or len(first) > 60 else f"`{first}`"
