"""Runs a job on the files that the command line names, in more processes where that pays."""

from __future__ import annotations

import argparse
import gc
from collections.abc import Iterator, Sequence
from pathlib import Path

from cvlint.cli.garbage import run_and_collect
from cvlint.cli.terminal import counted, note, print_failure, shown_path, shown_place, with_progress
from cvlint.cli.workload import workers_for
from cvlint.config.discovery import Discovery
from cvlint.coverage.entries import by_cause
from cvlint.engine.affected import affected_by
from cvlint.engine.batch import Job, report_on
from cvlint.engine.results import FileReport, Report
from cvlint.engine.session import Session


def run_files(session: Session, job: Job, options: argparse.Namespace) -> Report:
    discovery = Discovery(session.configs, options.force_exclude, not options.no_respect_gitignore)
    files = discovery.files(options.paths or ["."])
    if getattr(options, "affected", False):
        files = affected_by(session, files)
    if not (files or discovery.failures or options.force_exclude):
        note("warning", "found no scripts or notebooks to check")
    first = run_all(session, job._replace(skips_imported=True), files, options.jobs)
    results = list(with_progress(first, len(files)))
    if job.writes:
        results = [_rechecked(session, job, result) for result in results]
    return report_on(session, job, results, discovery.failures)


def _rechecked(session: Session, job: Job, first: FileReport) -> FileReport:
    """Checks a file again if a finding came from a module, which may have been fixed since."""
    if not any(each.origin for each in first.diagnostics):
        return first
    second = job.run(session, first.path)
    second.resolved += first.resolved
    return second


def print_problems(report: Report, verbose: bool) -> None:
    """On standard error: what could not be done, and with `verbose` what was skipped."""
    if verbose:
        for result in report.results:
            where = shown_path(result.path)
            if result.is_skipped:
                note("note", f"{where}: not parsed, since it does not split, fit or score")
            lost = [entry for entry in result.coverage.entries if entry.cause]
            for entry, *alike in by_cause(lost):
                place = shown_place(entry.lost_at or entry.span)
                count = counted(1 + len(alike), "evaluation")
                note("note", f"{place}: {entry.state}: {entry.reason} ({count} in {where})")
            # Where all was checked, an absent file is one that an earlier stage stands in for.
            for file, why in sorted(result.unavailable if lost else ()):
                if not any(f"{file}: {why}" in entry.reason for entry in lost):
                    note("note", f"{where}: no counts from {file}: {why}")
    for failure in report.failures:
        print_failure(failure, verbose)


def run_all(
    session: Session, job: Job, files: Sequence[Path], jobs: int | None = None
) -> Iterator[FileReport]:
    """Works alone until a file has needed the analyzer, so that forked workers inherit it."""
    rest: Sequence[Path] = ()
    for done, path in enumerate(files, 1):
        result = job.run(session, path)
        yield result
        if result.is_checked and not result.is_skipped:
            rest = files[done:]
            break
    # The collector then skips the analyzer's modules, so forked workers keep sharing their pages.
    gc.freeze()
    workers = workers_for(rest, jobs)
    if workers < 2:
        yield from (run_and_collect(session, job, path) for path in rest)
        return

    from cvlint.cli.pool import run_in_pool

    yield from run_in_pool(session, job, rest, workers)
