"""What a check gives: an `Analysis` of one document, and a `Report` on many files."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from cvlint.coverage.entries import Coverage, merged
from cvlint.errors import Failure
from cvlint.findings import Diagnostic, Level
from cvlint.source.document import Cell, Document
from cvlint.source.span import Span

if TYPE_CHECKING:
    from cvlint.config.data_settings import DataEntry
    from cvlint.data.evidence import Evidence
    from cvlint.domain.trace import Trace
    from cvlint.engine.stages.stage import Stage
    from cvlint.engine.vetting import Vetting


class Analysis(NamedTuple):
    document: Document
    # In order of place.
    diagnostics: list[Diagnostic]
    # The configuration, data files, modules and stages whose change calls for a new analysis.
    dependencies: set[Path]
    # Both are None for a file that was skipped unparsed.
    trace: Trace | None = None
    evidence: Evidence | None = None
    # The splits that a model is scored across, and those of them whose rows no file gives.
    evaluations: int = 0
    evaluations_without_data: int = 0
    # The ignore comments of imported modules that silenced something here.
    imported_ignores: tuple[Span, ...] = ()
    vetting: Vetting | None = None
    find_coverage: Callable[[bool], Coverage] = lambda is_exact: Coverage()
    # Its run, with the files that it reads and writes and the stages before it.
    stage: Stage | None = None
    # The entry points that call it, and the stages that read what it saves.
    related: tuple[Stage, ...] = ()

    @property
    def is_part_of_modelling(self) -> bool:
        """Whether a stage that is joined to it splits rows, or fits or scores a model."""
        stages = (*self.stage.earlier, *self.related) if self.stage else ()
        return any(each.trace.splits or each.trace.fits or each.trace.scores for each in stages)

    @property
    def coverage(self) -> Coverage:
        """Worked out on first use."""
        return self.find_coverage(True)


class FileReport:
    """What is left of a file's analysis. It is small, and can pass between processes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_checked = False
        # It holds no machine-learning code, so it was not parsed.
        self.is_skipped = False
        self.diagnostics: list[Diagnostic] = []
        self.failures: list[Failure] = []
        self.imported_ignores: tuple[Span, ...] = ()
        self.coverage = Coverage()
        # The `data` entries of the configuration that applied to it.
        self.data_entries: tuple[DataEntry, ...] = ()
        self.evaluations = 0
        self.evaluations_without_data = 0
        # Findings that were fixed, or given an ignore comment.
        self.resolved = 0
        # For a diff: before and after.
        self.changed_cells: Sequence[tuple[Cell, Cell]] = ()
        # Standard input after its changes.
        self.output: bytes | None = None
        # The name of each data file that gave no evidence, and why.
        self.unavailable: tuple[tuple[str, str], ...] = ()
        # What the rules asked about the data, for a snapshot.
        self.answers: dict[str, Any] | None = None


class Report(NamedTuple):
    # Sorted by file and place.
    diagnostics: list[Diagnostic]
    failures: list[Failure]
    files: int
    evaluations: int
    evaluations_without_data: int
    results: list[FileReport]

    @property
    def coverage(self) -> Coverage:
        return merged(result.coverage for result in self.results)

    @property
    def exit_status(self) -> int:
        if self.failures:
            return 2
        return int(any(each.level is not Level.ADVICE for each in self.diagnostics))
