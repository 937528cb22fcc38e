"""Checking files from disk: the `Job` that is done to each, and one report on them all."""

from __future__ import annotations

import os
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cvlint.config.discovery import Discovery
from cvlint.config.settings import Overrides
from cvlint.engine.idle_entries import idle_entries
from cvlint.engine.results import Analysis, FileReport, Report
from cvlint.engine.session import Session
from cvlint.errors import ConfigError, Failure, SourceError
from cvlint.findings import Diagnostic, Fix, Level
from cvlint.source.document import Cell, Document
from cvlint.source.reading import decode_document, read_document, stored_bytes
from cvlint.source.span import Span

# Listing a fix re-analyses its file, so cap the number listed to avoid quadratic time.
_LINES_ANALYSED_FOR_FIXES = 4_000


class Action(Enum):
    CHECK = auto()
    FIX = auto()
    DIFF = auto()
    ADD_IGNORE = auto()
    SNAPSHOT = auto()
    COVERAGE = auto()


class Job(NamedTuple):
    action: Action = Action.CHECK
    unsafe_fixes: bool = False
    # Gives no ignore comment to a finding that is really in an imported module.
    skips_imported: bool = False
    only_counts_coverage: bool = False

    @property
    def writes(self) -> bool:
        return self.action in (Action.FIX, Action.ADD_IGNORE)

    def run(self, session: Session, path: Path, stdin: bytes | None = None) -> FileReport:
        """Never raises: whatever goes wrong is among the result's failures."""
        result = FileReport(path)
        with _recording_failures(result):
            document = read_document(path) if stdin is None else decode_document(path, stdin)
            analysis = session.analyze(document)
            # If the change fails, the findings of the unchanged file are still reported.
            with _recording_failures(result):
                analysis = self._change(session, analysis, result, is_stdin=stdin is not None)
            self._record(analysis, result)
        return result

    def _change(
        self, session: Session, before: Analysis, result: FileReport, is_stdin: bool
    ) -> Analysis:
        if not before.diagnostics or not (self.writes or self.action is Action.DIFF):
            return before

        from cvlint.engine.fixing import converge
        from cvlint.engine.ignores import ignore_all
        from cvlint.source.writing import encode_document, write_document

        if self.action is Action.ADD_IGNORE:
            wanted = [it for it in before.diagnostics if not (it.origin and self.skips_imported)]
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

    def _record(self, analysis: Analysis, result: FileReport) -> None:
        result.is_checked = True
        result.is_skipped = analysis.trace is None
        result.imported_ignores = analysis.imported_ignores
        result.evaluations = analysis.evaluations
        result.evaluations_without_data = analysis.evaluations_without_data
        result.coverage = analysis.find_coverage(not self.only_counts_coverage)
        if evidence := analysis.evidence:
            from cvlint.data.reading.locating import file_name

            result.data_entries = tuple(evidence.matched_entries)
            reasons = evidence.unavailable.items()
            result.unavailable = tuple({(file_name(file.path), why) for file, why in reasons})
            if self.action is Action.SNAPSHOT:
                result.answers = evidence.answers
                return
        if self.action is not Action.COVERAGE:
            result.diagnostics = list(_detached(analysis, result))


def _changed_cells(before: Document, after: Document) -> list[tuple[Cell, Cell]]:
    if not before.is_notebook and stored_bytes(before).startswith(BOM_UTF8):
        # To a patch, the byte order mark is part of the first line.
        old, new = (Cell(None, f"\ufeff{each.cells[0].text}") for each in (before, after))
        return [(old, new)]
    return [(old, new) for old, new in zip(before.cells, after.cells, strict=True) if old != new]


@contextmanager
def _recording_failures(result: FileReport) -> Iterator[None]:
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


def _detached(analysis: Analysis, result: FileReport) -> Iterator[Diagnostic]:
    """The diagnostics with their fixes built, so that they no longer keep the trace alive."""
    if (vetting := analysis.vetting) is None:
        return
    lines = sum(cell.text.count("\n") + 1 for cell in analysis.document.cells)
    allowance = max(1, _LINES_ANALYSED_FOR_FIXES // max(1, lines))
    for diagnostic in analysis.diagnostics:
        fixes: tuple[Fix, ...] = ()
        advice = diagnostic.help
        with _recording_failures(result):
            if allowance and vetting.drafts(diagnostic):
                allowance -= 1
                fixes = tuple(diagnostic.fixes())
            elif not allowance:
                advice = f"{advice} (--diff shows any fix)".lstrip()
        if objection := vetting.objection(diagnostic):
            advice = f"{advice} (no fix: {objection})".lstrip()
        yield diagnostic._replace(fixes=partial(tuple, fixes), help=advice)


def check(*paths: str | os.PathLike[str], overrides: Overrides | None = None) -> Report:
    """Checks files and folders as `cvlint check` does, in this process. Nothing is written."""
    return _run_on(Job(), paths, overrides)


def coverage_report(*paths: str | os.PathLike[str], overrides: Overrides | None = None) -> Report:
    """Like `check`, and quicker, since the report has the coverage and no diagnostics."""
    return _run_on(Job(Action.COVERAGE), paths, overrides)


def _run_on(
    job: Job, paths: Sequence[str | os.PathLike[str]], overrides: Overrides | None
) -> Report:
    session = Session(overrides)
    discovery = Discovery(session.configs)
    files = discovery.files(paths or ["."])
    return report_on(session, job, [job.run(session, path) for path in files], discovery.failures)


def report_on(
    session: Session, job: Job, results: Sequence[FileReport], failures: Iterable[Failure]
) -> Report:
    """The merged results of files on disk, with the notices that need them all."""
    report = merge_reports(results, failures)
    if job.action not in (Action.SNAPSHOT, Action.COVERAGE):
        report.diagnostics.extend(idle_entries(session, results))
        report.diagnostics.sort(key=lambda each: each.span.path)
    return report


def merge_reports(results: Iterable[FileReport], failures: Iterable[Failure] = ()) -> Report:
    ordered = sorted(results, key=lambda result: result.path)
    return Report(
        list(without_repeats(ordered)),
        list(dict.fromkeys([*failures, *(each for result in ordered for each in result.failures)])),
        sum(result.is_checked for result in ordered),
        sum(result.evaluations for result in ordered),
        sum(result.evaluations_without_data for result in ordered),
        ordered,
    )


def without_repeats(results: Sequence[FileReport | Analysis]) -> Iterator[Diagnostic]:
    """Reports a mistake in a shared module once, in that module if possible."""
    used_by_importers = {span for result in results for span in result.imported_ignores}
    found = [
        each
        for result in results
        for each in result.diagnostics
        # The comment that looks unused from its own file is used by a file that imports it.
        if each.span not in used_by_importers
    ]
    best: dict[tuple[str, Span], Diagnostic] = {}
    for each in sorted(found, key=_preference):
        best.setdefault((each.code, each.origin or each.span), each)
    return (each for each in found if best[each.code, each.origin or each.span] is each)


def _preference(diagnostic: Diagnostic) -> tuple[int, bool]:
    return list(Level).index(diagnostic.level), diagnostic.origin is not None
