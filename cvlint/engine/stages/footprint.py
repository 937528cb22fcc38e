"""Which files a run read and wrote. Unlike its trace, this is small enough to keep for good."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from cvlint.config.settings import Config
from cvlint.domain.trace import Trace
from cvlint.libraries.io.disk import Written
from cvlint.libraries.io.places import Match, Place
from cvlint.project.stamps import Stamp, stamp_of
from cvlint.source.document import Document

Load = Callable[[Path], Document | None]


class BestWrites(NamedTuple):
    """A sure match beats an assumed one, and code that runs beats a function that nothing calls."""

    rank: tuple[Match, bool]
    # Among the run's writes.
    positions: list[int]


class Footprint:
    def __init__(
        self,
        trace: Trace,
        config: Config,
        load: Load,
        reads: Iterable[Place],
        writes: Sequence[Written],
    ) -> None:
        self.path = trace.document.path
        self.reads = tuple(reads)
        self.is_partial = trace.out_of_budget or any(it.error for it in trace.document.chunks)
        calls = {each.site: number for number, each in enumerate(writes)}
        self._writes = tuple((it.place, not it.is_uncalled, calls[it.site]) for it in writes)
        self._best: dict[Place, BestWrites] = {}
        self._source = _hash(trace.document), config
        self._modules = tuple((path, _hash(load(path))) for path in trace.imported)
        self._stamps: tuple[tuple[Path, Stamp], ...] = ()
        self._awaits_data = trace.evidence.pending
        self.note_data(trace)

    @property
    def dependencies(self) -> set[Path]:
        return {self.path, *dict(self._modules), *dict(self._stamps)}

    def note_data(self, trace: Trace) -> None:
        """Notes the state of the data and settings files that have been looked at since."""
        new = trace.evidence.dependencies - dict(self._stamps).keys()
        self._stamps += tuple((path, stamp_of(path)) for path in new)

    def is_current(self, document: Document | None, config: Config, load: Load) -> bool:
        """Whether its own code, settings and data are unchanged. Earlier stages may not be."""
        return (
            (_hash(document), config) == self._source
            and not self._awaits_data
            and all(_hash(load(path)) == code for path, code in self._modules)
            and all(stamp_of(path) == stamp for path, stamp in self._stamps)
        )

    def best_writes(self, place: Place) -> BestWrites:
        if place not in self._best:
            self._best[place] = self._rank_writes(place)
        return self._best[place]

    def may_feed(self, reader: Footprint) -> bool:
        return any(self.best_writes(place).positions for place in reader.reads)

    def rewrites(self, place: Place) -> bool:
        written = [self._writes[each][0] for each in self.best_writes(place).positions]
        return any(read.match(each) is Match.SURE for read in self.reads for each in written)

    def _rank_writes(self, place: Place) -> BestWrites:
        ranks = [(place.match(written), runs) for written, runs, _ in self._writes]
        best = max(ranks, default=(Match.NONE, False))
        positions = [number for number, rank in enumerate(ranks) if rank == best and best[0]]
        # Several files that each may be the one tell nothing, unless one call writes them all.
        is_clear = best[0] is Match.SURE or len({self._writes[it][2] for it in positions}) == 1
        return BestWrites(best, positions if is_clear else [])


def _hash(document: Document | None) -> int:
    return hash(document and document.cells)
