"""Runs the garbage collector between files: during a file it would only scan live trees."""

import gc
import sys
from itertools import count
from pathlib import Path

from cvlint.engine.batch import Job
from cvlint.engine.results import FileReport
from cvlint.engine.session import Session

_MOST_OBJECTS_UNCOLLECTED = 1_000_000
# Imported modules outlive a file, and only a full collection frees them.
_FILES_BETWEEN_FULL_COLLECTIONS = 100
# Some 150 MB. With less, it would take longer than the memory is worth.
_BLOCKS_WORTH_A_FULL_COLLECTION = 2_000_000

_analysed = count(1)


def collect_rarely() -> None:
    gc.set_threshold(_MOST_OBJECTS_UNCOLLECTED)


def run_and_collect(session: Session, job: Job, path: Path) -> FileReport:
    result = job.run(session, path)
    if result.is_checked and not result.is_skipped:
        from cvlint.source.parsing.parse import keep_few_parses

        keep_few_parses()
    is_due = not result.is_skipped and next(_analysed) % _FILES_BETWEEN_FULL_COLLECTIONS == 0
    gc.collect(2 if is_due and sys.getallocatedblocks() > _BLOCKS_WORTH_A_FULL_COLLECTION else 0)
    return result
