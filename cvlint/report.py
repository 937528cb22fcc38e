"""The outcome of checking files."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

from cvlint.findings import Diagnostic, Level
from cvlint.source.document import Cell
from cvlint.source.span import Span


class Failure(NamedTuple):
    """Why cvlint could not do its job. `path` is None where the message names its own file."""

    path: Path | None
    message: str
    # For an internal error.
    traceback: str = ""

    @classmethod
    def internal(cls, path: Path | None, error: Exception) -> Failure:
        from traceback import format_exception

        message = f"internal error, which is a fault in cvlint or a rule: {error!r:.200}"
        return cls(path, message, "".join(format_exception(error, limit=-30)))


class FileResult:
    """What is left of a file's analysis. It is small, and can pass between processes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_checked = False
        # It holds no machine-learning code, so it was not parsed.
        self.is_skipped = False
        self.diagnostics: list[Diagnostic] = []
        self.failures: list[Failure] = []
        self.origins: dict[tuple[str, Span], Span] = {}
        self.borrowed_ignores: frozenset[Span] = frozenset()
        self.evaluations = 0
        self.evaluations_without_data = 0
        # Those of them that name no file.
        self.on_unknown_rows = 0
        # Findings that were fixed, or given an ignore comment.
        self.resolved = 0
        # For a diff: before and after.
        self.changed_cells: list[tuple[Cell, Cell]] = []
        # Standard input after its changes.
        self.output: bytes | None = None
        # The name of each data file that gave no evidence, and why.
        self.unavailable: set[tuple[str, str]] = set()
        # What the rules asked about the data, for a snapshot.
        self.answers: dict[str, Any] = {}


class Report(NamedTuple):
    # Sorted by file and place.
    diagnostics: list[Diagnostic]
    failures: list[Failure]
    files: int
    evaluations: int
    evaluations_without_data: int
    results: list[FileResult]

    @property
    def exit_status(self) -> int:
        if self.failures:
            return 2
        return int(any(each.level is not Level.ADVICE for each in self.diagnostics))
