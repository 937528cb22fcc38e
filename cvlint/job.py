"""What is done to one file: check it, and perhaps change it."""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cvlint.analysis import Analysis
from cvlint.engine import Session
from cvlint.errors import ConfigError
from cvlint.findings import Diagnostic, Fix
from cvlint.report import Failure, FileResult
from cvlint.source.document import Cell, Document
from cvlint.source.errors import SourceError
from cvlint.source.files import stored_bytes
from cvlint.source.reading import decode_document, read_document

# Each fix that is listed costs an analysis of its file, which would take quadratic time.
_LINES_ANALYSED_FOR_FIXES = 10_000
_FEWEST_FIXES_LISTED = 10


class Action(Enum):
    CHECK = auto()
    FIX = auto()
    DIFF = auto()
    ADD_IGNORE = auto()
    SNAPSHOT = auto()


class Job(NamedTuple):
    action: Action = Action.CHECK
    unsafe_fixes: bool = False
    # Gives no ignore comment to a finding that is really in an imported module.
    at_home_only: bool = False

    @property
    def writes(self) -> bool:
        return self.action in (Action.FIX, Action.ADD_IGNORE)

    def run(self, session: Session, path: Path, stdin: bytes | None = None) -> FileResult:
        """Never raises: whatever goes wrong is among the result's failures."""
        result = FileResult(path)
        with _recording_failures(result):
            document = read_document(path) if stdin is None else decode_document(path, stdin)
            analysis = session.analyze(document)
            # If the change fails, the findings of the unchanged file are still reported.
            with _recording_failures(result):
                analysis = self._change(session, analysis, result, is_stdin=stdin is not None)
            self._record(analysis, result)
        return result

    def _change(
        self, session: Session, before: Analysis, result: FileResult, is_stdin: bool
    ) -> Analysis:
        if not before.diagnostics or self.action in (Action.CHECK, Action.SNAPSHOT):
            return before

        from cvlint.fixing import converge
        from cvlint.ignores import ignore_all
        from cvlint.source.writing import encode_document, write_document

        if self.action is Action.ADD_IGNORE:
            skipped = before.origins if self.at_home_only else {}
            wanted = [each for each in before.diagnostics if (each.code, each.span) not in skipped]
            after = session.analyze(ignore_all(before.document, wanted))
        else:
            after = converge(before, session.analyze, self.unsafe_fixes)
        if after.document.cells == before.document.cells:
            return before
        if self.action is Action.DIFF:
            result.changed_cells = _changed_cells(before.document, after.document)
        elif is_stdin:
            result.output = encode_document(before.document, after.document)
        else:
            write_document(before.document, after.document)
        result.resolved = max(1, len(before.diagnostics) - len(after.diagnostics))
        return after

    def _record(self, analysis: Analysis, result: FileResult) -> None:
        result.is_checked = True
        result.is_skipped = analysis.trace is None
        result.origins = dict(analysis.origins)
        result.borrowed_ignores = analysis.borrowed_ignores
        result.evaluations = analysis.evaluations
        result.evaluations_without_data = analysis.missing_their_file + analysis.on_unknown_rows
        result.on_unknown_rows = analysis.on_unknown_rows
        if evidence := analysis.evidence:
            from cvlint.evidence.locating import file_name

            reasons = evidence.unavailable.items()
            result.unavailable = {(file_name(file.path), why) for file, why in reasons}
            if self.action is Action.SNAPSHOT:
                result.answers = evidence.answers
                return
        result.diagnostics = list(_detached(analysis, result))


def _changed_cells(before: Document, after: Document) -> list[tuple[Cell, Cell]]:
    if not before.is_notebook and stored_bytes(before).startswith(BOM_UTF8):
        # To a patch, the byte order mark is part of the first line.
        old, new = (Cell(None, f"\ufeff{each.cells[0].text}") for each in (before, after))
        return [(old, new)]
    return [(old, new) for old, new in zip(before.cells, after.cells, strict=True) if old != new]


@contextmanager
def _recording_failures(result: FileResult) -> Iterator[None]:
    try:
        yield
    except SourceError as error:
        result.failures.append(Failure(error.path, error.cause))
    except ConfigError as error:
        result.failures.append(Failure(None, str(error)))
    except MemoryError:
        result.failures.append(Failure(result.path, "there is not enough memory to check it"))
    except Exception as error:
        result.failures.append(Failure.internal(result.path, error))


def _detached(analysis: Analysis, result: FileResult) -> Iterator[Diagnostic]:
    """The diagnostics with their fixes built, so that they no longer keep the trace alive."""
    if (vetting := analysis.vetting) is None:
        return
    lines = sum(cell.text.count("\n") + 1 for cell in analysis.document.cells)
    allowance = max(_FEWEST_FIXES_LISTED, _LINES_ANALYSED_FOR_FIXES // max(1, lines))
    for diagnostic in analysis.diagnostics:
        fixes: tuple[Fix, ...] = ()
        with _recording_failures(result):
            if allowance and vetting.drafts(diagnostic):
                allowance -= 1
                fixes = tuple(diagnostic.fixes())
        advice = diagnostic.help
        if objection := vetting.objection(diagnostic):
            advice = f"{advice} (no fix: {objection})".lstrip()
        yield diagnostic._replace(fixes=partial(tuple, fixes), help=advice)
