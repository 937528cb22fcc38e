"""Running a job on the files that the command line names."""

from __future__ import annotations

import argparse

from cvlint.cli.terminal import counted, note, print_failure, shown_path, with_progress
from cvlint.cli.workers import run_all
from cvlint.discovery import Discovery
from cvlint.engine import Session
from cvlint.job import Job
from cvlint.report import FileResult, Report
from cvlint.run import gather


def run_files(session: Session, job: Job, options: argparse.Namespace) -> Report:
    discovery = Discovery(session.configs, options.force_exclude, not options.no_respect_gitignore)
    files = discovery.files(options.paths or ["."])
    if not (files or discovery.failures or options.force_exclude):
        note("warning", "found no scripts or notebooks to check")
    first = run_all(session, job._replace(at_home_only=True), files, options.jobs)
    results = list(with_progress(first, len(files)))
    if job.writes:
        results = [_settled(session, job, result) for result in results]
    return gather(results, discovery.failures)


def _settled(session: Session, job: Job, first: FileResult) -> FileResult:
    """Checks a file again if a finding came from a module, which may have been fixed since."""
    if not first.origins:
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
                note("note", f"{where}: not parsed, since it holds no machine-learning code")
            if result.on_unknown_rows:
                some = counted(result.on_unknown_rows, "evaluation")
                note("note", f"{where}: the rows of {some} come from no file that cvlint can name")
            for file, why in sorted(result.unavailable):
                note("note", f"{where}: no evidence from {file}: {why}")
    for failure in report.failures:
        print_failure(failure, verbose)
