"""Runs the garbage collector between files: during a file it would only scan live trees."""

import gc
import sys
from pathlib import Path

from cvlint.engine.batch import Job
from cvlint.engine.results import FileReport
from cvlint.engine.session import Session

_MOST_OBJECTS_UNCOLLECTED = 1_000_000
# Kept stages outlive a file, and only a full collection frees them. It takes about a second for
# this many blocks, or some 150 MB.
_FEWEST_BLOCKS_FOR_FULL_COLLECTION = 2_000_000

_blocks_for_full_collection = _FEWEST_BLOCKS_FOR_FULL_COLLECTION


def collect_rarely() -> None:
    gc.set_threshold(_MOST_OBJECTS_UNCOLLECTED)


def run_and_collect(session: Session, job: Job, path: Path) -> FileReport:
    global _blocks_for_full_collection
    result = job.run(session, path)
    if result.is_checked and not result.is_skipped:
        from cvlint.source.parsing.parse import keep_few_parses

        keep_few_parses()
    gc.collect(0)
    if not result.is_skipped and sys.getallocatedblocks() > _blocks_for_full_collection:
        gc.collect()
        half_as_many_again = sys.getallocatedblocks() * 3 // 2
        _blocks_for_full_collection = max(half_as_many_again, _FEWEST_BLOCKS_FOR_FULL_COLLECTION)
    return result
