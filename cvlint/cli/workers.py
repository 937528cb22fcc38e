"""Deciding whether a run is large enough for worker processes."""

from __future__ import annotations

import gc
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from cvlint.cli.garbage import run_and_collect
from cvlint.engine import Session
from cvlint.job import Job
from cvlint.report import FileResult

# About a fifth of a second of analysis.
_BYTES_PER_WORKER = 60_000
# A larger notebook is mostly images.
_MOST_BYTES_OF_CODE = 100_000
_MAX_DEFAULT_WORKERS = 16


def run_all(
    session: Session, job: Job, files: Sequence[Path], jobs: int | None = None
) -> Iterator[FileResult]:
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
    workers = min(jobs or _cores(), len(rest), sum(map(_work, rest)) // _BYTES_PER_WORKER)
    if workers < 2:
        yield from (run_and_collect(session, job, path) for path in rest)
        return

    from cvlint.cli.pool import run_in_pool

    yield from run_in_pool(session, job, rest, workers)


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MAX_DEFAULT_WORKERS)


def _work(path: Path) -> int:
    return min(os.path.getsize(path), _MOST_BYTES_OF_CODE) if os.path.isfile(path) else 0
