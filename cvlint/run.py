"""Checking many files as one run."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence

from cvlint.config import Overrides
from cvlint.discovery import Discovery
from cvlint.engine import Session
from cvlint.findings import Diagnostic, Level
from cvlint.job import Job
from cvlint.report import Failure, FileResult, Report
from cvlint.source.span import Span


def check(*paths: str | os.PathLike[str], overrides: Overrides | None = None) -> Report:
    """Checks files and folders as `cvlint check` does, in this process. Nothing is written."""
    session = Session(overrides)
    discovery = Discovery(session.configs)
    files = discovery.files(paths or ["."])
    return gather([Job().run(session, path) for path in files], discovery.failures)


def gather(results: Iterable[FileResult], failures: Iterable[Failure] = ()) -> Report:
    ordered = sorted(results, key=lambda result: result.path)
    return Report(
        list(_once_each(ordered)),
        list(dict.fromkeys([*failures, *(each for result in ordered for each in result.failures)])),
        sum(result.is_checked for result in ordered),
        sum(result.evaluations for result in ordered),
        sum(result.evaluations_without_data for result in ordered),
        ordered,
    )


def _once_each(results: Sequence[FileResult]) -> Iterator[Diagnostic]:
    """A mistake in a module that several files import is reported once, at home if possible."""
    borrowed = {span for result in results for span in result.borrowed_ignores}
    found: list[tuple[Diagnostic, Span]] = [
        (each, result.origins.get((each.code, each.span), each.span))
        for result in results
        for each in result.diagnostics
        # The comment that looks unused from its own file is used by a file that imports it.
        if each.span not in borrowed
    ]
    best: dict[tuple[str, Span], Diagnostic] = {}
    for each, origin in sorted(found, key=_preference):
        best.setdefault((each.code, origin), each)
    return (each for each, origin in found if best[each.code, origin] is each)


def _preference(found: tuple[Diagnostic, Span]) -> tuple[int, bool]:
    diagnostic, origin = found
    return list(Level).index(diagnostic.level), diagnostic.span != origin
