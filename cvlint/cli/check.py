"""`cvlint check`."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

from cvlint.cli.formats import FORMATS, TEXT_FORMATS, render
from cvlint.cli.options import Subparsers, add_file_options, add_setting_options, overrides_from
from cvlint.cli.runner import print_problems, run_files
from cvlint.cli.sources import SourceTexts
from cvlint.cli.summary import statistics, summary
from cvlint.config.discovery import Discovery
from cvlint.config.settings import absolute
from cvlint.engine.batch import Action, Job, merge_reports
from cvlint.engine.results import Report
from cvlint.engine.session import Session
from cvlint.errors import ConfigError


def add_parser(subparsers: Subparsers) -> None:
    purpose = "check scripts and notebooks"
    parser = subparsers.add_parser("check", help=purpose, description=purpose)
    parser.set_defaults(run=run)
    add_file_options(parser)
    add_setting_options(parser)

    add = parser.add_argument_group("changes").add_argument
    add("--fix", action="store_true", help="apply the safe fixes")
    add("--unsafe-fixes", action="store_true", help="with --fix or --diff: the others too")
    add("--diff", action="store_true", help="print what --fix would change, and write nothing")
    add("--add-ignore", action="store_true", help="give every finding an ignore comment")

    add = parser.add_argument_group("input").add_argument
    add("--stdin-filename", metavar="NAME", help="check standard input, as if it were this file")
    add("--affected", action="store_true", help="check the code that these files bear on too")
    add("--no-data", action="store_true", help="open no data file")
    add("--require-data", action="store_true", help="fail where a data file is not to be had")

    add = parser.add_argument_group("output").add_argument
    add("--output-format", choices=FORMATS, default="full", help="(default: full)")
    add("-o", "--output-file", type=Path, metavar="FILE", help="write the findings to a file")
    add("--statistics", action="store_true", help="count the findings of each rule")
    add("--color", choices=["auto", "always", "never"], default="auto", help="(default: auto)")
    add("-q", "--quiet", action="store_true", help="leave out the summary")
    add("-e", "--exit-zero", action="store_true", help="findings do not set the exit status")


def run(options: argparse.Namespace) -> int:
    job = Job(_action(options), options.unsafe_fixes, only_counts_coverage=not options.verbose)
    overrides = overrides_from(options)._replace(
        read_data=False if options.no_data else None, require_data=options.require_data
    )
    session, sources, stream = Session(overrides), SourceTexts(), sys.stdout
    if options.stdin_filename or "-" in options.paths:
        report = _run_stdin(session, job, options, sources)
        if job.writes:
            stream = sys.stderr
    else:
        report = run_files(session, job, options)

    is_shown = stream is sys.stdout and not options.output_file
    _write(_body(report, options, sources, is_shown), options.output_file, stream)
    stream.flush()
    print_problems(report, options.verbose)
    if not options.quiet:
        is_text = options.output_format in TEXT_FORMATS and job.action is not Action.DIFF
        print(summary(report, job), file=stream if is_text else sys.stderr)

    if report.failures:
        return 2
    if options.exit_zero:
        return 0
    if job.action is Action.DIFF:
        return int(any(result.changed_cells for result in report.results))
    return report.exit_status


def _action(options: argparse.Namespace) -> Action:
    if options.add_ignore and (options.fix or options.diff):
        raise ConfigError("--add-ignore cannot go with --fix or --diff; fix first")
    if options.statistics and options.output_format not in (*TEXT_FORMATS, "json"):
        raise ConfigError(f"--statistics cannot be written as {options.output_format}")
    if options.diff:
        return Action.DIFF
    if options.add_ignore:
        return Action.ADD_IGNORE
    return Action.FIX if options.fix else Action.CHECK


def _run_stdin(
    session: Session, job: Job, options: argparse.Namespace, sources: SourceTexts
) -> Report:
    """Where the job is to change the file, its text goes to standard output, changed or not."""
    if set(options.paths) - {"-"}:
        raise ConfigError("standard input cannot be checked together with other paths")
    path = absolute(options.stdin_filename or "-")
    data = sys.stdin.buffer.read()
    discovery = Discovery(session.configs, options.force_exclude)
    results = [job.run(session, path, data)] if discovery.takes(path) else []
    data = next((result.output for result in results if result.output), data)
    sources.unsaved[path] = data
    if job.writes:
        sys.stdout.buffer.write(data)
    return merge_reports(results, discovery.failures)


def _body(
    report: Report, options: argparse.Namespace, sources: SourceTexts, is_shown: bool
) -> Iterable[str]:
    if options.diff:
        from cvlint.cli.diff import diffs

        return diffs(report)
    if options.statistics:
        return statistics(report, as_json=options.output_format == "json")
    colour = {"always": True, "never": False, "auto": None if is_shown else False}[options.color]
    return render(options.output_format, report, sources, colour)


def _write(pieces: Iterable[str], file: Path | None, stream: TextIO) -> None:
    if file is None:
        stream.writelines(pieces)
        return
    try:
        os.makedirs(file.parent, exist_ok=True)
        # A patch has the line ends of its script, and a notebook may hold a lone surrogate.
        with file.open("w", encoding="utf-8", errors="backslashreplace", newline="") as output:
            output.writelines(pieces)
    except OSError as error:
        raise ConfigError(f"{file}: cannot write it: {error.strerror}") from None
