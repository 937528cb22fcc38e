"""`cvlint snapshot`."""

from __future__ import annotations

import argparse
from collections import defaultdict
from pathlib import Path
from typing import Any

from cvlint.cli.options import Subparsers, add_file_options, add_setting_options, overrides_from
from cvlint.cli.runner import print_problems, run_files
from cvlint.cli.terminal import counted, note, print_failure, printable, shown_path
from cvlint.engine.batch import Action, Job
from cvlint.engine.session import Session
from cvlint.errors import Failure


def add_parser(subparsers: Subparsers) -> None:
    summary = "save the data's counts, for a CI that has no data"
    parser = subparsers.add_parser("snapshot", help=summary, description=summary)
    add_file_options(parser)
    add_setting_options(parser)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> int:
    from cvlint.data.snapshot.file import UNUSABLE, SnapshotError, write_snapshot

    session = Session(overrides_from(options)._replace(read_data=True))
    report = run_files(session, Job(Action.SNAPSHOT), options)
    print_problems(report, options.verbose)
    status = report.exit_status

    by_root: dict[Path, dict[Path, dict[str, Any]]] = defaultdict(dict)
    for result in report.results:
        if result.is_checked:
            by_root[session.config_for(result.path).root][result.path] = result.answers or {}
    for root, answers in by_root.items():
        try:
            file = write_snapshot(root, answers)
        except SnapshotError as error:
            print_failure(Failure(None, str(error)))
            status = 2
        else:
            served = (any(UNUSABLE not in it for it in each.values()) for each in answers.values())
            files = counted(sum(served), "source file")
            print(f"Saved the counts for {files} in {printable(shown_path(file))}.")
    if report.coverage.no_data:
        missing = counted(report.coverage.no_data, "evaluation")
        note("warning", f"there is no data for {missing}; `cvlint coverage` says why")
    return status
