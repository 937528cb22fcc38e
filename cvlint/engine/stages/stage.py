"""One run of a script or notebook, and the files that it read and wrote."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import libcst as cst

from cvlint.config.settings import Config
from cvlint.data.evidence import Evidence
from cvlint.domain.events import Choice, Fit
from cvlint.domain.heap import retain
from cvlint.domain.loss import Loss, LossCause
from cvlint.domain.trace import Trace
from cvlint.domain.values import Unknown, Value
from cvlint.engine.stages.footprint import Footprint
from cvlint.engine.teaching import check_targets, models_for
from cvlint.interpreter.interpret import Interpreter
from cvlint.interpreter.machine import STEPS_PER_CHECK
from cvlint.libraries.io.disk import Written
from cvlint.libraries.io.places import Place
from cvlint.project.modules import Modules
from cvlint.source.document import Chunk, Document
from cvlint.source.site import Site


class Supply(NamedTuple):
    """What earlier stages leave at a place."""

    # The first one gives the value. With several, it is cut down to what they share.
    writers: tuple[Stage, ...] = ()
    written: Written | None = None
    is_assumed: bool = False
    # Why a stage that may write it was not followed.
    obstacle: str = ""


class FileRead(NamedTuple):
    place: Place
    site: Site
    supply: Supply

    @property
    def assumption(self) -> Site | None:
        if not (self.supply.written and self.supply.is_assumed):
            return None
        return self.site.assuming(f"it is the file that {self.supply.writers[0].path.name} saves")


class Stage:
    """Later stages share its values and events, and leave them as they found them."""

    # As far as it has run.
    footprint: Footprint

    def __init__(
        self, document: Document, config: Config, evidence: Evidence, modules: Modules
    ) -> None:
        self.document = document
        self.path = document.path
        self.config = config
        self.trace = Trace(document, evidence, config.max_fits)
        # The reads of files that it has not written itself, by place.
        self.reads: dict[Place, FileRead] = {}
        self.writes: list[Written] = []
        # The stages whose output reaches it, nearest first, each with the read that it comes by.
        self.earlier: dict[Stage, FileRead] = {}
        # The choices, its own or earlier ones, whose winner it hands to unknown code.
        self.escapes: set[Choice] = set()
        # The functions that ran, by `definition_key`.
        self.ran: set[Hashable] = set()
        # The results of queries about it.
        self.answers: dict[Hashable, object] = {}
        self._interpreter = interpreter = Interpreter(self.trace, modules)
        interpreter.models = models_for(config)
        check_targets(interpreter.models)
        self._uses, self._earlier_uses = interpreter.uses, interpreter.earlier_uses
        # Flags on earlier stages' events: their own values during this run, and its values after.
        self._flags: dict[tuple[Choice | Fit, str], bool] = {}

    @property
    def links(self) -> Iterator[FileRead]:
        return (read for read in self.reads.values() if read.supply.written)

    @property
    def stands_alone(self) -> bool:
        """Whether it ran as it would with no earlier stages."""
        return all(read.supply == Supply() for read in self.reads.values())

    def run(self, supply_of: Callable[[Place], Supply]) -> None:
        """Runs to the end, from the start or from where `run_up_to` left off."""
        with self._running(supply_of) as interpreter:
            interpreter.run()
            self.escapes = {each for each in self.choices() if each.escaped}
            self.writes = list(interpreter.disk.written.values())
        self.ran = {definition_key(*each) for each in interpreter.runs if type(each) is tuple}
        del self._interpreter

    def run_up_to(self, stop: int, supply_of: Callable[[Place], Supply]) -> None:
        with self._running(supply_of) as interpreter:
            interpreter.run_up_to(stop)

    def move_to(self, document: Document) -> bool:
        """Carries an unfinished run over to an edited version, if that starts in the same way."""
        interpreter = self._interpreter
        # The step budget depends on the length of the whole.
        if self.trace.out_of_budget or interpreter.steps > STEPS_PER_CHECK:
            return False
        if not document.take_over(self.document, interpreter.chunks_run):
            return False
        self.trace.evidence.replace_code(self.document, document)
        self.document = self.trace.document = document
        return True

    @contextmanager
    def _running(self, supply_of: Callable[[Place], Supply]) -> Iterator[Interpreter]:
        interpreter = self._interpreter
        interpreter.disk.earlier = lambda place, site: self._read(place, site, supply_of)
        self._swap_flags()
        try:
            yield interpreter
        finally:
            self._swap_flags()
        load = interpreter.modules.load
        self.footprint = Footprint(self.trace, self.config, load, self.reads, self.writes)

    def _swap_flags(self) -> None:
        for (event, flag), value in self._flags.items():
            self._flags[event, flag] = getattr(event, flag)
            retain(event, flag, value)

    def choices(self) -> list[Choice]:
        return [choice for each in (*self.earlier, self) for choice in each.trace.choices]

    def note_data(self) -> None:
        self.footprint.note_data(self.trace)

    def read_again(self, place: Place, site: Site) -> Value | None:
        """For a run of an edited version of the document."""
        written = self.reads[place].supply.written if place in self.reads else None
        return written.value if written else None

    def _read(self, place: Place, site: Site, supply_of: Callable[[Place], Supply]) -> Value | None:
        if place not in self.reads:
            read = self.reads[place] = FileRead(place, site, supply_of(place))
            if read.supply.written:
                self._bring_in(read.supply.writers[0], read)
                self.trace.assumed_reads += filter(None, [read.assumption])
        supply = self.reads[place].supply
        if supply.written is None and supply.obstacle:
            unknown = Unknown()
            retain(unknown, "loss", Loss(LossCause.BROKEN_LINK, site, supply.obstacle))
            return unknown
        return supply.written and supply.written.value

    def _bring_in(self, writer: Stage, read: FileRead) -> None:
        self.trace.assumed_reads += writer.trace.assumed_reads[:1]
        for stage in (each for each in (writer, *writer.earlier) if each not in self.earlier):
            self.earlier[stage] = read
            self._earlier_uses.update(stage._uses)
            for choice in stage.trace.choices:
                self._flags[choice, "escaped"] = choice.escaped
                retain(choice, "escaped", False)
            for fit in stage.trace.fits:
                self._flags[fit, "is_interrupted"] = fit.is_interrupted


def definition_key(chunk: Chunk, node: cst.CSTNode) -> Hashable:
    """The same for a function in two runs, which may each have parsed its file."""
    name = node.name.value if isinstance(node, cst.FunctionDef) else ""
    return chunk.document.path, chunk.parse.code, "__init__" if type(node) is cst.ClassDef else name
