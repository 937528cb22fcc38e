"""The coverage of one scoring place, and of many."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cvlint.source.span import Position, Span

if TYPE_CHECKING:
    from cvlint.source.site import Site


class CoverageState(StrEnum):
    """Best first."""

    CHECKED = "checked"
    NO_DATA = "no-data"
    NOT_FOLLOWED = "not-followed"


class CoverageEntry(NamedTuple):
    span: Span
    state: CoverageState
    # What was lost or assumed, and what the user can do about it. Either may be empty.
    reason: str = ""
    help: str = ""
    lost_at: Span | None = None
    # For counting: the kind of loss, and the call, library or step that caused it.
    cause: str = ""
    name: str = ""
    # Whether the data file is readable or in the snapshot.
    has_file: bool = False
    # The scoring calls in other modules that this place leads to.
    origins: frozenset[Hashable] = frozenset()
    # For an unknown call: the keys of a `models` entry to start from.
    starter: tuple[str, ...] = ()
    # Whether its state is that of the scores of a caller in another file.
    is_borrowed: bool = False
    # Names the place in `origins`, without its position.
    key: Hashable = None
    # The place and the loss, only until the listing has worked out their positions.
    sites: tuple[Site | None, Site | None] = (None, None)

    @property
    def is_followed(self) -> bool:
        return self.state is not CoverageState.NOT_FOLLOWED

    @property
    def stands_alone(self) -> bool:
        """Whether it is listed even if other files' calls lead to it."""
        return self.is_followed and not self.is_borrowed


_NOWHERE = Span(Path(), None, Position(1, 1), Position(1, 1))
_ONLY_STATES = {state: CoverageEntry(_NOWHERE, state) for state in CoverageState}


def for_counting(entry: CoverageEntry) -> CoverageEntry:
    """Only what `merged` and the counts read, since a run holds every entry until it ends."""
    bare = _ONLY_STATES[entry.state]
    if entry.stands_alone and not entry.origins:
        return bare
    return bare._replace(origins=entry.origins, is_borrowed=entry.is_borrowed, key=entry.key)


class Coverage(NamedTuple):
    # In order of file and place.
    entries: tuple[CoverageEntry, ...] = ()

    @property
    def checked(self) -> int:
        return self._count(CoverageState.CHECKED)

    @property
    def no_data(self) -> int:
        return self._count(CoverageState.NO_DATA)

    @property
    def not_followed(self) -> int:
        return self._count(CoverageState.NOT_FOLLOWED)

    @property
    def percent_followed(self) -> float:
        """100 where nothing is scored."""
        total = len(self.entries)
        return 100 * (total - self.not_followed) / total if total else 100.0

    def _count(self, state: CoverageState) -> int:
        return sum(entry.state is state for entry in self.entries)


def by_cause(entries: Iterable[CoverageEntry]) -> list[list[CoverageEntry]]:
    """Groups the entries that share one loss or assumption, so that it is explained once."""
    groups: dict[Hashable, list[CoverageEntry]] = {}
    for it in entries:
        groups.setdefault((it.state, it.reason, it.lost_at or it.span), []).append(it)
    return list(groups.values())


def merged(files: Iterable[Coverage]) -> Coverage:
    """A helper that makes no sense alone is listed only at the calls that other files make."""
    entries = [entry for file in files for entry in file.entries]
    reached = {origin for entry in entries for origin in entry.origins}
    return Coverage(tuple(it for it in entries if it.stands_alone or it.key not in reached))
