"""Running a job in worker processes."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path

from cvlint.cli.garbage import collect_rarely, run_and_collect
from cvlint.cli.lifeline import Lifeline
from cvlint.cli.workload import batches_of
from cvlint.data.cache import Answer, DataCache, Question
from cvlint.data.reading.locating import Located
from cvlint.data.view import DataFile
from cvlint.engine.batch import Job
from cvlint.engine.results import FileReport
from cvlint.engine.session import Session
from cvlint.errors import Failure
from cvlint.source.stack import on_large_stack

# A larger data file is read once, by the main process, and not by every worker.
MAX_WORKER_DATA_BYTES = 1_000_000
START_METHOD = "fork" if sys.platform == "linux" else "spawn"

_worker_session: Session
_work_wanted: Lifeline


class _LargeData(BaseException):
    """Hands a file back to the main process. Not an `Exception`, so no handler records it."""


class _SmallDataCache(DataCache):
    def answer(
        self, question: Question, files: tuple[tuple[DataFile, Located], ...]
    ) -> Answer | None:
        if any(located.size > MAX_WORKER_DATA_BYTES for _, located in files):
            raise _LargeData
        return super().answer(question, files)


def run_in_pool(
    session: Session, job: Job, files: Sequence[Path], workers: int
) -> Iterator[FileReport]:
    """Yields a result for each file, in order, also if the system kills a worker."""
    # A spawned worker would otherwise import from the user's working folder first.
    os.environ["PYTHONSAFEPATH"] = "1"
    while files:
        done = 0
        for result in _until_broken(session, job, files, workers):
            done += 1
            yield result
        files = files[done:]
        if files and workers == 1:
            result = FileReport(files[0])
            result.failures.append(Failure(files[0], "the process that was checking it died"))
            yield result
            files = files[1:]
        # With one worker and one file at a time, the next death shows which file is to blame.
        workers = 1


def _until_broken(
    session: Session, job: Job, files: Sequence[Path], workers: int
) -> Iterator[FileReport]:
    batches = [[path] for path in files] if workers == 1 else list(batches_of(files, workers))
    context = multiprocessing.get_context(START_METHOD)
    # After Ctrl+C the workers only skip their queued files: the pool may hang if they exit.
    alive, wanted = Lifeline(), Lifeline()
    pool = ProcessPoolExecutor(workers, context, _start_worker, (session, alive, wanted))
    try:
        with suppress(BrokenProcessPool):
            results = chain.from_iterable(pool.map(partial(_run_batch, job), batches))
            for path, result in zip(files, results, strict=True):
                yield result or run_and_collect(session, job, path)
    finally:
        wanted.cut()
        pool.shutdown(cancel_futures=True)
        alive.cut()


def _start_worker(session: Session, alive: Lifeline, wanted: Lifeline) -> None:
    global _worker_session, _work_wanted
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    alive.attach_worker()
    wanted.attach_worker()
    alive.exit_when_cut()
    _work_wanted = wanted
    collect_rarely()
    _worker_session = session
    _worker_session.data_cache = _SmallDataCache()


def _run_batch(job: Job, batch: Sequence[Path]) -> list[FileReport | None]:
    return on_large_stack(lambda: [_run_in_worker(job, path) for path in batch])


def _run_in_worker(job: Job, path: Path) -> FileReport | None:
    if _work_wanted.is_cut():
        return None
    try:
        return run_and_collect(_worker_session, job, path)
    except _LargeData:
        return None
