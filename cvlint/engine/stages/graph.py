"""Finds the stages that bear on a file, and runs each of them once.

The text scan names the candidates. A *survey*, which runs a candidate with no earlier stages, shows
which files it really reads and writes. So no answer depends on which file was checked first.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from cvlint.config.settings import Config
from cvlint.data.evidence import Evidence
from cvlint.engine.stages.footprint import Footprint
from cvlint.engine.stages.kept import KeptStages
from cvlint.engine.stages.stage import Stage, Supply
from cvlint.engine.stages.writers import WRITERS_DIFFER, carries_anything, is_disputed, shared_by
from cvlint.errors import ConfigError
from cvlint.libraries.io.disk import Written
from cvlint.libraries.io.places import Match, Place
from cvlint.project.mentions import Access
from cvlint.project.modules import Modules
from cvlint.project.neighbours import Neighbours
from cvlint.source.document import Document

# How many stages are followed from one file, in each direction.
MOST_STAGES = 40
# In characters of code.
LARGEST_NEIGHBOUR = 300_000

T = TypeVar("T")


class _NotFollowed(Exception):
    """Why a neighbour cannot be run."""


class _Writers(NamedTuple):
    paths: tuple[Path, ...] = ()
    obstacle: str = ""


class StageGraph:
    """The project at one moment. Make a new one when any file may have changed."""

    def __init__(
        self,
        modules: Modules,
        neighbours: Neighbours,
        kept: KeptStages,
        config_for: Callable[[Path], Config],
        evidence_for: Callable[[Document], Evidence],
    ) -> None:
        self.modules = modules
        self.neighbours = neighbours
        self.evidence_for = evidence_for
        self._kept = kept
        self.config_for = config_for
        self._load = cache(modules.load)
        # Each is a result, or why there is none.
        self._stages: dict[Path, Stage | str] = {}
        self._surveys: dict[Path, Footprint | str] = {}
        self._consulted: set[Footprint] = set()
        self._writers: dict[tuple[Place, Path], _Writers] = {}
        self._running: set[Path] = set()
        self._is_excluded = cache(self._find_excluded)
        # The limit, once it has kept a caller or a reader out.
        self.cut_at: int | None = None

    @property
    def dependencies(self) -> set[Path]:
        """Every file that an answer so far has rested on."""
        return {*self._stages, *self._surveys}.union(*(it.dependencies for it in self._consulted))

    def checked(self, document: Document) -> Stage:
        """The run of a document, after the stages that write what it reads."""
        stage = self._stages[document.path] = self._linked(document)
        # Kept only where another file's check will ask for it, since a trace is large.
        if stage.earlier or stage.trace.imported or self._possible_readers(stage) - {stage.path}:
            self._kept.put(stage)
        return stage

    def begin(self, document: Document) -> Stage:
        config = self.config_for(document.path)
        return Stage(document, config, self.evidence_for(document), self.modules)

    def run_ahead(self, stage: Stage, stop: int) -> None:
        """Runs a stage's first chunks, for the next check of its file to go on from."""
        self._kept.unfinished.clear()
        with self._supplying(stage.path) as supply_of:
            stage.run_up_to(stop, supply_of)
        self._kept.unfinished[stage.path] = stage

    def stage(self, path: Path) -> Stage | None:
        """The same for any other file, unless it is excluded, broken or huge."""
        try:
            return self._neighbour(path)
        except _NotFollowed:
            return None

    def callers(self, path: Path) -> list[Stage]:
        """The entry points that run some of a module's code."""
        entry_points = self.neighbours.entry_points(path)
        stages = self._first_stages(entry_points, lambda it: path in it.dependencies)
        return [each for each in stages if path in each.trace.imported]

    def later(self, *stages: Stage) -> list[Stage]:
        """The stages that read what these save, directly or not, nearest first."""
        found = list(stages)
        for stage in found:
            paths = self._possible_readers(stage) - {each.path for each in found}
            if paths and len(found) > MOST_STAGES + len(stages):
                self.cut_at = MOST_STAGES
                break
            for reader in self._first_stages(sorted(paths), stage.footprint.may_feed):
                if any(stage in read.supply.writers for read in reader.reads.values()):
                    found.append(reader)
        return found[len(stages) :]

    def _possible_readers(self, stage: Stage) -> set[Path]:
        names = {each.place.search_name for each in stage.writes if carries_anything(each)}
        return {path for name in names for path in self.neighbours.accessing(name, Access.READ)}

    def _first_stages(
        self, paths: Iterable[Path], is_wanted: Callable[[Footprint], bool]
    ) -> list[Stage]:
        """A file is not run again if its last run shows that it is not wanted."""
        included = self._included(paths)
        if len(included) > MOST_STAGES:
            self.cut_at = MOST_STAGES
        stages = []
        for path in included[:MOST_STAGES]:
            last = self._kept.linked.get(path)
            if not last or is_wanted(last) or not self._is_current(last):
                stages.append(self.stage(path))
        return list(filter(None, stages))

    def _included(self, paths: Iterable[Path]) -> list[Path]:
        return [path for path in paths if not self._is_excluded(path)]

    def _find_excluded(self, path: Path) -> bool:
        try:
            return self.config_for(path).leaves_out(path)
        except ConfigError:
            return True

    def _neighbour(self, path: Path) -> Stage:
        if path in self._running and path not in self._stages:
            raise _NotFollowed(_circle(path))
        stage = self._once(self._stages, path, self._linked)
        self._kept.put(stage)
        return stage

    def _survey(self, path: Path) -> Footprint:
        return self._once(self._surveys, path, self._surveyed)

    def _once(self, results: dict[Path, T | str], path: Path, run: Callable[[Document], T]) -> T:
        if path not in results:
            results[path] = self._attempt(path, run)
        if isinstance(result := results[path], str):
            raise _NotFollowed(result)
        return result

    def _attempt(self, path: Path, run: Callable[[Document], T]) -> T | str:
        document = self._load(path)
        if document is None:
            return f"{path.name} cannot be read"
        if sum(len(cell.text) for cell in document.cells) > LARGEST_NEIGHBOUR:
            return f"{path.name} is too large to follow from another file"
        try:
            return run(document)
        except Exception:
            # Its own check reports the failure.
            return f"{path.name} could not be analysed"

    def _is_current(self, footprint: Footprint) -> bool:
        if footprint not in self._consulted:
            document, config = self._load(footprint.path), self.config_for(footprint.path)
            if not footprint.is_current(document, config, self._load):
                return False
            self._consulted.add(footprint)
        return True

    def _kept_run(self, path: Path) -> Stage | None:
        stage = self._kept.get(path)
        if stage is None or stage.trace.evidence.pending:
            return None
        return stage if self._is_current(stage.footprint) else None

    def _surveyed(self, document: Document) -> Footprint:
        path = document.path
        if (last := self._kept.surveys.get(path)) and self._is_current(last):
            return last
        stage = self.begin(document)
        self._finish(stage, lambda place: Supply())
        # If nothing writes what it reads, this run is also its linked one.
        if not self._kept_run(path):
            self._kept.put(stage)
        self._kept.surveys[path] = stage.footprint
        return stage.footprint

    def _linked(self, document: Document) -> Stage:
        with self._supplying(document.path) as supply_of:
            stage = self._kept_run(document.path)
            if not (stage and _has_supplies(stage, supply_of)):
                stage = self._resumed(document, supply_of) or self.begin(document)
                self._finish(stage, supply_of)
        self._kept.note_linked(stage)
        return stage

    def _resumed(self, document: Document, supply_of: Callable[[Place], Supply]) -> Stage | None:
        stage = self._kept.unfinished.pop(document.path, None)
        is_valid = (
            stage
            and stage.footprint.is_current(stage.document, self.config_for(stage.path), self._load)
            and _has_supplies(stage, supply_of)
        )
        return stage if stage and is_valid and stage.move_to(document) else None

    @contextmanager
    def _supplying(self, reader: Path) -> Iterator[Callable[[Place], Supply]]:
        self._running.add(reader)
        try:
            yield partial(self._supply, reader=reader)
        finally:
            self._running.discard(reader)

    def _finish(self, stage: Stage, supply_of: Callable[[Place], Supply]) -> None:
        stage.run(supply_of)
        self._consulted.add(stage.footprint)

    def _supply(self, place: Place, reader: Path) -> Supply:
        paths, obstacle = self._writers_of(place, reader)
        found: list[tuple[Stage, Written]] = []
        try:
            for path in paths:
                self._require_order(path, reader)
                stage = self._neighbour(path)
                best = stage.footprint.best_writes(place)
                found += [(stage, stage.writes[each]) for each in best.positions[-1:]]
        except _NotFollowed as reason:
            return Supply(obstacle=str(reason))
        if not found:
            return Supply(obstacle=obstacle)
        written, is_assumed = shared_by([each for _, each in found]), bool(obstacle)
        # Notebooks are often the drafts of the scripts, so each kind is taken to feed its own.
        alike = [each for each in found if each[0].path.suffix == reader.suffix]
        if 0 < len(alike) < len(found) and is_disputed(written):
            theirs = shared_by([each for _, each in alike])
            if not is_disputed(theirs):
                found, written, is_assumed = alike, theirs, True
        is_assumed |= place.match(found[0][1].place) is Match.ASSUMED
        writers = tuple(stage for stage, _ in found)
        return Supply(writers, written, is_assumed, "" if written else WRITERS_DIFFER)

    def _require_order(self, writer: Path, reader: Path) -> None:
        """The writer can run before the reader, and not after too many others."""
        before = [writer]
        for path in before:
            for place in self._survey(path).reads:
                before += [
                    each for each in self._writers_of(place, path).paths if each not in before
                ]
            if reader in before:
                raise _NotFollowed(_circle(writer))
            if len(before) > MOST_STAGES:
                raise _NotFollowed(f"more than {MOST_STAGES} stages come before {writer.name}")

    def _writers_of(self, place: Place, reader: Path) -> _Writers:
        if (place, reader) not in self._writers:
            self._writers[place, reader] = self._find_writers(place, reader)
        return self._writers[place, reader]

    def _find_writers(self, place: Place, reader: Path) -> _Writers:
        named = self.neighbours.accessing(place.search_name, Access.WRITE) if place.is_named else []
        others = self._included(path for path in named if path != reader)
        if len(others) > MOST_STAGES:
            return _Writers(obstacle=f"more than {MOST_STAGES} stages may write {place.name}")
        ranks: dict[Path, tuple[Match, bool]] = {}
        obstacle = ""
        for path in others:
            try:
                survey = self._survey(path)
            except _NotFollowed as reason:
                obstacle = str(reason)
                continue
            rank, writes = survey.best_writes(place)
            if writes:
                ranks[path] = rank
            elif survey.is_partial:
                obstacle = f"{path.name} was only followed in part"
        best = [path for path, rank in ranks.items() if rank == max(ranks.values())]
        rewriters = [path for path in best if self._rewrites(path, place)]
        # A stage that rewrites its input runs after the other writers, and before the readers.
        if rewriters and not (reader in named and self._rewrites(reader, place)):
            return _Writers(tuple(rewriters), obstacle)
        return _Writers(tuple(path for path in best if path not in rewriters), obstacle)

    def _rewrites(self, path: Path, place: Place) -> bool:
        try:
            return self._survey(path).rewrites(place)
        except _NotFollowed:
            return False


def _has_supplies(stage: Stage, supply_of: Callable[[Place], Supply]) -> bool:
    """Whether the very same runs would still write what it has read."""
    return all(
        read.supply._replace(written=None) == supply_of(place)._replace(written=None)
        for place, read in stage.reads.items()
    )


def _circle(path: Path) -> str:
    return f"{path.name} and this file feed each other in a circle"
