"""What one run of a script writes to files, and what it reads from those of earlier stages."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from cvlint.domain.values import Dict, Value
from cvlint.libraries.io.places import Place
from cvlint.source.site import Site


class Written(NamedTuple):
    place: Place
    value: Value
    site: Site
    # Only a function that nothing in sight calls writes it.
    is_uncalled: bool = False


class Disk:
    def __init__(self) -> None:
        # The heap slots of the files that this run has written, by path.
        self.slots = Dict({})
        # What the earlier stages left at a place, for a read at a site.
        self.earlier: Callable[[Place, Site], Value | None] = lambda place, site: None
        # The last write to each slot that has a path.
        self.writes: dict[object, tuple[Place, Site]] = {}
        # What the run leaves behind for later stages.
        self.written: dict[object, Written] = {}

    def publish(self, is_uncalled: bool = False) -> None:
        """Notes the slots' contents, before a rollback takes them away."""
        for key, (place, site) in self.writes.items():
            if key in self.slots.entries:
                value = self.slots.entries[key]
                self.written.setdefault(key, Written(place, value, site, is_uncalled))
